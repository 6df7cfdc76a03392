//! The cells of workbooks. `files/generate.py` writes the files.

use bosket_table::{Dialect, Options, Table, Training};

use crate::{assert_has, contents, read, table};

const CELLS: &[u8] = include_bytes!("../files/cells.xlsx");
const FORMULAS: &[u8] = include_bytes!("../files/formulas.xlsx");

fn read_sheet(file: &'static [u8], name: &str, dropped: &[&str]) -> Result<Training, String> {
    let table = Table::stream(file).with_dialect(Dialect::default().sheet(name));
    table.training(&Options::default().drop(dropped.iter().copied())).map_err(|e| e.to_string())
}

#[track_caller]
fn assert_same_as_text(found: Result<Training, String>, text: &str) {
    assert_eq!(contents(&found.unwrap().data), contents(&read(text).data));
}

#[test]
fn rejects_dates_before_1900() {
    let message = read_sheet(CELLS, "Early", &[]).unwrap_err();
    assert_has(&message, "column `x`, line 3: expected a date from 1900");
}

#[test]
fn rejects_formulas_without_cached_values_in_used_columns() {
    let message = read_sheet(CELLS, "Formulas", &[]).unwrap_err();
    assert_has(&message, "column `x`, line 3: expected a formula with a cached value");
    assert_has(&message, "\"=A3*2\"");
    assert_same_as_text(read_sheet(CELLS, "Formulas", &["x"]), "n,y\n1,a\n2,b\n");

    let message = read_sheet(FORMULAS, "Placeholders", &[]).unwrap_err();
    assert_has(&message, "column `x`, line 2: expected a formula with a cached value");
    assert_same_as_text(read_sheet(FORMULAS, "Cached", &[]), "x,y\n0,a\n2,a\n");
}

#[test]
fn repeats_cells_merged_down_and_rejects_cells_merged_across() {
    let expected = "x,n,y\nnorth,1,a\nnorth,2,a\nsouth,3,b\n";
    assert_same_as_text(read_sheet(CELLS, "Merged", &[]), expected);
    let message = read_sheet(CELLS, "Across", &[]).unwrap_err();
    assert_has(&message, "column `n`, line 3: expected a cell that is not merged across columns");
}

#[test]
fn unquoted_currency_code_is_not_a_date_format() {
    assert_same_as_text(read_sheet(CELLS, "Currency", &[]), "x,y\n1234.5,a\n-20,b\n");
}

#[test]
fn timestamps_retain_milliseconds() {
    let expected = table("x,y", 60, |minute| format!("2021-07-01 05:{minute:02}:00.25,a"));
    assert_same_as_text(read_sheet(CELLS, "Times", &[]), &expected);
}

#[test]
fn only_text_cells_are_ambiguous() {
    assert_has(&read_sheet(CELLS, "Prices", &[]).unwrap_err(), "column `text`, line 3");
    assert_same_as_text(read_sheet(CELLS, "Prices", &["text"]), "stored,y\n950,a\n1.2340,b\n");
}

#[test]
fn error_names_a_sheet_without_a_table() {
    assert_has(&read_sheet(CELLS, "Cover", &[]).unwrap_err(), "sheet `Cover` has only one column");
}
