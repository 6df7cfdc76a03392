//! Rounds numbers so that all their partial sums are exact.
//!
//! This loses no more than plain summation does. In return a sum no longer depends on the order of
//! its terms: two features that part the rows alike gain exactly the same, and a total minus one
//! side is exactly the other side.

/// Multiples of one power of two.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid(f64);

impl Grid {
    /// A grid for numbers whose magnitudes add up to at most `bound`.
    #[inline]
    pub fn new(bound: f64) -> Self {
        Self(power_of_two_below(bound) * 12.0)
    }

    #[inline]
    pub fn snap(self, number: f64) -> f64 {
        (number + self.0) - self.0
    }
}

/// Brings the weights of a node to a total near 1, so that their products cannot underflow.
#[derive(Clone, Copy)]
pub(super) struct WeightScale(f64);

impl WeightScale {
    #[inline]
    pub fn new(total: f64) -> Self {
        Self(1.0 / power_of_two_below(total).max(f64::MIN_POSITIVE))
    }

    #[inline]
    pub fn apply(self, weight: f64) -> f64 {
        weight * self.0
    }

    /// The scaled weight on a grid. It stays above zero, so that a side with rows has weight.
    #[inline]
    pub fn snap(self, weight: f64) -> f64 {
        Grid::new(1.0).snap(self.apply(weight)).max(8.0 * f64::EPSILON)
    }
}

#[inline]
fn power_of_two_below(number: f64) -> f64 {
    f64::from_bits(number.to_bits() & f64::INFINITY.to_bits())
}
