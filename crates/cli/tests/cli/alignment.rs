//! New tables whose columns are spelled, coded or filled differently than in the fit.

use crate::scratch::{Scratch, assert_has};

fn predict_with_warnings(scratch: &Scratch, table: &str) -> (String, String) {
    scratch.write("new.csv", table);
    scratch.warned("predict m new.csv")
}

#[test]
fn categories_and_labels_match_in_other_spellings() {
    let (scratch, _) = Scratch::fitted("code,y\n01,no\n02,yes\n", "--categorical code");
    scratch.write("new.csv", "Code,y\n2,Yes\n1.0, NO\n");
    assert_eq!(scratch.run("predict m new.csv"), "prediction\nyes\nno\n");
    assert_eq!(scratch.json("evaluate m new.csv --metric accuracy")["score"], 1.0);
}

#[test]
fn warns_of_mostly_unseen_and_newly_missing_columns() {
    let (scratch, _) = Scratch::fitted("town,age,y\np,1,a\np,2,b\nq,1,c\nq,2,d\n", "");
    let (_, warnings) = predict_with_warnings(&scratch, "town,age\nr,1\ns,\np,NA\n");
    assert_has(&warnings, "`town` has 2 unseen categories in 2 rows");
    assert_has(&warnings, "most of its values are unseen");
    assert_has(&warnings, "`age` has 2 missing values, but no split on it saw one in training");
}

#[test]
fn warns_of_unparsed_dates_after_training_on_a_remark() {
    let format_row = |row: usize| match row {
        0 => "unknown,a\n".into(),
        _ => format!("2020-{:02}-{:02},{}\n", row / 25 + 1, row % 25 + 1, ["a", "b"][row / 100]),
    };
    let (scratch, _) =
        Scratch::fitted(&format!("day,y\n{}", String::from_iter((0..200).map(format_row))), "");
    let table = "day,y\n20200701,b\n44013,b\n2020-07-01,b\n";
    let expected =
        "`day` has 2 values that cannot be parsed, taken as missing: \"20200701\", \"44013\"";
    assert_has(&predict_with_warnings(&scratch, table).1, expected);
    assert_has(&scratch.warned("evaluate m new.csv").1, expected);
}

#[test]
fn warns_of_unparsed_numbers_after_training_on_remarks() {
    let format_row = |row: usize| match row % 15 {
        0 => format!("<0.{},a\n", row % 4 + 1),
        _ => format!("{}.5,{}\n", row / 2, ["a", "b"][row / 100]),
    };
    let (scratch, _) =
        Scratch::fitted(&format!("dose,y\n{}", String::from_iter((0..200).map(format_row))), "");
    let (_, warnings) = predict_with_warnings(&scratch, "dose\n95 mg\n95\n");
    assert_has(&warnings, "`dose` has 1 value that cannot be parsed, taken as missing: \"95 mg\"");
}

#[test]
fn a_category_named_average_is_not_a_footer() {
    let splits_on_quality = "quality,rooms,y\nAverage,3,low\nGood,3,high\nGood,4,high\n";
    let splits_on_rooms =
        "quality,rooms,y\nAverage,3,low\nGood,3,low\nAverage,4,high\nGood,4,high\n";
    for (training, expected) in
        [(splits_on_quality, "high\nlow\n"), (splits_on_rooms, "low\nlow\n")]
    {
        let (scratch, _) = Scratch::fitted(training, "");
        scratch.write("new.csv", "quality,rooms\nGood,3\nAverage,3\n");
        assert_eq!(scratch.run("predict m new.csv"), format!("prediction\n{expected}"));
    }
    for training in [splits_on_quality, splits_on_rooms] {
        let (scratch, _) = Scratch::fitted(training, "");
        scratch.write("new.csv", "quality,rooms\nGood,3\nGood,4\nTotal,7\n");
        scratch.fails("predict m new.csv", 1, "the footer \"Total\"");
        scratch.write(
            "new.csv",
            format!("quality,rooms\n{}Mean,3.5\n", "Good,3\nGood,4\n".repeat(10)),
        );
        scratch.fails("predict m new.csv", 1, "the footer \"Mean\"");
    }
}
