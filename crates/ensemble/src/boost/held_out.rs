//! The rows that judge a fit without taking part in it.

use bosket_data::Dataset;
use bosket_data::alignment::Aligner;
use bosket_learn::{FitError, ParameterError};

/// The rows that are not as if absent.
pub(super) fn with_weight(data: &Dataset<'_>) -> Vec<u32> {
    (0..data.rows() as u32).filter(|&row| data.weight(row as usize) > 0.0).collect()
}

/// The `validation` rows with the columns, category codes and class codes of the training data.
pub(super) fn align_validation<'a>(
    validation: &'a Dataset<'_>,
    aligner: &'a Aligner,
) -> Result<Dataset<'a>, FitError> {
    aligner.align_dataset(validation).map_err(|error| {
        let found = format!("that {error}");
        ParameterError::invalid("validation", "data like the training data", found).into()
    })
}
