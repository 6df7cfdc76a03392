//! `exp` and `ln` in plain arithmetic. Unlike the platform's, they vectorise, and they give the
//! same bits on every machine that holds a shard.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// Adding this to a number below 2^51 rounds it, and leaves the integer in the low bits.
pub(super) const ROUNDER: f64 = (3_u64 << 51) as f64;

/// The exponential of `x`, which is first brought between -300 and 300.
#[inline(always)]
pub(super) fn exp(x: f64) -> f64 {
    const INVERSE_FACTORIALS: [f64; 12] = {
        let (mut terms, mut n) = ([1.0; 12], 1);
        while n < terms.len() {
            terms[n] = terms[n - 1] / n as f64;
            n += 1;
        }
        terms
    };
    let x = x.clamp(-300.0, 300.0);
    let twos = x * LOG2_E + ROUNDER;
    let series = polynomial(&INVERSE_FACTORIALS, x - (twos - ROUNDER) * LN_2);
    f64::from_bits(series.to_bits().wrapping_add(twos.to_bits() << 52))
}

/// The logarithm of a positive number. That of zero is about -709.
#[inline(always)]
pub(super) fn ln(x: f64) -> f64 {
    const ATANH: [f64; 8] = [2.0, 2. / 3., 2. / 5., 2. / 7., 2. / 9., 2. / 11., 2. / 13., 2. / 15.];
    // x is 2^twos times a number between the square roots of 1/2 and 2.
    let twos = (x.to_bits() as i64).wrapping_sub(FRAC_1_SQRT_2.to_bits() as i64) >> 52;
    let rest = f64::from_bits(x.to_bits().wrapping_sub((twos << 52) as u64));
    let ratio = (rest - 1.0) / (rest + 1.0);
    f64::from(twos as i32) * LN_2 + ratio * polynomial(&ATANH, ratio * ratio)
}

/// Horner's rule on pairs of terms, which halves the chain of dependent steps.
#[inline(always)]
fn polynomial<const N: usize>(terms: &[f64; N], x: f64) -> f64 {
    let mut sum = terms[N - 2] + terms[N - 1] * x;
    for pair in 1..N / 2 {
        sum = sum * (x * x) + (terms[N - 2 - 2 * pair] + terms[N - 1 - 2 * pair] * x);
    }
    sum
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_match_the_standard_library() {
        for x in (-30_000..=30_000).map(|step| f64::from(step) * 0.009_99) {
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 1e-13, "exp({x})");
            assert!((super::ln(x.exp()) - x).abs() <= 1e-13 * x.abs(), "ln(exp({x}))");
        }
    }
}
