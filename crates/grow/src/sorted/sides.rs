//! The sums that a sweep for a peak keeps: of centred targets, or of the counts of many classes.

use bosket_criteria::search::{Spread, Tally};
use bosket_data::order::Entry;
use fearless_simd::{f64x8, prelude::*};

use super::peaks::{BLOCK, LANES, STRIDE, Screen};

/// The running sums of the rows that a sweep has passed.
pub(super) trait Side {
    fn add(&mut self, row: usize);

    /// Adds rows between which there is no cut.
    #[inline(always)]
    fn add_run(&mut self, run: &[Entry; STRIDE]) {
        for entry in run {
            self.add(entry.row());
        }
    }

    /// Writes the sums as those of a cut.
    fn write(&self, cuts: &mut [u64], cut: usize);

    /// Scores eight written cuts.
    fn score<S: Simd>(&self, simd: S, screen: &Screen<'_>, cuts: &[u64], first: usize) -> f64x8<S>;
}

/// The terms of a row, and their sums.
pub(super) struct Centred<F>(pub F, pub [f64; 2]);

impl<F: Fn(usize) -> [f64; 2]> Side for Centred<F> {
    #[inline(always)]
    fn add(&mut self, row: usize) {
        let ([sum, weight], [sums, weights]) = (self.0(row), self.1);
        self.1 = [sums + sum, weights + weight];
    }

    #[inline(always)]
    fn add_run(&mut self, run: &[Entry; STRIDE]) {
        // The sums are exact, so they may be taken in an order in which few additions wait.
        for [a, b, c, d] in run.as_chunks().0 {
            let (a, b, c, d) = (self.0(a.row()), self.0(b.row()), self.0(c.row()), self.0(d.row()));
            for part in 0..2 {
                self.1[part] += (a[part] + b[part]) + (c[part] + d[part]);
            }
        }
    }

    #[inline(always)]
    fn write(&self, cuts: &mut [u64], cut: usize) {
        cuts.as_chunks_mut().0[cut] = [self.1[0].to_bits(), self.1[1].to_bits()];
    }

    #[inline(always)]
    fn score<S: Simd>(&self, simd: S, screen: &Screen<'_>, cuts: &[u64], first: usize) -> f64x8<S> {
        let (low, high) = bytemuck::cast_slice(&cuts[2 * first..][..2 * LANES]).split_at(LANES);
        let (sum, weight) =
            f64x8::from_slice(simd, low).deinterleave(f64x8::from_slice(simd, high));
        screen.score(sum, weight)
    }
}

pub(super) struct Tallied<'a> {
    pub rows: &'a [Tally],
    pub counts: &'a mut [u32],
    /// With `l` and `t` as in [`Spread`]: `Σ l`, `Σ l²` and `Σ l t`.
    pub sums: [u64; 3],
}

impl Side for Tallied<'_> {
    #[inline(always)]
    fn add(&mut self, row: usize) {
        let Tally { class, weight, class_total } = self.rows[row];
        let count = &mut self.counts[usize::from(class)];
        let (before, weight) = (u64::from(*count), u64::from(weight));
        *count += weight as u32;
        self.sums[0] += weight;
        self.sums[1] += weight * (2 * before + weight);
        self.sums[2] += weight * u64::from(class_total);
    }

    #[inline(always)]
    fn write(&self, cuts: &mut [u64], cut: usize) {
        for (part, sum) in self.sums.into_iter().enumerate() {
            cuts[part * (BLOCK + LANES) + cut] = sum;
        }
    }

    #[inline(always)]
    fn score<S: Simd>(&self, simd: S, screen: &Screen<'_>, cuts: &[u64], first: usize) -> f64x8<S> {
        let part = |part: usize| &cuts[part * (BLOCK + LANES) + first..][..LANES];
        let (weight, squares, products) =
            (floats(simd, part(0)), floats(simd, part(1)), floats(simd, part(2)));
        let Spread { sum, weight: total, .. } = screen.spread;
        let gap = (squares * total - weight * products * 2.0) * total + weight * weight * sum;
        screen.score_gap(gap.max(0.0), weight)
    }
}

#[inline(always)]
pub(super) fn floats<S: Simd>(simd: S, whole: &[u64]) -> f64x8<S> {
    fearless_simd::u64x8::from_slice(simd, whole).to_float()
}
