//! Users' text on a terminal: unable to move the cursor or reorder a line, and lined up in columns.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

/// Whether a terminal would act on this character rather than show it.
pub fn is_active(character: char) -> bool {
    // Marks of direction, separators of lines and paragraphs, and overrides and isolates.
    character.is_control()
        || matches!(
            character,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        )
}

/// The text with each [active](is_active) character spelled out, as in `\n` and `\u{1b}`.
pub fn inert(text: &str) -> Cow<'_, str> {
    if !text.contains(is_active) {
        return text.into();
    }
    let mut shown = String::new();
    for character in text.chars() {
        match is_active(character) {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    shown.into()
}

/// The width of a column of these texts. Very long ones stick out instead of widening every line.
pub fn column_width(texts: impl IntoIterator<Item: AsRef<str>>) -> usize {
    let widths = texts.into_iter().map(|text| text.as_ref().width());
    widths.filter(|&width| width <= 72).max().unwrap_or(0)
}

/// The text, followed by enough spaces to fill a column.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}
