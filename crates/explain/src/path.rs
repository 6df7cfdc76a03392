//! The way that one row takes through a tree.

use bosket_model::{Bound, Input, Model};

use crate::ExplainError;

/// A branch that a row takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turn {
    /// The node whose rule is asked.
    pub node: usize,
    /// The node that the branch leads to.
    pub child: usize,
    /// The number of turns before this one on the way from the root.
    pub depth: usize,
    /// The row's number or level code there: NaN if it is missing or unseen.
    pub value: f64,
    /// How much of the row reaches the child: 1, unless a rule has blended.
    pub share: f64,
}

/// The branches that a row takes in one of a model's trees, depth first. They form one line from
/// the root to a leaf, and fork only where a rule blends.
///
/// # Errors
/// If the input does not suit the model, or there is no such tree or row.
pub fn decision_path(
    model: &Model,
    tree: usize,
    input: impl Input,
    row: usize,
) -> Result<Vec<Turn>, ExplainError> {
    let input = input.bind(model)?;
    for (what, index, count) in [("tree", tree, model.members().len()), ("row", row, input.rows())]
    {
        if index >= count {
            return Err(ExplainError::OutOfRange { what, index, count });
        }
    }
    let mut buffer = Vec::new();
    let block = input.block(row..row + 1, &mut buffer);
    let tree = &model.members()[tree].tree;
    let (mut turns, mut waiting) = (Vec::new(), Vec::new());
    let (mut node, mut depth, mut reach) = (0, 0, 1.0_f64);
    loop {
        if let Some(split) = &tree.nodes()[node].split {
            let feature = split.rule.feature as usize;
            let compared = block.value(0, feature);
            let value = input.get_display_value(feature, compared);
            let turn = |(child, share)| Turn { node, child, depth, value, share: reach * share };
            waiting.extend(tree.branches(node, |_| compared).rev().map(turn));
        }
        let Some(turn) = waiting.pop() else { return Ok(turns) };
        (node, depth, reach) = (turn.child, turn.depth + 1, turn.share);
        turns.push(turn);
    }
}
