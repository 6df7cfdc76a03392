//! Prunes a model that was fitted earlier.

use bosket_data::Dataset;
use bosket_model::Model;
use bosket_prune::{HeldOut, PruningTable, Risk, Sequence};

use super::notes;
use crate::parameters::{Range, checked};
use crate::weight_notes::copy_class_weights;
use crate::{FitError, ParameterError};

/// Which subtree of a fitted tree's weakest-link sequence to keep.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum PruneTo<'a> {
    /// The best at this price of a leaf. As for `ccp_alpha`, 0 leaves the tree whole.
    Alpha(f64),
    /// The whole tree if it has at most so many leaves, and otherwise the largest subtree that has.
    Leaves(usize),
    /// The one of least loss on these rows, and the smaller on a tie. The loss is
    /// misclassification, or that of the regression criterion that the model was fitted by.
    Validation(&'a Dataset<'a>),
}

impl PruneTo<'_> {
    /// Checks the range of the alpha or the number of leaves.
    pub fn check(&self) -> Result<(), ParameterError> {
        match self {
            Self::Alpha(alpha) => checked("alpha", alpha, Range::AtLeast(0.0)),
            Self::Leaves(leaves) => checked("leaves", leaves, Range::AtLeast(1.0)),
            Self::Validation(_) => Ok(()),
        }
    }
}

/// A smaller copy of a single tree, from any learner. The scores in its notes no longer hold, and
/// are dropped.
///
/// # Errors
/// If the model is an ensemble, the size is out of range, or the risk or the validation rows do not
/// suit the model.
pub fn prune_model(model: &Model, to: PruneTo<'_>, risk: Risk) -> Result<Model, FitError> {
    to.check()?;
    let sequence = Sequence::from_model(model, risk)?;
    let criterion = notes::criterion_of(model);
    let step = match to {
        PruneTo::Alpha(0.0) => return Ok(model.clone()),
        PruneTo::Leaves(leaves) if leaves >= model.leaves() => return Ok(model.clone()),
        PruneTo::Alpha(alpha) => sequence.step_at_alpha(alpha),
        PruneTo::Leaves(leaves) => sequence.step_within_leaves(leaves),
        PruneTo::Validation(data) => {
            let (_, loss) = criterion.loss(model.schema().task());
            let held_out = HeldOut::from_data(&sequence, model, data, loss)?;
            PruningTable::new(&held_out)?.choose(0, 0.0)
        }
    };
    let notes = notes::of_criterion(criterion).with_score("alpha", sequence.steps()[step].alpha);
    let notes = copy_class_weights(notes, model);
    Ok(Model::from_tree(model.schema().clone(), sequence.try_subtree(step)?)?.with_notes(notes))
}
