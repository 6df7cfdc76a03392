//! Finds a value's place among up to 255 thresholds with two rounds of vector comparisons.

use std::array;

use bosket_data::alignment::narrow_threshold;
use fearless_simd::{f32x16, f64x8, prelude::*};

/// Sixteen thresholds. For `f32` values they are also kept in that precision, which halves the work.
#[derive(Clone, Debug)]
struct Rungs {
    wide: [f64; 16],
    narrow: [f32; 16],
}

impl Rungs {
    fn new(rung: impl Fn(usize) -> f64) -> Self {
        Self {
            wide: array::from_fn(&rung),
            narrow: array::from_fn(|at| narrow_threshold(rung(at))),
        }
    }

    #[inline(always)]
    fn below<S: Simd>(&self, simd: S, value: f64, is_narrow: bool) -> usize {
        if is_narrow {
            return f32x16::from_slice(simd, &self.narrow)
                .simd_lt(value as f32)
                .to_bitmask()
                .count_ones() as usize;
        }
        let low = f64x8::from_slice(simd, &self.wide[..8]).simd_lt(value).to_bitmask();
        let high = f64x8::from_slice(simd, &self.wide[8..]).simd_lt(value).to_bitmask();
        (low.count_ones() + high.count_ones()) as usize
    }
}

/// Ascending thresholds, in rows of 16 that are padded with infinity.
#[derive(Clone, Debug)]
pub(super) struct Ladder {
    /// The last threshold of each row.
    ends: Rungs,
    rows: Vec<Rungs>,
}

impl Ladder {
    pub fn new(thresholds: &[f64]) -> Self {
        let rung = |index: usize| thresholds.get(index).copied().unwrap_or(f64::INFINITY);
        let rows = (0..=thresholds.len() / 16).map(|row| Rungs::new(|at| rung(16 * row + at)));
        Self { ends: Rungs::new(|row| rung(16 * row + 15)), rows: rows.collect() }
    }

    /// How many thresholds are below a value: none for NaN. `is_narrow` says that it was an `f32`.
    #[inline(always)]
    pub fn code<S: Simd>(&self, simd: S, value: f64, is_narrow: bool) -> u8 {
        let row = if self.rows.len() > 1 { self.ends.below(simd, value, is_narrow) } else { 0 };
        (16 * row + self.rows[row].below(simd, value, is_narrow)) as u8
    }
}
