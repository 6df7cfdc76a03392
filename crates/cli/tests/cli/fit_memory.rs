//! Fits under an address-space limit: each succeeds, or exits with 1 and the size. None aborts.
#![cfg(target_os = "linux")]

use std::process::Output;

use crate::scratch::{BOSKET, Scratch, assert_has, text};

const CLASS_COUNT: usize = 4096;

/// A table whose `x` is unrelated to its class. A node with 4,096 classes takes 32 KiB.
fn create_table(row_count: usize, format_x: impl Fn(usize) -> String) -> Scratch {
    let format_row =
        |row: usize| format!("{},class{}\n", format_x(row * 7919 % row_count), row % CLASS_COUNT);
    let scratch = Scratch::new();
    scratch
        .write("train.csv", format!("x,y\n{}", String::from_iter((0..row_count).map(format_row))));
    scratch
}

fn format_number(index: usize) -> String {
    format!("{index}.5")
}

/// Fits with 512 MiB of address space.
fn fit_with_limit(scratch: &Scratch, options: &str) -> Output {
    let script = format!(
        "ulimit -v 524288 && exec \"$0\" fit train.csv --task classify --threads 2 {options}"
    );
    let mut command = std::process::Command::new("sh");
    command.current_dir(scratch.path("")).args(["-c", &script, BOSKET]).output().unwrap()
}

/// The size in the error message.
#[track_caller]
fn expect_out_of_memory(scratch: &Scratch, options: &str) -> u64 {
    let output = fit_with_limit(scratch, options);
    let message = text(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{options}: {message}");
    assert_has(&message, "out of memory: cannot allocate ");
    let size = message.split("cannot allocate ").nth(1).and_then(|rest| rest.split(' ').next());
    size.unwrap().parse().unwrap()
}

#[test]
fn tree_with_thousands_of_classes_exceeds_memory() {
    let scratch = create_table(3 * CLASS_COUNT, format_number);
    expect_out_of_memory(&scratch, "--prune none --criterion entropy");
}

#[test]
fn multiway_split_with_thousands_of_classes_exceeds_memory() {
    let scratch = create_table(40_000, |index| (index / 2).to_string());
    let bytes = expect_out_of_memory(&scratch, "--learner id3 --max-values 20000 --keep x");
    assert!(bytes >= 20_000 * 8 * CLASS_COUNT as u64, "{bytes}");
}

#[test]
fn forest_reports_the_size_of_all_its_trees() {
    let scratch = create_table(CLASS_COUNT, format_number);
    // Each tree has 3 nodes. The first forest is rejected by extrapolation, and the second only
    // when memory runs out.
    for tree_count in [100_000, 5000] {
        let options =
            format!("--learner forest --max-depth 1 --max-samples 4 --n-estimators {tree_count}");
        let expected = tree_count * 3 * 8 * CLASS_COUNT as u64;
        let bytes = expect_out_of_memory(&scratch, &options);
        assert!((expected..expected * 11 / 10).contains(&bytes), "{bytes} for {expected}");
    }
}

#[test]
fn scores_of_rows_by_classes_exceed_memory() {
    let scratch = create_table(20_000, format_number);
    for options in ["boost", "forest --n-estimators 2 --max-depth 1 --oob-score true"] {
        let bytes = expect_out_of_memory(&scratch, &format!("--learner {options}"));
        assert!(bytes >= 20_000 * 8 * CLASS_COUNT as u64, "{options}: {bytes}");
    }
}
