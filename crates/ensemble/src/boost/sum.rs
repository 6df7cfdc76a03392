//! A sum of floats that does not depend on their order or grouping, after Demmel and Nguyen (2013).

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

use super::elementary::ROUNDER;

/// All exponents are divided into levels of this many bits.
const LEVEL_BITS: u32 = 48;
/// The first level that a float cannot reach the top of.
const OVERFLOW: u32 = 43;
/// So many digits of one level fit 64 bits.
const BLOCK: usize = 1 << 14;

/// Each term is cut into digits at fixed levels, and those of the two highest levels in use are
/// added as integers. So every term counts to within 2^-48 of the greatest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sum {
    /// The lower of the two levels.
    pub level: u32,
    /// The sums of the digits at that level and the next.
    pub digits: [i128; 2],
}

impl Sum {
    /// Adds terms.
    pub fn add(&mut self, terms: &[f64]) {
        for block in terms.chunks(BLOCK) {
            self.merge(dispatch!(Level::new(), _ => of_block(block)));
        }
    }

    /// Adds the terms of another sum.
    pub fn merge(&mut self, other: Self) {
        let level = self.level.max(other.level);
        let [ours, theirs] = [*self, other].map(|sum| match level - sum.level {
            0 => sum.digits,
            1 => [sum.digits[1], 0],
            _ => [0; 2],
        });
        *self = Self { level, digits: [0, 1].map(|place| ours[place].wrapping_add(theirs[place])) };
    }

    /// The sum. It is infinite if a term was NaN or beyond 1e297.
    pub fn value(self) -> f64 {
        if self.level >= OVERFLOW - 1 {
            return f64::INFINITY;
        }
        let units = (self.digits[1] << LEVEL_BITS).wrapping_add(self.digits[0]);
        // The hardware converts only 64 bits.
        let units = i64::try_from(units).map_or_else(|_| units as f64, |units| units as f64);
        units * (rounder(self.level) / ROUNDER)
    }
}

/// Adding this rounds a number to the unit of a level, `2^(48 level - 1074)`.
fn rounder(level: u32) -> f64 {
    f64::from_bits(u64::from(level * LEVEL_BITS + 1) << 52 | 1 << 51)
}

#[inline(always)]
fn of_block(terms: &[f64]) -> Sum {
    let mut exponent = 0;
    for term in terms {
        exponent = exponent.max(term.abs().to_bits() as i64);
    }
    let level = ((exponent >> 52) as u32 + 4) / LEVEL_BITS;
    let (fine, coarse) = (rounder(level), rounder(level + 1));
    let (mut low, mut high) = (0_u64, 0_u64);
    for &term in terms {
        let rounded = term + coarse;
        high = high.wrapping_add(rounded.to_bits().wrapping_sub(coarse.to_bits()));
        let rest = term - (rounded - coarse);
        low = low.wrapping_add((rest + fine).to_bits().wrapping_sub(fine.to_bits()));
    }
    Sum { level, digits: [low, high].map(|digits| (digits as i64).into()) }
}

#[cfg(test)]
mod tests {
    use bosket_data::bins::lot;

    use super::*;

    fn sum<'a>(groups: impl Iterator<Item = &'a [f64]>) -> f64 {
        let mut sum = Sum::default();
        groups.for_each(|group| sum.add(group));
        sum.value()
    }

    #[test]
    fn grouping_and_order_change_nothing() {
        for seed in 0..600 {
            let unit = 10_f64.powi(seed as i32 - 320);
            let term = |i| (lot(seed, i) - 0.5) * unit / 1e40_f64.powf(lot(!seed, i));
            let terms = Vec::from_iter((0..100).map(term));
            let whole = sum(terms.chunks(100));
            assert_eq!(whole, sum(terms.chunks(1)));
            assert_eq!(whole, sum(terms.chunks(7).rev()));
            let size: f64 = terms.iter().map(|term| term.abs()).sum();
            assert!((whole - terms.iter().sum::<f64>()).abs() <= 1e-12 * size);
        }
    }

    #[test]
    fn what_cannot_be_summed_is_infinite() {
        for term in [f64::NAN, f64::NEG_INFINITY, f64::MAX] {
            assert_eq!(sum([&[1.0, term][..]].into_iter()), f64::INFINITY);
        }
    }
}
