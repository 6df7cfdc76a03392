//! A table as the CSV files that the command line and the readers start from.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use anyhow::Result;
use bosket_benches::{Form, Sample};

use crate::tables::Table;

pub const TRAIN: &str = "train.csv";
pub const TEST: &str = "test.csv";

pub fn write(folder: &Path, Table { train, test, form, .. }: &Table) -> Result<()> {
    write_rows(&folder.join(TRAIN), train, *form)?;
    write_rows(&folder.join(TEST), test, *form)
}

pub fn write_rows(path: &Path, sample: &Sample, form: Form) -> Result<()> {
    Ok(sample.write_csv(&mut BufWriter::new(File::create(path)?), form)?)
}
