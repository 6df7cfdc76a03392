use crate::{DataError, Unit};

/// Why rows cannot be aligned with a schema.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AlignmentError {
    /// Columns that are matched by position are not as many as the features.
    #[error("the model has {expected} features, but the rows have {found}")]
    ColumnCount {
        /// The number of features.
        expected: usize,
        /// The number of columns.
        found: usize,
    },
    /// No column, or more than one, matches this name.
    #[error("the model needs the column `{0}`, which the data does not have")]
    AbsentColumn(String),
    /// Categories were given for this numeric feature.
    #[error("column `{0}` held numbers when the model was fitted, but now holds categories")]
    NotNumeric(String),
    /// Numbers were given for this feature, none of whose categories is a number or a boolean.
    #[error("column `{0}` held categories when the model was fitted, but now holds numbers")]
    NotCategorical(String),
    /// A column's unit is not compatible with its unit in the fit.
    #[error("column `{column}` holds {found}, but the model was fitted to {fitted}")]
    OtherUnit {
        /// The column.
        column: String,
        /// Its unit in the fit.
        fitted: Unit,
        /// Its unit in the new rows.
        found: Unit,
    },
    /// This target has classes where the schema has numbers, or the reverse.
    #[error("target `{0}` does not have the task of the fit: classification or regression")]
    OtherTask(String),
    /// The target has this class, which the schema does not list.
    #[error("the target has the new class `{0}`")]
    UnseenClass(String),
    /// The aligned columns do not form a dataset, for this reason.
    #[error("{0}")]
    InvalidData(String),
}

impl From<DataError> for AlignmentError {
    fn from(error: DataError) -> Self {
        Self::InvalidData(error.to_string())
    }
}
