//! Columns that have been matched to features, and are converted a range of rows at a time.

use std::ops::Range;

use foldhash::HashSet;

use super::report::MAX_EXAMPLES;
use super::{AlignmentReport, ListedNumbers, MissingValues, Unseen, widen_for_comparison};
use crate::{Categories, Column, DataError, Feature, Frame};

/// The columns of the features that an [`Aligner`](super::Aligner) requires.
#[derive(Clone, Debug)]
pub struct AlignedFrame<'a> {
    pub(super) columns: Vec<AlignedColumn<'a>>,
    pub(super) row_count: usize,
}

/// A column of new rows, and how its values become those of a feature.
#[derive(Clone, Debug)]
pub struct AlignedColumn<'a> {
    pub(super) index: usize,
    pub(super) feature: &'a Feature,
    pub(super) column: Column<'a>,
    pub(super) conversion: Conversion<'a>,
}

#[derive(Clone, Debug)]
pub(super) enum Conversion<'a> {
    Threshold,
    Listed(&'a ListedNumbers),
    /// The schema's code for each of the column's categories, or NaN if it is unseen.
    Codes(Vec<f64>),
}

impl Conversion<'_> {
    pub(super) fn from_codes(codes: Vec<Option<u32>>) -> Self {
        Self::Codes(codes.into_iter().map(|code| code.map_or(f64::NAN, f64::from)).collect())
    }
}

impl<'a> AlignedFrame<'a> {
    /// The columns, in the order of the required features.
    pub fn columns(&self) -> &[AlignedColumn<'a>] {
        &self.columns
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.row_count
    }

    /// Counts the unseen and missing values of each column.
    pub fn build_report(&self) -> AlignmentReport {
        // The parts of a date are missing together, so their column is counted once.
        let mut counted = HashSet::default();
        let missing = self.columns.iter().filter_map(|aligned| {
            let (column, rows) = (aligned.feature.column(), aligned.column.missing());
            (rows > 0 && counted.insert(column)).then(|| MissingValues {
                column: column.into(),
                rows,
                is_unexpected: false,
            })
        });
        AlignmentReport {
            row_count: self.row_count,
            unseen: self.columns.iter().filter_map(AlignedColumn::count_unseen).collect(),
            missing: missing.collect(),
            unparsed: Vec::new(),
        }
    }

    /// [`AlignedColumn::to_column`] of every column, under the names of the schema. Fails if no
    /// feature is required.
    pub fn to_frame(&self) -> Result<Frame<'a>, DataError> {
        let describe = |aligned: &AlignedColumn<'a>| {
            Ok((&aligned.feature.name, aligned.to_column()?, aligned.feature.derived.clone()))
        };
        Frame::with_origins(self.columns.iter().map(describe).collect::<Result<Vec<_>, _>>()?)
    }
}

impl<'a> AlignedColumn<'a> {
    /// The index of the feature in the schema.
    #[inline]
    pub fn feature_index(&self) -> usize {
        self.index
    }

    /// Whether the values were given as `f32`, and are written by [`widen_for_comparison`].
    pub fn is_single_precision(&self) -> bool {
        matches!((&self.column, &self.conversion), (Column::F32(_), Conversion::Threshold))
    }

    /// Writes the value that a rule compares for each of `rows`.
    ///
    /// # Panics
    /// If `rows` is out of range, or not as long as `output`.
    pub fn write_values(&self, rows: Range<usize>, output: &mut [f64]) {
        let (mut output, range) = (ndarray::aview_mut1(output), ndarray::s![rows.clone()]);
        match (&self.column, &self.conversion) {
            (Column::F32(values), Conversion::Listed(listed)) => {
                output.zip_mut_with(&values.slice(range), |o, &v| *o = listed.align_f32(v))
            }
            (Column::F32(values), _) => {
                output.zip_mut_with(&values.slice(range), |o, &v| *o = widen_for_comparison(v))
            }
            (Column::F64(values), Conversion::Listed(listed)) => {
                output.zip_mut_with(&values.slice(range), |o, &v| *o = listed.align_f64(v))
            }
            (Column::F64(values), _) => output.assign(&values.slice(range)),
            (Column::Categorical(given), Conversion::Codes(codes)) => {
                let given = ndarray::aview1(&given.codes()[rows]);
                output
                    .zip_mut_with(&given, |o, &c| *o = *codes.get(c as usize).unwrap_or(&f64::NAN))
            }
            (Column::Categorical(_), _) => output.fill(f64::NAN),
        }
    }

    /// All values, as `f64` or as the categories of the schema.
    pub fn to_column(&self) -> Result<Column<'a>, DataError> {
        if let (Column::F64(_), Conversion::Threshold) = (&self.column, &self.conversion) {
            return Ok(self.column.clone());
        }
        let mut values = vec![0.0; self.column.rows()];
        self.write_values(0..values.len(), &mut values);
        let Some(categories) = self.feature.levels() else { return Ok(values.into()) };
        let to_code = |value: f64| if value.is_nan() { Categories::MISSING } else { value as u32 };
        let codes = values.into_iter().map(to_code).collect();
        Ok(Categories::from_codes(categories.to_vec(), codes)?.into())
    }

    /// Whether the column lists a category that the schema does not, whether or not a row has it.
    pub fn may_have_unseen(&self) -> bool {
        matches!(&self.conversion, Conversion::Codes(codes) if codes.iter().any(|c| c.is_nan()))
    }

    /// The unseen categories that occur in some row.
    pub fn count_unseen(&self) -> Option<Unseen> {
        let (Column::Categorical(given), Conversion::Codes(codes), true) =
            (&self.column, &self.conversion, self.may_have_unseen())
        else {
            return None;
        };
        let mut counts = vec![0; codes.len() + 1];
        given.codes().iter().for_each(|&code| counts[codes.len().min(code as usize)] += 1);
        let unseen = (0..codes.len()).filter(|&code| codes[code].is_nan() && counts[code] > 0);
        let rows = unseen.clone().map(|code| counts[code]).sum();
        let levels = unseen.take(MAX_EXAMPLES).map(|code| given.levels()[code].clone()).collect();
        (rows > 0).then(|| Unseen { column: self.feature.name.clone(), levels, rows })
    }
}
