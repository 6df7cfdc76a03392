//! Scores the cuts of one node, in integer units.

use fearless_simd::{Level, dispatch, f64x8, i64x8, mask64x8, prelude::*};

use super::fixed::{Cell, Units};
use super::running::{BLOCK, Running, lanes_within};

/// A cut scores `G² / (H + l2)`, summed over its sides.
#[derive(Clone, Copy, Debug)]
pub(super) struct Newton {
    pub total: Cell,
    pub units: Units,
    l2: f64,
    min_hessian: f64,
    min_mass: i64,
}

impl Newton {
    /// The score of a cut that is not allowed. All others are zero or more.
    pub const REFUSED: f64 = -1.0;

    /// `min_rows` is no more than the rows of `total`.
    pub fn new(total: Cell, units: Units, l2: f64, min_hessian: f64, min_rows: usize) -> Self {
        // A limit that is met on paper must not be missed through the rounding of each row.
        let min_hessian = units.of_hessian(min_hessian) * (1.0 - 1e-6);
        let (l2, min_mass) = (units.of_hessian(l2), units.mass_of(min_rows));
        Self { total, units, l2, min_hessian, min_mass }
    }

    /// Whether there is enough Hessian for two sides.
    pub fn can_split(&self) -> bool {
        self.units.hessian(self.total) >= 2.0 * self.min_hessian
    }

    /// The score of the node as it is.
    pub fn unsplit(&self) -> f64 {
        (self.total.gradient as f64).powi(2) / (self.units.hessian(self.total) + self.l2)
    }

    /// The best of all subsets is one end of the order by this: the step, as bits that compare alike.
    #[inline]
    pub fn key(&self, cell: Cell) -> i64 {
        Self::to_sort_key(cell.gradient as f64 / self.units.hessian(cell))
    }

    #[inline]
    pub fn to_sort_key(step: f64) -> i64 {
        let bits = step.to_bits() as i64;
        bits ^ (bits >> 63 & i64::MAX)
    }

    /// The score of one split, if the limits on leaves allow it.
    #[inline]
    pub fn score_split(&self, left: Cell) -> Option<f64> {
        let right = self.total - left;
        let [h, k] = [left, right].map(|side| self.units.hessian(side));
        let is_allowed = left.mass.min(right.mass) >= self.min_mass && h.min(k) >= self.min_hessian;
        let (g, f, h, k) = (left.gradient as f64, right.gradient as f64, h + self.l2, k + self.l2);
        is_allowed.then(|| (g * g * k + f * f * h) / (h * k))
    }

    /// The best score of a cut after any entry, with `extra` rows on its left.
    #[inline(always)]
    pub fn best<S: Simd>(&self, simd: S, sums: Running<'_>, extra: Cell) -> f64 {
        let mut best = f64x8::splat(simd, Self::REFUSED);
        for first in (0..sums.bins.len()).step_by(BLOCK) {
            best = best.max(self.scores(simd, sums, extra, first));
        }
        best.reduce_max()
    }

    /// The best score of those cuts, and the first entry whose cut ties with it, unless
    /// `least_to_tie` has no use for that score.
    pub fn choose(
        &self,
        sums: Running<'_>,
        extra: Cell,
        least_to_tie: impl Fn(f64) -> Option<f64>,
    ) -> Option<(f64, usize)> {
        let best = dispatch!(Level::new(), simd => self.best(simd, sums, extra));
        let least = least_to_tie(best)?;
        Some((best, dispatch!(Level::new(), simd => self.reaching(simd, sums, extra, least))?))
    }

    #[inline(always)]
    fn reaching<S: Simd>(
        &self,
        simd: S,
        sums: Running<'_>,
        extra: Cell,
        least: f64,
    ) -> Option<usize> {
        for first in (0..sums.bins.len()).step_by(BLOCK) {
            let lanes = self.scores(simd, sums, extra, first).simd_ge(least).to_bitmask();
            if lanes != 0 {
                return Some(first + lanes.trailing_zeros() as usize);
            }
        }
        None
    }

    /// The scores of the cuts after a block of entries.
    #[inline(always)]
    fn scores<S: Simd>(&self, simd: S, sums: Running<'_>, extra: Cell, first: usize) -> f64x8<S> {
        let block = first..first + BLOCK;
        let gradients = i64x8::from_slice(simd, &sums.gradients[block.clone()]) + extra.gradient;
        let left = i64x8::from_slice(simd, &sums.masses[block]) + extra.mass;
        let right = i64x8::splat(simd, self.total.mass) - left;
        let (h, k) = (self.units.hessians(left), self.units.hessians(right));
        let is_allowed = mask64x8::from_bitmask(simd, lanes_within(sums.bins.len() - first))
            & left.min(right).simd_ge(self.min_mass)
            & h.min(k).simd_ge(self.min_hessian);
        let g: f64x8<S> = gradients.to_float();
        let f: f64x8<S> = (i64x8::splat(simd, self.total.gradient) - gradients).to_float();
        let (h, k) = (h + self.l2, k + self.l2);
        is_allowed.select((g * g * k + f * f * h) / (h * k), f64x8::splat(simd, Self::REFUSED))
    }
}
