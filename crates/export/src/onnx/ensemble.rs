//! The `TreeEnsemble` operator, whose nodes have two branches and whose leaves have one number.
//!
//! Runtimes evaluate some valid encodings incorrectly, so this module writes only a subset of them.
//! Each restriction names the runtime that requires it.

use bosket_model::{Test, Tree};

use super::graph::Graph;
use super::inputs::{Matrix, encode_category};
use super::proto::{Attribute, Tensor};
use crate::guard::{Guard, Values, complement_codes, settled};

/// Runtimes load trees by recursion.
pub(super) const MAX_DEPTH: usize = 256;

/// Older releases of onnxruntime recurse over the unrolled tree. See [`Extent`].
const MAX_UNROLLED_DEPTH: usize = 2048;

/// A membership test that would unroll to more nodes than this reads an indicator column instead.
const MAX_UNROLLED_COPIES: usize = 64;

/// The time that onnxruntime 1.22 takes to load an operator is quadratic in its unrolled size.
const MAX_OPERATOR_SIZE: usize = 1 << 14;

/// Each indicator takes memory for every row, and its table has a cell for every category.
const MAX_TREE_INDICATORS: usize = 1024;
const MAX_TREE_INDICATOR_CELLS: usize = 1 << 18;
const MAX_OPERATOR_INDICATORS: usize = 128;

/// Up to this many categories, a set's complement is cheap enough to consider at every split.
const MAX_COMPLEMENTED_CATEGORIES: usize = 64;

/// The codes of `nodes_modes`.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    AtMost = 0,
    Below = 1,
    Above = 3,
    Equal = 4,
    NotEqual = 5,
    Member = 6,
}

#[derive(Clone, Copy)]
pub(super) enum Child {
    /// An index into `Ensemble::nodes`.
    Split(usize),
    Leaf {
        target: usize,
        value: f64,
    },
}

/// The size of a subtree. Older releases of onnxruntime unroll a membership test into one equality
/// test per member, each with its own copy of the true branch.
#[derive(Clone, Copy, Default)]
struct Extent {
    depth: usize,
    unrolled_depth: usize,
    unrolled_size: usize,
    indicator_count: usize,
}

impl Extent {
    fn combine(member_count: usize, [if_true, if_false]: [Self; 2]) -> Self {
        let test_count = member_count.max(1);
        let copies = if_true.unrolled_size.saturating_add(1).saturating_mul(test_count);
        Self {
            depth: 1 + if_true.depth.max(if_false.depth),
            unrolled_depth: test_count + if_true.unrolled_depth.max(if_false.unrolled_depth),
            unrolled_size: copies.saturating_add(if_false.unrolled_size),
            indicator_count: if_true.indicator_count + if_false.indicator_count,
        }
    }
}

struct SplitNode {
    column: usize,
    mode: Mode,
    value: f64,
    /// In another mode than `Member`, the node tests the indicator column of these codes.
    members: Vec<u32>,
    is_missing_true: bool,
    /// The true branch, then the false branch.
    children: [Child; 2],
    extent: Extent,
}

impl SplitNode {
    fn reads_indicator(&self) -> bool {
        self.mode != Mode::Member && !self.members.is_empty()
    }
}

pub(super) struct Ensemble<'a> {
    matrix: &'a Matrix<'a>,
    roots: Vec<usize>,
    nodes: Vec<SplitNode>,
}

impl<'a> Ensemble<'a> {
    pub fn new(matrix: &'a Matrix<'a>) -> Self {
        Self { matrix, roots: Vec::new(), nodes: Vec::new() }
    }

