//! What must be known of a table to choose its edges, in a form that shards can add up.

use foldhash::HashSet;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{CELLS_PER_THREAD, Edges, TILE, gather, quantiles};
use crate::{Column, Frame, HIGH_CARDINALITY_THRESHOLD};

/// Quantiles come from about this many rows, which is over a hundred for each bin.
const SAMPLE: usize = 1 << 15;

/// A number from 0 up to 1 that looks random, but depends only on its arguments. Rows draw theirs
/// by their position in the whole table, so that shards and threads cannot change a sample.
#[inline]
pub fn lot(seed: u64, position: u64) -> f64 {
    // The output function of SplitMix64 (Steele, Lea and Flood, 2014).
    let mix = |bits: u64, shift: u32, factor: u64| (bits ^ bits >> shift).wrapping_mul(factor);
    let state = seed.wrapping_add(position.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let bits = mix(mix(state, 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb);
    f64::from((bits >> 32) as u32) / 4_294_967_296.0
}

/// Columns that are read together, because a row-major table keeps them in one cache line.
const GROUP: usize = 16;

/// The distinct values, a sample or the level counts of every column.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Survey {
    columns: Vec<(Tally, Vec<f64>)>,
    ranks: Vec<Option<Vec<u32>>>,
    scope: Scope,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Scope {
    max_bins: usize,
    /// Whether the sample has every row.
    is_whole: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Tally {
    /// The bits of every value, while there are no more than there are bins.
    Distinct(HashSet<u64>),
    /// The sample has to tell.
    Sampled,
    /// The rows of each level.
    Levels(Vec<u64>),
}

impl Edges {
    /// Chooses at most `max_bins` bins for each column from the listed rows, in the current rayon
    /// pool. They are those of [`Survey::edges`], but no sample outlasts its column's turn.
    pub fn choose(frame: &Frame<'_>, rows: &[u32], max_bins: u8) -> Vec<Self> {
        let (scope, drawn) = (Scope::new(max_bins, rows.len()), draw(rows, 0, rows.len()));
        let edges =
            scope.tally(frame, rows, |tally, column| scope.edges(tally, || sample(column, &drawn)));
        edges.into_iter().zip(copy_ranks(frame)).map(|(own, ranks)| own.with_ranks(ranks)).collect()
    }
}

impl Survey {
    /// Surveys rows that stand from `position` on among `total` rows, for at most `max_bins` bins,
    /// in the current rayon pool.
    pub fn of_shard(
        frame: &Frame<'_>,
        rows: &[u32],
        max_bins: u8,
        position: usize,
        total: usize,
    ) -> Self {
        let (scope, drawn) = (Scope::new(max_bins, total), draw(rows, position, total));
        let with_sample = |tally, column: &Column<'_>| {
            (tally, if column.is_numeric() { sample(column, &drawn) } else { Vec::new() })
        };
        Self { columns: scope.tally(frame, rows, with_sample), ranks: copy_ranks(frame), scope }
    }

    /// The survey of the rows of both, which must have the same columns and levels.
    #[must_use]
    pub fn merge(mut self, other: Self) -> Self {
        for ((tally, sample), (theirs, more)) in self.columns.iter_mut().zip(other.columns) {
            sample.extend(more);
            match (tally, theirs) {
                (Tally::Levels(counts), Tally::Levels(more)) => {
                    counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
                }
                (Tally::Distinct(values), Tally::Distinct(more)) => values.extend(more),
                (tally, _) => *tally = Tally::Sampled,
            }
        }
        self
    }

    /// Chooses the edges of every column.
    ///
    /// With no more values than bins, each has its own. Otherwise numbers are cut at quantiles of
    /// the sample. `max_bins` does not limit categories.
    pub fn edges(self) -> Vec<Edges> {
        let choose =
            |((tally, sample), ranks)| self.scope.edges(tally, || sample).with_ranks(ranks);
        self.columns.into_par_iter().zip(self.ranks).map(choose).collect()
    }
}

impl Scope {
    fn new(max_bins: u8, total: usize) -> Self {
        Self { max_bins: max_bins.max(1).into(), is_whole: total <= SAMPLE }
    }

    /// What `finish` makes of the tally of each column.
    fn tally<T: Send>(
        self,
        frame: &Frame<'_>,
        rows: &[u32],
        finish: impl Fn(Tally, &Column<'_>) -> T + Sync,
    ) -> Vec<T> {
        let blank = |column: &Column<'_>| match column {
            Column::Categorical(all) => Tally::Levels(vec![0; all.levels().len()]),
            _ if self.is_whole => Tally::Sampled,
            _ => Tally::Distinct(HashSet::default()),
        };
        let of_group = |columns: &[Column<'_>]| {
            let columns = &Vec::from_iter(columns.iter().map(Column::to_ranked));
            let (mut tallies, mut values) = (Vec::from_iter(columns.iter().map(blank)), Vec::new());
            for tile in rows.chunks(TILE) {
                for (tally, column) in tallies.iter_mut().zip(columns) {
                    if !matches!(tally, Tally::Sampled) {
                        gather(column, tile, &mut values);
                        tally.add(&values, self.max_bins);
                    }
                }
            }
            Vec::from_iter(tallies.into_iter().zip(columns).map(|pair| finish(pair.0, pair.1)))
        };
        let share = frame.columns().len().div_ceil(rayon::current_num_threads()).min(GROUP);
        let group = share.max(CELLS_PER_THREAD.div_ceil(rows.len().max(1)));
        frame.columns().par_chunks(group).flat_map_iter(of_group).collect()
    }

    fn edges(self, tally: Tally, sample: impl FnOnce() -> Vec<f64>) -> Edges {
        let (values, is_whole) = match tally {
            Tally::Levels(counts) => {
                let codes = 0..counts.len() as u32;
                let codes = Vec::from_iter(codes.filter(|&code| counts[code as usize] > 0));
                return match codes.len() > HIGH_CARDINALITY_THRESHOLD {
                    true => Edges::unbinned(counts.len()),
                    false => Edges::of_levels(codes),
                };
            }
            Tally::Distinct(values) if values.len() <= self.max_bins => {
                (sorted(values.into_iter().map(f64::from_bits).collect()), true)
            }
            _ => (sorted(sample()), self.is_whole),
        };
        let all = values.windows(2).map(|pair| (pair[0], pair[1])).filter(|gap| gap.0 < gap.1);
        match Vec::from_iter(all.take(self.max_bins)) {
            gaps if is_whole && gaps.len() < self.max_bins => Edges::in_gaps(&gaps, true),
            _ => Edges::in_gaps(&quantiles::gaps(&values, self.max_bins), is_whole),
        }
    }
}

impl Tally {
    fn add(&mut self, values: &[f64], max_bins: usize) {
        let present = values.iter().filter(|value| !value.is_nan());
        match self {
            Self::Levels(counts) => present.for_each(|&code| counts[code as usize] += 1),
            Self::Distinct(distinct) => {
                for bits in present.map(|value| value.to_bits()) {
                    if !distinct.contains(&bits)
                        && distinct.insert(bits)
                        && distinct.len() > max_bins
                    {
                        return *self = Self::Sampled;
                    }
                }
            }
            Self::Sampled => {}
        }
    }
}

fn copy_ranks(frame: &Frame<'_>) -> Vec<Option<Vec<u32>>> {
    frame.columns().iter().map(|column| column.ranks().map(<[_]>::to_vec)).collect()
}

/// The rows in the sample, of those that stand from `position` on among `total`.
fn draw(rows: &[u32], position: usize, total: usize) -> Vec<u32> {
    let share = SAMPLE as f64 / total as f64;
    let lots = rows.iter().zip(position as u64..);
    lots.filter(|pair| lot(0, pair.1) < share).map(|pair| *pair.0).collect()
}

fn sample(column: &Column<'_>, drawn: &[u32]) -> Vec<f64> {
    let mut values = Vec::new();
    gather(column, drawn, &mut values);
    values.retain(|value| !value.is_nan());
    values
}

/// Sorts numbers as integers, which are quicker to compare.
fn sorted(values: Vec<f64>) -> Vec<f64> {
    let flip = |bits: i64| bits ^ (bits >> 63 & i64::MAX);
    let mut keys = Vec::from_iter(values.into_iter().map(|value| flip(value.to_bits() as i64)));
    keys.sort_unstable();
    keys.into_iter().map(|key| f64::from_bits(flip(key) as u64)).collect()
}
