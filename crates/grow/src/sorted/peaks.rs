//! The most that a feature can gain, found with vector instructions and without saying where.
//!
//! Both ways of getting there, from a sorted list and from the unsorted values of a small node,
//! gather the sums on one side of every cut and score them eight at a time.

use bosket_criteria::search::{Spread, Terms};
use bosket_data::order::Entry;
use fearless_simd::{Level, dispatch, f64x8, prelude::*};

use super::buckets::Steepness;
use super::sides::{Centred, Side, Tallied};
use crate::Search;
use crate::round::Outlook;

pub(super) const LANES: usize = 8;

/// Entries whose sums are gathered before any is scored.
pub(super) const BLOCK: usize = 256;

/// Entries that are checked together for lying inside one run of equal values.
pub(super) const STRIDE: usize = 16;

/// The score of a cut that the limits forbid, and that of one with an empty side.
const FORBIDDEN: f64 = -1.0;
const EMPTY: f64 = -2.0;

/// Room for the sums at the cuts of a block, and for a count of each class.
#[derive(Default)]
pub(super) struct PeakSpace {
    cuts: Vec<u64>,
    counts: Vec<u32>,
}

/// Bounds the gains in one node.
#[derive(Clone, Copy)]
pub(super) struct Screen<'a> {
    pub spread: Spread<'a>,
    pub level: Level,
    /// A side that weighs less is forbidden.
    pub least_weight: f64,
    /// Whether scores are the gains themselves, with every limit on the sides applied.
    pub is_faithful: bool,
    /// Needed only to bound the cuts within buckets.
    pub steepness: Steepness,
}

impl<'a> Screen<'a> {
    #[inline]
    pub fn new(spread: Spread<'a>, search: &Search<'_>) -> Self {
        let least_rows = if spread.counts_rows() { search.plan.min_leaf_rows } else { 0 };
        let least_weight =
            (least_rows as f64).max(search.min_share * spread.weight * (1.0 - 1e-12));
        let is_faithful =
            spread.is_exact && (spread.counts_rows() || search.plan.min_leaf_rows <= 1);
        Self {
            spread,
            level: Level::new(),
            least_weight,
            is_faithful,
            steepness: Steepness::default(),
        }
    }

    /// Scores cuts by the sum of the centred targets and the weight on one side.
    #[inline(always)]
    pub fn score<S: Simd>(&self, sum: f64x8<S>, weight: f64x8<S>) -> f64x8<S> {
        let gap = sum * self.spread.weight - weight * self.spread.sum;
        self.score_gap(gap * gap, weight)
    }

    #[inline(always)]
    pub fn score_gap<S: Simd>(&self, gap: f64x8<S>, weight: f64x8<S>) -> f64x8<S> {
        let rest = f64x8::splat(gap.simd, self.spread.weight) - weight;
        let lighter = weight.min(rest);
        let score = lighter
            .simd_ge(self.least_weight)
            .select(gap / (weight * rest), f64x8::splat(gap.simd, FORBIDDEN));
        lighter.simd_gt(0.0).select(score, Self::no_score(gap.simd))
    }

    /// [`Self::score`] for one cut that leaves rows on both sides.
    #[inline]
    pub fn score_one(&self, sum: f64, weight: f64) -> f64 {
        let (gap, rest) =
            (sum * self.spread.weight - weight * self.spread.sum, self.spread.weight - weight);
        if weight >= self.least_weight && rest >= self.least_weight {
            gap * gap / (weight * rest)
        } else {
            FORBIDDEN
        }
    }

    #[inline(always)]
    pub fn no_score<S: Simd>(simd: S) -> f64x8<S> {
        f64x8::splat(simd, EMPTY)
    }

    #[inline(always)]
    pub fn outlook(&self, best: f64) -> Outlook {
        match best {
            EMPTY => Outlook::Constant,
            FORBIDDEN => Outlook::AtMost(f64::NEG_INFINITY),
            _ if self.spread.is_exact => Outlook::Likely(best * self.spread.to_gain),
            _ => Outlook::AtMost(best * self.spread.to_gain),
        }
    }

    /// The outlook of a numeric list, with the unlisted rows tried on the sides named.
    #[inline]
    pub fn of_list(
        &self,
        entries: &[Entry],
        [on_left, on_right]: [bool; 2],
        space: &mut PeakSpace,
    ) -> Outlook {
        let ascending = if on_right { self.peak::<false>(entries, space) } else { EMPTY };
        self.outlook(if on_left {
            ascending.max(self.peak::<true>(entries, space))
        } else {
            ascending
        })
    }

