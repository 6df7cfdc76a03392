//! Fractions of counts, as the user wrote them in decimal.

/// `fraction * count` without the representation error that would change how it rounds.
///
/// In binary, `0.07 * 100` is just above 7, `0.29 * 100` just below 29 and `0.145 * 100` just below
/// 14.5. This returns 7, 29 and 14.5, so that `ceil`, `floor` and `round` give the decimal result.
pub fn multiply_count(fraction: f64, count: usize) -> f64 {
    let product = fraction * count as f64;
    let nearest_half = (2.0 * product).round() / 2.0;
    // The fraction and the product are each rounded once, by at most half of `EPSILON`.
    let is_rounding_error = (product - nearest_half).abs() <= 2.0 * f64::EPSILON * nearest_half;
    if is_rounding_error { nearest_half } else { product }
}
