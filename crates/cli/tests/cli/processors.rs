//! Vector code is chosen at run time, and the choice must change no bit. QEMU plays the processors.

use std::io::Write;
use std::process::Command;

use crate::scratch::{BOSKET, Scratch, text};

const QEMU: &str = "qemu-x86_64";

const FITS: [&str; 11] = [
    "--target kind --prune-folds 3",
    "--target flag --criterion entropy --prune none",
    "--target amount --prune none",
    "--target kind --learner id3 --drop a,b,c",
    "--target kind --learner c45",
    "--target kind --learner forest --n-estimators 3 --criterion entropy",
    "--target amount --learner forest --n-estimators 3 --max-bins 64",
    "--target kind --learner adaboost --n-estimators 9",
    "--target amount --learner adaboost --n-estimators 5",
    "--target kind --learner boost --n-estimators 9",
    "--target amount --learner boost --n-estimators 20 --loss poisson",
];

/// Numbers with many values and with few, gaps, categories and three targets.
fn table(rows: usize) -> String {
    let line = |row: usize| {
        let draw = |salt: usize| (row * salt + row * row % 8191 * (salt + 7)) % 9973;
        let [a, b, c] = [101, 523, 877].map(|salt| draw(salt) as f64 / 97.0 - 50.0);
        let (few, town) = (draw(31) % 9, draw(67) % 12);
        let amount = (a * b / 300.0).abs() + c.abs() / 9.0 + (few + town % 3 + draw(5) % 4) as f64;
        let b = if row.is_multiple_of(11) { String::new() } else { format!("{b:.5}") };
        let (kind, flag) = (amount as usize / 4 % 4, amount > 10.0);
        format!("{a:.4},{b},{c:.1},{few},t{town},k{kind},{flag},{amount:.3}\n")
    };
    format!("a,b,c,few,town,kind,flag,amount\n{}", String::from_iter((0..rows).map(line)))
}

fn assert_same_on(processor: &str) {
    let is_suited = cfg!(all(target_os = "linux", target_arch = "x86_64"));
    if !is_suited || Command::new(QEMU).arg("--version").output().is_err() {
        // Unlike `eprintln!`, this is not captured.
        let notice = format!("SKIPPED: playing a {processor} needs x86-64 Linux and `{QEMU}`\n");
        return std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    let scratch = Scratch::new();
    scratch.write("t.csv", table(3000));
    scratch.write("few.csv", table(40));
    let compare = |line: String| {
        let native = scratch.command(&line).assert().success().get_output().stdout.clone();
        let mut qemu = Command::new(QEMU);
        qemu.current_dir(scratch.path("")).args(["-cpu", processor, BOSKET]);
        let played = qemu.args(line.split_whitespace()).output().unwrap();
        assert!(played.status.success(), "{line}: {}", text(&played.stderr));
        assert!(played.stdout == native, "{line}");
        native
    };
    for fit in FITS {
        let target = fit.split(' ').nth(1).unwrap();
        let others = ["kind", "flag", "amount"].map(|name| if name == target { "" } else { name });
        scratch.write("m", compare(format!("fit t.csv {fit} --drop {} -o -", others.join(","))));
        compare(format!("predict m t.csv {}", if target == "amount" { "" } else { "--proba" }));
        // A median of trees has no SHAP values.
        if !fit.contains("amount --learner adaboost") {
            compare("explain m few.csv --json".into());
        }
    }
}

#[test]
fn sse2_changes_no_bit() {
    assert_same_on("qemu64");
}

#[test]
fn sse4_changes_no_bit() {
    assert_same_on("Nehalem");
}

#[test]
fn avx2_changes_no_bit() {
    assert_same_on("Haswell");
}

#[test]
fn every_learner_is_played() {
    for learner in &bosket::LEARNERS[1..] {
        assert!(FITS.iter().any(|fit| fit.contains(&format!("--learner {}", learner.name))));
    }
}
