//! Which tree of a model to show, and how much of it.

use std::collections::BinaryHeap;

use bosket_model::{Member, Model, Tree};

use crate::condition::build_tree_conditions;
use crate::counts::RowCounts;
use crate::terminal::inert;
use crate::{ExportError, Wording, page, picture, rules};

/// A picture with more leaves is too tall to read.
const PICTURE_LEAVES: usize = 64;

/// A part of one of a model's trees, to be shown as rules, a picture or a page.
#[derive(Clone, Copy, Debug)]
pub struct TreeView<'a> {
    pub(crate) model: &'a Model,
    /// `None` if no tree was chosen.
    pub(crate) index: Option<usize>,
    pub(crate) max_depth: Option<usize>,
    pub(crate) max_leaves: Option<usize>,
}

impl<'a> TreeView<'a> {
    /// A model's first tree.
    pub fn new(model: &'a Model) -> Self {
        Self { model, index: None, max_depth: None, max_leaves: None }
    }

    /// Shows another of the model's trees, counted from 0.
    pub fn tree(self, tree: usize) -> Result<Self, ExportError> {
        member(self.model, tree).map(|_| Self { index: Some(tree), ..self })
    }

    /// Folds whatever lies below this many splits.
    #[must_use]
    pub fn max_depth(self, max_depth: usize) -> Self {
        Self { max_depth: Some(max_depth), ..self }
    }

    /// Folds the subtrees with the fewest rows, until at most this many ends are left. The root's
    /// branches are always shown. Pictures have 64 unless told, and rules have no limit.
    #[must_use]
    pub fn max_leaves(self, max_leaves: usize) -> Self {
        Self { max_leaves: Some(max_leaves), ..self }
    }

    /// An if/then rule for each leaf, with one condition for each feature. Safe to print.
    pub fn to_rules(&self) -> String {
        rules::write(self, &self.opened(usize::MAX))
    }

    /// For each of these nodes, the condition of the branch that leads to it, as the other formats
    /// print it but not escaped. It is `None` for the root, and for an index that is not a node.
    pub fn format_conditions(&self, node_indices: &[usize]) -> Vec<Option<String>> {
        let (schema, tree) = (self.model.schema(), &self.member().tree);
        let mut is_requested = vec![false; tree.nodes().len()];
        for &node in node_indices.iter().filter(|&&node| node < tree.nodes().len()) {
            is_requested[node] = true;
        }
        let mut is_expanded = vec![false; tree.nodes().len()];
        for (index, node) in tree.nodes().iter().enumerate().rev() {
            is_expanded[index] = node.children().any(|c| is_requested[c] || is_expanded[c]);
        }
        let (conditions, wording) =
            (build_tree_conditions(schema, tree, &is_expanded), Wording::new(schema));
        let format = |&node: &usize| Some(wording.format_branch(conditions.get(node)?.as_ref()?));
        node_indices.iter().map(format).collect()
    }

    /// A picture that needs no other file.
    pub fn to_svg(&self) -> String {
        let opened = self.opened(PICTURE_LEAVES);
        picture::svg(self, &opened, &opened)
    }

    /// The same picture, for Graphviz to lay out.
    pub fn to_dot(&self) -> String {
        picture::dot(self, &self.opened(PICTURE_LEAVES))
    }

    /// A page on the whole model that works offline: its scores, importances and curves, and a
    /// tree whose nodes fold. Unless a tree was chosen, an ensemble shows its first few.
    pub fn to_html(&self) -> String {
        page::write(self)
    }

    /// Whether the tree was fitted with row or class weights, so that its probabilities and the
    /// scores of its fit are weighted.
    pub fn is_weighted(&self) -> bool {
        RowCounts::new(self.model, &self.member().tree).is_weighted
    }

    pub(crate) fn member(&self) -> &'a Member {
        &self.model.members()[self.index.unwrap_or(0)]
    }

    /// What the tree's answers are answers to.
    pub(crate) fn subject(&self) -> String {
        let (schema, member) = (self.model.schema(), self.member());
        let classes = schema.task().classes().filter(|all| all.len() > member.tree.width());
        // Trees that correct a base score do not answer by themselves.
        let is_score = self.model.base().iter().any(|&score| score != 0.0);
        match classes {
            Some(classes) => format!("score for {}", inert(&classes[member.first_output])),
            None if is_score => format!("score for {}", inert(schema.target())),
            None => inert(schema.target()).into(),
        }
    }

    /// Whether each node shows its children, with `default` leaves unless a limit was set.
    pub(crate) fn opened(&self, default: usize) -> Vec<bool> {
        let nodes = self.member().tree.nodes();
        let (mut is_open, mut leaves) = (vec![false; nodes.len()], 1);
        // The bits of weights sort as they do, and the complement puts earlier nodes first.
        let mut heaviest = BinaryHeap::from([(0, !0_usize, 0)]);
        while let Some((_, complement, depth)) = heaviest.pop() {
            let children = nodes[!complement].children();
            let fits = leaves + children.len() - 1 <= self.max_leaves.unwrap_or(default);
            if children.is_empty() || Some(depth) == self.max_depth || !(fits || depth == 0) {
                continue;
            }
            (is_open[!complement], leaves) = (true, leaves + children.len() - 1);
            heaviest
                .extend(children.map(|child| (nodes[child].weight.to_bits(), !child, depth + 1)));
        }
        is_open
    }
}

pub(crate) fn member(model: &Model, tree: usize) -> Result<&Member, ExportError> {
    let trees = model.members().len();
    model.members().get(tree).ok_or(ExportError::NoSuchTree { tree, trees })
}

/// The number of leaves at or below each node.
pub(crate) fn leaves_below(tree: &Tree) -> Vec<usize> {
    let mut leaves = vec![0; tree.nodes().len()];
    for (index, node) in tree.nodes().iter().enumerate().rev() {
        leaves[index] = leaves[node.children()].iter().sum::<usize>().max(1);
    }
    leaves
}
