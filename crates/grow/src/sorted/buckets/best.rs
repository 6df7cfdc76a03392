//! Finds the best cut from the ratings, sorting only the buckets that could hold it.

use std::ops::Range;

use bosket_criteria::search::Terms;
use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use smallvec::SmallVec;

use super::bytes::for_rows_in;
use super::{BucketCut, BucketSpace, Buckets, Ratings, Span};
use crate::Contest;
use crate::sorted::peaks::{LANES, Screen};
use crate::sorted::place::{Place, Spot};

/// This many rows in fewer buckets than this are worth dealing into new ones.
const CROWD: usize = 256;
const NARROW: u8 = 32;

/// The best cut so far. Cuts come in no order, so a tie is settled by comparing their places.
struct Leader<'a> {
    contest: &'a Contest<Place>,
    to_gain: f64,
    /// A cut that scores less cannot lead, and one that scores more than `high` does.
    low: f64,
    high: f64,
    cut: Option<(f64, BucketCut)>,
}

impl Leader<'_> {
    #[inline]
    fn offer(&mut self, score: f64, cut: BucketCut) {
        if score >= self.low && self.cut.is_none_or(|(_, leader)| score > self.high || cut < leader)
        {
            let tolerance = self.contest.tolerance(score * self.to_gain) / self.to_gain;
            (self.low, self.high) = (self.low.max(score - tolerance), score + tolerance);
            self.cut = Some((score, cut));
        }
    }
}

impl Buckets<'_> {
    /// Offers the feature's best cut, or returns `None` if it has to be listed.
    pub fn offer(
        &self,
        feature: u32,
        screen: &Screen<'_>,
        contest: &mut Contest<Place>,
        space: &mut BucketSpace,
    ) -> Option<()> {
        if space.kept.owner != self.identity() {
            self.rate(self.span(screen), screen, space)?;
            std::mem::swap(&mut space.kept, &mut space.ratings);
        }
        let (ratings, to_gain) = (&*space.kept, screen.spread.to_gain);
        let (span, between) = (ratings.span, ratings.peaks[0] * to_gain);
        let low = (contest.bar().max(between - contest.tolerance(between)) / to_gain).max(0.0);
        let mut leader = Leader { contest, to_gain, low, high: low, cut: None };
        for (side, scores) in ratings.above[..=usize::from(span.has_gaps)].iter().enumerate() {
            for slot in reaching(screen.level, scores, span, low) {
                let byte = last_byte(slot, span).min(span.ends[1]);
                leader.offer(
                    scores[slot],
                    BucketCut { byte, value: f64::INFINITY, missing_left: side == 1 },
                );
            }
        }
        if ratings.peaks[1] >= low {
            let mut sorted = 0;
            for run in
                reaching(screen.level, &ratings.within, span, low).chunk_by(|a, b| a + 1 == *b)
            {
                if run.iter().any(|&slot| ratings.within[slot] >= leader.low) {
                    self.sort_and_offer(
                        run[0]..run[0] + run.len(),
                        ratings,
                        screen,
                        &mut leader,
                        &mut space.sorted,
                    );
                    sorted += space.sorted.len();
                }
            }
            if sorted > self.bytes.len() / 8
                && self.bytes.len() >= CROWD
                && span.ends[1] - span.ends[0] < NARROW
            {
                space.crowded.push(feature);
            }
        }
        if let Some((score, cut)) = leader.cut {
            contest.offer(score * to_gain, || Place { feature, spot: Spot::Bucket(cut) });
        }
        Some(())
    }

    fn sort_and_offer(
        &self,
        slots: Range<usize>,
        ratings: &Ratings,
        screen: &Screen<'_>,
        leader: &mut Leader<'_>,
        sorted: &mut Vec<(f64, u32)>,
    ) {
        let span = ratings.span;
        let ends = [(slots.start << span.shift) as u8, last_byte(slots.end - 1, span)];
        sorted.clear();
        dispatch!(screen.level, simd => for_rows_in(simd, self.bytes, ends, |row| sorted.push((0.0, row as u32))));
        // In a loop of their own, the cache misses overlap.
        sorted.iter_mut().for_each(|(value, row)| *value = self.value(*row as usize));
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        let [mut sum, mut weight] = [ratings.below[0][slots.start], ratings.below[1][slots.start]];
        let sides = [[0.0; 2], ratings.missing];
        for pair in sorted.windows(2) {
            let (value, row) = (pair[0].0, pair[0].1 as usize);
            let term = match screen.spread.terms {
                Terms::Plain(sums) => [sums[row], 1.0],
                Terms::Weighted { pairs, stride } => pairs[row * stride],
                Terms::Tallies { .. } => return,
            };
            (sum, weight) = (sum + term[0], weight + term[1]);
            for (side, missing) in sides[..=usize::from(span.has_gaps)].iter().enumerate() {
                let score = screen.score_one(sum + missing[0], weight + missing[1]);
                if score >= leader.low && value < pair[1].0 {
                    leader.offer(
                        score,
                        BucketCut { byte: self.bytes[row], value, missing_left: side == 1 },
                    );
                }
            }
        }
    }
}

/// The slots whose score is at least `low`.
#[inline]
fn reaching(level: Level, scores: &[f64; 256], span: Span, low: f64) -> SmallVec<usize, 16> {
    let mut slots = SmallVec::new();
    dispatch!(level, simd => for first in span.slots().step_by(LANES) {
        let mut lanes = f64x8::from_slice(simd, &scores[first..first + LANES]).simd_ge(low).to_bitmask();
        while lanes != 0 {
            slots.push(first + lanes.trailing_zeros() as usize);
            lanes &= lanes - 1;
        }
    });
    slots
}

fn last_byte(slot: usize, span: Span) -> u8 {
    (((slot + 1) << span.shift) - 1) as u8
}
