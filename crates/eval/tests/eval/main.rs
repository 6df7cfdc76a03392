//! Tests of metrics, folds and cross-validation.

mod cross_validation;
mod folds;
mod metrics;

use bosket_data::{Column, Dataset, Frame, Target};

/// Rows whose one feature is their own index.
fn rows_with(target: Target) -> Dataset<'static> {
    let index = Vec::from_iter((0..target.rows()).map(|row| row as f64));
    Dataset::new(Frame::new([("row", Column::from(index))]).unwrap(), target).unwrap()
}
