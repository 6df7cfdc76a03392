//! Whether a column holds numbers, dates or text, when its cells are of several kinds.

use bosket_data::Notation::{self, DayFirst, DecimalPoint};
use foldhash::HashSet;

use crate::columns::Reading;
use crate::measures::{self, Measures, WORDS_KEPT};
use crate::notation::is_for_dates;
use crate::{MAX_PLAIN_LEVELS, cell};

/// Whether a cell is a number or a date.
pub(crate) fn is_value(text: &str) -> bool {
    [DecimalPoint, DayFirst].iter().any(|&how| measures::read(text.as_bytes(), how, None).is_some())
}

/// What to do about the words in a column of numbers or dates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Clean,
    /// They may be mistakes, markers or categories, and only the user knows.
    Ask,
    /// They are remarks in place of values.
    Gaps,
    /// The column is text.
    Text,
}

#[derive(Default)]
struct Census {
    values: usize,
    words: usize,
    /// These two need not be counted beyond what [`Self::verdict`] compares them to.
    distinct_values: usize,
    distinct_words: usize,
}

impl Census {
    fn verdict(&self, notation: Notation) -> Verdict {
        let Self { values, words, .. } = *self;
        let is_varied = self.distinct_values > MAX_PLAIN_LEVELS;
        let are_markers = self.distinct_words < WORDS_KEPT;
        let are_rare = words * 9 <= values || (words == 1 && values >= 3);
        let are_few = words <= 10 || words * 50 <= values;
        match is_for_dates(notation) {
            _ if words == 0 => Verdict::Clean,
            true if words * 3 <= values || (is_varied && are_markers) => Verdict::Gaps,
            true => Verdict::Text,
            false if are_rare && is_varied && !are_few && !are_markers => Verdict::Gaps,
            false if are_rare || (is_varied && are_markers) => Verdict::Ask,
            false => Verdict::Text,
        }
    }
}

pub(crate) fn verdict(measures: &Measures) -> Verdict {
    if measures.words == 0 {
        return Verdict::Clean;
    }
    let values = || measures.values.iter().filter(|value| !value.is_nan());
    let mut seen = HashSet::default();
    let distinct = values().filter(|value| seen.insert(value.to_bits())).take(MAX_PLAIN_LEVELS + 1);
    let census = Census {
        values: values().count(),
        words: measures.words,
        distinct_values: distinct.count(),
        distinct_words: measures.strays.len(),
    };
    census.verdict(measures.notation)
}

/// How to read a column that has these cells, each in so many rows. `None` if it is text.
pub(crate) fn reading(cells: &[(&[u8], usize)]) -> Option<Reading> {
    let suits = |&notation: &Notation| {
        let mut census = Census::default();
        for &(text, rows) in cells.iter().filter(|(text, _)| !cell::is_gap(text)) {
            let (all, distinct) = match measures::read(text, notation, None) {
                Some(_) => (&mut census.values, &mut census.distinct_values),
                None => (&mut census.words, &mut census.distinct_words),
            };
            *all += rows;
            *distinct += 1;
        }
        census.verdict(notation) != Verdict::Text
    };
    [DecimalPoint, DayFirst].into_iter().find(suits).map(Reading::Measures)
}
