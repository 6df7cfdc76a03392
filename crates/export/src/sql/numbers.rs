//! Reads a numeric column of any SQL type as a double.

use bosket_data::alignment::{ListedNumbers, widen_for_comparison};

use super::inputs::{Cell, DIGITS, MISSING_MARKERS};
use super::syntax::{self, double, failure};

/// The cell's value. A `REAL` becomes [`widen_for_comparison`] of itself, the least double that
/// rounds to it, so that one threshold serves both precisions.
pub(super) fn read_number(Cell { value, text }: &Cell) -> String {
    let number = double(value);
    let (is_malformed, failure) =
        (check_malformed(text), failure(text, "a number is not like -1.5e3"));
    // A fast path for SQLite, which casts the longest numeric prefix of a text. An appended exponent
    // changes the value only if that prefix is the whole text.
    let is_sqlite = "CAST(0.1e0 AS REAL) = 0.1e0";
    let is_plain = format!("{} <> {number}", double(&format!("{text} || 'e1'")));
    // The engines share no function for a column's type. A `REAL` is recognized by its text, which
    // is too short to read back as the same double. SQLite's `REAL` is a double, and does not round.
    let is_double = format!("{} = {number}", double(text));
    // Steps of 1.25 * 2^-24 and 1.25 * 2^-53 times the value round to one unit in the last place.
    let previous = double(&format!("CAST({number} - ABS({number}) * 7.45e-8 AS REAL)"));
    format!(
        "CASE WHEN {text} IN {MISSING_MARKERS} THEN NULL
    WHEN CASE WHEN {is_sqlite} THEN {is_plain} END THEN {number}
    WHEN (RTRIM(LTRIM(LTRIM({text}, '-'), '{DIGITS}'), '{DIGITS}') NOT IN ('', '.')
      OR {text} LIKE '--%' OR {text} = '-.') AND ({is_malformed})
    THEN CASE WHEN ABS({number}) > 1e308 THEN {number} ELSE {failure} END
    WHEN ABS({number}) NOT BETWEEN 1e-37 AND 3e38 THEN {number}
    WHEN CAST({number} * 1.000000001e0 AS REAL) <> {number} OR {is_double} THEN {number}
    ELSE ({number} + {previous}) / 2 + ABS({number}) * 1.39e-16 END"
    )
}

/// A condition that lower-case `text` is not a number. SQLite casts any text, so that `4 000` would
/// be 4 and `2020-03-14` would be 2020.
pub(super) fn check_malformed(text: &str) -> String {
    let exponent_mark = format!("LTRIM(RTRIM(LTRIM({text}, '+-'), '{DIGITS}'), '.{DIGITS}')");
    [
        format!("{exponent_mark} NOT IN ('', 'e', 'e+', 'e-')"),
        format!("SUBSTR(LTRIM({text}, '+-.'), 1, 1) IN ('', 'e')"),
        format!("SUBSTR({text}, 1, 2) IN ('++', '+-', '-+', '--')"),
        format!("RTRIM({text}, 'e+-') <> {text}"),
        format!("{text} LIKE '%.%.%'"),
    ]
    .join("\n      OR ")
}

/// Replaces a result of [`read_number`] with the listed number that it stands for in another
/// precision. `None` if that never changes it.
pub(super) fn match_listed_number(number: &str, listed: &ListedNumbers) -> Option<String> {
    let mut arms = String::new();
    for &value in listed.values().iter().filter(|value| (1e-37..3e38).contains(&value.abs())) {
        let (single, literal) = (value as f32, syntax::number(value));
        if listed.is_single_precision() {
            let [low, high] = find_rounding_interval(single).map(syntax::number);
            arms += &format!("\n    WHEN {number} BETWEEN {low} AND {high} THEN {literal}");
        } else if listed.find_f32(single) == Some(value) && !is_small_integer(value) {
            let widened = syntax::number(widen_for_comparison(single));
            arms += &format!("\n    WHEN {number} = {widened} THEN {literal}");
        }
    }
    (!arms.is_empty()).then(|| format!("CASE{arms}\n    ELSE {number} END"))
}

/// Every engine prints such a `REAL` in full.
fn is_small_integer(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() < 1e6
}

/// The least and the greatest double that `as f32` converts to `single`.
pub(super) fn find_rounding_interval(single: f32) -> [f64; 2] {
    let [low, high] = [single.next_down(), single.next_up()]
        .map(|neighbour| f64::midpoint(single.into(), neighbour.into()));
    if low as f32 == single { [low, high] } else { [low.next_up(), high.next_down()] }
}
