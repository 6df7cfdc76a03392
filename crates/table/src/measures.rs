//! A column of numbers or dates as it is being read.

use bosket_data::Notation;

use crate::decimals::{BLOCK, Decimals};
use crate::grid::{Grid, take_lowest};
use crate::notation::{Evidence, Signs, is_for_dates};
use crate::scan::Batch;
use crate::{Stray, cell, date, number};

/// How many different words are kept, to quote them and to tell a marker from free text.
pub(crate) const WORDS_KEPT: usize = 4;

/// A cell's number, or its timestamp if the notation is one for dates.
#[inline]
pub(crate) fn read(
    text: &[u8],
    notation: Notation,
    century_start: Option<u16>,
) -> Option<(f64, Signs)> {
    if is_for_dates(notation) {
        date::read(text, notation, century_start)
    } else {
        number::read(text, notation)
    }
}

pub(crate) struct Measures {
    pub notation: Notation,
    century_start: Option<u16>,
    /// NaN for a gap or a word.
    pub values: Vec<f64>,
    pub evidence: Evidence,
    pub words: usize,
    /// The first cell with each of the first few words.
    pub strays: Vec<Stray>,
}

impl Measures {
    pub fn new(notation: Notation, century_start: Option<u16>) -> Self {
        let (values, evidence, strays) = Default::default();
        Self { notation, century_start, values, evidence, words: 0, strays }
    }

    /// Parses a column of `batch` with the settings of `self`.
    pub fn parse_batch(&self, batch: &Batch, place: usize) -> Self {
        let mut measures = Self::new(self.notation, self.century_start);
        if let Some(values) = batch.numbers(place).filter(|_| !self.is_dates()) {
            return Self { values, ..measures };
        }
        measures.values.reserve_exact(batch.rows());
        batch.each_cell(place, |text, line| {
            let value = measures.examine(text, line);
            measures.values.push(value);
        });
        measures
    }

    /// Reads columns of numbers with decimal points, a block of rows at a time so that its text
    /// stays in the cache. Examines only the cells that are unusual, or the first to show a sign.
    pub fn read_numbers(grids: &[&Grid], columns: &mut [(&mut Self, usize)]) {
        let mut decimals = Decimals::new();
        let neighbours = columns.chunk_by(|a, b| (a.1 + 1..a.1 + 8).contains(&b.1));
        let runs = Vec::from_iter(neighbours.map(|run| run[0].1..=run[run.len() - 1].1));
        for grid in grids {
            for rows in grid.rows.chunks(BLOCK) {
                runs.iter().for_each(|run| grid.fetch(rows, run.clone()));
                for (column, place) in columns.iter_mut() {
                    let cells = rows.iter().map(|&row| grid.tail(row, *place));
                    let mut unusual = decimals.read(cells, column.evidence.signs);
                    while unusual != 0 {
                        let at = take_lowest(&mut unusual) as usize;
                        if !decimals.is_routine(at, column.evidence.signs) {
                            let row = rows[at];
                            decimals.values[at] = column.number(grid.cell(row, *place), row.line);
                        }
                    }
                    column.values.extend_from_slice(&decimals.values[..rows.len()]);
                }
            }
        }
    }

    /// Like [`Self::examine`], and quicker for what R and pandas write most: `NA` and 17 digits.
    #[inline]
    fn number(&mut self, text: &[u8], line: usize) -> f64 {
        let shows_nothing_new = text.len() > "-123.456".len()
            && self.evidence.signs.contains(Signs::POINT | Signs::NO_PERCENT);
        let quick = match text {
            b"NA" => Some(f64::NAN),
            _ if shows_nothing_new => number::plain(text),
            _ => None,
        };
        quick.unwrap_or_else(|| self.examine(text, line))
    }

    #[inline]
    fn examine(&mut self, text: &[u8], line: usize) -> f64 {
        match read(text, self.notation, self.century_start) {
            Some((value, signs)) => {
                self.evidence.note(signs, || Stray::new(line, text));
                value
            }
            None if cell::is_gap(text) => f64::NAN,
            None => {
                self.words += 1;
                self.keep(|| Stray::new(line, text));
                f64::NAN
            }
        }
    }

    fn keep(&mut self, stray: impl FnOnce() -> Stray) {
        if self.strays.len() < WORDS_KEPT
            && let stray = stray()
            && self.strays.iter().all(|kept| kept.text != stray.text)
        {
            self.strays.push(stray);
        }
    }

    pub fn append(&mut self, later: Self) {
        self.values.extend(later.values);
        self.evidence.append(&later.evidence);
        self.words += later.words;
        later.strays.into_iter().for_each(|stray| self.keep(|| stray));
    }

    pub fn is_dates(&self) -> bool {
        is_for_dates(self.notation)
    }
}
