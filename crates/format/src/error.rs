use bosket_data::DataError;
use bosket_model::ModelError;

use crate::VERSION;

/// Why a model cannot be saved or loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// The file cannot be read or written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The bytes are something else.
    #[error("this is not a bosket model")]
    NotAModel,
    /// The end is missing.
    #[error("the model is truncated: it ends after {0} bytes")]
    Truncated(usize),
    /// The bytes have changed since they were written.
    #[error("the model is damaged: its checksum does not match")]
    Checksum,
    /// The file has this version, which came after [`VERSION`].
    #[error("the model has format version {0}, which is newer than {VERSION}: update bosket")]
    NewerVersion(u32),
    /// The contents do not follow the format.
    #[error("the model is malformed: {0}")]
    Malformed(String),
    /// The features or classes are impossible.
    #[error("the model is invalid: {0}")]
    Schema(DataError),
    /// The nodes do not make a tree, or the trees do not make a model.
    #[error("the model is invalid: {0}")]
    Model(ModelError),
    /// A tree has no effect, or a classifier's outputs are not probabilities.
    #[error("the model is invalid: {0}")]
    InvalidOutputs(String),
}

impl FormatError {
    pub(crate) fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }

    pub(crate) fn check_version(version: u32) -> Result<(), Self> {
        match version {
            0 => Err(Self::malformed("there is no format version 0")),
            1..=VERSION => Ok(()),
            newer => Err(Self::NewerVersion(newer)),
        }
    }
}
