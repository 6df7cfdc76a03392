//! Finds numbers whose format has unquoted text, such as `#,##0.00 EUR`. calamine takes those
//! letters for date codes.

use std::io::{Read, Seek};

use calamine::{Style, XlsxCellReader, XlsxError};
use foldhash::HashSet;

/// The row and column of each cell that has such a format. Most sheets need no pass for this.
pub(super) fn find_numbers_with_text(
    mut cells: XlsxCellReader<'_, impl Read + Seek>,
) -> Result<HashSet<(u32, u32)>, XlsxError> {
    let is_affected = |style: &Style| {
        style.number_format.as_ref().is_some_and(|f| is_number_with_text(&f.format_code))
    };
    let is_affected = Vec::from_iter(cells.styles().iter().map(is_affected));
    let mut positions = HashSet::default();
    if is_affected.contains(&true) {
        while let Some((cell, style_id)) = cells.next_cell_with_style_id()? {
            if is_affected.get(style_id) == Some(&true) {
                positions.insert(cell.get_position());
            }
        }
    }
    Ok(positions)
}

/// Whether the first section of `format_code` has both a digit placeholder and unquoted letters.
fn is_number_with_text(format_code: &str) -> bool {
    let (mut characters, mut codes) = (format_code.chars(), String::new());
    while let Some(character) = characters.next() {
        match character {
            ';' => break,
            '"' => drop(characters.find(|&next| next == '"')),
            // `[s].00` is a duration, and `[Red]` is a colour.
            '[' => {
                let bracketed = String::from_iter(characters.by_ref().take_while(|&c| c != ']'));
                if bracketed.chars().all(|next| "hHmMsS".contains(next)) {
                    return false;
                }
            }
            '\\' | '_' | '*' => drop(characters.next()),
            _ => codes.push(character.to_ascii_lowercase()),
        }
    }
    let codes = codes.replace("general", "#");
    // In `ss.000`, the zeros are fractions of a second.
    let has_placeholder = codes.contains(['#', '0']) && !codes.contains("s.0");
    has_placeholder && codes.contains(|character: char| character.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distinguishes_numbers_with_text_from_dates() {
        for code in ["#,##0.00 EUR", "USD 0", "[Red]0.0 m", "General days", "0 h;0 h"] {
            assert!(is_number_with_text(code), "{code}");
        }
        for code in ["General", "0.00", "0 \"EUR\"", "[$-409]d-mmm-yy", "mm:ss.0", "[s].00", "d\\0"]
        {
            assert!(!is_number_with_text(code), "{code}");
        }
    }
}
