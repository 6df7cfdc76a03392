//! Adjacent features stored row by row, and the loop that adds rows to their cells.

use bosket_data::bins::Edges;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::lanes::{self, Home};
use super::sparse::{self, Sparse};
use crate::binned::Slope;
use crate::binned::fixed::{Cell, Units};
use crate::binned::histogram::Tally;

/// Rows whose bytes stay in cache while one group of lanes after another reads them.
pub(super) const BATCH: usize = 2048;

/// The bytes of a row that are copied at once. A loop that only copies overlaps its cache misses.
const SLAB: usize = 32;

/// The lanes whose cells fit the first-level cache together.
const GROUP: usize = 8;

/// A cell for each byte, and padding that keeps equal bytes of different lanes in different cache
/// sets.
pub(super) const STRIDE: usize = 256 + 12;

type Cells = [Cell; STRIDE];

/// Memory that serves one tally after another. Between them, the cells of all bins are zero.
#[derive(Default)]
struct Space {
    lanes: Vec<Cells>,
    /// The bytes and the slope of each row of a batch.
    slabs: Vec<u8>,
    slopes: Vec<Cell>,
}

thread_local! {
    static SPACE: std::cell::Cell<Space> = std::cell::Cell::default();
}

#[derive(Debug)]
pub(super) struct Band {
    /// Where the sums of each feature gather.
    homes: Vec<Home>,
    /// Each lane that features share, with its number of combinations.
    shared: Vec<(usize, usize)>,
    /// How many lanes have a byte in every row. Those of sparse features follow them.
    width: usize,
    lanes: usize,
    /// The byte of each lane, for one row after another, and then room to copy a last slab.
    codes: Vec<u8>,
    sparse: Option<Sparse>,
}

impl Band {
    pub fn new(columns: &[&[u8]], edges: &[Edges]) -> Self {
        let (rows, usual) = (columns[0].len(), sparse::usual_bins(columns, edges));
        let dense = columns.iter().copied().enumerate().filter(|pair| usual[pair.0].is_none());
        let packings = lanes::pack(dense, edges);
        let width = packings.len();
        let mut codes = vec![0; rows * width + SLAB];
        let batches = codes[..rows * width].par_chunks_mut(BATCH * width.max(1));
        batches.enumerate().for_each(|(batch, codes)| {
            for (lane, packing) in packings.iter().enumerate() {
                let pairs = codes.chunks_exact_mut(width).zip(&packing.codes[batch * BATCH..]);
                pairs.for_each(|(row, &code)| row[lane] = code);
            }
        });

        let (mut homes, mut shared, mut thin) = (Vec::new(), Vec::new(), Vec::new());
        for (lane, packing) in packings.iter().enumerate() {
            homes.extend(packing.homes(lane));
            shared.extend(packing.combinations().map(|count| (lane, count)));
        }
        for (index, usual) in usual.into_iter().enumerate() {
            let Some(usual) = usual else { continue };
            homes.push((index, Home::Sparse { lane: width + thin.len(), usual }));
            thin.push((columns[index], usual));
        }
        homes.sort_by_key(|pair| pair.0);
        let homes = homes.into_iter().map(|pair| pair.1).collect();
        let (lanes, sparse) = (width + thin.len(), Sparse::new(&thin, width));
        Self { homes, shared, width, lanes, codes, sparse }
    }

    /// The time to add a row, in that of adding one byte.
    pub fn cost(&self) -> usize {
        self.width + self.sparse.as_ref().map_or(0, Sparse::cost)
    }

