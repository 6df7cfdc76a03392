//! How a table's columns became features, so that another table can be read the same way.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{Datelike, NaiveDate};

use crate::Column;

/// The part of a date that a numeric feature holds. Dates are taken as written, in their own time
/// zone, and a missing date has no parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DatePart {
    /// Whole days since 1970-01-01, which is day 0.
    Day,
    /// From 1 for Monday to 7 for Sunday.
    Weekday,
    /// From 1 for January to 12 for December.
    Month,
    /// The whole hour, from 0 to 23. Only columns with times of day have it.
    Hour,
    /// Whole microseconds since 1970-01-01 00:00. It replaces [`Self::Day`] in columns with times of
    /// day.
    Timestamp,
}

impl DatePart {
    /// This part of a [`Self::Timestamp`]. NaN stays NaN.
    pub fn extract(self, timestamp: f64) -> f64 {
        const MICROSECONDS_PER_HOUR: f64 = 3.6e9;
        let hour = timestamp.div_euclid(MICROSECONDS_PER_HOUR);
        let day = hour.div_euclid(24.0);
        let date = || NaiveDate::from_epoch_days(day as i32).filter(|_| !day.is_nan());
        match self {
            Self::Day => day,
            Self::Weekday => date().map_or(f64::NAN, |d| d.weekday().number_from_monday().into()),
            Self::Month => date().map_or(f64::NAN, |date| date.month().into()),
            Self::Hour => hour - day * 24.0,
            Self::Timestamp => timestamp,
        }
    }

    /// This part of each of `dates`, whose `source` is [`Self::Day`] or [`Self::Timestamp`].
    pub(crate) fn extract_column(self, dates: &Column<'_>, source: Self) -> Column<'static> {
        const MICROSECONDS_PER_DAY: f64 = 86_400e6;
        let scale = if source == Self::Day { MICROSECONDS_PER_DAY } else { 1.0 };
        Vec::from_iter((0..dates.rows()).map(|row| self.extract(dates.value(row) * scale))).into()
    }
}

/// Where a feature comes from that is not itself a column.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Derived {
    /// The column of dates.
    pub column: String,
    /// What is taken from each date.
    pub part: DatePart,
}

/// One reading of a spelling that has two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Notation {
    /// `1.234` is a little over one, and `1,234` is over a thousand.
    DecimalPoint,
    /// `1,234` is a little over one, and `1.234` is over a thousand.
    DecimalComma,
    /// `03/04/2020` is in April.
    DayFirst,
    /// `03/04/2020` is in March.
    MonthFirst,
}

/// What the numbers of a column were marked with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// Nothing.
    Plain,
    /// `45%`, which is read as 45.
    Percent,
    /// `$`.
    Dollar,
    /// `R$`.
    Real,
    /// `€`.
    Euro,
    /// `£`.
    Pound,
    /// `¥`.
    Yen,
}

/// The table that a dataset was read from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The name of every column in order, used or not.
    pub columns: Vec<String>,
    /// Whether the names were in the table.
    pub has_header: bool,
    /// How columns were written, by name, where their cells showed it.
    pub notations: BTreeMap<String, Notation>,
    /// The unit of each column of numbers, by name.
    pub units: BTreeMap<String, Unit>,
    /// The columns of numbers or dates in which a word stands for a missing value.
    pub with_remarks: BTreeSet<String>,
    /// The first of the 100 years that two-digit years denote, if the user gave it.
    pub century_start: Option<u16>,
}
