use bosket_data::{DatePart, Derived, Feature, Notation, Schema, Task};
use bosket_table::{Dialect, Options, Table, TableError, Training};

use crate::{assert_has, names, read, table, values};

fn column(cells: &[&str], separator: &str, notations: &[Notation]) -> Result<Training, TableError> {
    let text = table(&format!("x{separator}y"), cells.len(), |row| {
        format!("\"{}\"{separator}a", cells[row])
    });
    let dialect = Dialect::default().notations(notations.iter().copied());
    Table::read(text.as_bytes())?.with_dialect(dialect).training(&Options::default())
}

/// The first row's value of each feature.
fn first(cells: &[&str], separator: &str, notations: &[Notation]) -> Vec<f64> {
    let data = column(cells, separator, notations).unwrap().data;
    assert!(data.frame().features().iter().all(|feature| feature.levels().is_none()), "{cells:?}");
    data.frame().columns().iter().map(|column| column.value(0)).collect()
}

#[test]
fn numbers_are_read_as_people_write_them() {
    let cases = [
        ("1,5", 1.5),
        ("0,125", 0.125),
        ("1,5E+03", 1500.0),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\u{a0}234,5", 1234.5),
        ("1'234", 1234.0),
        ("1,234,567", 1_234_567.0),
        ("12,34,567", 1_234_567.0),
        ("79.13%", 79.13),
        ("-4,5 %", -4.5),
        ("$56.7M", 56.7e6),
        ("-$5", -5.0),
        ("12,50 €", 12.5),
        ("(7)", -7.0),
        ("−3", -3.0),
    ];
    for (text, expected) in cases {
        assert_eq!(first(&[text, "-"], ",", &[]), [expected], "{text}");
    }
    for text in ["1,2,3", "14.6 9", "5M", "1.2.10", "$", "20-03-14", "18.00.00", "31/31/2020"] {
        let data = column(&[text], ",", &[]).unwrap().data;
        assert!(data.frame().features()[0].levels().is_some(), "{text}");
    }
}

#[test]
fn every_plain_number_is_read_exactly() {
    let digits = |row: usize| {
        (row as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) % 10_u64.pow(row as u32 % 19 + 1)
    };
    let cell = |row: usize| {
        let mut text = digits(row).to_string();
        if !row.is_multiple_of(7) {
            text.insert(row / 19 % (text.len() + 1), '.');
        }
        ["", "-", "+"][row % 3].to_owned() + &text
    };
    let data = read(table("x,y", 20_000, |row| cell(row) + ",a")).data;
    for row in 0..20_000 {
        let expected: f64 = cell(row).parse().unwrap();
        assert_eq!(
            data.frame().columns()[0].value(row).to_bits(),
            expected.to_bits(),
            "{expected}"
        );
    }
}

#[test]
fn the_whole_column_settles_what_a_cell_leaves_open() {
    for (cell, proof, expected) in [
        ("1,234", "2.5", 1234.0),
        ("1,234", "2,5", 1.234),
        ("1.234", "2,5", 1234.0),
        ("03/04/2020", "13/04/2020", 18_355.0),
        ("03/04/2020", "4/13/2020", 18_325.0),
    ] {
        let cells = [vec![cell; 30_000], vec![proof]].concat();
        assert_eq!(first(&cells, ",", &[])[0], expected, "{cell} {proof}");
    }
    assert_eq!(first(&["1.234"], ",", &[]), [1.234]);
}

#[test]
fn what_stays_open_is_an_error_until_the_user_settles_it() {
    for (cell, separator, notation, expected) in [
        ("1,234", ",", Notation::DecimalPoint, 1234.0),
        ("1,234", ";", Notation::DecimalComma, 1.234),
        ("1.234", ";", Notation::DecimalComma, 1234.0),
        ("03/04/2020", ",", Notation::MonthFirst, 18_325.0),
    ] {
        let message = column(&[cell], separator, &[]).unwrap_err().to_string();
        assert_has(&message, &format!("column `x`, line 2: \"{cell}\" is ambiguous"));
        assert_eq!(first(&[cell], separator, &[notation])[0], expected);
    }
    for cells in [["1.5", "2,5"], ["13/1/2020", "1/13/2020"], ["45%", "0.3"], ["$5", "€5"]] {
        let message = column(&cells, ",", &[]).unwrap_err().to_string();
        assert_has(&message, &format!("{:?} on line 2, {:?} on line 3", cells[0], cells[1]));
    }
}

