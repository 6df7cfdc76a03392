//! Reading tables.

mod by_schema;
mod defaults;
mod dialects;
#[cfg(all(feature = "parquet", feature = "xlsx"))]
mod formats;
mod limits;
mod notations;
#[cfg(feature = "parquet")]
mod parquet;
mod training;
#[cfg(feature = "xlsx")]
mod xlsx;

use bosket_data::{Column, Dataset, Feature, Target};
use bosket_table::{Options, Table, TableError, Training};

fn read_with(text: impl AsRef<[u8]>, options: &Options) -> Result<Training, TableError> {
    Table::read(text.as_ref())?.training(options)
}

fn read(text: impl AsRef<[u8]>) -> Training {
    read_with(text, &Options::default()).unwrap()
}

fn error(text: impl AsRef<[u8]>, options: Options) -> String {
    read_with(text, &options).unwrap_err().to_string()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in: {text}");
}

/// All of a dataset but the layout of its file.
fn contents<'a>(
    data: &'a Dataset<'a>,
) -> (&'a [Feature], &'a [Column<'a>], &'a Target, Option<&'a [f64]>) {
    (data.frame().features(), data.frame().columns(), data.target(), data.weights())
}

fn names(training: &Training) -> Vec<&str> {
    training.data.frame().features().iter().map(|feature| &*feature.name).collect()
}

/// A column's numbers or codes, with `None` for a gap.
fn values(column: &Column<'_>) -> Vec<Option<f64>> {
    (0..column.rows()).map(|row| Some(column.value(row)).filter(|value| !value.is_nan())).collect()
}

/// A header, and a line for each row.
fn table(header: &str, rows: usize, line: impl Fn(usize) -> String) -> String {
    format!("{header}\n{}", String::from_iter((0..rows).map(|row| line(row) + "\n")))
}
