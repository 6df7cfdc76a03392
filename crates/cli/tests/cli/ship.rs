//! `show`, `explain` and `export`. The engines and the browser are in xtask's tests.

use bosket::LEARNERS;

use crate::scratch::{Scratch, assert_has, text};

/// The mean is 6. `a` moves it by 5 either way, and `b` by 1.
const SUM: &str = "a,=b,unused,y\n0,p,1,0\n0,q,1,2\n1,p,1,10\n1,q,1,12\n";

fn sum() -> Scratch {
    Scratch::fitted(SUM, "--task regress --keep unused").0
}

#[test]
fn every_learner_has_every_format() {
    let scratch = Scratch::new();
    for learner in LEARNERS {
        scratch.run(&format!("fit fixtures/contact_lenses.csv --learner {} -o m", learner.name));
        let starts =
            [("rules", "Rule 1"), ("dot", "digraph"), ("svg", "<svg"), ("html", "<!DOCTYPE")];
        for (format, start) in starts {
            assert!(scratch.run(&format!("show m --tree 0 --format {format}")).starts_with(start));
        }
        assert!(scratch.run("export m --format sql --proba").starts_with("SELECT"));
        scratch.run("export m --format onnx -o m.onnx");
        assert_has(&String::from_utf8_lossy(&scratch.read("m.onnx")), "TreeEnsemble");
        let report = scratch.json("explain m fixtures/contact_lenses.csv");
        assert_eq!(report["contributions"][23][3].as_array().unwrap().len(), 3);
    }
}

#[test]
fn a_file_name_chooses_the_format() {
    let scratch = sum();
    scratch.run("show m -o tree.SVG");
    assert_eq!(text(&scratch.read("tree.SVG")), scratch.run("show m --format svg"));
    scratch.run("show m --format text -o tree.svg");
    assert_eq!(text(&scratch.read("tree.svg")), scratch.run("show m"));
}

#[test]
fn explain_gives_importances_contributions_and_paths() {
    let scratch = sum();
    let share = scratch.json("explain m")["importances"]["a"].as_f64().unwrap();
    assert!((share - 25.0 / 26.0).abs() < 1e-12);
    assert_has(&scratch.run("explain m"), "96%");

    let csv = scratch.warned("explain m train.csv").0;
    assert!(csv.starts_with("prediction,base,a,'=b,unused\n"), "{csv}");
    let last = csv.lines().last().unwrap().split(',').map(|cell| cell.parse::<f64>().unwrap());
    assert!(
        last.zip([12.0, 6.0, 5.0, 1.0, 0.0]).all(|(found, right)| (found - right).abs() < 1e-12)
    );

    let path = "condition                   row 3\na > 0.5                     1\n=b is p, missing or unseen  p\n\nThe model predicts 10.\n";
    assert_eq!(scratch.run("explain m train.csv --path 3"), path);
    let shuffled = scratch.json("explain m train.csv --permutation --repeats 50 --metric mse");
    assert!(shuffled["importances"]["a"].as_f64() > shuffled["importances"]["=b"].as_f64());
}

#[test]
fn what_cannot_be_done_is_named() {
    let scratch = sum();
    scratch.fails("explain m train.csv --path 5", 2, "no row 5");
    scratch.fails("explain m train.csv --path 1 --tree 1", 2, "no tree 1");
    scratch.fails("explain m train.csv --class x", 2, "predicts a number");
    scratch.fails("explain m --permutation", 2, "DATA");
    scratch.fails("export m --format sql --proba", 2, "predicts a number");
    scratch.fails("export m --format onnx --table t", 2, "for SQL");
    scratch.fails("export m --format sql --float32", 2, "for ONNX");
    scratch.fails("export m --format sql -o m", 2, "overwrite");
    scratch.run("fit fixtures/boston.csv --learner adaboost --n-estimators 3 -o r2");
    scratch.fails("explain r2 fixtures/boston.csv", 1, "AdaBoost.R2");
}
