//! NumPy arrays, borrowed as frames and datasets.

use std::collections::BTreeMap;

use bosket::data::{Categories, DatePart, Derived, Float, Layout, Notation};
use bosket::{Column, DataError, Dataset, Frame, Target};
use numpy::ndarray::{ArrayView, ArrayView2, Axis, Dimension};
use numpy::{Element, Ix1, Ix2, PyArray, PyArrayMethods, PyReadonlyArray, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::alignment::to_date_notation;
use crate::invalid;
use crate::labels::{LabelDtype, to_label_type};

/// An array that Rust can read. It is a copy only if it was not aligned, as off a network.
pub struct Array<'py, T: Element, D: Dimension>(PyReadonlyArray<'py, T, D>);

impl<'py, T: Element, D: Dimension> FromPyObject<'_, 'py> for Array<'py, T, D> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let mut array = object.cast::<PyArray<T, D>>()?.to_owned();
        // NumPy calls every empty array aligned.
        if !array.is_aligned() || !array.data().is_aligned() {
            array = array.call_method0("copy")?.cast_into()?;
        }
        Ok(Self(array.try_readonly()?))
    }
}

impl<T: Element, D: Dimension> Array<'_, T, D> {
    pub fn as_array(&self) -> ArrayView<'_, T, D> {
        self.0.as_array()
    }
}

/// One column.
pub enum Values<'py> {
    F64(Array<'py, f64, Ix1>),
    F32(Array<'py, f32, Ix1>),
    /// Categories, a code for each row, and whether the categories are ordered.
    Coded(Vec<String>, Array<'py, u32, Ix1>, bool),
    /// Timestamps, whether they have times of day, and the day/month order of their source text.
    Dates(Array<'py, f64, Ix1>, bool, Option<Notation>),
}

/// A derived one would build an error for each kind that a column is not, which wide tables feel.
impl<'py> FromPyObject<'_, 'py> for Values<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if object.is_instance_of::<PyArray<f64, Ix1>>() {
            object.extract().map(Self::F64)
        } else if object.is_instance_of::<PyArray<f32, Ix1>>() {
            object.extract().map(Self::F32)
        } else if object.len()? == 3 {
            object.extract().map(|(names, codes, is_ordered)| Self::Coded(names, codes, is_ordered))
        } else {
            let (timestamps, has_times, is_day_first, _): (_, _, Option<bool>, Bound<'_, PyAny>) =
                object.extract()?;
            Ok(Self::Dates(timestamps, has_times, is_day_first.map(to_date_notation)))
        }
    }
}

#[derive(FromPyObject)]
pub enum Cells<'py> {
    F64(Array<'py, f64, Ix2>),
    F32(Array<'py, f32, Ix2>),
    Columns(Vec<Values<'py>>),
}

/// Features, and the name of each.
#[derive(FromPyObject)]
pub struct Rows<'py>(pub Cells<'py>, Bound<'py, PyAny>);

/// Rows, the target's name and values, any weights, and the type of the class labels.
#[derive(FromPyObject)]
pub struct Data<'py>(Rows<'py>, String, Values<'py>, Option<Array<'py, f64, Ix1>>, LabelDtype);

impl Rows<'_> {
    pub fn frame(&self) -> PyResult<Frame<'_>> {
        let columns = match &self.0 {
            Cells::F64(matrix) => columns_of(matrix.as_array()),
            Cells::F32(matrix) => columns_of(matrix.as_array()),
            Cells::Columns(columns) => {
                columns.iter().map(Values::column).collect::<Result<_, _>>().map_err(invalid)?
            }
        };
        let describe = |(index, (name, column)): (usize, (String, _))| {
            let part = match &self.0 {
                Cells::Columns(columns) => columns[index].get_date_part(),
                _ => None,
            };
            let derived = part.map(|part| Derived { column: name.clone(), part });
            (name, column, derived)
        };
        let named = self.1.extract::<Vec<String>>()?.into_iter().zip(columns);
        Frame::with_origins(named.enumerate().map(describe)).map_err(invalid)
    }

    /// The layout that records the day/month order of text dates, or `None` if no column has one.
    ///
    /// Its other fields are those that the table reader assumes for a model without a layout.
    fn build_layout(&self, frame: &Frame<'_>, target: &str) -> Option<Layout> {
        let Cells::Columns(values) = &self.0 else { return None };
        let names = || frame.features().iter().map(|feature| feature.name.clone());
        let notations = BTreeMap::from_iter(names().zip(values).filter_map(|(name, values)| {
            let Values::Dates(.., notation) = values else { return None };
            Some((name, (*notation)?))
        }));
        if notations.is_empty() {
            return None;
        }
        let mut columns = Vec::from_iter(names());
        if !columns.iter().any(|name| name == target) {
            columns.push(target.into());
        }
        Some(Layout { columns, has_header: true, notations, ..Layout::default() })
    }
}