    /// Whether every supported runtime can load `tree`, which must not blend, in this operator.
    pub fn can_hold(matrix: &Matrix<'_>, tree: &Tree) -> bool {
        let mut splits = tree.nodes().iter().filter_map(|node| node.split.as_ref());
        if splits.all(|split| matches!(split.rule.test, Test::AtMost { .. } | Test::Present)) {
            return tree.depth() <= MAX_DEPTH;
        }
        let mut trial = Ensemble::new(matrix);
        trial.add_tree(tree, &settled(tree, |leaf| leaf as f64), 0);
        let indicators = trial.nodes.iter().filter(|node| node.reads_indicator());
        let cell_count: usize = indicators.map(|node| matrix.count_codes(node.column)).sum();
        let extent = trial.nodes[trial.roots[0]].extent;
        extent.depth <= MAX_DEPTH
            && extent.unrolled_depth <= MAX_UNROLLED_DEPTH
            && extent.indicator_count <= MAX_TREE_INDICATORS
            && cell_count <= MAX_TREE_INDICATOR_CELLS
    }

    /// Adds a tree that does not blend. `values` holds what is [`settled`] at each node.
    pub fn add_tree(&mut self, tree: &Tree, values: &[Option<f64>], target: usize) {
        let mut reachable = vec![0];
        let mut visited_count = 0;
        while let Some(&node) = reachable.get(visited_count) {
            reachable.extend(tree.nodes()[node].children().filter(|_| values[node].is_none()));
            visited_count += 1;
        }
        let mut converted = vec![Child::Split(0); values.len()];
        for &index in reachable.iter().rev() {
            let node = &tree.nodes()[index];
            converted[index] = match (values[index], &node.split) {
                (None, Some(split)) => {
                    let guards = self.matrix.build_guards(split).branches.into_iter();
                    let branches = Vec::from_iter(guards.zip(converted[node.children()].to_vec()));
                    let last = branches.len() - 1;
                    self.add_chain(&branches[..last], branches[last].1)
                }
                (value, _) => Child::Leaf { target, value: value.unwrap_or_default() },
            };
        }
        self.add_root(converted[0]);
    }

    /// Adds a chain of nodes that leads to the child of the first guard that a row passes.
    pub fn add_chain(&mut self, branches: &[(Guard, Child)], default_child: Child) -> Child {
        let add = |if_false, (guard, if_true): &(Guard, Child)| {
            self.add_split(guard, [*if_true, if_false])
        };
        branches.iter().rev().fold(default_child, add)
    }

    pub fn add_root(&mut self, root: Child) {
        let constant = Guard { feature: 0, values: Values::AnyNumber, missing: false };
        self.roots.push(match root {
            Child::Split(index) => index,
            Child::Leaf { .. } => self.nodes.len(),
        });
        if let Child::Leaf { .. } = root {
            self.add_split(&constant, [root; 2]);
        }
    }

    fn add_split(&mut self, guard: &Guard, mut children: [Child; 2]) -> Child {
        let (mut members, mut is_missing_true) = (Vec::new(), guard.missing);
        let (mode, value) = match &guard.values {
            Values::AtMost(threshold) => (Mode::AtMost, *threshold),
            Values::AnyNumber => (Mode::AtMost, f64::INFINITY),
            Values::Exactly(value) => (Mode::Equal, *value),
            _ if let Some(category_count) = self.matrix.count_categories(guard.feature) => {
                (members, children) = self.select_members(guard, category_count, children);
                is_missing_true = false;
                let [unrolled, plain] = [members.len(), 1].map(|n| self.measure(n, children));
                match unrolled.unrolled_size - plain.unrolled_size {
                    _ if members.is_empty() => (Mode::Below, f64::NEG_INFINITY),
                    ..=MAX_UNROLLED_COPIES => (Mode::Member, 0.0),
                    _ => (Mode::Above, 0.0),
                }
            }
            // `Above` and `Except` are always the last branch, which is not tested.
            _ => (Mode::Below, f64::NEG_INFINITY),
        };
        let column = self.matrix.find_column(guard.feature);
        let extent = self.measure(if mode == Mode::Member { members.len() } else { 1 }, children);
        let mut node =
            SplitNode { column, mode, value, members, is_missing_true, children, extent };
        node.extent.indicator_count += usize::from(node.reads_indicator());
        self.nodes.push(node);
        Child::Split(self.nodes.len() - 1)
    }

