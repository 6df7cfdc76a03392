/// Why a model cannot be explained.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ExplainError {
    /// The model's answer is no sum of its trees.
    #[error("SHAP values need a sum of trees, but AdaBoost.R2 answers with their weighted median")]
    NotASum,
    /// A tree or a row was asked for that is not there.
    #[error("there is no {what} {index}: there are {count}, counted from 0")]
    OutOfRange {
        /// `tree` or `row`.
        what: &'static str,
        /// The one asked for.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// A column was to be shuffled no times.
    #[error("permutation importances need at least 1 repeat")]
    NoRepeats,
    /// The rows do not suit the model.
    #[error(transparent)]
    Predict(#[from] bosket_model::PredictError),
    /// The rows cannot be scored.
    #[error(transparent)]
    Eval(#[from] bosket_eval::EvalError),
    /// The rows cannot be shuffled.
    #[error(transparent)]
    Data(#[from] bosket_data::DataError),
}
