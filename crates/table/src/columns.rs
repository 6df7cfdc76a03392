//! Parses batches of rows straight into typed columns, which threads share out among them.

use bosket_data::Notation;
use rayon::prelude::*;

use crate::measures::Measures;
use crate::scan::{Batch, Scan};
use crate::sheet::{Body, Sheet};
use crate::texts::{Tally, Texts};
use crate::{Limit, Stray, TableError};

/// Text that takes more memory than this is only counted, if it may yet be left out.
const BULKY: usize = 4 << 20;

/// How many runs of neighbouring columns each thread gets, since some take longer than others.
const RUNS: usize = 2;
/// The most columns in a run: each has a place to write to that should stay in the cache.
const LONGEST_RUN: usize = 64;

/// What to make of a column's cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    /// Numbers or dates, as the notation says.
    Measures(Notation),
    Text,
    /// Text that may turn out to be names or remarks.
    TextOrTally,
}

impl Reading {
    pub const NUMBERS: Self = Self::Measures(Notation::DecimalPoint);
    pub const DATES: Self = Self::Measures(Notation::DayFirst);
}

/// The cells of a column, or of some of its rows.
pub(crate) enum Cells {
    Measures(Measures),
    Text(Texts),
    Tally(Tally),
}

impl Cells {
    fn new(reading: Reading, century_start: Option<u16>) -> Self {
        match reading {
            Reading::Measures(notation) => Self::Measures(Measures::new(notation, century_start)),
            Reading::Text | Reading::TextOrTally => Self::Text(Texts::default()),
        }
    }

    fn read(&mut self, batches: &[Batch], place: usize, reading: Reading) {
        if let Self::Measures(measures) = self {
            // Dates are slow to read, and often one column holds them all.
            let part = |batch| measures.parse_batch(batch, place);
            let parts: Vec<_> = batches.par_iter().map(part).collect();
            return parts.into_iter().for_each(|part| measures.append(part));
        }
        for batch in batches {
            match self {
                Self::Tally(tally) => batch.each_cell(place, |text, _| tally.add(text, 1)),
                Self::Text(texts) => {
                    texts.read(batch, place);
                    if reading == Reading::TextOrTally && texts.bytes > BULKY {
                        *self = Self::Tally(Tally::of(texts));
                    }
                }
                Self::Measures(_) => {}
            }
        }
    }

    /// Room that turns out to be spare is never touched, and room that cannot be had is no error yet.
    fn reserve(&mut self, rows: usize) {
        let _ = match self {
            Self::Measures(measures) => measures.values.try_reserve(rows),
            Self::Text(texts) => texts.codes.try_reserve(rows),
            Self::Tally(_) => Ok(()),
        };
    }
}

/// Keeps the values of the wanted rows, without a second copy.
pub(crate) fn retain<T: Copy>(values: &mut Vec<T>, is_wanted: &[bool]) {
    // Bytes can be searched many at a time, and the rows between two gaps move together.
    let gaps = memchr::memchr_iter(0, bytemuck::cast_slice(is_wanted));
    let (mut kept, mut start) = (0, 0);
    for gap in gaps.chain([is_wanted.len()]) {
        if kept < start {
            values.copy_within(start..gap, kept);
        }
        (kept, start) = (kept + gap - start, gap + 1);
    }
    values.truncate(kept);
    values.shrink_to_fit();
}

/// Columns, as they were asked for.
pub(crate) struct Parsed {
    pub rows: usize,
    pub columns: Vec<Cells>,
}

impl Parsed {
    pub fn new(wanted: &[(usize, Reading)], century_start: Option<u16>) -> Self {
        Self {
            rows: 0,
            columns: wanted
                .iter()
                .map(|&(_, reading)| Cells::new(reading, century_start))
                .collect(),
        }
    }

    /// Adds the rows of some batches. If they are the first, it makes room for `expected` in all.
    pub fn read(&mut self, batches: &[Batch], wanted: &[(usize, Reading)], expected: usize) {
        let rows: usize = batches.iter().map(Batch::rows).sum();
        let room = if self.rows == 0 { rows.max(expected) } else { rows };
        let run = wanted.len().div_ceil(RUNS * rayon::current_num_threads()).clamp(1, LONGEST_RUN);
        let runs = self.columns.par_chunks_mut(run).zip(wanted.par_chunks(run));
        runs.with_max_len(1).for_each(|(columns, wanted)| {
            columns.iter_mut().for_each(|column| column.reserve(room));
            read_run(batches, columns, wanted);
        });
        self.rows += rows;
    }

