//! Where a threshold lies between two training values.
//!
//! Thresholds print exactly, so they are chosen as the decimal that the data suggests: the midpoint
//! of 2.3 and 2.6 is 2.45, although binary arithmetic gives 2.4499999999999997.

use crate::alignment::{to_shortest_decimal, widen_for_comparison};

/// An `f64` that equals a decimal of this many significant digits rarely does so by chance.
const F64_DIGITS: i32 = 11;
/// Nearly every decimal with this many significant digits survives one through an `f32`.
const F32_DIGITS: i32 = 7;
/// Rounding may move a threshold by this fraction of the distance between its two values.
const MAX_RELATIVE_SHIFT: f64 = 1.0 / 64.0;

/// The powers of ten that an `f64` holds exactly.
const POWERS_OF_TEN: [f64; 23] = {
    let (mut powers, mut exponent) = ([1.0; 23], 1);
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10.0;
        exponent += 1;
    }
    powers
};

/// A threshold that is at least `low` and below `high`, and halfway where floats allow.
#[inline]
pub fn midpoint(low: f64, high: f64) -> f64 {
    let binary_midpoint = low.midpoint(high);
    let max_shift = (high - low) * MAX_RELATIVE_SHIFT;
    let threshold = match compute_decimal_midpoint(low, high).filter(|&decimal| decimal < high) {
        Some(decimal) if (decimal - binary_midpoint).abs() < max_shift => decimal,
        // Between adjacent floats, or below infinity, the midpoint is `high`, which would go left.
        _ if binary_midpoint < high => binary_midpoint,
        _ => low,
    };
    // An `f32` input is compared with the threshold rounded to `f32`, which must stay below `high`.
    let [low_single, high_single] = [low as f32, high as f32];
    if threshold as f32 == high_single && low_single < high_single {
        std::hint::cold_path();
        return threshold.min(widen_for_comparison(high_single).next_down()).max(low);
    }
    threshold
}

/// The least threshold that an `f32` value does not exceed, whether it is later widened to `f64` or
/// parsed from its shortest decimal.
pub fn compute_observed_threshold(value: f32) -> f64 {
    to_shortest_decimal(value).max(value.into())
}

/// How far a threshold between `low` and `high` is from the nearer one. Zero if it is infinite.
#[inline]
pub fn margin(low: f64, threshold: f64, high: f64) -> f64 {
    if threshold.is_finite() { (threshold - low).min(high - threshold) } else { 0.0 }
}

/// `None` unless both values are short decimals, in single or in double precision.
#[inline]
fn compute_decimal_midpoint(low: f64, high: f64) -> Option<f64> {
    let exponent = compute_decimal_exponent(low.abs().max(high.abs()));
    let get_scale = |digits: i32| POWERS_OF_TEN.get(usize::try_from(digits - 1 - exponent).ok()?);
    let scale = *get_scale(F64_DIGITS)?;
    let recover_decimal = |value: f64| {
        if round_to_scale(value, scale) == value {
            return Some(value);
        }
        let single = Some(value as f32).filter(|&single| f64::from(single) == value)?;
        Some(round_to_scale(value, *get_scale(F32_DIGITS)?)).filter(|&d| d as f32 == single)
    };
    let midpoint = recover_decimal(low)?.midpoint(recover_decimal(high)?);
    Some(round_to_scale(midpoint, *get_scale(F64_DIGITS + 1)?))
}

/// `floor(log10(magnitude))` from 1e-22 to 1e22, and near it beyond.
#[inline]
fn compute_decimal_exponent(magnitude: f64) -> i32 {
    // 1233 / 4096 approximates log10(2), so this is the result or one more.
    let estimate = (((magnitude.to_bits() >> 52) as i32 - 1022) * 1233) >> 12;
    let power = POWERS_OF_TEN[(estimate.unsigned_abs() as usize).min(POWERS_OF_TEN.len() - 1)];
    let is_below = if estimate < 0 { magnitude * power < 1.0 } else { magnitude < power };
    estimate - i32::from(is_below)
}

/// The nearest multiple of `1 / scale`. `value * scale` must be below 2^51.
#[inline]
fn round_to_scale(value: f64, scale: f64) -> f64 {
    // Adding this discards the fraction, without the library call of `f64::round`.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    ((value * scale + ROUNDER) - ROUNDER) / scale
}
