//! One feature's values, owned or borrowed, at the precision they came in.

use ndarray::{Array1, ArrayBase, ArrayView1, ArrayView2, CowRepr, Ix1};

use crate::{Categories, Kind};

/// Rows read from one column before moving to the next, while their cache lines are still near.
pub(crate) const TILE: usize = 512;

/// Numbers, owned or borrowed. Unlike `CowArray`, this spelling lets the lifetime be shortened.
pub type Numbers<'a, T> = ArrayBase<CowRepr<'a, T>, Ix1, T>;

/// The values of one feature. In a numeric column NaN is missing, and infinities are ordinary.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Column<'a> {
    /// Single-precision numbers.
    F32(Numbers<'a, f32>),
    /// Double-precision numbers.
    F64(Numbers<'a, f64>),
    /// Values without an order.
    Categorical(Categories<'a>),
}

/// One value of a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    /// A number. NaN means the same as [`Cell::Missing`].
    Number(f64),
    /// A single-precision number, which is compared with thresholds in that precision.
    F32(f32),
    /// A category, by name.
    Level(&'a str),
    /// No value.
    Missing,
}

impl Column<'_> {
    /// A categorical column from text. `None` is a missing value.
    pub fn categorical<S: AsRef<str>>(values: impl IntoIterator<Item = Option<S>>) -> Self {
        Self::Categorical(Categories::from_text(values))
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        match self {
            Self::F32(values) => values.len(),
            Self::F64(values) => values.len(),
            Self::Categorical(categories) => categories.codes().len(),
        }
    }

    /// Whether the column holds numbers or categories.
    pub fn kind(&self) -> Kind {
        match self {
            Self::F32(_) | Self::F64(_) => Kind::Numeric,
            Self::Categorical(categories) => Kind::Categorical(categories.levels().clone()),
        }
    }

    /// A row's number or category code. NaN if it is missing or there is no such row.
    #[inline]
    pub fn value(&self, row: usize) -> f64 {
        match self {
            Self::F32(all) => number(all, row),
            Self::F64(all) => number(all, row),
            Self::Categorical(all) => code(all.codes(), row),
        }
    }

    /// Writes [`Self::value`] for each of some rows.
    #[inline]
    #[doc(hidden)]
    pub fn gather(&self, rows: &[u32], values: &mut [f64]) {
        let pairs = values.iter_mut().zip(rows.iter().map(|&row| row as usize));
        match self {
            Self::F32(all) => pairs.for_each(|(value, row)| *value = number(all, row)),
            Self::F64(all) => pairs.for_each(|(value, row)| *value = number(all, row)),
            Self::Categorical(all) => {
                pairs.for_each(|(value, row)| *value = code(all.codes(), row))
            }
        }
    }

    /// Whether the column holds numbers.
    #[inline]
    pub fn is_numeric(&self) -> bool {
        !matches!(self, Self::Categorical(_))
    }

    /// How many rows have no value.
    pub fn missing(&self) -> usize {
        match self {
            Self::F32(all) => all.fold(0, |count, value| count + usize::from(value.is_nan())),
            Self::F64(all) => all.fold(0, |count, value| count + usize::from(value.is_nan())),
            Self::Categorical(all) => {
                all.codes().iter().filter(|&&code| code == Categories::MISSING).count()
            }
        }
    }

    /// The same column, borrowed.
    pub fn view(&self) -> Column<'_> {
        match self {
            Self::F32(values) => values.view().into(),
            Self::F64(values) => values.view().into(),
            Self::Categorical(categories) => Column::Categorical(categories.view()),
        }
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Column<'static> {
        match self {
            Self::F32(values) => Vec::from_iter(rows.iter().map(|&row| values[row])).into(),
            Self::F64(values) => Vec::from_iter(rows.iter().map(|&row| values[row])).into(),
            Self::Categorical(categories) => Column::Categorical(categories.select(rows)),
        }
    }
}

#[inline]
fn number<T: Float>(values: &Numbers<'_, T>, row: usize) -> f64 {
    values.get(row).map_or(f64::NAN, |&value| value.into())
}

#[inline]
fn code(codes: &[u32], row: usize) -> f64 {
    codes
        .get(row)
        .filter(|&&code| code != Categories::MISSING)
        .map_or(f64::NAN, |&code| code.into())
}

/// `f32` or `f64`, and no other type.
pub trait Float: sealed::Precision + Copy + Into<f64> + Send + Sync + 'static {
    /// The same matrix, without the type parameter.
    #[doc(hidden)]
    fn wrap_matrix(matrix: ArrayView2<'_, Self>) -> FloatMatrix<'_>;
}

impl Float for f32 {
    fn wrap_matrix(matrix: ArrayView2<'_, Self>) -> FloatMatrix<'_> {
        FloatMatrix::F32(matrix)
    }
}

impl Float for f64 {
    fn wrap_matrix(matrix: ArrayView2<'_, Self>) -> FloatMatrix<'_> {
        FloatMatrix::F64(matrix)
    }
}

/// A borrowed matrix of either precision.
#[derive(Clone, Copy, Debug)]
pub enum FloatMatrix<'a> {
    /// Single precision.
    F32(ArrayView2<'a, f32>),
    /// Double precision.
    F64(ArrayView2<'a, f64>),
}

mod sealed {
    pub trait Precision: Sized {
        fn column(values: super::Numbers<'_, Self>) -> super::Column<'_>;

        fn into_cell(self) -> super::Cell<'static>;
    }
}

impl sealed::Precision for f32 {
    fn column(values: Numbers<'_, Self>) -> Column<'_> {
        Column::F32(values)
    }

    #[inline]
    fn into_cell(self) -> Cell<'static> {
        Cell::F32(self)
    }
}

impl sealed::Precision for f64 {
    fn column(values: Numbers<'_, Self>) -> Column<'_> {
        Column::F64(values)
    }

    #[inline]
    fn into_cell(self) -> Cell<'static> {
        Cell::Number(self)
    }
}

impl<'a, T: Float> From<ArrayView1<'a, T>> for Column<'a> {
    fn from(values: ArrayView1<'a, T>) -> Self {
        T::column(values.into())
    }
}

impl<'a, T: Float> From<&'a [T]> for Column<'a> {
    fn from(values: &'a [T]) -> Self {
        ArrayView1::from(values).into()
    }
}

impl<T: Float> From<Vec<T>> for Column<'_> {
    fn from(values: Vec<T>) -> Self {
        T::column(Array1::from(values).into())
    }
}

impl<'a> From<Categories<'a>> for Column<'a> {
    fn from(categories: Categories<'a>) -> Self {
        Self::Categorical(categories)
    }
}

impl<T: Float> From<T> for Cell<'_> {
    #[inline]
    fn from(number: T) -> Self {
        number.into_cell()
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(level: &'a str) -> Self {
        Self::Level(level)
    }
}
