//! Users' text in SVG and HTML: inert, and cut to fit without knowing the font.

use unicode_width::UnicodeWidthChar;

use crate::terminal::inert;

/// These all have the same widths.
pub(crate) const FONTS: &str = "Helvetica, Arial, 'Liberation Sans', Arimo, sans-serif";

pub(crate) const INK: &str = "#1d2733";
pub(crate) const FAINT_INK: &str = "#5c6875";

/// Text for an element's content or an attribute's value.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in inert(text).chars() {
        match character {
            '&' | '<' | '>' | '"' | '\'' => escaped += &format!("&#{};", u32::from(character)),
            // XML has no way to write these.
            '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// An element that writes a line from `x` on the baseline `y`.
pub(crate) fn text(x: f64, y: f64, attributes: &str, line: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{}</text>"#, escape(line))
}

/// A generous width in ems, which also holds for bold type.
fn advance(character: char) -> f64 {
    match character {
        'i' | 'j' | 'l' | 'I' | '.' | ',' | '\'' | '|' | ' ' | '/' | '\\' => 0.29,
        'f' | 't' | 'r' | '(' | ')' | '[' | ']' | '{' | '}' | '-' | ':' | ';' | '!' => 0.38,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 0.98,
        'A'..='Z' | '&' => 0.76,
        ' '..='~' => 0.6,
        _ => match character.width() {
            Some(0) | None => 0.0,
            Some(1) if character < '\u{250}' && character.is_lowercase() => 0.7,
            Some(1) if character < '\u{800}' => 0.9,
            _ if !('\u{2e80}'..='\u{ffff}').contains(&character) => 1.3,
            _ => 1.02,
        },
    }
}

/// The most room that a line takes at a font size.
pub(crate) fn width(line: &str, size: f64) -> f64 {
    line.chars().map(advance).sum::<f64>() * size
}

/// How many bytes of these characters fit into some ems.
fn fitting(characters: impl Iterator<Item = char>, mut ems: f64) -> usize {
    let fit = characters.take_while(|&character| {
        ems -= advance(character);
        ems >= 0.0
    });
    fit.map(char::len_utf8).sum()
}

/// The text, without its middle if it is too wide: long names often differ only at their ends.
pub(crate) fn shorten(text: &str, size: f64, room: f64) -> String {
    let text = inert(text);
    if width(&text, size) <= room {
        return text.into();
    }
    let ems = room / size - advance('…');
    let (head, tail) = (fitting(text.chars(), 0.6 * ems), fitting(text.chars().rev(), 0.4 * ems));
    format!("{}…{}", &text[..head], &text[text.len() - tail..])
}

/// Breaks text into lines, at spaces where that wastes little.
pub(crate) fn wrap(mut text: &str, size: f64, room: f64) -> Vec<String> {
    let mut lines = Vec::new();
    loop {
        let fit = fitting(text.chars(), room / size);
        if fit == text.len() {
            lines.push(text.into());
            return lines;
        }
        let space = text[..fit].rfind(' ').filter(|&space| space > fit / 2);
        let (line, rest) = text.split_at(space.unwrap_or(fit));
        lines.push(line.into());
        text = rest.trim_start();
    }
}