    /// The codes that pass `guard` or those that fail it, whichever unroll to fewer nodes, and the
    /// children in the matching order. The code `category_count` is a missing or unseen category.
    fn select_members(
        &self,
        guard: &Guard,
        category_count: usize,
        [pass, fail]: [Child; 2],
    ) -> (Vec<u32>, [Child; 2]) {
        let (mut codes, has_missing, children) = match &guard.values {
            Values::Levels(codes) => (codes.clone(), guard.missing, [pass, fail]),
            Values::OtherLevels(codes) => (codes.clone(), !guard.missing, [fail, pass]),
            _ => (Vec::new(), guard.missing, [pass, fail]),
        };
        codes.extend(has_missing.then_some(category_count as u32));
        let (other_count, swapped) = (category_count + 1 - codes.len(), [children[1], children[0]]);
        if other_count <= MAX_COMPLEMENTED_CATEGORIES.max(2 * codes.len())
            && self.measure(other_count, swapped).unrolled_size
                < self.measure(codes.len(), children).unrolled_size
        {
            return (complement_codes(&codes, category_count + 1), swapped);
        }
        (codes, children)
    }

    fn measure(&self, member_count: usize, children: [Child; 2]) -> Extent {
        let extents = children.map(|child| match child {
            Child::Split(index) => self.nodes[index].extent,
            Child::Leaf { .. } => Extent::default(),
        });
        Extent::combine(member_count, extents)
    }

    /// onnxruntime merges consecutive equality tests whose true branches are equal, but ignores
    /// `nodes_missing_value_tracks_true` when it compares them. So the mode must imply that flag.
    fn encode_missing_in_modes(&mut self) {
        if !self.nodes.iter().any(|node| matches!(node.mode, Mode::Equal | Mode::Member)) {
            return;
        }
        for node in &mut self.nodes {
            (node.mode, node.value, node.is_missing_true) = match (node.mode, node.is_missing_true)
            {
                (Mode::AtMost, true) => (Mode::Above, node.value, false),
                (Mode::Below, true) => (Mode::AtMost, f64::INFINITY, false),
                (Mode::Equal, false) => (Mode::NotEqual, node.value, true),
                _ => continue,
            };
            node.children.reverse();
        }
    }

    /// Adds the operators. The result has for each row the sum of the leaves of each target.
    pub fn finish(mut self, graph: &mut Graph, target_count: usize) -> String {
        self.encode_missing_in_modes();
        let (mut groups, mut size, mut indicator_count) = (Vec::<Vec<usize>>::new(), 0, 0);
        for &root in &self.roots {
            let extent = self.nodes[root].extent;
            size += extent.unrolled_size;
            indicator_count += extent.indicator_count;
            let has_capacity =
                size <= MAX_OPERATOR_SIZE && indicator_count <= MAX_OPERATOR_INDICATORS;
            match groups.last_mut().filter(|_| has_capacity) {
                Some(group) => group.push(root),
                None => {
                    groups.push(vec![root]);
                    (size, indicator_count) = (extent.unrolled_size, extent.indicator_count);
                }
            }
        }
        let mut total = None::<String>;
        for roots in groups {
            self.roots = roots;
            let sums = self.add_operator(graph, target_count);
            total =
                Some(total.map_or(sums.clone(), |total| graph.apply("Add", &[&total, &sums], &[])));
        }
        let zeros = Tensor::doubles(vec![0.0; target_count]);
        total.unwrap_or_else(|| graph.repeat_row(zeros, &self.matrix.name))
    }

