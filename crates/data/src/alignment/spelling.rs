//! Keys under which different spellings of a name or category compare equal.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// `text` in Unicode normal form C, without the whitespace or NUL padding around it.
pub fn trim_spelling(text: &str) -> Cow<'_, str> {
    match text.trim_matches(|c: char| c.is_whitespace() || c == '\0') {
        text if text.is_ascii() || is_nfc(text) => text.into(),
        text => String::from_iter(text.nfc()).into(),
    }
}

/// [`trim_spelling`], in lower case and without compatibility characters such as `ﬁ` or `Ａ`.
pub fn fold_spelling(text: &str) -> String {
    match trim_spelling(text) {
        text if text.is_ascii() => text.to_ascii_lowercase(),
        text => String::from_iter(text.nfkc()).to_uppercase().to_lowercase().nfc().collect(),
    }
}

/// [`fold_spelling`], with one spelling for each integer: `01`, `+1` and `1.00` all become `1`.
///
/// Fractions keep their digits, because `1.1` and `1.10` may be two versions.
pub fn normalize_category(text: &str) -> String {
    let folded = fold_spelling(text);
    let unsigned = folded.strip_prefix(['+', '-']).unwrap_or(&folded);
    let (digits, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let is_integer = !digits.is_empty()
        && digits.bytes().all(|byte| byte.is_ascii_digit())
        && fraction.bytes().all(|byte| byte == b'0');
    match digits.trim_start_matches('0') {
        _ if !is_integer => folded,
        "" => "0".into(),
        digits if folded.starts_with('-') => format!("-{digits}"),
        digits => digits.into(),
    }
}

/// The spelling of a number as a category: every digit of an integer, and otherwise the shortest
/// decimal at the number's own precision.
pub(super) fn format_category<T: crate::Float + ToString>(number: T) -> String {
    match number.into() {
        integer if integer.fract() == 0.0 => format!("{:.0}", integer + 0.0),
        _ => number.to_string(),
    }
}
