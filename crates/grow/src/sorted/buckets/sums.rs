//! Rates buckets by their centred targets, which serves numbers and two classes.
//!
//! Whatever the order within a bucket, the sum on the left of a cut in it lies between what its
//! negative and its positive targets alone would give. Gain is convex, so these bound it.

use bosket_criteria::search::{Spread, Terms};
use fearless_simd::{Level, dispatch, f64x2, f64x8, mask64x8, prelude::*};

use super::bytes::for_rows_except;
use super::ratings::{Ratings, accumulate};
use super::{Buckets, MISSING, Span};
use crate::sorted::peaks::{BLOCK, LANES, Screen};

/// For each slot, the sum and the weight of its positive targets, and then of its negative ones.
/// All are zero between uses.
#[repr(align(64))]
pub(super) struct Sums([[[f64; 2]; 2]; 256]);

impl Default for Sums {
    fn default() -> Self {
        Self([[[0.0; 2]; 2]; 256])
    }
}

/// What a row adds to a sum and to a weight.
pub(super) trait Term: Copy {
    fn pair(self) -> [f64; 2];
}

impl Term for f64 {
    #[inline(always)]
    fn pair(self) -> [f64; 2] {
        [self, 1.0]
    }
}

impl Term for [f64; 2] {
    #[inline(always)]
    fn pair(self) -> [f64; 2] {
        self
    }
}

/// The least weight that it takes to move a node's sum up by one, and down.
#[derive(Clone, Copy, Default)]
pub(in crate::sorted) struct Steepness([f64; 2]);

impl Steepness {
    pub fn of(spread: &Spread<'_>) -> Self {
        #[inline(always)]
        fn extremes<S: Simd, T: Term>(simd: S, rows: &[T]) -> [f64; 2] {
            let target = |row: &T| row.pair()[0] / row.pair()[1];
            let [mut highest, mut lowest] = [f64x8::splat(simd, 0.0); 2];
            let (vectors, rest) = rows.as_chunks::<LANES>();
            for rows in vectors {
                let targets = f64x8::from_fn(
                    simd,
                    #[inline(always)]
                    |lane| target(&rows[lane]),
                );
                (highest, lowest) = (highest.max(targets), lowest.min(targets));
            }
            for row in rest {
                (highest, lowest) = (highest.max(target(row)), lowest.min(target(row)));
            }
            [highest.reduce_max(), lowest.reduce_min()]
        }
        let extremes = dispatch!(Level::new(), simd => match spread.terms {
            Terms::Plain(sums) => extremes(simd, sums),
            Terms::Weighted { pairs, stride: 1 } => extremes(simd, pairs),
            _ => [0.0; 2],
        });
        // Rounding must not make a bound too low.
        Self(extremes.map(|target| if target == 0.0 { 0.0 } else { (1.0 - 1e-12) / target }))
    }
}

impl Sums {
    #[inline(always)]
    pub fn rate<S: Simd>(
        &mut self,
        simd: S,
        buckets: &Buckets<'_>,
        span: Span,
        screen: &Screen<'_>,
        terms: &[impl Term],
        ratings: &mut Ratings,
    ) -> [f64; 2] {
        ratings.missing = self.fill(simd, buckets, span, &screen.spread, terms);
        let screen = *screen;
        let ([mut between, mut within], mut carry) = ([Screen::no_score(simd); 2], [0.0; 2]);
        for first in span.slots().step_by(LANES) {
            let slots = first..first + LANES;
            let [ups, downs, weights] = self.take(simd, first);
            let sum = accumulate(ups + downs, &mut carry[0]);
            let weight = accumulate(weights, &mut carry[1]);
            let mut above = screen.score(sum, weight);
            above.store_slice(&mut ratings.above[0][slots.clone()]);
            let [missing_sum, missing_weight] = ratings.missing;
            if span.has_gaps {
                let score = screen.score(sum + missing_sum, weight + missing_weight);
                let score = weight.simd_gt(0.0).select(score, Screen::no_score(simd));
                score.store_slice(&mut ratings.above[1][slots.clone()]);
                above = above.max(score);
            }
            between = between.max(above);

            let mut bound = Screen::no_score(simd);
            let mixed = buckets.scale.mixed_slots(span.shift, first);
            if mixed != 0 {
                let below = [sum - (ups + downs), weight - weights];
                below[0].store_slice(&mut ratings.below[0][slots.clone()]);
                below[1].store_slice(&mut ratings.below[1][slots.clone()]);
                let mut most = screen.bound(below, [ups, downs, weights]);
                if span.has_gaps {
                    let below = [below[0] + missing_sum, below[1] + missing_weight];
                    most = most.max(screen.bound(below, [ups, downs, weights]));
                }
                let is_open = mask64x8::from_bitmask(simd, mixed.into()) & weights.simd_gt(0.0);
                bound = is_open.select(most, bound);
                within = within.max(bound);
            }
            bound.store_slice(&mut ratings.within[slots]);
        }
        [between.reduce_max(), within.reduce_max()]
    }

