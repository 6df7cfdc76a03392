//! One tree as a flat list of nodes, so that nothing that walks it needs to recurse.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{ModelError, Rule, Test};

/// A set of training rows and, unless it is a leaf, how it was divided.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// `None` for a leaf.
    pub split: Option<Split>,
    /// How many training rows came here.
    pub rows: u32,
    /// Their total weight.
    pub weight: f64,
    /// Their impurity, per unit of weight.
    pub impurity: f64,
}

/// A rule and the nodes that its branches lead to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Split {
    /// Chooses a branch.
    pub rule: Rule,
    /// The node that branch 0 leads to. Its siblings follow it.
    pub first_child: u32,
    /// The number of branches.
    pub children: u32,
}

impl Split {
    /// The size of the rule's list of categories or values.
    #[doc(hidden)]
    #[inline]
    pub fn heap_bytes(&self) -> usize {
        match &self.rule.test {
            Test::Levels(routes) => size_of_val(&**routes),
            Test::Among(values) => size_of_val(&**values),
            _ => 0,
        }
    }
}

impl Node {
    /// A node without a split.
    pub fn leaf(rows: u32, weight: f64, impurity: f64) -> Self {
        Self { split: None, rows, weight, impurity }
    }

    /// The indices of the children: none for a leaf.
    #[inline]
    pub fn children(&self) -> Range<usize> {
        self.split.as_ref().map_or(0..0, |split| {
            split.first_child as usize..split.first_child as usize + split.children as usize
        })
    }
}

/// Nodes and their values. The root is node 0, and children come after their parent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Tree {
    nodes: Vec<Node>,
    values: Vec<f64>,
    #[serde(skip)]
    width: usize,
    #[serde(skip)]
    depth: usize,
}

#[derive(Deserialize)]
struct Unchecked {
    nodes: Vec<Node>,
    values: Vec<f64>,
}

impl TryFrom<Unchecked> for Tree {
    type Error = ModelError;

    fn try_from(Unchecked { nodes, values }: Unchecked) -> Result<Self, ModelError> {
        Self::new(nodes, values)
    }
}

impl Tree {
    /// Checks that the nodes form one tree. `values` holds equally many for each node in turn:
    /// the share of each class, or one number.
    pub fn new(nodes: Vec<Node>, values: Vec<f64>) -> Result<Self, ModelError> {
        if values.is_empty() || !values.len().is_multiple_of(nodes.len()) {
            let (values, nodes) = (values.len(), nodes.len());
            return Err(ModelError::Values { values, nodes });
        }
        let width = values.len() / nodes.len();
        let tree = Self { nodes, values, width, depth: 0 };
        // A node's depth is 0 until its parent claims it.
        let mut depths = vec![0; tree.nodes.len()];
        (0..tree.nodes.len()).try_for_each(|node| tree.check_node(node, &mut depths))?;
        Ok(Self { depth: depths.into_iter().max().unwrap_or(0) as usize, ..tree })
    }

    fn check_node(&self, node: usize, depths: &mut [u32]) -> Result<(), ModelError> {
        let fail = |fault| Err(ModelError::Node { node, fault });
        let Node { split, weight, impurity, .. } = &self.nodes[node];
        if node > 0 && depths[node] == 0 {
            return fail("has no parent");
        }
        if !weight.is_finite() || *weight < 0.0 || impurity.is_nan() {
            return fail("has an impossible weight or impurity");
        }
        if !self.value(node).iter().fold(true, |all, value| all & value.is_finite()) {
            return fail("has a value that is not finite");
        }
        if split.is_none() {
            return Ok(());
        }
        let children = self.nodes[node].children();
        if children.start <= node {
            let child = children.start;
            return Err(ModelError::Cycle { node, child });
        }
        if *weight == 0.0 || children.len() < 2 {
            return fail("is split, but has no weight or fewer than two children");
        }
        let below = depths[node] + 1;
        match depths.get_mut(children) {
            None => return fail("has a child beyond the end of the tree"),
            Some(claimed) if claimed.iter().any(|&depth| depth > 0) => {
                return fail("shares a child with another");
            }
            Some(claimed) => claimed.fill(below),
        }
        Ok(())
    }

    /// All nodes, the root first.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Takes the nodes, to make another tree of them.
    pub fn into_nodes(self) -> Vec<Node> {
        self.nodes
    }

    /// Takes the nodes and the values, to make another tree of them without a copy.
    pub fn into_parts(self) -> (Vec<Node>, Vec<f64>) {
        (self.nodes, self.values)
    }

    /// The memory that a copy of the tree needs.
    #[doc(hidden)]
    pub fn size_in_bytes(&self) -> usize {
        let splits = self.nodes.iter().filter_map(|node| node.split.as_ref());
        size_of_val(&*self.nodes)
            + size_of_val(&*self.values)
            + splits.map(Split::heap_bytes).sum::<usize>()
    }

    /// How many values each node has.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The values of all nodes, [`Self::width`] at a time.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// What a node answers: the share of each class, or one number. Empty if there is no such node.
    #[inline]
    pub fn value(&self, node: usize) -> &[f64] {
        let start = node.saturating_mul(self.width);
        let rest = self.values.get(start..).unwrap_or_default();
        rest.get(..self.width).unwrap_or_default()
    }

    /// The number of leaves.
    pub fn leaves(&self) -> usize {
        self.nodes.iter().filter(|node| node.split.is_none()).count()
    }

    /// The number of splits on the longest path.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Calls `arrive` with each leaf that a row reaches and the share of the row that gets there:
    /// one leaf and 1, unless a rule blends. `value_of` gives a feature's value as
    /// [`Rule::branch`] takes it.
    #[inline]
    pub fn walk(&self, value_of: impl Fn(usize) -> f64, mut arrive: impl FnMut(usize, f64)) {
        let mut waiting = SmallVec::<(Range<usize>, f64), 32>::new();
        let (mut index, mut share) = (0, 1.0);
        loop {
            index = self.descend(index, &value_of);
            let node = &self.nodes[index];
            match node.split {
                None => arrive(index, share),
                Some(_) => waiting.push((node.children(), share / node.weight)),
            }
            (index, share) = loop {
                let Some((children, scale)) = waiting.last_mut() else { return };
                match children.find(|&child| self.nodes[child].weight > 0.0) {
                    Some(child) => break (child, *scale * self.nodes[child].weight),
                    None => waiting.truncate(waiting.len() - 1),
                }
            };
        }
    }

    /// Follows a row down from a node, to a leaf or to a rule that blends.
    #[inline]
    pub(crate) fn descend(&self, mut index: usize, value_of: impl Fn(usize) -> f64) -> usize {
        while let Some(Split { rule, first_child, children }) = &self.nodes[index].split {
            match rule.branch(value_of(rule.feature as usize)) {
                Some(branch) if branch < *children => index = (first_child + branch) as usize,
                _ => break,
            }
        }
        index
    }
}
