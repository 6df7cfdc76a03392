//! The scorer for numbers and for two classes: one running sum of centred targets.
//!
//! With `s` that sum and `w` the moved part of the weight `W`, a cut removes `s² / (w (W - w))` of
//! the variance. The built-in gains are at most a known multiple of that, which gives a test
//! without a division or a logarithm.

use std::array;

use super::{GainRange, Pool, Scorer, Sides, Spread, Sweep, SweepSpace, Terms};

/// The sums of one side: residual, weight, and up to two more that only `gain` reads.
pub(super) type Sums = [f64; 4];

/// What the criterion's shape says about its gains.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub gains: GainRange,
    /// Turns a gain into the least variance that it implies. `None` if nothing is implied.
    pub to_variance: Option<f64>,
    pub shape: crate::Shape,
}

/// Each row holds the first `N` of the [`Sums`]. With `N = 1` every weight is 1.
pub(super) struct Residuals<'a, const N: usize, G> {
    rows: &'a [[f64; N]],
    total: Sums,
    gain: G,
    bounds: Bounds,
}

impl<'a, const N: usize, G: Fn(Sums, Sums, Sums) -> f64> Residuals<'a, N, G> {
    /// `gain` takes the node's sums and those of the two sides.
    #[inline]
    pub fn new(
        buffer: &'a mut Vec<f64>,
        rows: impl ExactSizeIterator<Item = [f64; N]>,
        bounds: Bounds,
        gain: G,
    ) -> Self {
        let length = rows.len() * N;
        if buffer.len() < length {
            buffer.resize(length, 0.0);
        }
        let (slots, _) = buffer[..length].as_chunks_mut();
        let mut total = [0.0; 4];
        for (slot, row) in slots.iter_mut().zip(rows) {
            *slot = row;
            accumulate(&mut total, row);
        }
        Self { rows: slots, total, gain, bounds }
    }

    #[inline]
    fn gain_of(&self, moved: Sums) -> f64 {
        (self.gain)(self.total, moved, array::from_fn(|i| self.total[i] - moved[i]))
    }
}

#[inline]
fn accumulate<const N: usize>(sums: &mut Sums, row: [f64; N]) {
    sums.iter_mut().zip(row).for_each(|(sum, term)| *sum += term);
    if N == 1 {
        sums[1] += 1.0;
    }
}

impl<const N: usize, G: Fn(Sums, Sums, Sums) -> f64 + Sync> Scorer for Residuals<'_, N, G> {
    fn gains(&self) -> GainRange {
        self.bounds.gains
    }

    #[inline]
    fn spread(&self) -> Option<Spread<'_>> {
        let [sum, weight, ..] = self.total;
        let to_gain = 1.0 / (self.bounds.to_variance? * weight * weight);
        let terms = match self.rows.as_flattened() {
            rows if N == 1 => Terms::Plain(rows),
            rows => Terms::Weighted { pairs: rows.as_chunks().0, stride: N / 2 },
        };
        let is_exact = self.bounds.shape == crate::Shape::Quadratic;
        let spread = Spread { terms, sum, weight, to_gain, is_exact };
        to_gain.is_finite().then_some(spread)
    }

    #[inline]
    fn sweep<'a>(&'a self, _: &'a mut SweepSpace) -> impl Sweep {
        Running { node: self, rows: self.rows, moved: [0.0; 4], extra: f64::NEG_INFINITY }
    }

    #[inline]
    fn pool<'a>(&'a self, space: &'a mut SweepSpace) -> impl Pool {
        space.groups.clear();
        Running { node: self, rows: self.rows, moved: [0.0; 4], extra: &mut space.groups }
    }
}

/// A sweep, whose `extra` is its bar, or a pool, whose `extra` is the sums of its groups.
struct Running<'a, const N: usize, G, X> {
    node: &'a Residuals<'a, N, G>,
    rows: &'a [[f64; N]],
    moved: Sums,
    extra: X,
}

impl<const N: usize, G: Fn(Sums, Sums, Sums) -> f64, X> Sides for Running<'_, N, G, X> {
    #[inline]
    fn share(&self) -> f64 {
        self.moved[1] / self.node.total[1]
    }

    #[inline]
    fn gain(&mut self) -> f64 {
        self.node.gain_of(self.moved)
    }
}

impl<const N: usize, G: Fn(Sums, Sums, Sums) -> f64> Sweep for Running<'_, N, G, f64> {
    #[inline]
    fn add(&mut self, row: usize) {
        accumulate(&mut self.moved, self.rows[row]);
    }

    #[inline]
    fn set_bar(&mut self, bar: f64) {
        // The test takes the residuals to add up to zero, which on a grid they only nearly do.
        let slack = 1.0 - ((self.rows.len() as f64).powi(2) * f64::EPSILON).min(1e-3);
        self.extra = self.node.bounds.to_variance.map_or(f64::NEG_INFINITY, |to| to * slack * bar);
    }

    #[inline]
    fn may_pass(&self) -> bool {
        let [sum, weight, ..] = self.moved;
        sum * sum >= self.extra * weight * (self.node.total[1] - weight)
    }
}

impl<const N: usize, G: Fn(Sums, Sums, Sums) -> f64> Pool for Running<'_, N, G, &mut Vec<f64>> {
    #[inline]
    fn gather(&mut self, rows: impl Iterator<Item = usize>) {
        let mut sums = [0.0; 4];
        rows.for_each(|row| accumulate(&mut sums, self.rows[row]));
        self.extra.extend(sums);
    }

    #[inline]
    fn shift(&mut self, group: usize, back: bool) {
        let sums: Sums = self.extra.as_chunks().0[group];
        accumulate(&mut self.moved, sums.map(|sum| if back { -sum } else { sum }));
    }

    #[inline]
    fn clear(&mut self) {
        self.moved = [0.0; 4];
    }

    #[inline]
    fn keys(&mut self, keys: &mut Vec<f64>) {
        keys.extend(self.extra.as_chunks::<4>().0.iter().map(|[sum, weight, ..]| sum / weight));
    }

    fn order_is_exact(&self) -> bool {
        self.node.bounds.to_variance.is_some()
    }
}
