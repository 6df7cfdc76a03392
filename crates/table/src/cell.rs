//! What the text of one cell means.

use std::borrow::Cow;

pub(crate) use bosket_data::alignment::fold_spelling as folded;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The cell without the spaces around it, be they no-break spaces or the NULs that pad a field.
#[inline]
pub(crate) fn trimmed(mut cell: &[u8]) -> &[u8] {
    while let [b' ' | b'\t' | 0, rest @ ..]
    | [rest @ .., b' ' | b'\t' | 0]
    | [0xc2, 0xa0, rest @ ..]
    | [rest @ .., 0xc2, 0xa0] = cell
    {
        cell = rest;
    }
    cell
}

/// Whether a cell stands for no value. `None` and `Na` do not: they are common categories.
#[inline]
pub(crate) fn is_missing(cell: &[u8]) -> bool {
    match trimmed(cell) {
        b"" | b"?" | b"NA" | b"N/A" | b"n/a" | b"NaN" | b"nan" | b"null" | b"NULL" => true,
        b"<NA>" | b"NaT" | b"\\N" => true,
        [b'#', error @ ..] => matches!(
            error,
            b"N/A"
                | b"DIV/0!"
                | b"VALUE!"
                | b"REF!"
                | b"NAME?"
                | b"NUM!"
                | b"NULL!"
                | b"SPILL!"
                | b"CALC!"
        ),
        _ => false,
    }
}

/// Whether a cell stands for no value among numbers or dates, where a dash is no category.
pub(crate) fn is_gap(cell: &[u8]) -> bool {
    is_missing(cell) || ["-", "--", "–", "—", "."].iter().any(|d| d.as_bytes() == trimmed(cell))
}

/// A cell as a name or a level. An accent is the same whether or not it is a character of its own.
pub(crate) fn text(cell: &[u8]) -> String {
    match String::from_utf8_lossy(trimmed(cell)) {
        text if text.is_ascii() || is_nfc(&text) => Cow::into_owned(text),
        text => text.nfc().collect(),
    }
}
