use bosket_data::DataError;
use bosket_model::PredictError;

use crate::Metric;

/// Why rows cannot be divided or scored.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EvalError {
    /// The rows or their weights cannot be used.
    #[error(transparent)]
    Data(#[from] DataError),
    /// The model cannot predict the rows.
    #[error(transparent)]
    Predict(#[from] PredictError),
    /// The model predicts classes and the target holds numbers, or the reverse.
    #[error("the model and the target `{0}` disagree: one has classes and the other numbers")]
    Task(String),
    /// In a cross-validation, a fit changed the classes or the kind of the target.
    #[error("a fold's model does not predict the target `{0}` as it was given")]
    OtherTarget(String),
    /// Predictions are not one row of finite numbers for each row, as wide as the task needs.
    #[error("expected finite predictions in {rows} rows and {columns} columns")]
    Outputs {
        /// The rows of the data.
        rows: usize,
        /// The number of classes, or 1.
        columns: usize,
    },
    /// No metric has this name.
    #[error("there is no metric `{0}`; choose from {names}", names = Metric::ALL.map(Metric::name).join(", "))]
    UnknownMetric(String),
    /// A metric for classes was asked of numbers, or the reverse.
    #[error("the metric `{0}` is only for {task}", task = if .0.is_for_classes() { "classification" } else { "regression" })]
    Unsuited(Metric),
    /// There is no pair of rows to rank.
    #[error("the metric `roc_auc` needs rows of at least two classes")]
    OneClass,
    /// No fold of a cross-validation has a pair of rows to rank.
    #[error(
        "the metric `roc_auc` is computed within each fold, but each of the {fold_count} folds has only one class; use fewer folds or another metric"
    )]
    OneClassPerFold {
        /// The number of folds.
        fold_count: usize,
    },
    /// The folds asked for, or the rows, groups or labels to make them of, are fewer than two.
    #[error("at least 2 {what} are needed to hold some rows out, found {found}")]
    TooFew {
        /// What there are too few of.
        what: &'static str,
        /// How many there are.
        found: usize,
    },
    /// Folds or groups were not given for exactly the rows of the data.
    #[error("folds or groups were given for {found} rows, but the data has {expected}")]
    Length {
        /// The rows of the data.
        expected: usize,
        /// How many were given.
        found: usize,
    },
    /// The share of the rows to hold out is not between 0 and 1.
    #[error("the share of rows to hold out must be above 0 and below 1, found {0}")]
    Share(f64),
}

pub(crate) fn at_least_two(what: &'static str, found: usize) -> Result<usize, EvalError> {
    if found < 2 { Err(EvalError::TooFew { what, found }) } else { Ok(found) }
}
