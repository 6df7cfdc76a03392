//! What a node keeps of its histogram: running sums over only the bins that have rows.
//!
//! A child's bins are among its parent's, so time and memory shrink with the nodes.

use std::ops::Range;

use fearless_simd::{Level, dispatch, i64x8, mask8x16, mask64x8, prelude::*, u8x16};

use super::fixed::Cell;
use super::histogram::Tally;
use super::layout::{BAND, Layout};

/// Each feature's entries are padded to a multiple of this, so vector loops leave no remainder.
pub(super) const BLOCK: usize = 8;

/// The lanes of a block that are among the `entries` from its start on.
#[inline(always)]
pub(super) fn lanes_within(entries: usize) -> u64 {
    (1 << entries.min(BLOCK)) - 1
}

/// For each filled bin of one feature, the sums of the rows in it and in all before it.
#[derive(Clone, Copy)]
pub(super) struct Running<'a> {
    pub bins: &'a [u8],
    /// These two are padded.
    pub gradients: &'a [i64],
    pub masses: &'a [i64],
}

impl Running<'_> {
    #[inline(always)]
    pub fn through(&self, entry: usize) -> Cell {
        Cell { gradient: self.gradients[entry], mass: self.masses[entry] }
    }

    /// The rows that have a value.
    #[inline(always)]
    pub fn present(&self) -> Cell {
        self.bins.len().checked_sub(1).map_or_else(Cell::default, |last| self.through(last))
    }

    /// Whether all rows are in one bin, or all are missing.
    #[inline(always)]
    pub fn is_constant(&self, total: Cell) -> bool {
        self.bins.is_empty() || self.masses[0] == total.mass
    }
}

/// The running sums of one band of features.
pub(super) struct Sums {
    gradients: Vec<i64>,
    masses: Vec<i64>,
    bins: Vec<u8>,
    /// Where each feature's entries end. They start at the first block after those before.
    ends: [u16; BAND],
}

impl Sums {
    /// The sums of a tally of these features, with at most `rows` rows.
    pub fn new(
        tally: &mut impl Tally,
        layout: &Layout,
        features: Range<usize>,
        rows: usize,
    ) -> Self {
        let all = features.map(|feature| layout.bins(feature));
        let mut sums = Self::with_room(all.clone().map(|bins| bins.len().min(rows)));
        dispatch!(Level::new(), simd => sums.fill(simd, tally, all));
        sums
    }

    /// Takes out a tally of `rows` of these rows, and returns its sums.
    pub fn split_off(&mut self, tally: &mut impl Tally, features: usize, rows: usize) -> Self {
        let lengths = (0..features).map(|index| entries(&self.ends, index).len().min(rows));
        let mut part = Self::with_room(lengths);
        dispatch!(Level::new(), simd => self.divide(simd, tally, features, &mut part));
        part
    }

