//! A column of text as it is being read.

use std::hash::BuildHasher;

use bosket_data::{Categories, DataError};
use foldhash::fast::FixedState;
use foldhash::{HashMap, HashSet};

use crate::scan::Batch;
use crate::{Limit, cell};

/// Each different cell once, as it was written, and a code for each row.
#[derive(Default)]
pub(crate) struct Texts {
    cells: Vec<Box<[u8]>>,
    /// The codes of short cells, which are compared as numbers, and of the others.
    short: HashMap<(u64, u64, u8), u32>,
    long: HashMap<Box<[u8]>, u32>,
    pub codes: Vec<u32>,
    /// Roughly the memory that the cells take.
    pub bytes: usize,
}

/// Numbers that differ for any two cells of up to 16 bytes.
#[inline]
fn short_key(text: &[u8]) -> Option<(u64, u64, u8)> {
    let (first, last) = match *text {
        [] => (0, 0),
        [first, ..] if text.len() < 4 => {
            (first.into(), u16::from_le_bytes([text[text.len() / 2], *text.last()?]).into())
        }
        _ if text.len() < 8 => {
            let [first, last] = [text.first_chunk()?, text.last_chunk()?];
            (u32::from_le_bytes(*first).into(), u32::from_le_bytes(*last).into())
        }
        _ if text.len() > 16 => return None,
        _ => (u64::from_le_bytes(*text.first_chunk()?), u64::from_le_bytes(*text.last_chunk()?)),
    };
    Some((first, last, text.len() as u8))
}

impl Texts {
    pub fn read(&mut self, batch: &Batch, place: usize) {
        batch.each_cell(place, |text, _| {
            let code = self.code(text);
            self.codes.push(code);
        });
    }

    #[inline(always)]
    fn code(&mut self, text: &[u8]) -> u32 {
        let known = match short_key(text) {
            Some(key) => self.short.get(&key),
            None => self.long.get(text),
        };
        known.copied().unwrap_or_else(|| self.add(text))
    }

    #[cold]
    fn add(&mut self, text: &[u8]) -> u32 {
        let code = self.cells.len() as u32;
        match short_key(text) {
            Some(key) => self.short.insert(key, code),
            None => self.long.insert(text.into(), code),
        };
        self.cells.push(text.into());
        self.bytes += text.len() + 64;
        code
    }

    pub fn distinct(&self) -> usize {
        self.cells.len()
    }

    /// The different cells, by code.
    pub fn cells(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.iter().map(|text| &**text)
    }

    /// Each different cell, and how many rows have it.
    pub fn counted(&self) -> Vec<(&[u8], usize)> {
        let mut counted = Vec::from_iter(self.cells().map(|text| (text, 0)));
        self.codes.iter().for_each(|&code| counted[code as usize].1 += 1);
        counted
    }

    pub fn append(&mut self, later: &Self) {
        let shared = Vec::from_iter(later.cells().map(|text| self.code(text)));
        self.codes.extend(later.codes.iter().map(|&code| shared[code as usize]));
    }

    /// Each row's cell, as it was written.
    pub fn into_strings(self) -> Vec<String> {
        let text =
            |&code: &u32| String::from_utf8_lossy(cell::trimmed(&self.cells[code as usize])).into();
        self.codes.iter().map(text).collect()
    }

    /// Leaves out the rows that are not wanted.
    pub fn retain(&mut self, is_wanted: &[bool]) {
        crate::columns::retain(&mut self.codes, is_wanted);
    }

    /// Gives each cell that some row has its level, or none if it is missing.
    pub fn into_categories(
        mut self,
        level: impl Fn(&[u8]) -> Option<String>,
    ) -> Result<Categories<'static>, DataError> {
        let counted = self.counted().into_iter();
        let by_cell = Categories::from_text(counted.map(|(t, rows)| level(t).filter(|_| rows > 0)));
        self.codes.iter_mut().for_each(|code| *code = by_cell.codes()[*code as usize]);
        self.codes.shrink_to_fit();
        drop((self.cells, self.short, self.long));
        Categories::from_codes(by_cell.levels().to_vec(), self.codes)
    }
}

/// The level of a cell in a table to learn from.
pub(crate) fn level(text: &[u8]) -> Option<String> {
    (!cell::is_missing(text)).then(|| cell::text(text))
}

/// How many different values a column has, without the memory that its names or remarks would take.
#[derive(Default)]
pub(crate) struct Tally {
    hashes: HashSet<u64>,
    pub filled: usize,
}

impl Tally {
    pub fn of(texts: &Texts) -> Self {
        let mut tally = Self::default();
        texts.counted().into_iter().for_each(|(text, rows)| tally.add(text, rows));
        tally
    }

    pub fn add(&mut self, text: &[u8], rows: usize) {
        if !cell::is_missing(text) {
            self.filled += rows;
            if self.distinct() <= Limit::Categories.most() {
                self.hashes.insert(FixedState::default().hash_one(cell::trimmed(text)));
            }
        }
    }

    /// Stops just past the limit on categories.
    pub fn distinct(&self) -> usize {
        self.hashes.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_that_differ_in_any_byte_or_in_length_get_different_codes() {
        let (mut texts, mut cells) = (Texts::default(), Vec::new());
        for length in 0..20 {
            cells.push(vec![0; length]);
            cells.extend(
                (0..length).map(|at| Vec::from_iter((0..length).map(|i| u8::from(i == at)))),
            );
        }
        for (cell, code) in cells.iter().zip(0..).cycle().take(2 * cells.len()) {
            assert_eq!(texts.code(cell), code, "{cell:?}");
        }
    }
}
