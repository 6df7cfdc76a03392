use crate::{MAX_CLASSES, MAX_ROWS};

/// Why columns, targets or weights cannot be used. Rows are counted from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DataError {
    /// There is nothing to learn from.
    #[error("the data has no rows")]
    NoRows,
    /// There is nothing to split on.
    #[error("the data has no feature columns")]
    NoFeatures,
    /// There are more than [`MAX_ROWS`] rows.
    #[error("the data has {0} rows, and the limit is {MAX_ROWS}")]
    TooManyRows(usize),
    /// A column, the target or the weights differ in length from the first column.
    #[error("`{name}` has {found} rows, but the first feature has {expected}")]
    Length {
        /// The one that differs.
        name: String,
        /// Its length.
        found: usize,
        /// The length of the first column.
        expected: usize,
    },
    /// Two columns share this name.
    #[error("two columns are named `{0}`")]
    DuplicateColumn(String),
    /// A list of levels or classes holds this name twice.
    #[error("the level or class `{0}` is listed twice")]
    DuplicateLevel(String),
    /// A code has no name.
    #[error("row {row}: code {code} is out of range for {names} names")]
    UnknownCode {
        /// Where the code is.
        row: usize,
        /// The code.
        code: u32,
        /// How many levels or classes there are.
        names: usize,
    },
    /// A regression target is NaN or infinite.
    #[error("target `{name}`, row {row}: expected a finite number, found {found}")]
    TargetNotFinite {
        /// The target's name.
        name: String,
        /// Where the value is.
        row: usize,
        /// The value.
        found: f64,
    },
    /// The differences between targets cannot be held.
    #[error(
        "the target has values so large that their differences overflow a 64-bit float; divide it \
         by a constant"
    )]
    TargetOverflow,
    /// A target has no classes, or more than [`MAX_CLASSES`].
    #[error("target `{name}` has {found} classes, and must have from 1 to {MAX_CLASSES}")]
    ClassCount {
        /// The target's name.
        name: String,
        /// How many it has.
        found: usize,
    },
    /// A weight is negative, NaN or infinite.
    #[error("row {row}: a weight must be finite and not negative, found {found}")]
    BadWeight {
        /// Where the weight is.
        row: usize,
        /// The weight.
        found: f64,
    },
    /// No row has any weight.
    #[error("all weights are zero")]
    ZeroWeights,
    /// The weights cannot be added up.
    #[error("the weights add up to more than a 64-bit float can hold")]
    WeightOverflow,
    /// A row was asked for that the data does not have.
    #[error("there is no row {row} among {rows} rows")]
    NoSuchRow {
        /// The row asked for.
        row: usize,
        /// How many there are.
        rows: usize,
    },
}
