//! Rejects ensembles that no learner produces and whose outputs are meaningless, such as a forest
//! in which an edit has duplicated a tree.

use bosket_model::tasks::in_parallel;
use bosket_model::{Link, Member, Model};
use rayon::prelude::*;

use crate::FormatError;

/// Max distance of a sum of probabilities from 1. It admits rounding, in `f32` too.
const TOLERANCE: f64 = 1e-6;

/// Checks that every tree contributes, and that a classifier's outputs are probabilities.
pub(crate) fn validate_outputs(model: &Model) -> Result<(), FormatError> {
    let outputs_probabilities =
        model.link() == Link::Identity && model.schema().task().classes().is_some();
    let requires_positive_weights = outputs_probabilities || model.link() == Link::Median;
    for (index, &Member { weight, .. }) in model.members().iter().enumerate() {
        if weight == 0.0 || (weight < 0.0 && requires_positive_weights) {
            let expected = if requires_positive_weights { "positive" } else { "nonzero" };
            let message = format!("tree {index} has weight {weight}, which must be {expected}");
            return Err(FormatError::InvalidOutputs(message));
        }
    }
    if outputs_probabilities {
        validate_probabilities(model).map_err(FormatError::InvalidOutputs)?;
    }
    Ok(())
}

/// With the identity link, `base` and the weighted leaves must sum to 1 for any choice of leaves.
fn validate_probabilities(model: &Model) -> Result<(), String> {
    if let Some(score) = model.base().iter().find(|&&score| score < 0.0) {
        return Err(format!("`base` has the negative probability {score}"));
    }
    let ranges = in_parallel(model.members()).enumerate().map(compute_leaf_sum_range);
    let mut totals = [model.base().iter().sum::<f64>(); 2];
    // Collected first, so that the sum and the reported error do not depend on the thread count.
    for range in ranges.collect::<Vec<_>>() {
        let [min, max] = range?;
        totals = [totals[0] + min, totals[1] + max];
    }
    match totals.into_iter().find(|total| (total - 1.0).abs() > TOLERANCE) {
        Some(total) => Err(format!(
            "its class probabilities sum to {}, not 1; check `base`, the tree weights and the leaf \
             values",
            total as f32
        )),
        None => Ok(()),
    }
}

/// The min and max, over a tree's leaves, of the probability that the tree adds.
fn compute_leaf_sum_range((tree_index, member): (usize, &Member)) -> Result<[f64; 2], String> {
    let (mut min, mut max) = (f64::INFINITY, 0.0_f64);
    let nodes = member.tree.nodes().iter().enumerate();
    for (index, _) in nodes.filter(|(_, node)| node.split.is_none()) {
        let values = member.tree.value(index);
        if let Some(value) = values.iter().find(|&&value| value < -TOLERANCE) {
            return Err(format!(
                "node {index} of tree {tree_index} has the negative probability {value}"
            ));
        }
        let sum = values.iter().sum();
        (min, max) = (min.min(sum), max.max(sum));
    }
    Ok([min * member.weight, max * member.weight])
}
