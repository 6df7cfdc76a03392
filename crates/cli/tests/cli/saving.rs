//! Whatever stops a command, a file holds all of its old contents and has nothing beside it.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};

use crate::scratch::{BOSKET, Scratch, assert_has, text};

const DATA: &str = "fixtures/breast_cancer.csv";

/// Each way to write a file, up to its `-o`, and the end of the file's name.
const WRITERS: [(&str, &str); 15] = [
    ("fit DATA --prune none", "bosket"),
    ("fit DATA --prune none", "json"),
    ("prune m --leaves 20", "json"),
    ("predict m DATA", "csv"),
    ("show m", "txt"),
    ("show m", "rules"),
    ("show m", "svg"),
    ("show m", "dot"),
    ("show m", "html"),
    ("show m", "json"),
    ("explain m DATA", "csv"),
    ("explain m DATA --json", "json"),
    ("explain m --json", "json"),
    ("export m --format sql", "sql"),
    ("export m --format onnx", "onnx"),
];

const REPORTERS: [&str; 4] =
    ["evaluate m DATA", "cv DATA --prune none --folds 2", "splits DATA", "completions bash"];

fn with_model() -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&format!("fit {DATA} --prune none -o m"));
    fs::create_dir(scratch.path("out")).unwrap();
    scratch
}

/// A command that follows some shell code, with every signal in working order.
fn after(setup: &str, scratch: &Scratch, line: &str) -> Command {
    let script = format!("{setup}\nexec \"$0\" {}", line.replace("DATA", DATA));
    let mut shell = Command::new("env");
    shell.current_dir(scratch.path("")).args(["--default-signal", "sh", "-c", &script, BOSKET]);
    shell
}

#[track_caller]
fn assert_untouched(scratch: &Scratch, file: &str) {
    assert_eq!(scratch.read(file), b"old", "{file}");
    fs::remove_file(scratch.path(file)).unwrap();
    assert_eq!(Vec::from_iter(fs::read_dir(scratch.path("out")).unwrap()).len(), 0, "{file}");
}

/// Runs each writer where a file can take only its first 512 bytes.
fn cut_short(setup: &str, check: impl Fn(&Output)) {
    let scratch = with_model();
    for (writer, end) in WRITERS {
        let file = format!("out/old.{end}");
        scratch.write(&file, "old");
        let setup = format!("ulimit -c 0; ulimit -f 1; {setup}");
        check(&after(&setup, &scratch, &format!("{writer} -o {file}")).output().unwrap());
        assert_untouched(&scratch, &file);
    }
}

#[test]
fn a_write_that_finds_no_room_is_an_error() {
    cut_short("trap '' XFSZ", |done| {
        assert_eq!((done.status.code(), &done.stdout[..]), (Some(1), &b""[..]), "{done:?}");
        assert_has(&text(&done.stderr), "cannot write out/old.");
    });
}

#[test]
fn a_process_that_dies_amid_a_write_leaves_no_trace() {
    // Unless it is ignored, the signal for a file that is too large kills on the spot.
    cut_short("", |done| assert!(done.status.signal().is_some(), "{done:?}"));
}

#[test]
fn an_interrupted_prediction_leaves_no_trace() {
    let (scratch, _) = Scratch::fitted("x,y\n1,a\n2,b\n", "");
    fs::create_dir(scratch.path("out")).unwrap();
    for signal in [2, 9, 15] {
        scratch.write("out/old.csv", "old");
        let mut command = after("", &scratch, "predict m - --threads 1 -o out/old.csv");
        let mut running = command.stdin(Stdio::piped()).spawn().unwrap();
        // A pipe holds far less than this, so most rows have been answered once it is taken.
        let mut rows = running.stdin.take().unwrap();
        write!(rows, "x\n{}", "1.25000000\n".repeat(600_000)).unwrap();
        let kill = format!("kill -{signal} {}", running.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(running.wait().unwrap().signal(), Some(signal));
        assert_untouched(&scratch, "out/old.csv");
    }
}

#[test]
fn a_full_device_is_an_error_and_a_closed_pipe_is_none() {
    let scratch = with_model();
    let writers = WRITERS.map(|(writer, _)| format!("{writer} -o -"));
    let mut lines = Vec::from_iter(writers.iter().map(String::as_str).chain(REPORTERS));
    lines.dedup();
    for line in lines {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let done = after("", &scratch, line).stdout(full).output().unwrap();
        assert_eq!(done.status.code(), Some(1), "{line}");
        assert_has(&text(&done.stderr), "No space left");

        let (_, closed) = std::io::pipe().unwrap();
        let done = after("", &scratch, line).stdout(closed).output().unwrap();
        assert_eq!((done.status.code(), text(&done.stderr)), (Some(0), String::new()), "{line}");
    }
}
