//! Breaks the tie among splits of zero gain.
//!
//! Where no split gains, as under absolute error when most targets are equal, the lowest threshold
//! would remove one row at each depth, and the tree would take quadratic time.

use super::{GainRange, Pool, Scorer, Sides, Sweep, SweepSpace};

/// Scores each split whose gain under the inner scorer is zero by the weight fraction of its lighter
/// side. Every other split scores NaN.
#[derive(Debug)]
pub struct ZeroGainBalance<'a, S>(pub &'a S);

impl<S: Scorer> Scorer for ZeroGainBalance<'_, S> {
    fn gains(&self) -> GainRange {
        GainRange { noise: 0.0, most: 0.5 }
    }

    fn sweep<'a>(&'a self, space: &'a mut SweepSpace) -> impl Sweep {
        BalancedSides { inner: self.0.sweep(space), noise: self.0.gains().noise }
    }

    fn pool<'a>(&'a self, space: &'a mut SweepSpace) -> impl Pool {
        BalancedSides { inner: self.0.pool(space), noise: self.0.gains().noise }
    }
}

struct BalancedSides<S> {
    inner: S,
    /// The largest magnitude of an inner gain that counts as zero.
    noise: f64,
}

impl<S: Sides> Sides for BalancedSides<S> {
    fn share(&self) -> f64 {
        self.inner.share()
    }

    fn gain(&mut self) -> f64 {
        let is_zero = self.inner.gain().abs() <= self.noise;
        if is_zero { self.share().min(1.0 - self.share()) } else { f64::NAN }
    }
}

impl<S: Sweep> Sweep for BalancedSides<S> {
    fn add(&mut self, row: usize) {
        self.inner.add(row);
    }

    fn set_bar(&mut self, _: f64) {}

    fn may_pass(&self) -> bool {
        true
    }
}

impl<S: Pool> Pool for BalancedSides<S> {
    fn gather(&mut self, rows: impl Iterator<Item = usize>) {
        self.inner.gather(rows);
    }

    fn shift(&mut self, group: usize, back: bool) {
        self.inner.shift(group, back);
    }

    fn clear(&mut self) {
        self.inner.clear();
    }

    fn keys(&mut self, keys: &mut Vec<f64>) {
        self.inner.keys(keys);
    }

    fn order_is_exact(&self) -> bool {
        // The keys of such groups differ only by rounding, so their order must not decide a tie.
        false
    }
}
