//! Numbers with no more digits than their reader needs.

/// The shortest text that reads back as exactly this number.
pub fn exact(number: f64) -> String {
    match number.abs() {
        0.0 | 1e-5..1e16 => number.to_string(),
        _ => format!("{number:e}"),
    }
}

/// The number with the fewest digits that is nearer than `margin` to this one.
pub fn within(number: f64, margin: f64) -> String {
    // The margin was itself rounded, and the neighbour at its very edge must stay out of reach.
    let reach = margin * (1.0 - 1e-9) - 2.0 * f64::EPSILON * number.abs();
    if number.abs() < reach / 1000.0 && reach.is_finite() {
        return "0".into();
    }
    let rounded = (0..16).filter_map(|decimals| format!("{number:.decimals$e}").parse().ok());
    let mut near = rounded.filter(|rounded: &f64| (rounded - number).abs() < reach);
    exact(near.next().unwrap_or(number))
}

/// About three digits, but all of the whole part.
pub(crate) fn brief(number: f64) -> String {
    within(number, (number.abs() / 500.0).min(0.5001))
}

/// A share as a whole percentage. It is 0% or 100% only if it is exactly that.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        small if small > 0.0 && small <= 0.5 => "<1%".into(),
        large if large >= 99.5 && share < 1.0 - 1e-12 => ">99%".into(),
        percent => format!("{percent:.0}%"),
    }
}
