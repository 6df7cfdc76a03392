//! A folder in which to run commands, with a copy of the fixtures.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use tempfile::TempDir;

pub const BOSKET: &str = env!("CARGO_BIN_EXE_bosket");

pub fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        fs::create_dir(scratch.path("fixtures")).unwrap();
        let fixtures = fs::read_dir(workspace().join("fixtures")).unwrap().flatten();
        for file in fixtures.filter(|entry| entry.path().is_file()) {
            fs::copy(file.path(), scratch.path("fixtures").join(file.file_name())).unwrap();
        }
        scratch
    }

    /// A folder with the table `train.csv` and its model `m`, and what `fit` printed. The default
    /// learner does not prune here.
    pub fn fitted(table: &str, options: &str) -> (Self, String) {
        let scratch = Self::new();
        scratch.write("train.csv", table);
        let whole = if options.contains("--learner") { "" } else { "--prune none" };
        let screen = scratch.run(&format!("fit train.csv -o m {whole} {options}"));
        (scratch, screen)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BOSKET);
        command.current_dir(&self.0).args(line.split_whitespace());
        command
    }

    /// The output of a command that succeeds without a word on standard error, except on the
    /// worth of a fit: toy tables often give their target away or lose to the baseline.
    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        let (output, warnings) = self.warned(line);
        let is_on_worth = |line: &str| line.contains("baseline") || line.contains("target away");
        assert!(warnings.lines().all(is_on_worth), "{warnings}");
        output
    }

    /// The standard output and standard error of a command that succeeds.
    #[track_caller]
    pub fn warned(&self, line: &str) -> (String, String) {
        let done = self.command(line).assert().success();
        (text(&done.get_output().stdout), text(&done.get_output().stderr))
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    #[track_caller]
    pub fn fails(&self, line: &str, status: i32, cause: &str) {
        let failed = self.command(line).assert().code(status).stdout("");
        assert_has(&text(&failed.get_output().stderr), cause);
    }
}
