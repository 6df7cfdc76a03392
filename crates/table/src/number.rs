//! Numbers as people write them: `1.5`, `1,5`, `1 234`, `45%`, `$56.7M`, `(7)`.

use bosket_data::Notation;

use crate::cell;
use crate::notation::Signs;

const CURRENCIES: [(&str, Signs); 5] = [
    ("R$", Signs::REAL),
    ("$", Signs::DOLLAR),
    ("€", Signs::EURO),
    ("£", Signs::POUND),
    ("¥", Signs::YEN),
];

/// A number in the form that programs write.
pub(crate) fn plain(text: &[u8]) -> Option<f64> {
    fast_float2::parse(text).ok()
}

/// A cell's number and the signs of how it is written, or `None` if it is not a number. `notation`
/// settles only what the cell leaves open.
#[inline]
pub(crate) fn read(text: &[u8], notation: Notation) -> Option<(f64, Signs)> {
    let text = cell::trimmed(text);
    let (number, mut signs) = match plain(text) {
        Some(number) if !could_be_thousands(text, b'.') => {
            (number, if text.contains(&b'.') { Signs::POINT } else { Signs::empty() })
        }
        _ => dressed(str::from_utf8(text).ok()?, notation)?,
    };
    if signs.contains(Signs::OPEN_POINT) {
        signs.set(Signs::TRAILING_ZERO, text.iter().rfind(|c| c.is_ascii_digit()) == Some(&b'0'));
    } else if !signs.intersects(Signs::POINT | Signs::COMMA | Signs::OPEN) {
        signs.set(Signs::INTEGER, number.abs() > 0.0);
        signs.set(Signs::LARGE_INTEGER, number.abs() >= 100.0);
    }
    let is_bare = number.abs() > 0.0 && !signs.contains(Signs::PERCENT);
    Some((number, if is_bare { signs | Signs::NO_PERCENT } else { signs }))
}

/// Whether this is like `1.234`: one to three digits, the mark, and three more.
#[inline]
fn could_be_thousands(text: &[u8], mark: u8) -> bool {
    let [whole @ .., found, b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] = text else { return false };
    let ([b'-' | b'+', whole @ ..] | whole) = whole;
    *found == mark && matches!(whole, [b'1'..=b'9', rest @ ..] if rest.len() < 3)
}

/// Takes off the sign and the unit.
fn dressed(text: &str, notation: Notation) -> Option<(f64, Signs)> {
    if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let bracketed = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    let (mut is_negative, mut text) = bracketed.map_or_else(|| signed(text), |text| (true, text));
    let (mut unit, mut exponent) = (Signs::empty(), "");
    let without = |sign| text.strip_prefix(sign).or_else(|| text.strip_suffix(sign));
    if let Some(rest) = without("%") {
        (text, unit) = (rest.trim(), Signs::PERCENT);
    } else if let Some(found) = CURRENCIES.iter().find_map(|c| Some((without(c.0)?.trim(), c.1))) {
        let scales = [("K", "e3"), ("k", "e3"), ("M", "e6"), ("B", "e9"), ("", "")];
        let scaled = scales.iter().find_map(|s| Some((found.0.strip_suffix(s.0)?, s.1)));
        ((text, exponent), unit) = (scaled?, found.1);
    }
    if !is_negative {
        (is_negative, text) = signed(text);
    }
    if let (Some(at), "") = (text.find(['e', 'E']), exponent) {
        (text, exponent) = text.split_at(at);
    }
    let (digits, signs) = ungrouped(text, notation, !exponent.is_empty())?;
    let number = plain((digits + exponent).as_bytes())?;
    Some((if is_negative { -number } else { number }, signs | unit))
}

fn signed(text: &str) -> (bool, &str) {
    match text.strip_prefix(['-', '−']) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

/// The digits with a decimal point, and nothing between the thousands.
fn ungrouped(text: &str, notation: Notation, is_scaled: bool) -> Option<(String, Signs)> {
    let with_point = || with_marks(text, '.', ',');
    let with_comma = || with_marks(text, ',', '.');
    Some(match (with_point(), with_comma()) {
        (Some(point), Some(comma)) if point == comma => (point, Signs::empty()),
        // `$1.234M` is not a thousand million.
        (Some(point), Some(_)) if is_scaled && text.contains('.') => (point, Signs::POINT),
        (Some(point), Some(comma)) => (
            if notation == Notation::DecimalComma { comma } else { point },
            if text.contains('.') { Signs::OPEN_POINT } else { Signs::OPEN },
        ),
        (Some(point), None) => (point, Signs::POINT),
        (None, comma) => (comma?, Signs::COMMA),
    })
}

fn with_marks(text: &str, decimal: char, thousands: char) -> Option<String> {
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = whole.split([thousands, ' ', '\u{a0}', '\u{202f}', '\'', '’']).peekable();
    let mut digits = String::with_capacity(text.len() + 4);
    digits += groups.next()?;
    if groups.peek().is_some() && (!(1..=3).contains(&digits.len()) || digits.starts_with('0')) {
        return None;
    }
    while let Some(group) = groups.next() {
        // In India, all groups but the last have two digits.
        let is_lakh = group.len() == 2 && groups.peek().is_some() && whole.contains(',');
        digits += (group.len() == 3 || is_lakh).then_some(group)?;
    }
    (is_digits(&digits) && is_digits(fraction)).then(|| digits + "." + fraction)
}