    /// Adds one operator for the trees of `self.roots`.
    fn add_operator(&mut self, graph: &mut Graph, target_count: usize) -> String {
        let mut numbering = self.number_nodes();
        // If all nodes are equality tests, onnxruntime 1.22 evaluates them all in one way, although
        // it has converted only some of them to bit masks. A constant tree adds another mode.
        if numbering.order.iter().all(|&i| matches!(self.nodes[i].mode, Mode::Equal | Mode::Member))
        {
            self.add_root(Child::Leaf { target: 0, value: 0.0 });
            numbering = self.number_nodes();
        }
        let Numbering { roots, order, child_ids, leaf_targets, leaf_values } = numbering;
        let nodes = || order.iter().map(|&index| &self.nodes[index]);
        let sets = nodes().filter(|n| n.reads_indicator()).map(|n| (n.column, &n.members[..]));
        let (input, indicator_columns) = self.matrix.append_indicators(graph, sets.collect());
        let get_column = |node: &SplitNode| match node.reads_indicator() {
            true => indicator_columns[&(node.column, &node.members[..])],
            false => node.column,
        };
        let list_field = |name: &str, get_field: &dyn Fn(&SplitNode) -> usize| {
            Attribute::ints(name, nodes().map(|node| get_field(node) as i64).collect())
        };
        let modes = Tensor::bytes(nodes().map(|node| node.mode as i32).collect());
        let mut attributes = vec![
            Attribute::int("n_targets", target_count as i64),
            Attribute::ints("tree_roots", roots),
            list_field("nodes_featureids", &get_column),
            list_field("nodes_missing_value_tracks_true", &|node| node.is_missing_true.into()),
            Attribute::tensor("nodes_modes", modes),
            Attribute::tensor("nodes_splits", Tensor::doubles(nodes().map(|n| n.value).collect())),
            Attribute::ints("leaf_targetids", leaf_targets),
            Attribute::tensor("leaf_weights", Tensor::doubles(leaf_values)),
        ];
        for (side, (name, ids)) in ["true", "false"].into_iter().zip(child_ids).enumerate() {
            let is_leaf = |node: &SplitNode| matches!(node.children[side], Child::Leaf { .. });
            attributes.push(list_field(&format!("nodes_{name}leafs"), &|n| is_leaf(n).into()));
            attributes.push(Attribute::ints(&format!("nodes_{name}nodeids"), ids));
        }
        let members = Vec::from_iter(nodes().filter(|n| n.mode == Mode::Member).flat_map(|node| {
            node.members.iter().map(|&code| encode_category(code) as f64).chain([f64::NAN])
        }));
        if !members.is_empty() {
            attributes.push(Attribute::tensor("membership_values", Tensor::doubles(members)));
        }
        let [sums] = graph.node("TreeEnsemble", &[&input], attributes);
        sums
    }

    /// Numbers the nodes in preorder with the true branch first, which is the order in which
    /// `onnx.reference` consumes `membership_values`.
    fn number_nodes(&self) -> Numbering {
        let mut numbering = Numbering::default();
        for &root in &self.roots {
            let root_id = numbering.order.len();
            numbering.roots.push(root_id as i64);
            let mut stack = vec![(Child::Split(root), None::<(usize, usize)>)];
            while let Some((child, parent)) = stack.pop() {
                let id = match child {
                    Child::Split(index) => {
                        let (id, [if_true, if_false]) =
                            (numbering.order.len(), self.nodes[index].children);
                        numbering.order.push(index);
                        numbering.child_ids.iter_mut().for_each(|ids| ids.push(0));
                        stack.extend([(if_false, Some((id, 1))), (if_true, Some((id, 0)))]);
                        id
                    }
                    Child::Leaf { target, value } => {
                        // Runtimes read a root whose two ids are equal as a leaf, even if only one
                        // of them refers to a leaf. So skip the id of the root's first split child.
                        let is_conflict = parent.is_some_and(|(id, _)| id == root_id)
                            && numbering.leaf_values.len() == root_id + 1;
                        for _ in 0..=usize::from(is_conflict) {
                            numbering.leaf_targets.push(target as i64);
                            numbering.leaf_values.push(value);
                        }
                        numbering.leaf_values.len() - 1
                    }
                };
                if let Some((parent_id, side)) = parent {
                    numbering.child_ids[side][parent_id] = id as i64;
                }
            }
        }
        numbering
    }
}

#[derive(Default)]
struct Numbering {
    roots: Vec<i64>,
    /// For each node id, an index into `Ensemble::nodes`.
    order: Vec<usize>,
    /// For each node id, the id of its true child and that of its false child.
    child_ids: [Vec<i64>; 2],
    leaf_targets: Vec<i64>,
    leaf_values: Vec<f64>,
}