    /// Adds up some rows, and has `read` empty their tally.
    pub fn tally<R>(
        &self,
        batches: &[&[u32]],
        slopes: (&[Slope], Units),
        read: impl FnOnce(&mut Lanes<'_>) -> R,
    ) -> R {
        let mut space = SPACE.take();
        let longest = batches.iter().map(|batch| batch.len()).max().unwrap_or(0);
        grow(&mut space.lanes, self.lanes + 1, [Cell::default(); _]);
        grow(&mut space.slabs, longest * SLAB, 0);
        grow(&mut space.slopes, longest, Cell::default());
        let mut total = Cell::default();
        for rows in batches {
            let cells = &mut space.slopes[..rows.len()];
            // Even without lanes, there is one slab to gather the slopes.
            for first in (0..self.width.max(1)).step_by(SLAB) {
                let lanes = &mut space.lanes[first..self.width.min(first + SLAB)];
                let add = match lanes.len() {
                    ..=8 => Self::add_slab::<8>,
                    9..=16 => Self::add_slab::<16>,
                    _ => Self::add_slab::<SLAB>,
                };
                let sum = add(self, (rows, first), slopes, lanes, (&mut space.slabs, cells));
                total += if first == 0 { sum } else { Cell::default() };
            }
            if let Some(sparse) = &self.sparse {
                sparse.add(rows, cells, space.lanes.as_flattened_mut());
            }
        }
        let result = read(&mut Lanes { band: self, lanes: &mut space.lanes, total });
        for &(lane, combinations) in &self.shared {
            space.lanes[lane][..combinations].fill(Cell::default());
        }
        SPACE.set(space);
        result
    }

    /// Adds rows to at most `SIZE` lanes from the `first` on. Leaves the rounded slope of each row
    /// in `cells`, and returns their total.
    fn add_slab<const SIZE: usize>(
        &self,
        (rows, first): (&[u32], usize),
        (slopes, units): (&[Slope], Units),
        lanes: &mut [Cells],
        (slabs, cells): (&mut [u8], &mut [Cell]),
    ) -> Cell {
        let (codes, width) = (&self.codes[first..], self.width);
        let slabs = slabs.as_chunks_mut::<SIZE>().0;
        for ((&row, slab), cell) in rows.iter().zip(&mut *slabs).zip(&mut *cells) {
            let start = row as usize * width;
            slab.copy_from_slice(&codes[start..start + SIZE]);
            *cell = Cell::carrying(slopes[row as usize]);
        }
        let total = dispatch!(Level::new(), _ => round(cells, units));
        // The loop over rows, unrolled for each number of lanes.
        let adders: [Adder<SIZE>; GROUP] = [
            add::<1, _>,
            add::<2, _>,
            add::<3, _>,
            add::<4, _>,
            add::<5, _>,
            add::<6, _>,
            add::<7, _>,
            add::<8, _>,
        ];
        let group = lanes.len().div_ceil(lanes.len().div_ceil(GROUP).max(1)).max(1);
        for (index, lanes) in lanes.chunks_mut(group).enumerate() {
            adders[lanes.len() - 1](lanes, index * group, slabs, cells);
        }
        total
    }
}

/// The tally of a band, as its lanes hold it. The lane after the last is spare.
pub(in crate::binned) struct Lanes<'a> {
    band: &'a Band,
    lanes: &'a mut [Cells],
    total: Cell,
}

impl Tally for Lanes<'_> {
    fn total(&self) -> Cell {
        self.total
    }

    #[inline(always)]
    fn cells(&mut self, index: usize, bins: &[u8]) -> &mut [Cell] {
        const MISSING: usize = Edges::MISSING as usize;
        let mut rest = self.total;
        let (cells, usual) = match self.band.homes[index] {
            Home::Single { lane } => (&mut self.lanes[lane], Edges::MISSING),
            Home::Sparse { lane, usual } => {
                let cells = &mut self.lanes[lane];
                if usual != Edges::MISSING {
                    let missing = rest - cells[MISSING];
                    rest = bins.iter().fold(missing, |rest, &bin| rest - cells[usize::from(bin)]);
                }
                (cells, usual)
            }
            Home::Tenant { lane, usual, ref others } => {
                let (lanes, spare) = self.lanes.split_at_mut(self.band.lanes);
                let (shared, spare) = (&lanes[lane], &mut spare[0]);
                for &(code, bin) in others {
                    spare[usize::from(bin)] += shared[usize::from(code)];
                    rest = rest - shared[usize::from(code)];
                }
                (spare, usual)
            }
        };
        cells[usize::from(usual)] = rest;
        cells[MISSING] = Cell::default();
        cells
    }
}

fn grow<T: Clone>(items: &mut Vec<T>, length: usize, blank: T) {
    if items.len() < length {
        items.reserve_exact(length - items.len());
        items.resize(length, blank);
    }
}

/// Rounds the slopes that cells carry, and returns their total.
#[inline(always)]
fn round(cells: &mut [Cell], units: Units) -> Cell {
    let mut total = Cell::default();
    for cell in cells {
        *cell = units.cell(cell.carried());
        total += *cell;
    }
    total
}

type Adder<const SIZE: usize> = fn(&mut [Cells], usize, &[[u8; SIZE]], &[Cell]);

fn add<const LANES: usize, const SIZE: usize>(
    lanes: &mut [Cells],
    first: usize,
    slabs: &[[u8; SIZE]],
    slopes: &[Cell],
) {
    let (lanes, first) = (&mut lanes[..LANES], first.min(SIZE - LANES));
    for (slab, &slope) in slabs.iter().zip(slopes) {
        for lane in 0..LANES {
            lanes[lane][usize::from(slab[first + lane])] += slope;
        }
    }
}
