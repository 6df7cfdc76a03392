use bosket::{Cart, Parameters};
use serde_json::json;

use crate::scratch::{Scratch, assert_has};

#[test]
fn the_first_screen_reports_each_decision() {
    let table = "age,void,y\n5,,1\n6,,1\n7,,0\n?,,0\n9,,0\n3,,\n";
    let expected = "\
train.csv: 6 rows, 3 columns
Target:   y, the last column                       change with --target
Predicting y: classification, 0 (60%) or 1 (40%)   change with --task
Left out: void (empty)                             restore with --keep
Left out: 1 row without a target
Missing:  age 1

age <= 6.5            → 1   100% of 2
age > 6.5 or missing  → 0   100% of 3

2 leaves, depth 1.
Importance: age 100%
Saved to m
";
    assert_eq!(Scratch::fitted(table, "").1, expected);
}

#[test]
fn json_names_the_task_rows_features_and_leaves() {
    let scratch = Scratch::new();
    let fit = scratch.json("fit fixtures/iris.csv --max-depth 2 --drop sepal_length,sepal_width");
    assert_eq!(fit["features"], json!(["petal_length", "petal_width"]));
    assert_eq!(json!([fit["task"], fit["rows"], fit["leaves"]]), json!(["classification", 150, 3]));
    let car = scratch.json("fit fixtures/car.data");
    assert_eq!(json!([car["header"], car["rows"], car["target"]]), json!([false, 1728, "c7"]));
    assert_eq!(scratch.json("fit fixtures/weather.csv")["target"], "play");
    assert_eq!(scratch.json("fit fixtures/boston.csv")["task"], "regression");
}

#[test]
fn a_column_with_a_comma_in_its_name_can_be_named() {
    let (scratch, _) = Scratch::fitted("\"a,b\",c,y\n1,2,p\n3,4,q\n", "");
    assert_eq!(scratch.json("fit train.csv --drop a,b")["features"], json!(["c"]));
}

#[test]
fn every_parameter_is_a_flag_that_takes_its_default() {
    let scratch = Scratch::new();
    let flags = Cart::PARAMETERS.iter().map(|p| (p.name.replace('_', "-"), p.default_text()));
    let flags = String::from_iter(flags.map(|(flag, default)| format!(" --{flag} {default}")));
    let fit = |flags: &str| scratch.run(&format!("fit fixtures/wine.csv{flags}"));
    assert_eq!(fit(&flags), fit(" --prune none"));
    assert_ne!(fit(" --criterion entropy"), fit(""));
}

#[test]
fn a_large_tree_is_cut_to_a_screen() {
    let scratch = Scratch::new();
    let screen = scratch.run("fit fixtures/digits.csv -o m");
    assert!(screen.lines().count() <= 40);
    assert_has(&screen, "bosket show m");
    let leaves = scratch.run("show m").matches('→').count();
    assert_has(&screen, &format!("{leaves} leaves, depth"));
    assert_eq!(scratch.run("show m --max-depth 1").lines().count(), 2);
}

#[test]
fn close_thresholds_and_gaps_are_told_apart() {
    let (_, screen) = Scratch::fitted("x,y\n0.001,0\n0.002,1\n0.003,0\n", "");
    assert_has(&screen, "x <= 0.0015");
    assert_has(&screen, "x <= 0.0025");
    let times = "x,y\n1700000001,0\n1700000002,0\n1700000003,1\n1700000004,1\n";
    assert_has(&Scratch::fitted(times, "").1, "x <= 1700000002.5 ");
    let (_, screen) = Scratch::fitted("x,y\n1,0\n2,0\ninf,0\nNaN,1\n", "");
    assert_has(&screen, "x is missing      → 1");
    assert_has(&screen, "2 leaves");
}

#[test]
fn names_cannot_drive_the_terminal() {
    let table = "x\u{1b}[2J,y\u{9b}\na\u{202e},p\u{7}\nb,q\n,q\n";
    let (scratch, screen) = Scratch::fitted(table, "--header");
    let others = ["show m", "show m --json", "splits train.csv", "splits train.csv --json"];
    let others = others.map(|line| scratch.run(line)).concat();
    assert!(!(screen + &others).contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{7}']));
    assert_eq!(scratch.json("fit train.csv --header")["target"], "y\u{9b}");
    scratch.fails("fit train.csv --header --target z", 1, r"x\u{1b}[2J");
}

#[test]
fn a_tree_as_deep_as_its_rows_is_fitted_saved_shown_and_used() {
    let rows = String::from_iter((0..20_000).map(|x| format!("{x},{}\n", x % 2)));
    let (scratch, screen) = Scratch::fitted(&format!("x,y\n{rows}"), "--keep x");
    assert_has(&screen, "20000 leaves, depth 19999");
    assert!(scratch.run("show m").len() < 40_000 * 200);
    scratch.run("show m --json -o m.json");
    assert!(
        scratch.run("predict m.json train.csv")
            == format!("prediction\n{}", "0\n1\n".repeat(10_000))
    );
}

#[test]
fn every_format_prints_the_exact_threshold() {
    let scratch = Scratch::new();
    let screen = scratch.run("fit fixtures/iris.csv --target species -o m");
    scratch.write("new.csv", "petal_length,petal_width\n2.3,0.5\n");
    assert_eq!(scratch.run("predict m new.csv"), "prediction\nsetosa\n");
    let commands = ["show m", "show m --format rules", "show m --format dot"];
    let commands =
        commands.into_iter().chain(["explain m new.csv --path 1", "splits fixtures/iris.csv"]);
    for output in commands.map(|command| scratch.run(command)).chain([screen]) {
        assert_has(&output, "petal_length <= 2.45");
    }
    for format in ["svg", "html"] {
        assert_has(&scratch.run(&format!("show m --format {format}")), "petal_length &#60;= 2.45");
    }
}

#[test]
fn rules_and_paths_state_the_route_of_missing_and_unseen_values() {
    let (scratch, _) = Scratch::fitted("Records,y\nno,good\nno,good\nyes,bad\n", "");
    let rule = "if   Records is no, missing or unseen\n  then y is good";
    assert_has(&scratch.run("show m --format rules"), rule);
    scratch.write("new.csv", "id,Records\n1,\n");
    let path = scratch.warned("explain m new.csv --path 1").0;
    assert_has(&path, "Records is no, missing or unseen  missing or unseen\n");
}
