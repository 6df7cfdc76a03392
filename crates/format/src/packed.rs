//! A tree in few bytes, without loss.
//!
//! An inner node's weight, values and impurity follow from its children's up to rounding, so nodes
//! are stored from the last to the first, and each number as its difference from such a guess.
//! The guesses are part of the format: a change to one needs a new version.

use bosket_model::{Missing, Node, Rule, Split, Test, Tree};
use serde::{Deserialize, Serialize};

use crate::FormatError;
use crate::number::{Hint, Packed};
use crate::record::{SplitRecord, TreeRecord};

#[derive(Serialize, Deserialize)]
pub(crate) struct PackedTree {
    width: usize,
    /// Each node's rows and split, from the root on.
    shapes: Vec<(u32, Shape)>,
    /// A bit for each value, set unless it is zero. Most class shares are zero, and a bit apiece
    /// keeps a small file from describing a vast tree.
    nonzero: Vec<u8>,
    /// Each node's weight, nonzero values and impurity, from the last node back.
    numbers: Vec<Packed>,
}

/// A threshold, named for what becomes of missing values, or else a leaf or any other split.
#[derive(Serialize, Deserialize)]
enum Shape {
    Leaf,
    HeavierLeft(Cut),
    HeavierRight(Cut),
    LearnedLeft(Cut),
    LearnedRight(Cut),
    Other(Box<SplitRecord>),
}

#[derive(Serialize, Deserialize)]
struct Cut {
    feature: u32,
    threshold: Packed,
    margin: Packed,
    /// How far the first child is from the end of the previous split's children.
    skip: i32,
}

const NO_HINT: Hint = Hint { guess: 0.0, divisor: 2.0 };

impl Shape {
    fn new(split: &Split, next_free: u32) -> Self {
        let other = || Self::Other(Box::new(split.into()));
        let Test::AtMost { threshold, margin } = split.rule.test else { return other() };
        let cut = Cut {
            feature: split.rule.feature,
            threshold: Packed::new(threshold, NO_HINT),
            margin: Packed::new(margin, NO_HINT),
            skip: split.first_child.wrapping_sub(next_free) as i32,
        };
        match split.rule.missing {
            Missing::Heavier(0) => Self::HeavierLeft(cut),
            Missing::Heavier(1) => Self::HeavierRight(cut),
            Missing::Learned(0) => Self::LearnedLeft(cut),
            Missing::Learned(1) => Self::LearnedRight(cut),
            _ => other(),
        }
    }

    fn into_split(self, next_free: u32) -> Option<Split> {
        let (cut, missing) = match self {
            Self::Leaf => return None,
            Self::HeavierLeft(cut) => (cut, Missing::Heavier(0)),
            Self::HeavierRight(cut) => (cut, Missing::Heavier(1)),
            Self::LearnedLeft(cut) => (cut, Missing::Learned(0)),
            Self::LearnedRight(cut) => (cut, Missing::Learned(1)),
            Self::Other(split) => return Some((*split).into()),
        };
        let (threshold, margin) = (cut.threshold.unpack(NO_HINT), cut.margin.unpack(NO_HINT));
        let rule = Rule { feature: cut.feature, test: Test::AtMost { threshold, margin }, missing };
        Some(Split { rule, first_child: next_free.wrapping_add_signed(cut.skip), children: 2 })
    }
}

/// Moves `next_free` past the children of a node, if it has any.
fn advance(next_free: &mut u32, node: &Node) {
    if let Some(split) = &node.split {
        *next_free = split.first_child.wrapping_add(split.children);
    }
}

impl TreeRecord for PackedTree {
    fn nodes(&self) -> usize {
        self.shapes.len()
    }

