//! Parses text columns with the table reader, and raises alignment warnings.

use bosket::data::alignment::{AlignmentReport, ColumnMatcher};
use bosket::data::{DatePart, Derived, Feature, Kind, Layout, Notation};
use bosket::table::{Dialect, Rows, Table, TableError, TextType, infer_text_type};
use bosket::{Schema, Task};
use numpy::{IntoPyArray, Ix1, PyArray1};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::data::Array;
use crate::invalid;
use crate::model::Fitted;
use crate::threads::in_pool;

/// Raises each message as a `UserWarning`.
pub fn raise_warnings(py: Python<'_>, messages: Vec<String>) -> PyResult<()> {
    if !messages.is_empty() {
        py.import("bosket._warnings")?.call_method1("raise_warnings", (messages,))?;
    }
    Ok(())
}

/// For each `known` column name, its index among the `given` ones.
#[pyfunction]
pub fn find_columns(known: Vec<PyBackedStr>, given: Vec<PyBackedStr>) -> Vec<Option<usize>> {
    let matcher = ColumnMatcher::new(known.iter().map(|n| &**n), given.iter().map(|n| &**n));
    known.iter().map(|name| matcher.find_column(name)).collect()
}

/// The notation that Python's `is_day_first` denotes.
pub fn to_date_notation(is_day_first: bool) -> Notation {
    if is_day_first { Notation::DayFirst } else { Notation::MonthFirst }
}

/// Checks a training column with these distinct `cells` and row `counts`. Returns `None` for
/// categories, and `(is_day_first, is_ambiguous)` for dates. Fails if it holds measurements, each of
/// which would become a category.
#[pyfunction]
pub fn check_text_column(
    name: &str,
    cells: Vec<PyBackedStr>,
    counts: Vec<usize>,
) -> PyResult<Option<(Option<bool>, bool)>> {
    match infer_text_type(&Vec::from_iter(cells.iter().map(|cell| &**cell).zip(counts))) {
        TextType::Measurements { are_dates, value, exception } => {
            let kind = if are_dates { "dates" } else { "numbers" };
            let also = exception.map(|cell| format!(", and also {cell:?}")).unwrap_or_default();
            Err(invalid(format!(
                "column `{name}` is text but holds {kind} such as {value:?}{also}; convert it to \
                 {kind}, or list it in `categorical_features`"
            )))
        }
        TextType::Dates { notation, is_ambiguous } => {
            Ok(Some((notation.map(|notation| notation == Notation::DayFirst), is_ambiguous)))
        }
        TextType::Categories => Ok(None),
    }
}

/// Reads a column of text as the command line would for `model`: as numbers, or as timestamps if
/// `are_dates`. `codes` indexes `cells`. Returns the value of each row, and warns of unparsed cells.
/// `is_day_first` gives the day/month order during a fit, when there is no `model`.
#[pyfunction]
#[pyo3(signature = (name, cells, codes, are_dates, model, is_day_first = None))]
pub fn parse_text_column<'py>(
    py: Python<'py>,
    name: &str,
    cells: Vec<String>,
    codes: Array<'py, u32, Ix1>,
    are_dates: bool,
    model: Option<&Fitted>,
    is_day_first: Option<bool>,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let mut layout = model.and_then(|model| model.0.schema().layout()).cloned().unwrap_or_default();
    layout.notations.extend(is_day_first.map(|flag| (name.into(), to_date_notation(flag))));
    let (schema, codes) = (build_schema(name, are_dates, layout)?, codes.as_array());
    let (values, warnings) = in_pool(py, Some(1), |_| {
        let distinct = read_cells(&schema, cells.iter())?;
        let column = &distinct.frame.columns()[0];
        let values = Vec::from_iter(codes.iter().map(|&code| column.value(code as usize)));
        if distinct.unparsed.is_empty() {
            return Ok((values, Vec::new()));
        }
        // The warning counts rows, not distinct cells.
        let all = read_cells(&schema, codes.iter().filter_map(|&code| cells.get(code as usize)))?;
        Ok((values, AlignmentReport::default().with_unparsed(all.unparsed).format_warnings()))
    })?;
    raise_warnings(py, warnings)?;
    Ok(values.into_pyarray(py))
}

/// The schema of a table with the column `name` and a second one, which keeps blank cells as rows.
fn build_schema(name: &str, are_dates: bool, layout: Layout) -> PyResult<Schema> {
    let feature = match are_dates {
        true => {
            Feature::from_date(name, Derived { column: name.into(), part: DatePart::Timestamp })
        }
        false => Feature::new(name, Kind::Numeric),
    };
    let columns = vec![name.into(), format!("not {name}")];
    let schema = Schema::new(vec![feature], &columns[1], Task::Regress).map_err(invalid)?;
    Ok(schema.with_layout(Layout { columns, has_header: true, ..layout }))
}

fn read_cells<'a>(schema: &Schema, cells: impl Iterator<Item = &'a String>) -> PyResult<Rows> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let header = [&*schema.features()[0].name, schema.target()];
    for record in [header].into_iter().chain(cells.map(|cell| [&**cell, "0"])) {
        writer.write_record(record).map_err(invalid)?;
    }
    let text = writer.into_inner().map_err(invalid)?;
    let table = Table::read(&text[..]).map_err(invalid)?;
    let rows =
        table.with_dialect(Dialect::new().separator(b',')).by_schema(schema, &[0], Some(true));
    // The reader's line numbers mean nothing to the caller.
    rows.map_err(|error| match error {
        TableError::Cell { column, expected, found, .. } => {
            invalid(format!("column `{column}`: expected {expected}, found {found:?}"))
        }
        TableError::Ambiguous { column, cell, is_date, .. } => invalid(format!(
            "column `{column}`: {:?} is ambiguous; convert the column to {}",
            cell.text,
            if is_date { "datetimes" } else { "numbers" }
        )),
        other => invalid(other),
    })
}
