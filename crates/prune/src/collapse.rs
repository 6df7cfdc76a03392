//! Removes the subtrees that get no more training rows right than a leaf would.

use bosket_model::Tree;

use crate::rebuild::rebuild;

/// A subtree must save more than this share of a case.
const SLIVER: f64 = 1e-3;

/// Replaces with a leaf each subtree that does not lower the weight of wrongly classified training
/// rows, as C4.5 does before it prunes. The tree's values are class shares, and its weights cases.
pub fn collapse(tree: &Tree) -> Tree {
    let nodes = tree.nodes();
    let mut errors = vec![0.0; nodes.len()];
    let mut is_useful = vec![false; nodes.len()];
    for (index, node) in nodes.iter().enumerate().rev() {
        let as_leaf = node.weight * (1.0 - tree.value(index).iter().copied().fold(0.0, f64::max));
        errors[index] = match node.split {
            Some(_) => errors[node.children()].iter().sum(),
            None => as_leaf,
        };
        is_useful[index] = errors[index] < as_leaf - SLIVER;
    }
    rebuild(nodes, tree.values(), |node| is_useful[node])
}
