use bosket_data::{DataError, OutOfMemory};
use bosket_eval::EvalError;
use bosket_grow::GrowError;
use bosket_model::{ModelError, PredictError};
use bosket_prune::PruneError;

/// Why a parameter cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParameterError {
    /// The learner has no parameter of this name.
    #[error("there is no parameter `{0}`")]
    Unknown(String),
    /// A value is malformed, out of range, or does not suit the data.
    #[error("parameter `{name}` must be {expected}, found {found}")]
    Invalid {
        /// The parameter.
        name: &'static str,
        /// What it takes.
        expected: String,
        /// What it was given.
        found: String,
    },
}

impl ParameterError {
    /// An error for a value that is not what the parameter takes.
    pub fn invalid(
        name: &'static str,
        expected: impl Into<String>,
        found: impl Into<String>,
    ) -> Self {
        Self::Invalid { name, expected: expected.into(), found: found.into() }
    }
}

/// Why no model was fitted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FitError {
    /// A parameter cannot be used.
    #[error(transparent)]
    Parameter(#[from] ParameterError),
    /// The data cannot be used.
    #[error(transparent)]
    Data(#[from] DataError),
    /// The criterion cannot score the data.
    #[error(transparent)]
    Grow(GrowError),
    /// The rows cannot be divided into folds, or cannot be scored.
    #[error(transparent)]
    Eval(#[from] EvalError),
    /// The tree cannot be pruned.
    #[error(transparent)]
    Prune(PruneError),
    /// A learner for classes met a numeric target.
    #[error(
        "{learner} predicts classes, but the target `{target}` is a number; use CART, or treat the \
         target's values as classes"
    )]
    NeedsClasses {
        /// The learner's name.
        learner: &'static str,
        /// The target's name.
        target: String,
    },
    /// ID3 met a column of measurements.
    #[error(
        "column `{column}` has {found} different numbers, and ID3 would make a branch for each; use \
         C4.5 (`c45`), which cuts numbers at thresholds, or raise `max_values` from {most}"
    )]
    ManyValues {
        /// The column's name.
        column: String,
        /// How many different values it has.
        found: usize,
        /// How many it may have.
        most: usize,
    },
    /// The fitted trees do not make a model.
    #[error(transparent)]
    Model(ModelError),
    /// A model that was fitted along the way cannot predict the data.
    #[error(transparent)]
    Predict(PredictError),
    /// The model, or a table that the fit needs, does not fit in memory.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    /// The caller's [`Progress`](crate::Progress) asked to stop.
    #[error("the fit was cancelled")]
    Cancelled,
}

impl From<PruneError> for FitError {
    fn from(error: PruneError) -> Self {
        match error {
            PruneError::Cancelled => Self::Cancelled,
            PruneError::OutOfMemory(error) => Self::OutOfMemory(error),
            other => Self::Prune(other),
        }
    }
}

impl From<GrowError> for FitError {
    fn from(error: GrowError) -> Self {
        match error {
            GrowError::Cancelled => Self::Cancelled,
            GrowError::OutOfMemory(error) => Self::OutOfMemory(error),
            other => Self::Grow(other),
        }
    }
}

impl From<ModelError> for FitError {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::OutOfMemory(error) => Self::OutOfMemory(error),
            other => Self::Model(other),
        }
    }
}

impl From<PredictError> for FitError {
    fn from(error: PredictError) -> Self {
        match error {
            PredictError::OutOfMemory(error) => Self::OutOfMemory(error),
            other => Self::Predict(other),
        }
    }
}
