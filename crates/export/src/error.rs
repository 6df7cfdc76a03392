/// Why a model cannot be shown or exported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// A tree was asked for that the model does not have.
    #[error("there is no tree {tree}: the model has {trees}, counted from 0")]
    NoSuchTree {
        /// The tree asked for.
        tree: usize,
        /// How many there are.
        trees: usize,
    },
    /// Probabilities were asked of a regression model.
    #[error("the model predicts a number, so it has no class probabilities")]
    NoClasses,
    /// The format has no exact equivalent of something in the model.
    #[error("there is no exact way to write {0}")]
    Inexpressible(String),
}
