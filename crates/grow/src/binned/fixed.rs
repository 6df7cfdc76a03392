//! Gradients, Hessians and counts as integers, whose sums do not depend on their order.

use std::ops::{Add, AddAssign, Sub};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f64x8, i64x8, prelude::*};
use serde::{Deserialize, Serialize};

/// The first two derivatives of one row's loss, times its weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slope {
    /// The first.
    pub gradient: f64,
    /// The second: not negative.
    pub hessian: f64,
}

/// Sums over some rows, laid out so that one vector instruction adds another row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct Cell {
    pub gradient: i64,
    /// The count of rows, above the bits of the Hessian.
    pub mass: i64,
}

impl Cell {
    /// Holds a slope's bits, so that a whole batch can be rounded in place, by vector instructions.
    #[inline(always)]
    pub fn carrying(slope: Slope) -> Self {
        Self { gradient: slope.gradient.to_bits() as i64, mass: slope.hessian.to_bits() as i64 }
    }

    #[inline(always)]
    pub fn carried(self) -> Slope {
        let [gradient, hessian] =
            [self.gradient, self.mass].map(|bits| f64::from_bits(bits as u64));
        Slope { gradient, hessian }
    }
}

impl Add for Cell {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let gradient = self.gradient.wrapping_add(other.gradient);
        Self { gradient, mass: self.mass.wrapping_add(other.mass) }
    }
}

impl Sub for Cell {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        let gradient = self.gradient.wrapping_sub(other.gradient);
        Self { gradient, mass: self.mass.wrapping_sub(other.mass) }
    }
}

impl AddAssign for Cell {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// Adding this to a number below 2^51 rounds it, and leaves the integer in the low bits.
const ROUNDER: f64 = (3_u64 << 51) as f64;
const TWO_TO_52: f64 = (1_u64 << 52) as f64;

/// How the slopes of one tree become integers.
///
/// With fewer than `2^b` rows, the greatest gradient becomes `2^(63 - b)` and the greatest Hessian
/// `2^(63 - 2b)`, or less where a float could not hold that. So no sum can overflow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    /// How many rows the root has, in all tables together.
    pub rows: u32,
    /// The greatest magnitudes among their slopes.
    pub peak: Slope,
}

/// A [`Scale`], worked out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Units {
    factors: Slope,
    /// What the greatest gradient becomes, and so does its square.
    max_gradient: f64,
    count_shift: u32,
}

impl Scale {
    pub(super) fn units(self) -> Units {
        let row_bits = (u32::BITS - self.rows.leading_zeros()).clamp(2, 31);
        let factor = |bits: u32, peak: f64| (1_u64 << bits) as f64 / peak.max(1e-280);
        let factors = Slope {
            gradient: factor((63 - row_bits).min(50), self.peak.gradient),
            hessian: factor((63 - 2 * row_bits).min(52 - row_bits), self.peak.hessian),
        };
        let max_gradient = factor((63 - row_bits).min(50), 1.0);
        Units { factors, max_gradient, count_shift: 63 - row_bits }
    }
}

impl Units {
    /// One row. Its Hessian is at least one unit, so no side of a cut is without one.
    #[inline(always)]
    pub fn cell(self, slope: Slope) -> Cell {
        let round = |x: f64| (x + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64;
        let hessian = slope.hessian * self.factors.hessian;
        Cell {
            gradient: round(slope.gradient * self.factors.gradient),
            mass: round(if hessian > 1.0 { hessian } else { 1.0 }).wrapping_add(self.mass_of(1)),
        }
    }

    /// One row's squared gradient, rounded up so that noise is never underestimated.
    #[inline(always)]
    pub fn round_square(self, gradient: f64) -> i64 {
        let gradient = gradient * self.factors.gradient;
        let square = gradient * gradient * (0.5 / self.max_gradient);
        (square + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits() - 1) as i64
    }

    /// A sum of [`Self::round_square`], in the square of the gradients' unit.
    #[inline(always)]
    pub fn restore_squares(self, squares: i64) -> f64 {
        squares as f64 * (2.0 * self.max_gradient)
    }

    /// The least mass that this many rows can have.
    #[inline(always)]
    pub fn mass_of(self, rows: usize) -> i64 {
        (rows as i64) << self.count_shift
    }

    #[inline(always)]
    pub fn rows(self, cell: Cell) -> usize {
        (cell.mass as u64 >> self.count_shift) as usize
    }

    /// A sum of Hessians in these units.
    pub fn of_hessian(self, hessian: f64) -> f64 {
        (hessian * self.factors.hessian).min(1e100)
    }

    #[inline(always)]
    pub fn hessian(self, cell: Cell) -> f64 {
        (cell.mass & (self.mass_of(1) - 1)) as f64
    }

    /// [`Self::hessian`] of several masses. It is below 2^52, so it fits the digits of a float.
    #[inline(always)]
    pub fn hessians<S: Simd>(self, masses: i64x8<S>) -> f64x8<S> {
        let bits = masses & (self.mass_of(1) - 1) | TWO_TO_52.to_bits() as i64;
        bits.bitcast::<f64x8<S>>() - TWO_TO_52
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_greatest_sums_fit() {
        let peak = Slope { gradient: 0.3, hessian: 7e-9 };
        for rows in (1..=31).flat_map(|bits| [1 << (bits - 1), (1_u32 << bits) - 1]) {
            let units = Scale { rows, peak }.units();
            let one = units.cell(peak);
            let times = |part: i64| part.checked_mul(rows.into()).unwrap();
            let all = Cell { gradient: times(one.gradient), mass: times(one.mass) };
            assert_eq!(units.rows(all), rows as usize);
            assert_eq!(units.hessian(all), units.hessian(one) * f64::from(rows));
        }
    }
}
