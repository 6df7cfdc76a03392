//! The cells of a chunk of text, by row and column.

use std::ops::{Range, RangeInclusive};

use csv::ByteRecord;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use crate::cell;
use crate::chunks::{Chunk, line_ends, with_quotes_first};

#[derive(Clone, Copy)]
pub(crate) struct Row {
    first: u32,
    pub cells: u32,
    pub line: usize,
}

pub(crate) struct Grid {
    text: Vec<u8>,
    /// Where each cell starts. One byte lies between it and the next.
    starts: Vec<u32>,
    pub rows: Vec<Row>,
}

/// What a lone `""` becomes, to tell it from an empty line: it is how one missing value is written.
const LONE_GAP: &[u8] = b"NA";

impl Grid {
    pub fn new(chunk: Chunk, separator: u8) -> Self {
        match memchr::memchr(b'"', &chunk.text) {
            Some(_) => Self::quoted(&chunk, separator),
            None => dispatch!(Level::new(), simd => Self::plain(simd, chunk, separator)),
        }
    }

    pub fn blank(width: usize, rows: usize) -> Self {
        let mut grid = Self::empty(width);
        grid.push((0..width).map(|_| &b""[..]), 0);
        grid.rows = vec![grid.rows[0]; rows];
        grid
    }

    #[inline]
    pub fn cell(&self, row: Row, column: usize) -> &[u8] {
        &self.text[self.span(row, column)]
    }

    /// The 16 bytes up to the end of a cell, if there are so many, and the length of the cell.
    #[inline]
    pub fn tail(&self, row: Row, column: usize) -> (Option<&[u8; 16]>, usize) {
        let Range { start, end } = self.span(row, column);
        (self.text.get(..end).and_then(<[u8]>::last_chunk), end - start)
    }

    /// Brings some neighbouring cells of each row into the cache. Loads that wait on nothing
    /// overlap, which those of a parser do not.
    pub fn fetch(&self, rows: &[Row], columns: RangeInclusive<usize>) {
        let starts =
            |row: &Row| &self.starts[row.first as usize..][*columns.start()..=columns.end() + 1];
        let mut sum = 0;
        for starts in rows.iter().map(starts) {
            sum ^= starts.iter().step_by(16).fold(starts[starts.len() - 1], |sum, at| sum ^ at);
        }
        for starts in rows.iter().map(starts) {
            let text = &self.text[starts[0] as usize..starts[starts.len() - 1] as usize];
            sum ^= u32::from(text.iter().step_by(64).fold(text[text.len() - 1], |sum, c| sum ^ c));
        }
        std::hint::black_box(sum);
    }

    #[inline]
    fn span(&self, row: Row, column: usize) -> Range<usize> {
        let at = row.first as usize + column;
        let next = self.starts[at + 1];
        self.starts[at] as usize..next as usize - 1
    }

    pub fn cells(&self, row: Row) -> impl Iterator<Item = &[u8]> {
        (0..row.cells as usize).map(move |column| self.cell(row, column))
    }

    pub fn is_blank(&self, row: Row) -> bool {
        self.cells(row).all(|text| cell::trimmed(text).is_empty())
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    fn empty(bytes: usize) -> Self {
        Self { text: Vec::with_capacity(bytes), starts: vec![0], rows: Vec::new() }
    }

    fn push<'a>(&mut self, cells: impl Iterator<Item = &'a [u8]>, line: usize) {
        let first = self.starts.len() - 1;
        for text in cells {
            self.text.extend_from_slice(text);
            self.text.push(0);
            self.starts.push(self.text.len() as u32);
        }
        let cells = (self.starts.len() - 1 - first) as u32;
        self.rows.push(Row { first: first as u32, cells, line });
    }

