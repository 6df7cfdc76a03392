//! Rates buckets of one value each by the counts of many classes.

use bosket_criteria::search::Tally;
use fearless_simd::{f64x8, prelude::*};

use super::bytes::for_rows_except;
use super::ratings::{Ratings, accumulate};
use super::{Buckets, Span};
use crate::sorted::peaks::{LANES, Screen};
use crate::sorted::sides::floats;

pub(super) struct Table<'a> {
    pub rows: &'a [Tally],
    pub totals: &'a [f64],
    /// A line for each class, with a count for each slot and then one for the missing.
    pub counts: &'a mut Vec<u64>,
}

impl Table<'_> {
    #[inline(always)]
    pub fn rate<S: Simd>(
        mut self,
        simd: S,
        buckets: &Buckets<'_>,
        span: Span,
        screen: &Screen<'_>,
        ratings: &mut Ratings,
    ) -> [f64; 2] {
        let (slots, width) = (span.slots(), span.slots().len());
        self.fill(simd, buckets, span);
        // The counts become running sums, whose total over the classes is the weight on the left.
        let weights = &mut ratings.below[1][slots.clone()];
        weights.fill(0.0);
        let mut missing = 0.0;
        for line in self.counts.chunks_exact_mut(width + 1) {
            let mut carry = 0.0;
            missing += line[width] as f64;
            for (counts, weights) in
                line.as_chunks_mut::<LANES>().0.iter_mut().zip(weights.as_chunks_mut::<LANES>().0)
            {
                let sums = accumulate(floats(simd, counts), &mut carry);
                sums.store_slice(bytemuck::cast_slice_mut(counts));
                (f64x8::from_slice(simd, weights) + sums).store_slice(weights);
            }
        }

        let mut best = Screen::no_score(simd);
        for (side, above) in ratings.above[..=usize::from(span.has_gaps)].iter_mut().enumerate() {
            for first in (0..width).step_by(LANES) {
                let valued = f64x8::from_slice(simd, &weights[first..first + LANES]);
                let weight = valued + side as f64 * missing;
                let mut gap = f64x8::splat(simd, 0.0);
                for (line, &total) in self.counts.chunks_exact(width + 1).zip(self.totals) {
                    let left =
                        f64x8::from_slice(simd, bytemuck::cast_slice(&line[first..first + LANES]));
                    let left = left + (side as u64 * line[width]) as u32 as f64;
                    let part = left * screen.spread.weight - weight * total;
                    gap += part * part;
                }
                let score = valued
                    .simd_gt(0.0)
                    .select(screen.score_gap(gap, weight), Screen::no_score(simd));
                score.store_slice(&mut above[slots.start + first..][..LANES]);
                best = best.max(score);
            }
        }
        [best.reduce_max(), f64::NEG_INFINITY]
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, buckets: &Buckets<'_>, span: Span) {
        let (slots, width) = (span.slots(), span.slots().len());
        // The missing have the last byte, which may lie within the last vector.
        let place =
            |byte: u8| if byte > span.ends[1] { width } else { usize::from(byte) - slots.start };
        self.counts.clear();
        self.counts.resize(self.totals.len() * (width + 1), 0);
        let (counts, rows) = (&mut self.counts[..], &self.rows[..buckets.bytes.len()]);
        let common = buckets.scale.common.filter(|&byte| byte >= span.ends[0]);
        for_rows_except(
            simd,
            buckets.bytes,
            common,
            #[inline(always)]
            |row, byte| {
                let Tally { class, weight, .. } = rows[row];
                counts[usize::from(class) * (width + 1) + place(byte)] += u64::from(weight);
            },
        );
        let Some(common) = common else { return };
        for (line, &total) in counts.chunks_exact_mut(width + 1).zip(self.totals) {
            line[place(common)] += u64::from(total as u32) - line.iter().sum::<u64>();
        }
    }
}
