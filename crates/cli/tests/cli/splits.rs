use serde_json::json;

use crate::scratch::{Scratch, assert_has};

#[test]
fn each_cut_has_its_rows_and_scores() {
    let (scratch, _) = Scratch::fitted("x,y\n1,0\n2,2\n3,10\n4,12\n", "");
    let expected = "
cut                    left   right         gain     impurity        total
x <= 1.5                  1       3    12.000000    14.000000    56.000000
x <= 2.5 or missing       2       2    25.000000     1.000000     4.000000  best
x <= 3.5 or missing       3       1    12.000000    14.000000    56.000000
";
    assert_has(&scratch.run("splits train.csv --task regress"), expected);
    let cut = &scratch.json("splits train.csv --task regress")["splits"][1];
    assert_eq!(json!([cut["feature"], cut["threshold"], cut["left_rows"]]), json!(["x", 2.5, 2]));
    assert!((cut["score"].as_f64().unwrap() - 4.0).abs() < 1e-12);
}

#[test]
fn a_categorical_cut_lists_its_levels() {
    let report = Scratch::new().json("splits fixtures/weather.csv --categorical-split one_vs_rest");
    let mut cuts = report["splits"].as_array().unwrap().iter();
    let overcast = cuts.find(|cut| cut["levels"] == json!(["overcast"])).unwrap();
    assert!((overcast["impurity"].as_f64().unwrap() - 5.0 / 14.0).abs() < 1e-12);
}

#[test]
fn a_constant_target_has_no_cuts() {
    let (scratch, _) = Scratch::fitted("x,y\n1,a\n2,a\n", "");
    assert_has(&scratch.run("splits train.csv"), "no cut");
    assert_eq!(scratch.json("splits train.csv")["splits"], json!([]));
}

#[test]
fn output_is_linear_in_15000_categories() {
    let rows = (0..30_000).map(|row| format!("c{},{}\n", row / 2, row / 2 * 7919 % 15_000));
    let scratch = Scratch::new();
    scratch.write("t.csv", format!("code,y\n{}", String::from_iter(rows)));
    let command = "splits t.csv --keep code --task regress";
    let report = scratch.json(&format!("{command} --category-smoothing false"));
    assert_eq!(report["splits"].as_array().unwrap().len(), 10);
    assert_eq!(report["omitted_splits"], json!({ "code": 14_989 }));
    assert!(report["splits"].as_array().unwrap().iter().any(|split| split["left_rows"] == 15_000));
    for options in ["", "--category-smoothing false", "--categorical-split one_vs_rest"] {
        let output_length = scratch.run(&format!("{command} {options}")).len();
        assert!(output_length < 200 * 15_000, "{options}: {output_length} bytes");
    }
}
