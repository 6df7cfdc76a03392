//! The project's own commands, run as `cargo xtask COMMAND`.

mod examples;
mod package;
mod picture;
mod python;
mod reference;
mod verify;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::Parser;

/// The project's own commands
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run all tests, the Python linters and the example programs, then verify
    Test,
    /// Run only the tests of the Python package
    #[command(disable_help_flag = true)]
    Pytest {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Reproduce the worked examples, and check the crates' layers and Rust version
    Verify,
    /// Build and run each example program as a project of its own
    Examples,
    /// Regenerate docs/parameters.md and the Python type stubs
    Docs,
    /// Regenerate docs/tree.svg
    Picture,
    /// Run Python in the environment of the tests and linters, which is made if need be
    #[command(disable_help_flag = true)]
    Python {
        /// Use the environment of xtask/requirements/NAME.txt
        #[arg(long, value_name = "NAME", default_value = "latest")]
        requirements: String,
        /// Build the Python package and the command first, and make the package importable
        #[arg(long, conflicts_with = "requirements")]
        package: bool,
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Time bosket beside other libraries
    #[command(disable_help_flag = true)]
    Race {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Test => {
            package::lint(&root())?;
            run(cargo("test", &root()).args(["--workspace", "--no-fail-fast"]))?;
            package::test(&root(), &[])?;
            examples::run(&root())?;
            verify::run(&root())
        }
        Task::Pytest { arguments } => package::test(&root(), &arguments),
        Task::Verify => verify::run(&root()),
        Task::Examples => examples::run(&root()),
        Task::Docs => reference::write(&root()).and_then(|()| package::write_stubs(&root())),
        Task::Picture => picture::write(&root()),
        Task::Python { package: true, arguments, .. } => {
            run(package::interpreter(&root())?.args(arguments))
        }
        Task::Python { requirements, arguments, .. } => {
            run(python::prepare_environment(&root(), &requirements)?.args(arguments))
        }
        Task::Race { arguments } => {
            let mut race = cargo("run", &root());
            race.args(["--release", "--package", "bosket-benches", "--bin", "race"]);
            if arguments.iter().any(|argument| argument == "--rust-peers") {
                race.args(["--features", "rust-peers"]);
            }
            run(race.arg("--").args(arguments))
        }
    }
}

fn root() -> PathBuf {
    let mut folder = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    folder.pop();
    folder
}

fn cargo(subcommand: &str, workspace: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args([subcommand, "--manifest-path"]).arg(workspace.join("Cargo.toml"));
    command
}

/// What a command that succeeds prints.
fn output(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} failed:\n{errors}");
    Ok(String::from_utf8(output.stdout)?)
}

fn run(command: &mut Command) -> Result<()> {
    let status = command.status()?;
    ensure!(status.success(), "{command:?} failed: {status}");
    Ok(())
}
