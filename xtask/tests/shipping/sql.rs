//! Column types, malformed cells and names in SQL.

use bosket::data::DatePart;
use bosket::export::Sql;
use bosket::model::{Missing, Rule, Test};
use bosket::{Cart, Column, Dataset, Frame, Target};

use crate::engines::{Case, Engine, SQL_ENGINES, assert_engines_agree};
use crate::tables::*;

#[track_caller]
fn assert_sql_agrees(cases: impl IntoIterator<Item = Case>) {
    assert_engines_agree(&Vec::from_iter(cases.into_iter().map(|c| c.with_engines(SQL_ENGINES))));
}

fn build_category_case(categories: &[&str], rows: &[&str]) -> Case {
    let model = build_category_model(&build_categories(categories));
    Case::new(format!("{categories:?}"), model, &build_categories(rows))
}

fn build_timestamp_case(times: &[&str]) -> Case {
    let timestamps = Vec::from_iter(times.iter().map(|time| parse_timestamp(time)));
    build_indexing_case("timestamps", &build_date_part(DatePart::Timestamp, &timestamps))
}

#[test]
fn matches_categories_in_numeric_columns() {
    let integers = build_category_case(&["2", "4", "05", "5more"], &["2", "4", "5", "6", ""]);
    let fractions = build_category_case(&["0.1", "2.50", "4"], &["0.1", "2.5", "4", "0.2", ""]);
    let extremes = ["0.00001", "0.10000000149011612", "3000000", "1000000000000000"];
    let extremes = build_category_case(&extremes, &extremes);
    let types = ["NUMERIC(5,2)", "DOUBLE PRECISION", "REAL", "SMALLINT"];
    let cases = [(integers, &types[..]), (fractions, &types[..3]), (extremes, &types[1..3])];
    assert_sql_agrees(cases.iter().flat_map(|(case, types)| {
        types.iter().map(|sql_type| case.clone().with_sql_type(0, sql_type))
    }));
}

#[test]
fn matches_categories_in_boolean_columns() {
    let pairs = [["Yes", ""], ["Y", "N"], ["TRUE", "FALSE"], ["t", "f"], ["yes", "no"], ["1", "0"]];
    assert_sql_agrees(pairs.map(|[yes, no]| {
        let case = build_category_case(&[yes, no], &[yes, no, ""]);
        case.with_sql_type(0, "BOOLEAN").with_cells(0, &["true", "false", ""])
    }));
}

#[test]
fn reads_numbers_of_any_type() {
    let integers = build_indexing_case("integers", &build_numbers([-9.0, 10.0, 100.0, f64::NAN]));
    let integers = integers.with_cells(0, &["-9", "10", "100", ""]);
    let types = ["SMALLINT", "BIGINT", "NUMERIC(5,2)", "REAL", "TEXT"];
    let values = [-1500.0, -0.5, 0.001, 1.0, 2.0, 300.0, f64::NAN, f64::NAN, f64::NAN];
    let text = build_indexing_case("text", &build_numbers(values))
        .with_sql_type(0, "TEXT")
        .with_cells(0, &["-1.5E+3", "-.5", "1e-3", " +1 ", "2.", "3e2", " NA", "-", " "]);
    assert_sql_agrees(
        types.map(|t| integers.clone().with_sql_type(0, t)).into_iter().chain([text]),
    );
}

#[test]
fn fails_on_malformed_numbers() {
    let case = build_indexing_case("numbers", &build_numbers([0.0, 1.0])).with_sql_type(0, "TEXT");
    let cells = [
        "4 000",
        "1,5",
        "$1.5",
        "1.5k",
        "unknown",
        "2020-03-14",
        "1.2.3",
        "--1",
        "1e",
        "e1",
        "1_0",
        "+",
        "-.",
    ];
    assert_sql_agrees(cells.map(|cell| case.clone().with_cells(0, &[cell]).expect_failure()));
}

