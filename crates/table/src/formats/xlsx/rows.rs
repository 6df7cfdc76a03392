//! Collects the cells of a sheet and writes them as CSV text of one width.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Seek, Write};

use calamine::Dimensions;
use tempfile::SpooledTempFile;

use super::{InvalidCell, damaged};
use crate::TableError;
use crate::chunks::line_ends;
use crate::source::{self, Source};

/// A sheet may span this many cells, and a hundred more for each that is filled.
const SPARE_CELLS: usize = 1 << 24;

/// Spools the filled rows, each after its index. The table's width is known only at the end.
pub(super) struct RowWriter {
    spool: csv::Writer<SpooledTempFile>,
    row: usize,
    cells: Vec<String>,
    width: usize,
    filled_count: usize,
    line_breaks: BTreeMap<usize, usize>,
}

/// The rows that a [`RowWriter`] has spooled.
pub(super) struct SpooledRows {
    spool: SpooledTempFile,
    width: usize,
    /// The number of line breaks inside the cells of each row that has any.
    line_breaks: BTreeMap<usize, usize>,
}

impl RowWriter {
    pub fn new() -> Self {
        let spool = csv::WriterBuilder::new().flexible(true).from_writer(source::scratch());
        let (cells, line_breaks) = Default::default();
        Self { spool, row: 0, cells, width: 0, filled_count: 0, line_breaks }
    }

    pub fn add_cell(&mut self, row: usize, column: usize, text: String) -> Result<(), TableError> {
        if text.is_empty() {
            return Ok(());
        }
        (self.width, self.filled_count) = (self.width.max(column + 1), self.filled_count + 1);
        if self.width.saturating_mul(row + 1) > SPARE_CELLS + 100 * self.filled_count {
            let position = format!("row {}, column {}", row + 1, column + 1);
            return Err(damaged(format!("the sheet is nearly empty up to its cell in {position}")));
        }
        if row != self.row {
            self.end_row()?;
            self.row = row;
        }
        if text.contains(['\n', '\r']) {
            *self.line_breaks.entry(row).or_default() += line_ends(text.as_bytes());
        }
        self.cells.resize(self.cells.len().max(column + 1), String::new());
        self.cells[column] = text;
        Ok(())
    }

    fn end_row(&mut self) -> io::Result<()> {
        Ok(self
            .spool
            .write_record([self.row.to_string()].into_iter().chain(self.cells.drain(..)))?)
    }

    pub fn finish(mut self) -> io::Result<SpooledRows> {
        self.end_row()?;
        let spool = self.spool.into_inner().map_err(|error| error.into_error())?;
        Ok(SpooledRows { spool, width: self.width, line_breaks: self.line_breaks })
    }
}

impl SpooledRows {
    /// How many rows start on the first `line_count` lines of the text.
    pub fn count_rows(&self, line_count: usize) -> usize {
        self.line_breaks.iter().fold(line_count, |row_count, (&row, &breaks)| {
            match row < row_count {
                true => row_count.saturating_sub(breaks).max(row + 1),
                false => row_count,
            }
        })
    }

    /// The text, with a blank row for each that the sheet lacks. The value of each of `merges`,
    /// which are sorted by first row, is repeated in its filled rows. Also returns the cells that a
    /// value of another column covers.
    pub fn write_text(&mut self, merges: &[Dimensions]) -> io::Result<(Source, Vec<InvalidCell>)> {
        self.spool.rewind()?;
        let mut reader = csv::ReaderBuilder::new();
        let mut records = reader.has_headers(false).flexible(true).from_reader(&mut self.spool);
        let (mut text, mut next_row) = (BufWriter::new(source::scratch()), 0);
        let (mut merges, mut covered) = (merges.iter().peekable(), BTreeMap::new());
        // For each column, the last row and the value of its latest merge.
        let mut merged_values = vec![None; self.width];
        let blank = ",".repeat(self.width.saturating_sub(1));
        for record in records.records() {
            let record = record?;
            let row: u32 = record[0].parse().map_err(io::Error::other)?;
            while let Some(&Dimensions { start, end }) = merges.next_if(|m| m.start.0 <= row) {
                let column = start.1 as usize;
                let value = record.get(column + 1).filter(|v| start.0 == row && !v.is_empty());
                let Some(value) = value else { continue };
                merged_values[column] = Some((end.0, value.to_owned()));
                for other in column + 1..self.width.min(end.1 as usize + 1) {
                    let expected = "a cell that is not merged across columns";
                    covered
                        .entry(other)
                        .or_insert_with(|| InvalidCell::new((row, other as u32), expected, value));
                }
            }
            (next_row..row).try_for_each(|_| writeln!(text, "{blank}"))?;
            let cells = merged_values.iter().enumerate().map(|(column, merged)| match merged {
                Some((last_row, value)) if row <= *last_row => quote_cell(value),
                _ => quote_cell(record.get(column + 1).unwrap_or_default()),
            });
            writeln!(text, "{}", Vec::from_iter(cells).join(","))?;
            next_row = row.saturating_add(1);
        }
        Ok((Source::whole(text.into_inner()?), covered.into_values().collect()))
    }
}

fn quote_cell(text: &str) -> String {
    match text.contains([',', '"', '\n', '\r']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.into(),
    }
}
