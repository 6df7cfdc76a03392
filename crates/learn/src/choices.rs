//! Parameters that are one of a few names.

use bosket_criteria::{
    AbsoluteError, Classes, Entropy, Gini, Objective, Poisson, Regression, SquaredError,
    UnweightedVariance,
};
use bosket_data::Task;
use bosket_grow::{CategoricalSplit, ImpurityScale, Threshold};

use crate::parameters::Value;
use crate::{ParameterError, named_values};

/// A built-in measure of impurity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Criterion {
    /// Gini for classes, and squared error for numbers.
    Auto,
    /// See [`Gini`].
    Gini,
    /// See [`Entropy`].
    Entropy,
    /// See [`SquaredError`].
    SquaredError,
    /// See [`AbsoluteError`].
    AbsoluteError,
    /// See [`Poisson`].
    Poisson,
    /// See [`UnweightedVariance`].
    UnweightedVariance,
}

named_values!(Criterion {
    "auto" => Self::Auto,
    "gini" => Self::Gini,
    "entropy" => Self::Entropy,
    "log_loss" => Self::Entropy,
    "squared_error" => Self::SquaredError,
    "absolute_error" => Self::AbsoluteError,
    "poisson" => Self::Poisson,
    "unweighted_variance" => Self::UnweightedVariance,
});

named_values!(ImpurityScale {
    "share" => Self::Share,
    "node" => Self::Node,
    "total" => Self::Total,
});

named_values!(Threshold {
    "midpoint" => Self::Midpoint,
    "observed" => Self::Observed,
});

named_values!(CategoricalSplit {
    "subset" => Self::Subset,
    "one_vs_rest" => Self::OneVsRest,
});

/// Work to do with an objective. It is a trait, not a closure, because the objective's type varies.
pub(crate) trait WithObjective {
    /// What the work yields.
    type Output;

    /// Does the work.
    fn run(self, objective: impl Objective + Clone) -> Self::Output;
}

impl Criterion {
    /// Runs `work` with the objective that this criterion means for a task.
    pub(crate) fn apply<W: WithObjective>(
        self,
        task: &Task,
        work: W,
    ) -> Result<W::Output, ParameterError> {
        let unsuited = |expected| Err(ParameterError::invalid("criterion", expected, self.text()));
        match (task, self) {
            (Task::Classify(_), Self::Auto | Self::Gini) => Ok(work.run(Classes::new(Gini))),
            (Task::Classify(_), Self::Entropy) => Ok(work.run(Classes::new(Entropy))),
            (Task::Classify(_), _) => unsuited("`gini` or `entropy` for classification"),
            (Task::Regress, Self::Auto | Self::SquaredError) => {
                Ok(work.run(Regression::new(SquaredError)))
            }
            (Task::Regress, Self::AbsoluteError) => Ok(work.run(AbsoluteError)),
            (Task::Regress, Self::Poisson) => Ok(work.run(Regression::new(Poisson))),
            (Task::Regress, Self::UnweightedVariance) => {
                Ok(work.run(Regression::new(UnweightedVariance)))
            }
            (Task::Regress, Self::Gini | Self::Entropy) => {
                unsuited("a criterion for regression, such as `squared_error`")
            }
        }
    }
}
