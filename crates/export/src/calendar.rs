//! Features that come from dates, as dates and names.

use bosket_data::DatePart;
use chrono::{DateTime, Month, NaiveDate};

const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// A value as people write it, if the calendar has it.
pub(crate) fn name(part: DatePart, value: f64) -> Option<String> {
    match part {
        _ if value.fract() != 0.0 => None,
        DatePart::Day => NaiveDate::from_epoch_days(value as i32).map(|date| date.to_string()),
        DatePart::Weekday => Some(WEEKDAYS.get((value as usize).checked_sub(1)?)?.to_string()),
        DatePart::Month => Month::try_from(value as u8).ok().map(|month| month.name().into()),
        DatePart::Hour => (0.0..24.0).contains(&value).then(|| value.abs().to_string()),
        DatePart::Timestamp => {
            DateTime::from_timestamp_micros(value as i64).map(|time| time.naive_utc().to_string())
        }
    }
}

/// The values in `(above, at_most]` as an inclusive range, such as `Monday to Friday`. `None` where
/// a comparison reads better: for timestamps, and for dates with one bound.
pub(crate) fn format_range(
    part: DatePart,
    above: Option<f64>,
    at_most: Option<f64>,
) -> Option<String> {
    let [min, max] = match part {
        DatePart::Timestamp => return None,
        DatePart::Day => [None; 2],
        DatePart::Weekday => [1.0, 7.0].map(Some),
        DatePart::Month => [1.0, 12.0].map(Some),
        DatePart::Hour => [0.0, 23.0].map(Some),
    };
    let first = above.map(|bound| bound.floor() + 1.0).or(min)?;
    let last = at_most.map(f64::floor).or(max).filter(|&last| first <= last)?;
    match (name(part, first)?, name(part, last)?) {
        (first, last) if first == last => Some(first),
        (first, last) => Some(format!("{first} to {last}")),
    }
}
