//! What a model file may contain, and how much memory its predictions may take.

use bosket::format::{from_bytes, load, to_bytes};
use bosket::{Column, Dataset, Forest, Frame, Progress, Target};

use crate::scratch::{Scratch, text};

/// `x` alone determines `y`.
fn build_email_table() -> String {
    let rows =
        (0..600).map(|row| format!("user{}@example.org,{},{}\n", row % 7, row % 10, row % 10 / 5));
    String::from_iter(["email,x,y\n".to_owned()].into_iter().chain(rows))
}

fn contains_email(bytes: &[u8]) -> bool {
    String::from_utf8_lossy(bytes).contains("example.org")
}

#[test]
fn stores_no_category_of_an_unused_column() {
    for options in ["", "--learner c45", "--learner id3", "--learner adaboost"] {
        let (scratch, _) = Scratch::fitted(&build_email_table(), options);
        let model = load(scratch.path("m")).unwrap();
        assert_eq!(model.schema().features()[0].name, "email");
        assert_eq!(model.used_features(), [1]);
        assert!(!contains_email(&scratch.read("m")), "{options}");
        assert!(!contains_email(scratch.run("show m --format json").as_bytes()), "{options}");
        assert_eq!(scratch.run("predict m train.csv").lines().count(), 601);
    }
}

#[test]
fn pruning_removes_the_categories_that_it_makes_unused() {
    let table = build_email_table().replace("user3@example.org,0,0", "user3@example.org,0,1");
    let (scratch, _) = Scratch::fitted(&table, "");
    assert!(contains_email(&scratch.read("m")));
    scratch.run("prune m --leaves 2 -o pruned");
    assert!(!contains_email(&scratch.read("pruned")));
}

#[test]
fn joins_saved_forest_parts_that_use_different_columns() {
    let column =
        |prefix| Column::categorical((0..40).map(|row| Some(format!("{prefix}{}", row % 2))));
    let frame = Frame::new([("a", column("a")), ("b", column("b"))]).unwrap();
    let data =
        Dataset::new(frame, Target::numbers("y", (0..40).map(|row| f64::from(row % 2)))).unwrap();
    let forest = Forest::new().n_estimators(8).max_features(1);
    let parts = Vec::from_iter((0..8).map(|tree| {
        let part = forest.fit_trees(&data, tree..tree + 1, Progress::silent()).unwrap();
        let loaded = from_bytes(&to_bytes(&part)).unwrap();
        assert_eq!(loaded, part);
        loaded
    }));
    assert!(parts.iter().any(|part| part.schema() != parts[0].schema()));
    assert_eq!(Forest::join(&Vec::from_iter(&parts)).unwrap(), forest.fit(&data).unwrap());
}

#[test]
fn rejects_json_edited_to_duplicate_a_tree_or_zero_its_weight() {
    let (scratch, _) = Scratch::fitted(&build_email_table(), "");
    let original: serde_json::Value =
        serde_json::from_str(&scratch.run("show m --format json")).unwrap();
    let member = &original["model"]["members"][0];
    let (mut duplicated, mut zeroed) = (original.clone(), original.clone());
    duplicated["model"]["members"] = serde_json::json!([member, member]);
    zeroed["model"]["members"][0]["weight"] = 0.into();
    for (edited, cause) in [(duplicated, "sum to 2, not 1"), (zeroed, "tree 0 has weight 0")] {
        scratch.write("edited.json", edited.to_string());
        scratch.fails("predict edited.json train.csv --proba", 1, cause);
    }
}

/// A directory with a model `m` of 4,096 classes, and `rows.csv` with `row_count` rows for it.
fn fit_many_classes(row_count: usize) -> Scratch {
    let rows = (0..4096).map(|class| format!("{}.5,class{class}\n", class % 50));
    let scratch = Scratch::new();
    scratch.write("train.csv", String::from_iter(["x,y\n".to_owned()].into_iter().chain(rows)));
    scratch.warned("fit train.csv --task classify --prune none --max-depth 1 -o m");
    let rows = (0..row_count).map(|row| format!("0,{row}\n"));
    scratch.write("rows.csv", String::from_iter(["x,id\n".to_owned()].into_iter().chain(rows)));
    scratch
}

#[test]
fn writes_every_row_of_a_batch_that_is_formatted_in_chunks() {
    let output = fit_many_classes(600).run("predict m rows.csv --proba --id id");
    let ids = output.lines().skip(1).map(|line| line.rsplit_once(',').unwrap().1.parse().ok());
    assert!(ids.eq((0..600).map(Some)));
}

#[cfg(target_os = "linux")]
#[test]
fn exits_with_the_size_when_predictions_exceed_memory() {
    let scratch = fit_many_classes(100_000);
    // 100,000 rows of 4,096 probabilities take 3.3 GB, and the address space is limited to 2 GB.
    let script = r#"ulimit -v 2000000 && exec "$0" predict m rows.csv --proba --threads 1"#;
    let mut command = assert_cmd::Command::new("sh");
    command.current_dir(scratch.path("")).args(["-c", script, crate::scratch::BOSKET]);
    let message = text(&command.assert().code(1).get_output().stderr);
    crate::scratch::assert_has(
        &message,
        "out of memory: cannot allocate 3276800000 bytes (3.1 GiB)",
    );
}