    #[inline(always)]
    pub fn feature(&self, index: usize) -> Running<'_> {
        let entries = entries(&self.ends, index);
        let padded = entries.start..entries.end.next_multiple_of(BLOCK);
        let (gradients, masses) = (&self.gradients[padded.clone()], &self.masses[padded]);
        Running { bins: &self.bins[entries], gradients, masses }
    }

    fn with_room(lengths: impl Iterator<Item = usize>) -> Self {
        let room = lengths.map(|length| length.next_multiple_of(BLOCK)).sum::<usize>() + BLOCK;
        Self { gradients: vec![0; room], masses: vec![0; room], bins: vec![0; room], ends: [0; _] }
    }

    #[inline(always)]
    fn fill<'a, S: Simd>(
        &mut self,
        simd: S,
        tally: &mut impl Tally,
        all: impl Iterator<Item = &'a [u8]>,
    ) {
        let (mut running, mut writer) = ([Cell::default(); 256], Writer::new(simd));
        for (index, bins) in all.enumerate() {
            accumulate(tally.cells(index, bins), bins, &mut running);
            for first in (0..bins.len()).step_by(BLOCK) {
                let bins_here = std::array::from_fn(|lane| (first + lane) as u8);
                let lanes = lanes_within(bins.len() - first);
                writer.push(self, load(simd, &running[first..]), bins_here, lanes);
            }
            writer.close(self, index);
        }
    }

    #[inline(always)]
    fn divide<S: Simd>(&mut self, simd: S, tally: &mut impl Tally, count: usize, part: &mut Self) {
        let (mut running, ends) = ([Cell::default(); 256], self.ends);
        let (mut taken, mut kept) = (Writer::new(simd), Writer::new(simd));
        for index in 0..count {
            let entries = entries(&ends, index);
            let bins = &self.bins[entries.clone()];
            accumulate(tally.cells(index, bins), bins, &mut running);
            for first in (0..entries.len()).step_by(BLOCK) {
                let block = entries.start + first..entries.start + first + BLOCK;
                let [gradients, masses] = load(simd, &running[first..]);
                let rest = [
                    i64x8::from_slice(simd, &self.gradients[block.clone()]) - gradients,
                    i64x8::from_slice(simd, &self.masses[block.clone()]) - masses,
                ];
                let bins = self.bins[block].try_into().unwrap_or_default();
                let lanes = lanes_within(entries.len() - first);
                taken.push(part, [gradients, masses], bins, lanes);
                // This writes no further than the block that was just read.
                kept.push(self, rest, bins, lanes);
            }
            taken.close(part, index);
            kept.close(self, index);
        }
    }
}

#[inline(always)]
fn entries(ends: &[u16; BAND], index: usize) -> Range<usize> {
    let before = index.checked_sub(1).map_or(0, |before| usize::from(ends[before]));
    before.next_multiple_of(BLOCK)..usize::from(ends[index])
}

/// Writes the running sums of these bins, and empties their cells.
#[inline(always)]
fn accumulate(cells: &mut [Cell], bins: &[u8], running: &mut [Cell]) {
    let mut sum = Cell::default();
    for (through, &bin) in running.iter_mut().zip(bins) {
        sum += std::mem::take(&mut cells[usize::from(bin)]);
        *through = sum;
    }
}

/// The gradients and the masses of a block of cells.
#[inline(always)]
fn load<S: Simd>(simd: S, cells: &[Cell]) -> [i64x8<S>; 2] {
    let (low, high) = bytemuck::cast_slice(&cells[..BLOCK]).split_at(BLOCK);
    i64x8::from_slice(simd, low).deinterleave(i64x8::from_slice(simd, high)).into()
}

/// Appends running sums, but not those of bins that add no rows.
struct Writer<S: Simd> {
    simd: S,
    end: usize,
    last_masses: i64x8<S>,
}

impl<S: Simd> Writer<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { simd, end: 0, last_masses: i64x8::splat(simd, 0) }
    }

    #[inline(always)]
    fn push(&mut self, sums: &mut Sums, block: [i64x8<S>; 2], bins: [u8; BLOCK], lanes: u64) {
        let ([gradients, masses], simd) = (block, self.simd);
        let before = std::mem::replace(&mut self.last_masses, masses).slide::<7>(masses);
        let filled = !masses.simd_eq(before).to_bitmask() & lanes;
        let (mask, to) = (mask64x8::from_bitmask(simd, filled), self.end..self.end + BLOCK);
        gradients.compress(mask).store_slice(&mut sums.gradients[to.clone()]);
        masses.compress(mask).store_slice(&mut sums.masses[to.clone()]);
        let bins = u8x16::from_slice(simd, [bins, [0; BLOCK]].as_flattened());
        let bins = bins.compress(mask8x16::from_bitmask(simd, filled));
        sums.bins[to].copy_from_slice(&bins.as_slice()[..BLOCK]);
        self.end += filled.count_ones() as usize;
    }

    /// Ends a feature.
    #[inline(always)]
    fn close(&mut self, sums: &mut Sums, index: usize) {
        sums.ends[index] = self.end as u16;
        *self = Self { end: self.end.next_multiple_of(BLOCK), ..Self::new(self.simd) };
    }
}
