//! Parses dates and times in the formats that people write.

use std::ops::RangeInclusive;

use bosket_data::Notation;
use chrono::{Month, NaiveDate};

use crate::cell;
use crate::notation::Signs;

const MICROSECONDS_PER_SECOND: i64 = 1_000_000;

/// The POSIX interpretation of two-digit years: 69 is 1969 and 68 is 2068.
const DEFAULT_CENTURY_START: u16 = 1969;
/// Two-digit years that are plausible both as birth dates and as due dates. The range is constant,
/// so that a result never depends on the current date.
const AMBIGUOUS_YEARS: RangeInclusive<i32> = 40..=68;

/// A cell as a [`bosket_data::DatePart::Timestamp`], and the signs of how it is written. `notation`
/// applies only where the order of day and month is ambiguous. A two-digit year is one of the 100
/// years from `century_start`.
pub(crate) fn read(
    text: &[u8],
    notation: Notation,
    century_start: Option<u16>,
) -> Option<(f64, Signs)> {
    let text = str::from_utf8(cell::trimmed(text)).ok()?;
    let (date, time) = match text.split_once(':') {
        Some((before, after)) => {
            let (date, hour) = before.rsplit_once([' ', 'T'])?;
            (date.trim_end_matches([' ', ',']), parse_time_of_day(digits(hour)?, after)?)
        }
        None => (text, 0),
    };
    let (date, signs) = parse_date(date, notation, century_start)?;
    let exact = i64::from(date.to_epoch_days()) * 86_400 * MICROSECONDS_PER_SECOND + time;
    // Above 2^53, rounding to nearest would move 9999-12-31 23:59:59.999999 to the next day.
    let nearest = exact as f64;
    let timestamp = if nearest as i64 > exact { nearest.next_down() } else { nearest };
    Some((timestamp, if time > 0 { signs | Signs::TIME } else { signs }))
}

fn digits(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| text.len() <= 4 && !text.starts_with('+'))
}

fn split_leading_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Microseconds since midnight. `rest` follows the first colon. A time zone is ignored.
fn parse_time_of_day(hour: u32, rest: &str) -> Option<i64> {
    let (minute, rest) = rest.split_at_checked(2)?;
    let minute = digits(minute).filter(|&minute| minute < 60)?;
    let (second, rest) = rest.strip_prefix(':').map_or(("0", rest), split_leading_digits);
    let second = digits(second).filter(|&second| second <= 60)?;
    let (fraction, rest) = rest.strip_prefix(['.', ',']).map_or(("", rest), split_leading_digits);
    let fraction = fraction.bytes().chain([b'0'; 6]).take(6);
    let microsecond = fraction.fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));

    let suffix = rest.trim_start_matches(|c: char| !c.is_alphabetic());
    let letters = || suffix.chars().filter(|&c| c != '.' && !c.is_whitespace());
    let has_suffix =
        |half: &str| letters().take(2).map(|c| c.to_ascii_lowercase()).eq(half.chars());
    let hour = match hour {
        _ if suffix.len() > 10 || hour >= 24 => return None,
        1..=12 if has_suffix("am") => hour % 12,
        1..=12 if has_suffix("pm") => hour % 12 + 12,
        _ => hour,
    };
    // A leap second stays in its minute.
    let seconds = (hour * 60 + minute) * 60 + second.min(59);
    Some(i64::from(seconds) * MICROSECONDS_PER_SECOND + microsecond)
}

fn parse_year(text: &str, century_start: Option<u16>) -> Option<(i32, Signs)> {
    match (text.len(), digits(text)? as i32) {
        (4, year) => Some((year, Signs::empty())),
        (2, year) => {
            let start = i32::from(century_start.unwrap_or(DEFAULT_CENTURY_START));
            let is_ambiguous = century_start.is_none() && AMBIGUOUS_YEARS.contains(&year);
            let signs = if is_ambiguous { Signs::AMBIGUOUS_CENTURY } else { Signs::empty() };
            Some((start + (year - start).rem_euclid(100), signs))
        }
        _ => None,
    }
}

fn month_by_name(text: &str) -> Option<u32> {
    let text = if text.eq_ignore_ascii_case("sept") { "sep" } else { text };
    text.parse::<Month>().ok().map(|month| month.number_from_month())
}

fn parse_date(
    text: &str,
    notation: Notation,
    century_start: Option<u16>,
) -> Option<(NaiveDate, Signs)> {
    let mut fields = text.split(['-', '/', '.', ' ', ',']).filter(|field| !field.is_empty());
    let (a, b, c, None) = (fields.next()?, fields.next()?, fields.next()?, fields.next()) else {
        return None;
    };
    let is_year_first = a.len() == 4 && digits(a).is_some();
    let (year, year_signs) = parse_year(if is_year_first { a } else { c }, century_start)?;
    let date = |month: Option<u32>, day| NaiveDate::from_ymd_opt(year, month?, digits(day)?);
    let mark = *text.as_bytes().get(a.len())?;
    let certain = match (month_by_name(a), month_by_name(b)) {
        (_, month @ Some(_)) if is_year_first => date(month, c),
        (_, month @ Some(_)) => date(month, a),
        (month @ Some(_), _) => date(month, b),
        _ if !b"-/.".contains(&mark)
            || text.as_bytes().get(a.len() + 1 + b.len()) != Some(&mark) =>
        {
            None
        }
        _ if is_year_first => date(digits(b), c),
        // `1.2.10` is a version, and `20-03-14` may start or end with its year.
        _ if c.len() == 2 && (mark == b'-' || (mark == b'.' && text.len() < 8)) => None,
        _ => {
            let (date, order_signs) = match (date(digits(b), a), date(digits(a), b)) {
                // Where dates have points, the day comes first.
                (Some(one), Some(other)) if one == other || mark == b'.' => (one, Signs::empty()),
                (Some(one), Some(_)) if notation == Notation::DayFirst => (one, Signs::OPEN),
                (Some(_), Some(other)) => (other, Signs::OPEN),
                (Some(one), None) => (one, Signs::DAY_FIRST),
                (None, other) => (other?, Signs::MONTH_FIRST),
            };
            return Some((date, order_signs | year_signs));
        }
    };
    Some((certain?, year_signs))
}