    /// Adds later rows of the same columns, none of which may be tallied.
    pub fn append(&mut self, later: Self) {
        if self.rows == 0 {
            return *self = later;
        }
        self.rows += later.rows;
        (&mut self.columns, later.columns).into_par_iter().for_each(|pair| match pair {
            (Cells::Measures(measures), Cells::Measures(later)) => measures.append(later),
            (Cells::Text(texts), Cells::Text(later)) => texts.append(&later),
            _ => unreachable!("all parts of a column are read the same way"),
        });
    }
}

/// Neighbouring numbers are read together, because their text shares lines of the cache.
fn read_run(batches: &[Batch], columns: &mut [Cells], wanted: &[(usize, Reading)]) {
    let grids: Option<Vec<_>> = batches.iter().map(Batch::grid).collect();
    let mut numbers = Vec::new();
    for (column, &(place, reading)) in columns.iter_mut().zip(wanted) {
        match (column, reading, &grids) {
            (Cells::Measures(column), Reading::NUMBERS, Some(_)) => numbers.push((column, place)),
            (column, ..) => column.read(batches, place, reading),
        }
    }
    if let (Some(grids), [_, ..]) = (grids, &numbers[..]) {
        Measures::read_numbers(&grids, &mut numbers);
    }
}

impl Sheet {
    /// Reads the whole of the columns at the given places, to learn from.
    pub fn parse(&self, wanted: &[(usize, Reading)]) -> Result<Parsed, TableError> {
        // Run-length encoding lets a tiny file hold any number of rows.
        #[cfg(feature = "arrow")]
        if let Body::Arrow(records) = &self.body {
            let cell_bytes = wanted.iter().map(|(_, reading)| match reading {
                Reading::Measures(_) => size_of::<f64>() as u128,
                Reading::Text | Reading::TextOrTally => size_of::<u32>() as u128,
            });
            bosket_data::memory::check_available(records.count_rows() * cell_bytes.sum::<u128>())?;
        }
        let (mut scan, mut parsed) =
            (Scan::new(self, false)?, Parsed::new(wanted, self.century_start));
        let mut next = scan.round(self);
        while let Some(batches) = next? {
            let read = || parsed.read(&batches, wanted, self.likely_rows(&batches));
            ((), next) = rayon::join(read, || scan.round(self));
            for (cells, &(place, _)) in parsed.columns.iter().zip(wanted) {
                if let Cells::Text(texts) = cells {
                    let column = || format!("column `{}`", self.names[place]);
                    Limit::Categories.check(texts.distinct(), column)?;
                }
            }
        }
        Ok(parsed)
    }

    /// A little more than the rows that the table has if all are like these, or else 0.
    fn likely_rows(&self, batches: &[Batch]) -> usize {
        let grids = batches.iter().filter_map(Batch::grid);
        let (rows, bytes) = grids.fold((0, 1), |(n, size), g| (n + g.rows.len(), size + g.bytes()));
        let whole = match &self.body {
            Body::Text(text) => text.size().unwrap_or(0),
            #[cfg(feature = "arrow")]
            Body::Arrow(_) => 0,
        };
        (1.05 * whole as f64 * rows as f64 / bytes as f64) as usize
    }

    /// The error for a cell that does not suit its column.
    pub fn reject(&self, place: usize, expected: &'static str, cell: Stray) -> TableError {
        let column = self.names[place].clone();
        TableError::Cell { column, line: cell.line, expected, found: cell.text }
    }

    /// Fails if a column of numbers or dates holds a word.
    pub fn refuse_words(&self, place: usize, measures: &Measures) -> Result<(), TableError> {
        let expected = if measures.is_dates() { "a date" } else { "a number" };
        measures.strays.first().map_or(Ok(()), |s| Err(self.reject(place, expected, s.clone())))
    }

    /// The cell in a row that is not blank. Lines cost nothing until an error needs one, because
    /// this reads the table again.
    pub fn cell_at(&self, place: usize, mut row: usize) -> Result<Stray, TableError> {
        let (mut scan, mut found) = (Scan::new(self, false)?, None);
        while let Some(batches) = scan.round(self)? {
            for batch in batches {
                batch.each_cell(place, |text, line| {
                    found = found.take().or_else(|| (row == 0).then(|| Stray::new(line, text)));
                    row = row.saturating_sub(1);
                });
            }
            if let Some(cell) = found {
                return Ok(cell);
            }
        }
        Err(TableError::Changed)
    }
}
