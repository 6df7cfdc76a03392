//! JSON that is safe to print.

use std::io::{self, Write};

use bosket::export::terminal::is_active;
use serde_json::Value;

/// Writes JSON with escapes for the characters that JSON allows in text and terminals act on.
pub fn write(out: &mut dyn Write, mut json: &str) -> io::Result<()> {
    while let Some((at, active)) = json.char_indices().find(|&(_, c)| c > '~' && is_active(c)) {
        write!(out, "{}\\u{:04x}", &json[..at], u32::from(active))?;
        json = &json[at + active.len_utf8()..];
    }
    out.write_all(json.as_bytes())
}

/// A number, or `"inf"` or `"-inf"` as in a model's JSON.
pub fn number(number: f64) -> Value {
    if number.is_infinite() { number.to_string().into() } else { number.into() }
}