    /// Sums the slots with values, and returns the sums of the missing.
    #[inline(always)]
    fn fill<S: Simd>(
        &mut self,
        simd: S,
        buckets: &Buckets<'_>,
        span: Span,
        spread: &Spread<'_>,
        terms: &[impl Term],
    ) -> [f64; 2] {
        let (slots, shift) = (&mut self.0, span.shift % 8);
        let missing = usize::from(MISSING >> shift);

        let is_here = |&byte: &u8| match byte {
            MISSING => span.has_gaps,
            _ => (span.ends[0]..=span.ends[1]).contains(&byte),
        };
        let (bytes, terms) = (buckets.bytes, &terms[..buckets.bytes.len()]);
        let halves = slots.as_flattened_mut();
        let half = |byte: u8, term: [f64; 2]| {
            2 * usize::from(byte >> shift) + usize::from(term[0].is_sign_negative())
        };
        if let Some(common) = buckets.scale.common.filter(is_here) {
            let mut others = f64x2::splat(simd, 0.0);
            for_rows_except(
                simd,
                bytes,
                Some(common),
                #[inline(always)]
                |row, byte| {
                    let term = terms[row].pair();
                    others += add(simd, &mut halves[half(byte, term)], term);
                },
            );
            // So common a value is alone in its slot, where signs do not matter.
            halves[half(common, [0.0; 2])] = [spread.sum - others[0], spread.weight - others[1]];
        } else {
            // Vectors work out the places, which leaves the additions a loop of their own.
            let mut places = [0_u16; BLOCK];
            for (bytes, terms) in bytes.chunks(BLOCK).zip(terms.chunks(BLOCK)) {
                for ((place, &byte), term) in places.iter_mut().zip(bytes).zip(terms) {
                    *place = half(byte, term.pair()) as u16;
                }
                for (&place, term) in places.iter().zip(terms) {
                    add(simd, &mut halves[usize::from(place) % 512], term.pair());
                }
            }
        }
        let [up, down] = std::mem::take(&mut slots[missing]);
        [up[0] + down[0], up[1] + down[1]]
    }

    /// Takes the positive sums, the negative sums and the weights of eight slots.
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, first: usize) -> [f64x8<S>; 3] {
        let (vectors, _) =
            self.0[first..first + LANES].as_flattened_mut().as_flattened_mut().as_chunks_mut();
        let low = f64x8::load_array_ref(simd, &vectors[0])
            .deinterleave(f64x8::load_array_ref(simd, &vectors[1]));
        let high = f64x8::load_array_ref(simd, &vectors[2])
            .deinterleave(f64x8::load_array_ref(simd, &vectors[3]));
        let ((ups, downs), weights) = (low.0.deinterleave(high.0), low.1.deinterleave(high.1));
        vectors[..4].fill([0.0; LANES]);
        [ups, downs, weights.0 + weights.1]
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, sums: &mut [f64; 2], term: [f64; 2]) -> f64x2<S> {
    let term = f64x2::load_array(simd, term);
    (f64x2::load_array_ref(simd, sums) + term).store_array(sums);
    term
}

impl Screen<'_> {
    /// The most that a cut scores in slots that have these sums, with `sum` and `weight` below them.
    #[inline(always)]
    fn bound<S: Simd>(
        &self,
        [sum, weight]: [f64x8<S>; 2],
        [ups, downs, weights]: [f64x8<S>; 3],
    ) -> f64x8<S> {
        let rest = f64x8::splat(sum.simd, self.spread.weight) - weight - weights;
        let [rise, fall] = [ups * self.steepness.0[0], downs * self.steepness.0[1]];
        let highest = self.corner(sum + ups, (weight + rise) * (rest + fall));
        highest.max(self.corner(sum + downs, (weight + fall) * (rest + rise)))
    }

    /// `sides` is the least that the product of the two sides' weights can be.
    #[inline(always)]
    fn corner<S: Simd>(&self, sum: f64x8<S>, sides: f64x8<S>) -> f64x8<S> {
        let gap = (sum.abs() + self.spread.sum.abs()) * self.spread.weight;
        sides.simd_gt(0.0).select(gap * gap / sides, f64x8::splat(sum.simd, 0.0))
    }
}
