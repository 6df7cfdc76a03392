use bosket::table::{Options, Table};
use bosket::{Cart, Folds, Metric, Prune, cross_validate};
use serde_json::json;

use crate::scratch::{Scratch, assert_has, text};

#[test]
fn cv_repeats_the_pruned_fit_in_each_fold() {
    let scratch = Scratch::new();
    let table = Table::open(scratch.path("fixtures/boston.csv")).unwrap();
    let data = table.training(&Options::default()).unwrap().data;
    let (folds, cart) =
        (Folds::stratified(&data, 4, Some(7)), Cart::new().prune(Prune::Cv1Se).seed(7_u64));
    let outcome = cross_validate(&data, &folds.unwrap(), |train| cart.fit(train)).unwrap();
    let expected = outcome.pooled().score(Metric::MeanAbsoluteError).unwrap();

    let line = "cv fixtures/boston.csv --folds 4 --seed 7 --metric mae";
    let report = scratch.json(line);
    assert_eq!(json!([report["metric"], report["score"]]), json!(["mae", expected]));
    assert_eq!(scratch.json(&format!("{line} --threads 1")), report);
    assert_has(&scratch.run("cv fixtures/iris.csv"), "Cross-validated accuracy 0.9");
}

#[test]
fn cv_of_a_tiny_table_leaves_one_out_and_bad_requests_are_named() {
    let scratch = Scratch::new();
    let report = scratch.json("cv fixtures/seven_rows.csv --task regress");
    assert_eq!(json!([report["folds"], report["standard_error"]]), json!([7, null]));
    scratch.fails("cv fixtures/iris.csv --metric r2", 2, "only for regression");
    scratch.fails("cv fixtures/iris.csv --folds 1", 2, "--folds");
    scratch.write("one.csv", "x,y\n1,a\n");
    scratch.fails("cv one.csv --target y", 1, "at least 2 rows");
}

#[test]
fn evaluate_matches_columns_and_labels_as_training_does() {
    let (scratch, _) = Scratch::fitted("x,y\n1,0\n2,0\n3,1\n4,1\n", "");
    scratch.write("new.csv", "w,y,x\n3,0.0,1\n1,1.0,2\n1,1.0,4\n");
    let report = scratch.json("evaluate m new.csv --weight w");
    assert_eq!(json!([report["metric"], report["score"]]), json!(["accuracy", 0.8]));
    let confusion = json!({ "classes": ["0", "1"], "weights": [[3.0, 0.0], [1.0, 1.0]] });
    assert_eq!(report["confusion"], confusion);
    let screen = scratch.run("evaluate m new.csv");
    assert_has(
        &screen,
        "true \\ predicted  0  1\n0                 1  0\n1                 1  1\n",
    );

    scratch.write("odd.csv", "x,y\n1,0\n2,\n3,7\n");
    let output = scratch.command("evaluate m odd.csv").output().unwrap();
    assert_has(&text(&output.stdout), "accuracy 0.5 on 2 rows");
    assert_has(&text(&output.stderr), "1 row without a target");
    assert_has(&text(&output.stderr), "\"7\"");
    scratch.write("bare.csv", "x,z\n1,0\n");
    scratch.fails("evaluate m bare.csv", 1, "`y`");
}

#[test]
fn evaluate_takes_unnamed_columns_by_place_and_never_a_feature_for_the_target() {
    let (scratch, _) = Scratch::fitted("0,1,5\n0,2,5\n1,3,5\n1,4,5\n", "--target c1");
    assert_eq!(scratch.json("evaluate m train.csv")["score"], 1.0);
    scratch.write("features.csv", "1,5\n");
    scratch.fails("evaluate m features.csv", 1, "`c1`");
}

/// 30 rows of `no` and 15 of `yes`, which a tree that cannot split scores by their frequencies.
fn write_noise_table(scratch: &Scratch) {
    let rows = (0..45).map(|row| format!("{},{}\n", row / 3 % 2, ["no", "no", "yes"][row % 3]));
    scratch.write("noise.csv", format!("x,y\n{}", String::from_iter(rows)));
}

#[test]
fn cv_averages_roc_auc_over_the_folds() {
    let scratch = Scratch::new();
    write_noise_table(&scratch);
    let command = "cv noise.csv --min-samples-split 100";
    let report = scratch.json(&format!("{command} --metric roc_auc"));
    assert_eq!(json!([report["score"], report["standard_error"]]), json!([0.5, 0.0]));
    assert_eq!(scratch.json(command)["scores"]["roc_auc"], 0.5);

    let (output, warnings) = scratch.warned(&format!("{command} --metric roc_auc --folds 20"));
    assert_has(&output, "Cross-validated roc_auc 0.5 ± 0,");
    assert_has(&warnings, "omits 5 of the 20 folds");
    let leave_one_out = format!("{command} --folds 45");
    scratch.fails(&format!("{leave_one_out} --metric roc_auc"), 1, "45 folds has only one class");
    assert_eq!(scratch.json(&leave_one_out)["scores"].get("roc_auc"), None);
}

#[test]
fn cv_compares_the_baseline_on_the_selected_metric() {
    // `bad` is 30% of one half and absent from the other, so no leaf predicts it.
    let rows = (0..200).map(|row| {
        format!("{},{}\n", row % 2, if row % 2 == 1 && row < 60 { "bad" } else { "good" })
    });
    let (scratch, _) = Scratch::fitted(&format!("x,y\n{}", String::from_iter(rows)), "");
    let run_cv =
        |metric: &str| scratch.warned(&format!("cv train.csv --prune none --metric {metric}"));
    assert_has(&run_cv("accuracy").1, "accuracy 0.85 against 0.85");
    for (metric, baseline) in [("roc_auc", "roc_auc 0.5."), ("log_loss", "log_loss 0.4227.")] {
        let (output, warnings) = run_cv(metric);
        assert_has(&output, &format!("A constant prediction has {baseline}"));
        assert_eq!(warnings, "");
    }
}

#[test]
fn weighted_scores_are_labelled() {
    let scratch = Scratch::new();
    let screen = scratch.run("fit fixtures/house_votes_84.csv --class-weight balanced -o m");
    assert_has(&screen, "Cross-validated weighted accuracy");
    assert_has(&scratch.run("show m --format html"), "cross-validated weighted accuracy");
    let notes = scratch.run("show m --format notes");
    assert_has(&notes, "held_out_loss (weighted misclassification)");
    assert_has(&notes, "class       weight\ndemocrat    0.8146\n");
    let (scratch, _) = Scratch::fitted("x,w,y\n1,3,a\n2,1,b\n", "--weight w");
    assert_has(&scratch.run("evaluate m train.csv --weight w"), "weighted by w");
}
