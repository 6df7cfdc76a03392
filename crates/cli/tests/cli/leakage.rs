//! Cross-validation repeats every step that reads the target.

use bosket::data::bins::lot;

use crate::scratch::Scratch;

#[test]
fn cross_validation_finds_no_signal_in_many_random_text_columns() {
    const COLUMN_COUNT: u64 = 1500;
    let mut table =
        String::from_iter((0..COLUMN_COUNT).map(|column| format!("x{column},"))) + "y\n";
    for row in 0..120 {
        let draw_category = |column| (lot(column, row) * 40.0) as u32;
        table.extend((0..COLUMN_COUNT).map(|column| format!("c{},", draw_category(column << 32))));
        table += ["no\n", "yes\n"][row as usize % 2];
    }
    let scratch = Scratch::new();
    scratch.write("noise.csv", table);
    let report = scratch.json("cv noise.csv --learner forest --n-estimators 30 --folds 4");
    // Three standard errors of the accuracy of guessing 120 rows.
    let accuracy = report["score"].as_f64().unwrap();
    assert!((accuracy - 0.5).abs() < 0.14, "{accuracy}");
}
