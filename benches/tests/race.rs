//! The race from end to end, without the peers.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output};

use flate2::write::GzEncoder;

/// Iris stands in for the penguins: both predict `species`.
fn race(arguments: &[&str]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let iris = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/iris.csv");
    let file = File::create(folder.path().join("penguins.csv.gz")).unwrap();
    GzEncoder::new(file, Default::default()).write_all(&fs::read(iris).unwrap()).unwrap();
    let mut race = Command::new(env!("CARGO_BIN_EXE_race"));
    race.arg(folder.path()).arg("--ours-only").args(arguments).output().unwrap()
}

#[test]
fn a_table_is_fitted_scored_and_summed_up() {
    let output = race(&["--tables", "penguins", "--only", "full,costs,read"]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(report.contains("## penguins: 120 x 4, 3 classes, 30 more rows held out"), "{report}");

    let ours = Vec::from_iter(report.lines().filter(|line| line.starts_with("| bosket")));
    assert!(ours.len() == 2, "{report}");
    let accuracy: f64 = ours[0].rsplit('|').nth(1).unwrap().trim().parse().unwrap();
    assert!(accuracy > 0.85, "{report}");
    let (_, summary) = report.split_once("## Summary").unwrap();
    assert!(summary.contains("| full ") && summary.contains("| costs "), "{report}");
}

#[test]
fn a_missing_table_stops_the_race_before_it_starts() {
    let output = race(&["--tables", "penguins,titanic"]);
    assert!(!output.status.success() && output.stdout.is_empty());
    assert!(String::from_utf8_lossy(&output.stderr).contains("titanic.csv.gz"));
}
