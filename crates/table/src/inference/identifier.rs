//! Detects integer columns that identify rows. A split on one learns only the order of the file.

use foldhash::HashSet;

use crate::Reason;

/// In fewer rows, distinct integers are too often a coincidence.
const MIN_ROW_COUNT: usize = 10;
/// From this row count, a numbering need not be the first column or start at 1.
const MIN_COUNTER_ROW_COUNT: usize = 30;
/// From this row count, a numbering is longer than any scale of ages, scores or percentages.
const MIN_OFFSET_ROW_COUNT: usize = 200;
/// The fraction of its range that a numbering must fill, which allows for deleted rows.
const MIN_DENSITY: f64 = 0.8;

/// Quantities that tables commonly list with one row for each value.
const TIME_UNITS: [&str; 9] =
    ["age", "year", "quarter", "month", "week", "day", "hour", "minute", "time"];

/// Why `values` identify rows, if they do. NaN is a missing value.
pub(crate) fn detect_identifier(name: &str, is_first: bool, values: &[f64]) -> Option<Reason> {
    let present = || values.iter().copied().filter(|value| !value.is_nan());
    let words = split_words(name);
    let is_named_id = [words.first(), words.last()].into_iter().flatten().any(|word| word == "id");
    let is_time = |word: &String| TIME_UNITS.contains(&word.strip_suffix('s').unwrap_or(word));
    let is_monotonic = || present().is_sorted_by(f64::lt) || present().is_sorted_by(f64::gt);
    let is_candidate = is_named_id || (!words.iter().any(is_time) && (is_first || is_monotonic()));
    if !is_candidate || !present().all(|value| value >= 0.0 && value.fract() == 0.0) {
        return None;
    }
    let row_count = present().count();
    if row_count < MIN_ROW_COUNT || (row_count as f64) < MIN_DENSITY * values.len() as f64 {
        return None;
    }
    let (min, max) = present().fold((f64::INFINITY, 0.0), |(a, b), v| (v.min(a), v.max(b)));
    let is_dense = row_count as f64 >= MIN_DENSITY * (max - min + 1.0);
    let is_numbering = is_dense
        && if row_count < MIN_COUNTER_ROW_COUNT {
            // `x` or `t` is the variable of a textbook example.
            is_first && min == 1.0 && !matches!(name.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z'])
        } else {
            let are_years = min >= 1700.0 && max <= 2100.0;
            min <= 1.0 + max / 10.0
                || (!are_years && (min >= 1000.0 || row_count >= MIN_OFFSET_ROW_COUNT))
        };
    let mut seen = HashSet::default();
    let is_identifier = (is_named_id || is_numbering)
        && (is_monotonic() || present().all(|value| seen.insert(value.to_bits())));
    let is_counter = || values.array_windows().all(|[previous, next]| next - previous == 1.0);
    is_identifier.then(|| if is_counter() { Reason::RowCounter } else { Reason::Identifier })
}

/// The lowercase words of a name in snake case, camel case or prose.
fn split_words(name: &str) -> Vec<String> {
    let characters = Vec::from_iter(name.chars());
    let is_same_word = |a: &char, b: &char| {
        a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
    };
    let words = characters.chunk_by(is_same_word).filter(|word| word[0].is_alphabetic());
    words.map(|word| String::from_iter(word).to_lowercase()).collect()
}