/// Evaluates an expression with `$input` as the matrix or frame that the rows are.
macro_rules! with_input {
    ($rows:expr, |$input:ident, $count:ident| $body:expr) => {
        match &$rows.0 {
            Cells::F64(matrix) => with_input!(matrix.as_array(), nrows, $input, $count, $body),
            Cells::F32(matrix) => with_input!(matrix.as_array(), nrows, $input, $count, $body),
            Cells::Columns(_) => with_input!($rows.frame()?, rows, $input, $count, $body),
        }
    };
    ($value:expr, $length:ident, $input:ident, $count:ident, $body:expr) => {{
        let $input = $value;
        let $count = $input.$length();
        $body
    }};
}
pub(crate) use with_input;

fn columns_of<T: Float>(matrix: ArrayView2<'_, T>) -> Vec<Column<'_>> {
    (0..matrix.ncols()).map(|index| matrix.index_axis_move(Axis(1), index).into()).collect()
}

impl Values<'_> {
    fn column(&self) -> Result<Column<'_>, DataError> {
        Ok(match self {
            Self::F64(numbers) => numbers.as_array().into(),
            Self::F32(numbers) => numbers.as_array().into(),
            Self::Coded(levels, codes, false) => {
                Categories::from_codes(levels.clone(), codes.as_array().to_vec())?.into()
            }
            Self::Coded(levels, codes, true) => {
                Categories::from_ordered_codes(levels.clone(), codes.as_array().to_vec())?.into()
            }
            Self::Dates(timestamps, true, _) => timestamps.as_array().into(),
            Self::Dates(timestamps, false, _) => {
                Vec::from_iter(timestamps.as_array().iter().map(|&t| DatePart::Day.extract(t)))
                    .into()
            }
        })
    }

    fn get_date_part(&self) -> Option<DatePart> {
        let Self::Dates(_, has_times, _) = self else { return None };
        Some(if *has_times { DatePart::Timestamp } else { DatePart::Day })
    }
}

impl Data<'_> {
    pub fn dataset(&self) -> PyResult<Dataset<'_>> {
        let Self(rows, name, target, weights, label_dtype) = self;
        let target = match target {
            Values::F64(y) => Target::numbers(name, y.as_array()),
            Values::F32(y) => Target::numbers(name, y.as_array().iter().map(|&y| f64::from(y))),
            Values::Dates(..) => {
                return Err(invalid(format!("target `{name}` must not hold dates")));
            }
            Values::Coded(classes, codes, _) => {
                Target::from_codes(name, classes.clone(), codes.as_array().iter().copied())
                    .with_label_type(to_label_type(*label_dtype))
            }
        };
        let mut frame = rows.frame()?;
        if let Some(layout) = rows.build_layout(&frame, name) {
            frame = frame.with_layout(layout);
        }
        let data = Dataset::new(frame.with_date_parts(), target).map_err(invalid)?;
        match weights {
            Some(weights) => data.with_weights(weights.as_array()).map_err(invalid),
            None => Ok(data),
        }
    }
}
