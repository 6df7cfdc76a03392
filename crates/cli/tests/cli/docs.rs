//! Runs the shell examples of the README and the docs, each page in a folder of its own.

#![cfg(unix)]

use std::fs;

use assert_cmd::Command;

use crate::scratch::{BOSKET, Scratch, workspace};

/// The arguments of each example, with lines that end in a backslash joined to the next.
fn examples(page: &str) -> Vec<String> {
    let page = page.replace("\\\n", " ");
    let blocks = page.split("```").skip(1).step_by(2);
    let code = blocks.filter(|block| !block.starts_with("toml")).flat_map(str::lines);
    let starts = ["bosket ", "cargo run --release -- "];
    code.filter_map(|line| starts.iter().find_map(|start| line.strip_prefix(start)))
        .map(String::from)
        .collect()
}

#[test]
fn the_examples_in_the_docs_run() {
    let docs = fs::read_dir(workspace().join("docs")).unwrap().flatten().map(|entry| entry.path());
    let pages = docs.chain([workspace().join("README.md")]);
    let mut count = 0;
    for page in pages.filter(|page| page.is_file() && page.extension() == Some("md".as_ref())) {
        let scratch = Scratch::new();
        for arguments in examples(&fs::read_to_string(&page).unwrap()) {
            let script = format!("\"$0\" {arguments}");
            let mut shell = Command::new("bash");
            shell.current_dir(scratch.path("")).args(["-o", "pipefail", "-c", &script, BOSKET]);
            shell.assert().append_context("page", page.display().to_string()).success();
            count += 1;
        }
    }
    assert!(count > 0);
}
