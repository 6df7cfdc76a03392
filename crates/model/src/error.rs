use bosket_data::alignment::AlignmentError;

/// Why nodes do not make a tree, or trees do not make a model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The values cannot be shared out evenly among the nodes.
    #[error("a tree needs as many values for each node, found {values} values for {nodes} nodes")]
    Values {
        /// How many values there are.
        values: usize,
        /// How many nodes there are.
        nodes: usize,
    },
    /// A child does not come after its parent, so a walk might never end.
    #[error("node {node} has node {child} as a child, which points back up the tree")]
    Cycle {
        /// The parent.
        node: usize,
        /// Its first child.
        child: usize,
    },
    /// Something else is wrong with one node.
    #[error("node {node} {fault}")]
    Node {
        /// The node.
        node: usize,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// Something is wrong with how the trees are combined.
    #[error("the model {0}")]
    Combination(&'static str),
    /// The prediction layout of the trees does not fit in memory.
    #[error(transparent)]
    OutOfMemory(#[from] bosket_data::OutOfMemory),
}

/// Why rows cannot be given to a model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PredictError {
    /// A matrix or a row is not as wide as the model's list of features.
    #[error("the model has {expected} features, but the rows have {found}")]
    Width {
        /// How many features the model has.
        expected: usize,
        /// How many were given.
        found: usize,
    },
    /// A column that the model splits on was not given.
    #[error("the model needs the column `{0}`, which the data does not have")]
    AbsentColumn(String),
    /// Categories were given for a numeric feature.
    #[error("column `{0}` held numbers when the model was fitted, but now holds categories")]
    NotNumeric(String),
    /// Numbers were given for a feature none of whose categories is a number or a boolean.
    #[error("column `{0}` held categories when the model was fitted, but now holds numbers")]
    NotCategorical(String),
    /// The rows cannot be aligned with the model's schema for another reason.
    #[error(transparent)]
    Alignment(AlignmentError),
    /// Probabilities were asked of a regression model.
    #[error("the model predicts a number, so it has no class probabilities")]
    NoClasses,
    /// The buffer for a row's outputs has the wrong length.
    #[error("the model has {expected} outputs, but the buffer holds {found}")]
    Outputs {
        /// How many outputs the model has.
        expected: usize,
        /// The length of the buffer.
        found: usize,
    },
    /// The result needs more memory than is available.
    #[error(transparent)]
    OutOfMemory(bosket_data::OutOfMemory),
    /// The caller cancelled the prediction.
    #[error("the prediction was cancelled")]
    Cancelled,
}

impl From<AlignmentError> for PredictError {
    fn from(error: AlignmentError) -> Self {
        match error {
            AlignmentError::ColumnCount { expected, found } => Self::Width { expected, found },
            AlignmentError::AbsentColumn(name) => Self::AbsentColumn(name),
            AlignmentError::NotNumeric(name) => Self::NotNumeric(name),
            AlignmentError::NotCategorical(name) => Self::NotCategorical(name),
            other => Self::Alignment(other),
        }
    }
}