    fn quoted(Chunk { text, first_line }: &Chunk, separator: u8) -> Self {
        let text = with_quotes_first(text, separator);
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(separator).has_headers(false).flexible(true);
        let (mut reader, mut record) = (reader.from_reader(&text[..]), ByteRecord::new());
        let (mut grid, mut line, mut at) = (Self::empty(text.len() + 1), *first_line, 0);
        loop {
            // The parser passes over empty lines.
            while let Some(b'\n' | b'\r') = text.get(at) {
                at += 1;
                if !text[..at].ends_with(b"\r\n") {
                    grid.push([&b""[..]].into_iter(), line);
                    line += 1;
                }
            }
            if !reader.read_byte_record(&mut record).expect("any bytes in memory parse") {
                return grid;
            }
            match record.len() == 1 && record[0].is_empty() {
                true => grid.push([LONE_GAP].into_iter(), line),
                false => grid.push(record.iter(), line),
            }
            let end = reader.position().byte() as usize;
            line += line_ends(&text[at..end]);
            at = end;
        }
    }

    /// Without quotes, the cells can stay where they are.
    #[inline(always)]
    fn plain<S: Simd>(simd: S, chunk: Chunk, separator: u8) -> Self {
        let Chunk { mut text, first_line: mut line } = chunk;
        if !matches!(text.last(), Some(b'\n' | b'\r')) {
            text.push(b'\n');
        }
        text.resize(text.len().next_multiple_of(64), b'.');
        let (mut starts, mut rows, mut first) = (Vec::with_capacity(text.len() / 3), Vec::new(), 0);
        starts.push(0);
        for (block, offset) in text.as_chunks::<64>().0.iter().zip((0_u32..).step_by(64)) {
            let block = u8x64::from_slice(simd, block);
            let mut line_ends = (block.simd_eq(b'\n') | block.simd_eq(b'\r')).to_bitmask();
            let ends = line_ends | block.simd_eq(separator).to_bitmask();
            let (before, mut left) = (starts.len() as u32, ends);
            // Eight at a time, wanted or not, spares a branch that is hard to predict.
            while left != 0 {
                starts.extend((0..8).map(|_| offset + take_lowest(&mut left) + 1));
            }
            starts.truncate((before + ends.count_ones()) as usize);
            while line_ends != 0 {
                let bit = take_lowest(&mut line_ends);
                let next = before + (ends & ((1 << bit) - 1)).count_ones();
                if !text[..=(offset + bit) as usize].ends_with(b"\r\n") {
                    rows.push(Row { first, cells: next - first, line });
                    line += 1;
                }
                first = next;
            }
        }
        Self { text, starts, rows }
    }
}

#[inline]
pub(crate) fn take_lowest(bits: &mut u64) -> u32 {
    let lowest = bits.trailing_zeros();
    *bits &= bits.wrapping_sub(1);
    lowest
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::chunks::Text;
    use crate::source::Source;

    fn rows(grid: &Grid) -> Vec<(usize, Vec<Vec<u8>>)> {
        grid.rows.iter().map(|&row| (row.line, grid.cells(row).map(Vec::from).collect())).collect()
    }

    #[test]
    fn pieces_hold_the_rows_and_lines_of_the_whole_for_every_short_text() {
        let mut compared = 0;
        for number in 0..6_usize.pow(6) {
            let text = Vec::from_iter((0..6).map(|at| b"a, \"\n\r"[number / 6_usize.pow(at) % 6]));
            let whole = rows(&Grid::quoted(&Chunk { text: text.clone(), first_line: 1 }, b','));
            let source = Text::new(Source::whole(Cursor::new(text.clone())), None).unwrap();
            let mut chunks = source.chunks(b',', 1).unwrap();
            let pieces = std::iter::from_fn(|| chunks.next_chunk().transpose());
            match pieces
                .map(|c| c.map(|c| rows(&Grid::new(c, b','))))
                .collect::<Result<Vec<_>, _>>()
            {
                Ok(pieces) => {
                    assert_eq!(pieces.concat(), whole, "{text:?}");
                    compared += 1;
                }
                Err(_) => assert!(text.contains(&b'"')),
            }
        }
        assert!(compared > 28_000, "{compared}");
    }
}