#[test]
fn a_date_is_a_day_a_weekday_a_month_and_any_hour() {
    let days = ["2020-03-14", "2020/3/14", "14.03.2020", "14.03.20", "3/14/20", "14-Mar-20"];
    for text in days.into_iter().chain(["March 14, 2020", "2020-03-14 00:00:00"]) {
        assert_eq!(first(&[text], ",", &[]), [18_335.0, 6.0, 3.0], "{text}");
    }
    for (text, seconds) in [
        ("1969-12-31T23:59:59.5Z", -0.5),
        ("1969-12-31 23:59:59,250000999", -0.75),
        ("1969-12-31 23:59:60", -1.0),
        ("12/31/69 11:05 PM", -3300.0),
        ("12/31/69 11:05:30 p.m.", -3270.0),
        ("1969-12-31 23:00+02:30", -3600.0),
    ] {
        assert_eq!(first(&[text], ",", &[]), [seconds * 1e6, 3.0, 12.0, 23.0], "{text}");
    }
    let training = column(&["2020-03-14 09:00", ""], ",", &[]).unwrap();
    assert_eq!(names(&training), ["x", "x (weekday)", "x (month)", "x (hour)"]);
    assert!(training.data.frame().columns().iter().all(|column| values(column)[1].is_none()));
}

#[test]
fn timestamps_retain_minutes() {
    let cells = Vec::from_iter((0..600).map(|m| format!("1970-01-01 {}:{:02}", m / 60, m % 60)));
    let data = column(&Vec::from_iter(cells.iter().map(String::as_str)), ",", &[]).unwrap().data;
    assert_eq!(data.frame().features()[0].derived.as_ref().unwrap().part, DatePart::Timestamp);
    let expected = Vec::from_iter((0..600).map(|minute| f64::from(minute) * 6e7));
    assert_eq!(data.frame().columns()[0], expected.into());
}

#[test]
fn day_and_hour_features_truncate_timestamps() {
    let features = [("day", DatePart::Day), ("hour", DatePart::Hour)]
        .map(|(name, part)| Feature::from_date(name, Derived { column: "x".into(), part }));
    let schema = Schema::new(features.into(), "y", Task::Regress).unwrap();
    let text = "x\n1969-12-31 23:59:59.999999\n2020-03-14 05:30\n9999-12-31 23:59:59.999999\n";
    let rows = Table::stream(text.as_bytes()).by_schema(&schema, &[0, 1], None).unwrap();
    let expected = [vec![-1.0, 18_335.0, 2_932_896.0].into(), vec![23.0, 5.0, 23.0].into()];
    assert_eq!(rows.frame.columns(), expected);
}

#[test]
fn point_is_ambiguous_beside_integers_that_suggest_thousands() {
    for cells in [
        &["1.234", "950", "4.800"][..],
        &["1.234", "950"],
        &["1.234", "7", "4.800"],
        &["1.234 €", "7 €", "4.800 €"],
    ] {
        let message = column(cells, ",", &[]).unwrap_err().to_string();
        assert_has(&message, &format!("line 2: {:?} is ambiguous", cells[0]));
        assert_eq!(first(cells, ",", &[Notation::DecimalComma]), [1234.0]);
        assert_eq!(first(cells, ",", &[Notation::DecimalPoint]), [1.234]);
    }
    for cells in [["1.234", "0.125", "950"], ["1.234", "4.800", "0"], ["1.234", "12", "3.125"]] {
        assert_eq!(first(&cells, ",", &[]), [1.234], "{cells:?}");
    }
}

#[test]
fn ambiguous_century_requires_century_start_and_the_schema_records_it() {
    let text = "born,y\n1/14/00,a\n1/14/60,b\n14 Jan 40,a\n";
    let table = Table::stream(text.as_bytes());
    let message = table.training(&Options::default()).unwrap_err().to_string();
    assert_has(&message, "column `born`, line 3: \"1/14/60\" is ambiguous: its year");

    let table = table.with_dialect(Dialect::default().century_start(1930));
    let data = table.training(&Options::default()).unwrap().data;
    let expected = read("born,y\n2000-01-14,a\n1960-01-14,b\n1940-01-14,a\n").data;
    assert_eq!(data.frame().columns(), expected.frame().columns());

    let read_rows = |schema| Table::stream(text.as_bytes()).by_schema(&schema, &[0, 1, 2], None);
    assert_eq!(read_rows(data.schema()).unwrap().frame.columns(), expected.frame().columns());
    assert_has(&read_rows(expected.schema()).unwrap_err().to_string(), "its year may be");
}
