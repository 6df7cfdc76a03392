//! Reads a caller's matrix or frame as blocks of rows, through the model's [`Aligner`].
//!
//! [`Aligner`]: bosket_data::alignment::Aligner

use std::ops::Range;

use bosket_data::alignment::{AlignedColumn, AlignedFrame, to_shortest_decimal};
use bosket_data::{Dataset, Float, FloatMatrix, Frame};
use ndarray::{ArrayBase, ArrayView2, Data, Ix2};

use crate::block::{Element, Strided};
use crate::{Block, Model, PredictError};

/// Rows that a model can predict: a matrix, whose columns are taken in order, or a [`Frame`] or
/// [`Dataset`], whose columns are matched by name. See [`bosket_data::alignment`].
pub trait Input {
    /// Matches the columns to the features that the model splits on.
    #[doc(hidden)]
    fn align<'a>(&'a self, model: &'a Model) -> Result<AlignedFrame<'a>, PredictError>;

    /// Like [`Self::align`], for reading in blocks.
    #[doc(hidden)]
    fn bind<'a>(&'a self, model: &'a Model) -> Result<impl Bound + 'a, PredictError> {
        Ok(Source::from_columns(self.align(model)?, model))
    }
}

/// Rows whose columns have been matched to a model's features.
pub trait Bound: Sync {
    /// The number of rows.
    fn rows(&self) -> usize;

    /// A range of the rows, read in place if possible and otherwise copied into `buffer`.
    ///
    /// # Panics
    /// If the range goes beyond [`Self::rows`].
    fn block<'a>(&'a self, rows: Range<usize>, buffer: &'a mut Vec<f64>) -> Block<'a>;

    /// A block's `value` of `feature`, as the caller would write it.
    fn get_display_value(&self, feature: usize, value: f64) -> f64;

    /// `false` if no row has an unseen category.
    fn may_have_unseen(&self) -> bool;
}

impl<I: Input> Input for &I {
    fn align<'a>(&'a self, model: &'a Model) -> Result<AlignedFrame<'a>, PredictError> {
        (**self).align(model)
    }

    fn bind<'a>(&'a self, model: &'a Model) -> Result<impl Bound + 'a, PredictError> {
        (**self).bind(model)
    }
}

impl<S: Data<Elem: Float>> Input for ArrayBase<S, Ix2> {
    fn align<'a>(&'a self, model: &'a Model) -> Result<AlignedFrame<'a>, PredictError> {
        Ok(model.aligner().align_matrix(self.view())?)
    }

    fn bind<'a>(&'a self, model: &'a Model) -> Result<impl Bound + 'a, PredictError> {
        model.aligner().check_column_count(self.ncols())?;
        Ok(match model.aligner().has_only_thresholds() {
            true => Source::Matrix(Float::wrap_matrix(self.view())),
            false => Source::from_columns(self.align(model)?, model),
        })
    }
}

impl Input for Frame<'_> {
    fn align<'a>(&'a self, model: &'a Model) -> Result<AlignedFrame<'a>, PredictError> {
        Ok(model.aligner().align_frame(self)?)
    }
}

impl Input for Dataset<'_> {
    fn align<'a>(&'a self, model: &'a Model) -> Result<AlignedFrame<'a>, PredictError> {
        self.frame().align(model)
    }
}

pub(crate) enum Source<'a> {
    Matrix(FloatMatrix<'a>),
    Columns { frame: AlignedFrame<'a>, feature_count: usize },
}

impl<'a> Source<'a> {
    pub fn from_columns(frame: AlignedFrame<'a>, model: &Model) -> Self {
        Self::Columns { frame, feature_count: model.schema().features().len() }
    }

    fn get_columns(&self) -> &[AlignedColumn<'a>] {
        match self {
            Self::Matrix(_) => &[],
            Self::Columns { frame, .. } => frame.columns(),
        }
    }
}

impl Bound for Source<'_> {
    fn rows(&self) -> usize {
        match self {
            Self::Matrix(FloatMatrix::F32(matrix)) => matrix.nrows(),
            Self::Matrix(FloatMatrix::F64(matrix)) => matrix.nrows(),
            Self::Columns { frame, .. } => frame.row_count(),
        }
    }

    fn block<'a>(&'a self, rows: Range<usize>, buffer: &'a mut Vec<f64>) -> Block<'a> {
        match self {
            Self::Matrix(FloatMatrix::F32(matrix)) => read_matrix(matrix.view(), rows, buffer),
            Self::Matrix(FloatMatrix::F64(matrix)) => read_matrix(matrix.view(), rows, buffer),
            Self::Columns { frame, feature_count } => {
                let height = rows.len();
                buffer.resize(feature_count * height, f64::NAN);
                for column in frame.columns() {
                    let output = &mut buffer[column.feature_index() * height..][..height];
                    column.write_values(rows.clone(), output);
                }
                Strided { values: &buffer[..], rows: height, row_stride: 1, feature_stride: height }
                    .into_block()
            }
        }
    }

    fn get_display_value(&self, feature: usize, value: f64) -> f64 {
        let columns = self.get_columns();
        let index = columns.binary_search_by_key(&feature, AlignedColumn::feature_index);
        let is_single_precision = matches!(self, Self::Matrix(FloatMatrix::F32(_)))
            || index.is_ok_and(|index| columns[index].is_single_precision());
        if is_single_precision { to_shortest_decimal(value as f32) } else { value }
    }

    fn may_have_unseen(&self) -> bool {
        self.get_columns().iter().any(AlignedColumn::may_have_unseen)
    }
}

fn read_matrix<'a, T: Element>(
    matrix: ArrayView2<'a, T>,
    rows: Range<usize>,
    buffer: &'a mut Vec<f64>,
) -> Block<'a> {
    let (height, width) = matrix.dim();
    let by_columns = matrix.reversed_axes().to_slice().filter(|_| u32::try_from(height).is_ok());
    let (values, row_stride, feature_stride) = if let Some(by_rows) = matrix.to_slice() {
        (&by_rows[rows.start * width..], width, 1)
    } else if let Some(by_columns) = by_columns {
        (&by_columns[rows.start..], 1, height)
    } else {
        buffer.resize((rows.len() * width * size_of::<T>()).div_ceil(size_of::<f64>()), 0.0);
        let copy: &mut [T] = bytemuck::cast_slice_mut(buffer);
        let range = matrix.slice(ndarray::s![rows.clone(), ..]);
        copy.iter_mut().zip(range).for_each(|(output, &value)| *output = value);
        (&*copy, width, 1)
    };
    Strided { values, rows: rows.len(), row_stride, feature_stride }.into_block()
}