#[test]
fn reads_dates_of_any_type_as_written() {
    let days = build_timestamp_case(&["2000-02-29T00:00:00", "2000-03-01T00:00:00"]);
    let times = ["00:00:00", "09:30:00", "09:30:01", "09:30:01.5", "09:30:01.500001", "09:30:02"];
    let times = times.map(|time| format!("2020-03-14T{time}"));
    let times = build_timestamp_case(&times.each_ref().map(String::as_str));
    let cells = [
        " 2020-03-14",
        "2020-03-14T09:30+09:00",
        "2020-03-14 09:30:01Z",
        "2020-03-14 09:30:01.5 -0500",
        "2020-03-14 09:30:01.500001000",
        "2020-03-14 09:30:02 UTC",
    ];
    assert_sql_agrees([
        days.with_sql_type(0, "DATE").with_cells(0, &["2000-02-29", "2000-03-01"]),
        times.with_sql_type(0, "TEXT").with_cells(0, &cells),
    ]);
}

#[test]
fn fails_on_malformed_dates_and_on_timestamptz() {
    let case = build_timestamp_case(&["2020-03-14T09:30:00", "2020-03-14T21:30:00"]);
    let cells = [
        "2020-03-14 09:30 PM",
        "2020-03-14 09:30:00pm",
        "03/04/2020",
        "2020-14-03",
        "2020-04-31",
        "1900-02-29",
        "2020-03-14 9:30",
        "2020-03-14 24:30",
        "2020-03-14 09:30:5",
        "abcd-ef-gh",
    ];
    let case = case.expect_failure().with_engines(SQL_ENGINES);
    let mut cases =
        Vec::from(cells.map(|c| case.clone().with_sql_type(0, "TEXT").with_cells(0, &[c])));
    cases.push(case.clone().with_column_name(0, "other"));
    cases.push(
        case.with_sql_type(0, "TIMESTAMPTZ").with_engines(&[Engine::DuckDb, Engine::PostgreSql]),
    );
    assert_engines_agree(&cases);
}

#[test]
fn names_probability_columns_distinctly() {
    let long = "x".repeat(70);
    let classes = ["A".into(), "a".into(), "a_1".into(), long.clone() + "1", long + "2"];
    let table = build_numbers((0..5).map(f64::from));
    let model =
        Cart::new().fit(&Dataset::new(table.view(), Target::classes("y", classes)).unwrap());
    let model = model.unwrap();
    let query = Sql::new().probabilities(true).query(&model).unwrap();
    for name in ["p_A_0", "p_a_1_", "p_a_1", &format!("p_{}_4", "x".repeat(59))] {
        assert!(query.contains(&format!(" AS \"{name}\"")), "{name}");
    }
    let error = Sql::new().keep(["Prediction"]).query(&model).unwrap_err();
    assert!(error.to_string().contains("two result columns named `Prediction`"));
    assert_sql_agrees([Case::new("classes", model, &table)]);
}

#[test]
fn reads_more_features_than_half_the_column_limit() {
    let columns =
        (0..820).map(|index| (format!("x{index}"), vec![1.0, f64::from(index < 810)].into()));
    let table = Frame::new(columns).unwrap();
    let splits = (0..820).map(|feature| {
        let rule = Rule { feature, test: Test::at_most(0.5), missing: Missing::Learned(0) };
        (2 * feature as usize, rule, 2)
    });
    let case = Case::new("wide", build_model(&table, splits.collect()), &table);
    assert_engines_agree(&[case.with_engines(&[Engine::Sqlite, Engine::PostgreSql])]);
}

#[test]
fn refuses_names_that_sql_cannot_hold() {
    for (names, cause) in
        [(["a", "A"], "both `a` and `A`"), (["a", "b\0"], "NUL"), (["", "b"], "without a name")]
    {
        let columns = [vec![0.0, 0.0, 1.0], vec![0.0, 1.0, 0.0]].map(Column::from);
        let model = fit_row_indices(&Frame::new(names.into_iter().zip(columns)).unwrap());
        assert!(Sql::default().query(&model).unwrap_err().to_string().contains(cause));
    }
}