    fn peak<const DESCENDING: bool>(&self, entries: &[Entry], space: &mut PeakSpace) -> f64 {
        space.cuts.resize(3 * (BLOCK + LANES), 0);
        let (cuts, level) = (&mut space.cuts[..], self.level);
        match self.spread.terms {
            Terms::Plain(sums) => {
                let side = Centred(|row: usize| [sums[row], 1.0], [0.0; 2]);
                dispatch!(level, simd => self.sweep::<_, DESCENDING>(simd, side, entries, cuts))
            }
            Terms::Weighted { pairs, stride } => {
                let side = Centred(|row: usize| pairs[row * stride], [0.0; 2]);
                dispatch!(level, simd => self.sweep::<_, DESCENDING>(simd, side, entries, cuts))
            }
            Terms::Tallies { rows, totals, .. } => {
                space.counts.clear();
                space.counts.resize(totals.len(), 0);
                let side = Tallied { rows, counts: &mut space.counts, sums: [0; 3] };
                dispatch!(level, simd => self.sweep::<_, DESCENDING>(simd, side, entries, cuts))
            }
        }
    }

    #[inline(always)]
    fn sweep<S: Simd, const DESCENDING: bool>(
        &self,
        simd: S,
        mut side: impl Side,
        entries: &[Entry],
        cuts: &mut [u64],
    ) -> f64 {
        let (screen, cuts, mut best) =
            (*self, &mut cuts[..3 * (BLOCK + LANES)], Self::no_score(simd));
        let blocks = entries.len().div_ceil(BLOCK);
        for index in 0..blocks {
            let start = BLOCK * if DESCENDING { blocks - 1 - index } else { index };
            let block = &entries[start..entries.len().min(start + BLOCK)];

            let mut count = 0;
            let (strides, rest) = if DESCENDING {
                (block.as_rchunks().1, block.as_rchunks::<STRIDE>().0)
            } else {
                block.as_chunks()
            };
            for at in 0..strides.len() {
                let stride: &[Entry; STRIDE] =
                    &strides[if DESCENDING { strides.len() - 1 - at } else { at }];
                match stride.iter().fold(Entry::TIED, |all, entry| all & entry.0) {
                    Entry::TIED => side.add_run(stride),
                    _ => pass::<DESCENDING>(&mut side, stride, cuts, &mut count),
                }
            }
            pass::<DESCENDING>(&mut side, rest, cuts, &mut count);
            // After the last entry of all comes the cut that leaves only the unlisted rows.
            side.write(cuts, count);
            count += usize::from(!DESCENDING && index + 1 == blocks);
            for first in (0..count).step_by(LANES) {
                let is_cut = fearless_simd::mask64x8::from_bitmask(
                    simd,
                    (1 << LANES.min(count - first)) - 1,
                );
                best = is_cut.select(best.max(side.score(simd, &screen, cuts, first)), best);
            }
        }
        best.reduce_max()
    }
}

/// Adds entries to a side. Its sums are written at every one, and kept only where a value begins.
#[inline(always)]
fn pass<const DESCENDING: bool>(
    side: &mut impl Side,
    entries: &[Entry],
    cuts: &mut [u64],
    count: &mut usize,
) {
    for at in 0..entries.len() {
        let entry = entries[if DESCENDING { entries.len() - 1 - at } else { at }];
        if !DESCENDING {
            side.write(cuts, *count % BLOCK);
        }
        side.add(entry.row());
        if DESCENDING {
            side.write(cuts, *count % BLOCK);
        }
        *count += usize::from(!entry.is_tied());
    }
}

/// The best instruction set of this processor, and those below it.
#[cfg(test)]
pub(super) fn instruction_sets() -> Vec<Level> {
    let mut levels = vec![Level::new(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(Level::new().as_avx2().map(Level::Avx2));
    levels
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn every_instruction_set_and_both_methods_find_the_same_peak() {
        let rng = &mut crate::Seed(0).rng();
        for rows in 2..=super::super::pairwise::SMALL {
            let values = Vec::from_iter((0..rows).map(|_| f64::from(rng.random_range(0..12))));
            let sums = Vec::from_iter((0..rows).map(|_| f64::from(rng.random_range(-9..9))));
            let (sum, weight) = (sums.iter().sum(), rows as f64);
            let spread =
                Spread { terms: Terms::Plain(&sums), sum, weight, to_gain: 1.0, is_exact: true };
            let mut entries = Vec::new();
            super::super::pairwise::sort(&values, &mut entries);
            let outlooks = Vec::from_iter(instruction_sets().into_iter().flat_map(|level| {
                let screen = Screen {
                    spread,
                    level,
                    least_weight: 1.0,
                    is_faithful: true,
                    steepness: Steepness::default(),
                };
                [
                    screen.of_values(&values, false),
                    screen.of_list(&entries, [false, true], &mut PeakSpace::default()),
                ]
            }));
            assert!(outlooks.iter().all(|outlook| *outlook == outlooks[0]), "{outlooks:?}");
        }
    }
}
