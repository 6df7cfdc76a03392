//! What a tree's answer for a held-out row costs.

use bosket_criteria::{Poisson, RegressionCriterion, SquaredError};
use bosket_data::Task;

use crate::Criterion;

impl Criterion {
    /// The name of the loss by which held-out rows are scored, and the loss of a target and a
    /// prediction.
    pub(super) fn loss(self, task: &Task) -> (&'static str, fn(f64, f64) -> f64) {
        match (task, self) {
            (Task::Classify(_), _) => ("misclassification", bosket_prune::misclassification),
            (_, Self::AbsoluteError) => ("absolute_error", |y, answer| (y - answer).abs()),
            (_, Self::Poisson) => ("poisson", |y, answer| Poisson.loss(y, answer)),
            _ => ("squared_error", |y, answer| SquaredError.loss(y, answer)),
        }
    }
}
