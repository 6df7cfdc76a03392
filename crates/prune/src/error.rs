use bosket_model::PredictError;

/// Why a tree cannot be pruned.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PruneError {
    /// An impurity overflowed.
    #[error(
        "the target's values or the weights are too large to prune by, since the impurity \
         overflows; divide them by a constant, or do not prune"
    )]
    Overflow,
    /// The impurities have lost their digits.
    #[error(
        "the target's values are too close together to prune by, or the weights too uneven, since \
         the impurity underflows; scale up the target, even out the weights, or do not prune"
    )]
    Underflow,
    /// [`Risk::Error`](crate::Risk::Error) met a regression tree.
    #[error("the risk `error` counts wrong classes, but the tree predicts a number")]
    NeedsClasses,
    /// The model has several trees, or transforms the answers of its one.
    #[error("only a single tree can be pruned, and the model is an ensemble")]
    Ensemble,
    /// A held-out row has an infinite or undefined loss.
    #[error(
        "the loss on held-out rows is not finite, so it cannot tell the tree's best size; with the \
         Poisson criterion, a fold may hold every target above zero; use other rows, or do not prune"
    )]
    Loss,
    /// The tree predicts classes and the held-out target holds numbers, or the reverse.
    #[error("the tree and the target `{0}` disagree: one has classes and the other numbers")]
    Task(String),
    /// [`ErrorBased::confidence`](crate::ErrorBased::confidence) is out of range.
    #[error("the confidence must be above 0 and at most 0.5, found {0}")]
    Confidence(f64),
    /// Error-based pruning was given data that the tree cannot have been grown on.
    #[error("error-based pruning needs the classes and features that the tree was grown on")]
    OtherData,
    /// A sequence was scored as that of a model whose tree it was not made from.
    #[error("the sequence was made from another tree than the model's")]
    OtherModel,
    /// The caller asked to stop.
    #[error("the pruning was cancelled")]
    Cancelled,
    /// The pruned copy of the tree does not fit in memory.
    #[error(transparent)]
    OutOfMemory(#[from] bosket_data::OutOfMemory),
    /// The held-out rows do not have the tree's features.
    #[error(transparent)]
    Predict(#[from] PredictError),
}