    fn new(tree: &Tree) -> Self {
        let (nodes, values, width) = (tree.nodes(), tree.values(), tree.width());
        let mut next_free = 1;
        let shapes = nodes.iter().map(|node| {
            let shape = node.split.as_ref().map_or(Shape::Leaf, |s| Shape::new(s, next_free));
            advance(&mut next_free, node);
            (node.rows, shape)
        });
        let mut nonzero = vec![0; values.len().div_ceil(8)];
        let mut numbers = Vec::with_capacity(3 * nodes.len());
        for (index, node) in nodes.iter().enumerate().rev() {
            let known = Known { nodes, values, width, index };
            numbers.push(Packed::new(node.weight, known.weight()));
            for (output, at) in (index * width..).take(width).enumerate() {
                if values[at].to_bits() != 0 {
                    nonzero[at / 8] |= 1 << (at % 8);
                    numbers.push(Packed::new(values[at], known.value(output)));
                }
            }
            numbers.push(Packed::new(node.impurity, known.impurity()));
        }
        Self { width, shapes: shapes.collect(), nonzero, numbers }
    }

    fn into_tree(self) -> Result<Tree, FormatError> {
        let Self { width, shapes, nonzero, numbers } = self;
        let mismatch = || FormatError::malformed("a tree's numbers do not match its nodes");
        let count = shapes.len().checked_mul(width).filter(|n| n.div_ceil(8) == nonzero.len());
        let mut values = vec![0.0; count.ok_or_else(mismatch)?];
        let mut next_free = 1;
        let mut nodes = Vec::from_iter(shapes.into_iter().map(|(rows, shape)| {
            let node = Node { split: shape.into_split(next_free), ..Node::leaf(rows, 0.0, 0.0) };
            advance(&mut next_free, &node);
            node
        }));
        let mut numbers = numbers.into_iter();
        let mut next = |hint| numbers.next().map(|n| n.unpack(hint)).ok_or_else(mismatch);
        for index in (0..nodes.len()).rev() {
            let known = Known { nodes: &nodes, values: &values, width, index };
            nodes[index].weight = next(known.weight())?;
            for (output, at) in (index * width..).take(width).enumerate() {
                if nonzero[at / 8] >> (at % 8) & 1 == 1 {
                    let known = Known { nodes: &nodes, values: &values, width, index };
                    values[at] = next(known.value(output))?;
                }
            }
            let known = Known { nodes: &nodes, values: &values, width, index };
            nodes[index].impurity = next(known.impurity())?;
        }
        if numbers.next().is_some() {
            return Err(mismatch());
        }
        Tree::new(nodes, values).map_err(FormatError::Model)
    }
}

/// Guesses at one node's numbers, each from those stored before it.
struct Known<'a> {
    nodes: &'a [Node],
    values: &'a [f64],
    width: usize,
    index: usize,
}

impl Known<'_> {
    /// The sum over both children of their weight times a term. `None` unless there are two.
    fn weighted(&self, term: impl Fn(usize) -> f64) -> Option<f64> {
        let children = self.nodes[self.index].children();
        let [left, right] = self.nodes.get(children.clone())? else { return None };
        Some(left.weight * term(children.start) + right.weight * term(children.start + 1))
    }

    fn weight(&self) -> Hint {
        Hint::near(self.weighted(|_| 1.0).unwrap_or(self.nodes[self.index].rows.into()))
    }

    /// The mean of the children's values, or the share of a pure leaf.
    fn value(&self, output: usize) -> Hint {
        let weight = self.nodes[self.index].weight;
        let sum = self.weighted(|child| self.values[child * self.width + output]);
        Hint { divisor: weight, ..Hint::near(sum.map_or(1.0, |sum| sum / weight)) }
    }

    /// The children's pooled variance, or the Gini impurity of the class shares.
    fn impurity(&self) -> Hint {
        let own = &self.values[self.index * self.width..][..self.width];
        let &[mean] = own else {
            return Hint::near(1.0 - own.iter().map(|share| share * share).sum::<f64>());
        };
        let squares = self.weighted(|child| {
            let offset = self.values[child] - mean;
            self.nodes[child].impurity + offset * offset
        });
        Hint::near(squares.map_or(0.0, |squares| squares / self.nodes[self.index].weight))
    }
}
