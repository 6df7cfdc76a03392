//! The type that a column of text would have in a file, for callers that hold it in memory.

use bosket_data::Notation;

use crate::columns::Reading;
use crate::notation::Signs;
use crate::{MAX_PLAIN_LEVELS, cell, census, measures};

/// What the cells of a text column spell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextType<'a> {
    /// Words, codes, or so few numbers that each can be a category.
    Categories,
    /// Dates and missing values.
    Dates {
        /// The day/month order, if a cell such as `14/03/2020` proves it.
        notation: Option<Notation>,
        /// Whether `notation` is `None` although a cell such as `03/04/2020` depends on it.
        is_ambiguous: bool,
    },
    /// Too many different numbers or dates to be categories.
    Measurements {
        /// Whether they are dates.
        are_dates: bool,
        /// One of them.
        value: &'a str,
        /// A cell that is something else, if there is one.
        exception: Option<&'a str>,
    },
}

/// The type of a column with these distinct `cells`, each with its row count.
pub fn infer_text_type<'a>(cells: &[(&'a str, usize)]) -> TextType<'a> {
    let as_bytes = Vec::from_iter(cells.iter().map(|&(text, rows)| (text.as_bytes(), rows)));
    let Some(reading @ Reading::Measures(notation)) = census::reading(&as_bytes) else {
        return TextType::Categories;
    };
    let mut signs = Signs::empty();
    let (values, others): (Vec<_>, Vec<_>) =
        cells.iter().map(|&(text, _)| text).partition(|text| {
            let parsed = measures::read(text.as_bytes(), notation, None);
            signs.extend(parsed.map(|(_, cell_signs)| cell_signs));
            parsed.is_some()
        });
    let are_dates = reading == Reading::DATES;
    let row_count: usize = cells.iter().map(|&(_, rows)| rows).sum();
    let are_codes = others.is_empty()
        && values.iter().all(|text| text.trim().bytes().all(|byte| byte.is_ascii_digit()));
    let are_varied = values.len() > MAX_PLAIN_LEVELS
        || (!others.is_empty() && values.len() > 2 && values.len() * 2 > row_count);
    match values.first() {
        Some(_) if are_dates && others.iter().all(|text| cell::is_gap(text.as_bytes())) => {
            let notation = signs.find_proven_notation();
            let is_ambiguous = notation.is_none() && signs.contains(Signs::OPEN);
            TextType::Dates { notation, is_ambiguous }
        }
        Some(value) if are_varied && !are_codes => {
            TextType::Measurements { are_dates, value, exception: others.first().copied() }
        }
        _ => TextType::Categories,
    }
}
