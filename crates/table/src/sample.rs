//! The first rows of a text, and the separator that makes the best table of them.

use bosket_data::{DataError, Notation};

use crate::chunks::Text;
use crate::grid::Grid;
use crate::{Limit, TableError, cell, number};

/// How many rows are looked at to guess the separator, the header and the types of the columns.
pub(crate) const ROWS: usize = 200;
/// Long rows are fewer: no more than fit in this many bytes.
const BYTES: usize = 1 << 20;
/// Nor do they have more filled cells than this, since each takes an allocation.
const CELLS: usize = 1 << 15;
/// The later wins a tie.
const SEPARATORS: [u8; 4] = *b",|;\t";

fn can_separate(byte: u8) -> bool {
    byte.is_ascii() && !b"\"\n\r".contains(&byte)
}

/// A row that is not blank.
pub(crate) struct Line {
    pub number: usize,
    pub cells: Vec<String>,
}

impl Line {
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

pub(crate) struct Sample {
    pub separator: u8,
    pub lines: Vec<Line>,
    /// The line that names the separator for a spreadsheet, or 0.
    pub sep_line: usize,
}

impl Sample {
    pub fn new(text: &Text, separator: Option<u8>) -> Result<Self, TableError> {
        let mut sample = match separator {
            Some(separator) if !can_separate(separator) => {
                return Err(TableError::UnfitSeparator(separator));
            }
            Some(separator) => Self::with(text, separator)?,
            None => Self::best(text)?,
        };
        if sample.declared().is_some() {
            sample.sep_line = sample.lines.remove(0).number;
        }
        if sample.lines.is_empty() { Err(DataError::NoRows.into()) } else { Ok(sample) }
    }

    fn best(text: &Text) -> Result<Self, TableError> {
        let (mut samples, mut error) = (Vec::new(), None);
        for separator in SEPARATORS {
            match Self::with(text, separator) {
                Ok(sample) => match sample.declared() {
                    Some(declared) => return Self::with(text, declared),
                    None => samples.push((sample.score(), sample)),
                },
                Err(found @ TableError::OpenQuote(_)) => error = error.or(Some(found)),
                Err(other) => return Err(other),
            }
        }
        match (samples.into_iter().max_by_key(|(score, _)| *score), error) {
            (Some((Some(_), best)), _) => Ok(best),
            (_, Some(error)) => Err(error),
            _ => Self::with(text, b','),
        }
    }

    fn with(text: &Text, separator: u8) -> Result<Self, TableError> {
        let (mut chunks, mut lines, mut bytes) = (text.chunks(separator, 16 << 10)?, Vec::new(), 0);
        let mut filled = 0;
        while lines.len() < ROWS
            && ((bytes < BYTES && filled < CELLS) || lines.len() < 3)
            && let Some(chunk) = chunks.next_chunk()?
        {
            // UTF-16 without its mark passes for UTF-8 with a NUL beside each letter.
            if let (0, [0, _, 0, ..] | [_, 0, _, 0, ..]) = (bytes, &chunk.text[..]) {
                return Err(TableError::NotText { line: 1, encoding: "UTF-8" });
            }
            let grid = Grid::new(chunk, separator);
            bytes += grid.bytes();
            for &row in
                grid.rows.iter().filter(|&&row| !grid.is_blank(row)).take(ROWS - lines.len())
            {
                Limit::Columns.check(row.cells as usize, || format!("line {}", row.line))?;
                lines.push(Line {
                    number: row.line,
                    cells: grid.cells(row).map(cell::text).collect(),
                });
                filled += lines.last().map_or(0, Line::filled);
            }
        }
        Ok(Self { separator, lines, sep_line: 0 })
    }

    /// The separator that a first line such as `sep=;` names.
    fn declared(&self) -> Option<u8> {
        let first = self.lines.first().filter(|first| first.filled() == 1)?;
        match (first.cells[0].to_lowercase().strip_prefix("sep=")?.as_bytes(), first.cells.len()) {
            ([separator, ..], _) => Some(*separator).filter(|&byte| can_separate(byte)),
            // Either it was split at its separator, or that was a tab and has been trimmed.
            ([], 1) => Some(b'\t'),
            ([], _) => Some(self.separator),
        }
    }

    /// The most common number of cells in the rows that have several.
    pub fn width(&self) -> usize {
        let mut widths = Vec::from_iter(self.lines.iter().map(|line| line.cells.len()));
        widths.retain(|&width| width > 1);
        widths.sort_unstable();
        widths.chunk_by(usize::eq).max_by_key(|same| same.len()).map_or(1, |same| same[0])
    }

    /// The share of rows that agree in width, plus half that of the cells that hide no other
    /// separator, in thousandths. `None` if the separator does not make a table.
    fn score(&self) -> Option<usize> {
        let (width, rows) = (self.width(), self.lines.len());
        let agree = self.lines.iter().filter(|line| line.cells.len() == width).count();
        if width == 1 || (agree * 2 <= rows && self.lines[0].cells.len() == 1) {
            return None;
        }
        let cells = || self.lines.iter().flat_map(|line| &line.cells);
        let is_clean = |text: &&String| {
            !text.bytes().any(|byte| SEPARATORS.contains(&byte))
                || number::read(text.as_bytes(), Notation::DecimalComma).is_some()
        };
        let clean = cells().filter(is_clean).count() * 1000 / cells().count();
        Some(agree * 1000 / rows + clean / 2)
    }
}
