//! Which columns to exclude. The target is never consulted: that would leak into cross-validation.

use std::fmt;

use bosket_data::{Categories, Column};
use foldhash::HashSet;

use crate::texts::Tally;
use crate::{Limit, MAX_PLAIN_LEVELS};

/// A column that is not used as a feature.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOut {
    /// Its name.
    pub column: String,
    /// Why not.
    pub reason: Reason,
}

/// Why a column is of no use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// All its values are missing.
    Empty,
    /// It counts up by one, and so gives away any order that the rows were sorted in.
    RowCounter,
    /// It is the index of a data frame.
    RowNames,
    /// It is text with many levels, of which most rows have their own.
    MostlyUnique,
    /// It numbers the rows in another order or with gaps, or is a unique integer key named `id`.
    Identifier,
    /// It has more levels than [`Limit::Categories`].
    TooManyLevels,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "empty",
            Self::RowCounter => "row counter",
            Self::RowNames => "row names",
            Self::MostlyUnique => "mostly unique",
            Self::Identifier => "identifier",
            Self::TooManyLevels => "too many levels",
        })
    }
}

pub(crate) fn of_tally(tally: &Tally) -> Option<Reason> {
    match tally.distinct() {
        distinct if distinct * 2 > tally.filled => Some(Reason::MostlyUnique),
        distinct => (distinct > Limit::Categories.most()).then_some(Reason::TooManyLevels),
    }
}

pub(crate) fn of_column(column: &Column<'_>, is_index: bool) -> Option<Reason> {
    let values = || (0..column.rows()).map(|row| column.value(row));
    let mut seen = HashSet::default();
    match column {
        _ if values().all(f64::is_nan) => Some(Reason::Empty),
        _ if is_index && values().all(|v| v.fract() == 0.0 && seen.insert(v.to_bits())) => {
            Some(Reason::RowNames)
        }
        Column::Categorical(text)
            if text.levels().len() > MAX_PLAIN_LEVELS && text.ranks().is_none() =>
        {
            let filled = text.codes().iter().filter(|&&code| code != Categories::MISSING).count();
            (text.levels().len() * 2 > filled).then_some(Reason::MostlyUnique)
        }
        _ => None,
    }
}
