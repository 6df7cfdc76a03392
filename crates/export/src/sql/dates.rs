//! The parts of a date, from its text by arithmetic alone.

use bosket_data::DatePart;

use super::inputs::{Cell, DIGITS, MISSING_MARKERS};
use super::syntax::{double, failure};

/// The cell as `2020-03-14 09:30`, followed by its seconds if it has any. Any other text stops the
/// query, as does a `TIMESTAMPTZ`, whose text depends on the connection's time zone.
pub(super) fn read_date(Cell { value, text }: &Cell) -> String {
    let minute = format!("SUBSTR({text} || ' 00:00', 1, 16)");
    let zone = format!("LTRIM(SUBSTR({text}, 17), ':.{DIGITS}')");
    let seconds = format!("SUBSTR(SUBSTR({text}, 1, LENGTH({text}) - LENGTH({zone})), 17)");
    let get_field = |start: usize, length: usize| format!("SUBSTR({minute}, {start}, {length})");
    let fields =
        [(1, 4), (6, 2), (9, 2), (12, 2), (15, 2)].map(|(at, length)| get_field(at, length));
    let [year, month, day, hour, minutes] = &fields;
    let (year, month_day) = (format!("CAST({year} AS INTEGER)"), get_field(6, 5));
    let digits = fields.join(" || ") + &format!(" || REPLACE(SUBSTR({seconds}, 2), '.', '')");
    let is_valid = [
        format!("{minute} LIKE '____-__-_____:__' AND {} IN (' ', 't')", get_field(11, 1)),
        format!("LTRIM({digits}, '{DIGITS}') = ''"),
        format!("{month} BETWEEN '01' AND '12' AND {day} BETWEEN '01' AND '31'"),
        format!("{month_day} NOT IN ('02-30', '02-31', '04-31', '06-31', '09-31', '11-31')"),
        format!(
            "({month_day} <> '02-29' OR {year} % 400 = 0 OR {year} % 4 = 0 AND {year} % 100 > 0)"
        ),
        format!("{hour} <= '23' AND {minutes} <= '59' AND SUBSTR({seconds}, 2, 2) <= '59'"),
        format!("({seconds} = '' OR {seconds} LIKE ':__' OR {seconds} LIKE ':__._%')"),
        format!("LTRIM({zone}, ' +-:{DIGITS}') IN ('', 'z', 'utc', 'gmt')"),
    ]
    .join("\n      AND ");
    // The literal takes the column's type, and only a `TIMESTAMPTZ` appends an offset to it.
    let typed_literal = format!("CASE WHEN 1 = 0 THEN {value} ELSE '2000-01-01' END");
    format!(
        "CASE WHEN {text} IS NULL OR {text} IN {MISSING_MARKERS} THEN NULL
    WHEN LENGTH(CAST({typed_literal} AS TEXT)) > 19
    THEN CAST({} AS TEXT)
    WHEN {is_valid}
    THEN {minute} || {seconds}
    ELSE CAST({} AS TEXT) END",
        failure(text, "convert a TIMESTAMPTZ with AT TIME ZONE"),
        failure(text, "a date is not like 2020-03-14 21:30")
    )
}

fn field(date: usize, start: usize, length: usize) -> String {
    format!("CAST(SUBSTR(_date{date}, {start}, {length}) AS INTEGER)")
}

/// Years that start in March have their leap day last. Adding 400 keeps them positive.
pub(super) fn date_fields(date: usize) -> [String; 2] {
    let (year, month) = (field(date, 1, 4), field(date, 6, 2));
    [
        format!("{year} + CASE WHEN {month} <= 2 THEN 399 ELSE 400 END AS _year{date}"),
        format!("({month} + 9) % 12 AS _month{date}"),
    ]
}

/// The engines share no date function, and disagree on dividing integers that leave a remainder.
pub(super) fn date_part(date: usize, part: DatePart) -> String {
    let quotient = |a: &str, b: u32| format!("({a} - {a} % {b}) / {b}");
    let year = format!("_year{date}");
    let [leap, plain, leap_again] = [4, 100, 400].map(|years| quotient(&year, years));
    let months = quotient(&format!("(153 * _month{date} + 2)"), 5);
    let day = format!("365 * {year} + {leap} - {plain} + {leap_again} + {months}");
    let day = format!("{day} + {}", field(date, 9, 2));
    match part {
        DatePart::Day => format!("{day} - 865566"),
        DatePart::Weekday => format!("({day} + 1) % 7 + 1"),
        DatePart::Month => field(date, 6, 2),
        DatePart::Hour => field(date, 12, 2),
        DatePart::Timestamp => {
            let [hour, minute] = [12, 15].map(|start| field(date, start, 2));
            let minutes = format!("(CAST({day} - 865566 AS BIGINT) * 24 + {hour}) * 60 + {minute}");
            let second = format!("CAST(SUBSTR(_date{date} || ':00', 18, 2) AS INTEGER)");
            let fraction = format!("SUBSTR(SUBSTR(_date{date}, 21) || '000000', 1, 6)");
            double(&format!(
                "(({minutes}) * 60 + {second}) * 1000000 + CAST({fraction} AS INTEGER)"
            ))
        }
    }
}
