//! What all splitters share about categorical features.

mod ordered;
mod smoothing;

use bosket_data::{Column, Dataset, HIGH_CARDINALITY_THRESHOLD};

pub use ordered::route_ordered_categories;
pub(crate) use smoothing::{
    CategoryMoments, Deviation, SignalEstimator, Smoothing, SmoothingBuffers,
};

/// How a feature's categories repeat among the training rows with weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cardinality {
    /// At most [`HIGH_CARDINALITY_THRESHOLD`] categories, or a numeric feature.
    Low,
    High,
    /// High, and nearly every row has a category of its own.
    Unique,
}

impl Cardinality {
    pub fn measure(column: &Column<'_>, data: &Dataset<'_>) -> Self {
        let Column::Categorical(categories) = column else { return Self::Low };
        if categories.levels().len() <= HIGH_CARDINALITY_THRESHOLD {
            return Self::Low;
        }
        let mut row_counts = vec![0; categories.levels().len()];
        for row in data.present_rows() {
            if let Some(count) = row_counts.get_mut(categories.codes()[row] as usize) {
                *count += 1;
            }
        }
        row_counts.retain(|&count| count > 0);
        match row_counts.len() > HIGH_CARDINALITY_THRESHOLD {
            true if is_nearly_unique(row_counts.into_iter()) => Self::Unique,
            true => Self::High,
            false => Self::Low,
        }
    }
}

/// Whether over 90% of the rows are alone in their category, as with names. The few repeats are not
/// worth a split, which would put every name in the model file.
pub(crate) fn is_nearly_unique(row_counts: impl Iterator<Item = usize>) -> bool {
    let add_category =
        |(singletons, rows), count| (singletons + usize::from(count == 1), rows + count);
    let (singleton_count, row_count) = row_counts.fold((0, 0), add_category);
    10 * singleton_count > 9 * row_count
}
