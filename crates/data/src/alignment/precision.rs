//! Compares `f32` inputs with the `f64` numbers of a model.
//!
//! `0.1_f32` is above `0.1_f64`, so widening it would send it to the wrong side of a threshold of
//! 0.1. An `f32` input is therefore compared in single precision. An `f64` input is never narrowed
//! for a threshold.

/// The least `f64` that rounds to `value`. It exceeds a threshold exactly when `value` exceeds the
/// [`narrow_threshold`], so code that compares in `f64` needs no second copy of the thresholds.
///
/// Zero, subnormal numbers, infinities and NaN are widened exactly.
#[inline(always)]
pub fn widen_for_comparison(value: f32) -> f64 {
    // One `f64` step less than half an `f32` step, in units of the last place.
    const OFFSET: i32 = (1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS - 1)) - 1;
    // Masks, because a branch on the sign would be mispredicted.
    let sign_mask = value.to_bits().cast_signed() >> 31;
    let offset = (sign_mask - (OFFSET ^ sign_mask)) & -i32::from(value.is_normal());
    f64::from_bits(f64::from(value).to_bits().wrapping_add_signed(offset.into()))
}

/// The greatest `f32` input that is at most `threshold`: the nearest `f32`, or the lower of two that
/// are equally near. A finite threshold stays below infinity.
pub fn narrow_threshold(threshold: f64) -> f32 {
    match threshold as f32 {
        nearest if widen_for_comparison(nearest) > threshold => nearest.next_down(),
        nearest => nearest,
    }
}

/// The number that an `f32` prints as: 0.1 for `0.1_f32`.
pub fn to_shortest_decimal(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

/// The values of a numeric feature that a model tests for equality, as ID3 does.
#[derive(Clone, Debug, PartialEq)]
pub struct ListedNumbers {
    values: Box<[f64]>,
    is_single_precision: bool,
}

impl ListedNumbers {
    /// Sorts `values` and removes duplicates.
    pub fn new(mut values: Vec<f64>) -> Self {
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();
        let is_widened =
            |&value: &f64| value.fract().abs() > 0.0 && to_shortest_decimal(value as f32) != value;
        let is_single_precision = values.iter().all(|&value| f64::from(value as f32) == value)
            && values.iter().any(is_widened);
        Self { values: values.into(), is_single_precision }
    }

    /// The values, in ascending order.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Whether the feature was fitted as `f32`: every value is exactly an `f32`, and some fraction
    /// among them, such as 0.10000000149011612, is not the decimal that this `f32` prints as.
    pub fn is_single_precision(&self) -> bool {
        self.is_single_precision
    }

    /// The listed number that an `f32` input stands for: an equal one, or else the lowest that
    /// rounds to it.
    pub fn find_f32(&self, value: f32) -> Option<f64> {
        let first = self.values.partition_point(|&listed| (listed as f32) < value);
        let lowest = self.values.get(first).filter(|&&listed| listed as f32 == value)?;
        let rest = &self.values[first..];
        let is_listed = *lowest < value.into()
            && rest.get(rest.partition_point(|&listed| listed < value.into()))
                == Some(&value.into());
        Some(if is_listed { value.into() } else { *lowest })
    }

    /// What an `f32` input is compared as.
    pub(super) fn align_f32(&self, value: f32) -> f64 {
        self.find_f32(value).unwrap_or_else(|| widen_for_comparison(value))
    }

    /// What an `f64` input is compared as. It is rounded only as the training values were.
    pub(super) fn align_f64(&self, value: f64) -> f64 {
        self.is_single_precision.then(|| self.find_f32(value as f32)).flatten().unwrap_or(value)
    }
}
