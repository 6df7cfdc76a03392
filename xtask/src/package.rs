//! The Python package, run from its sources with the dev build of its compiled module.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::{cargo, python, run};

const MODULE: &str = if cfg!(windows) { "_core.pyd" } else { "_core.abi3.so" };

/// An interpreter that can import the package, which is built first.
pub fn interpreter(root: &Path) -> Result<Command> {
    // `--examples` brings in the features that tests use, so that their build is reused.
    run(cargo("build", root).args(["--workspace", "--lib", "--bins", "--examples"]))?;
    let (xtask, sources) = (std::env::current_exe()?, root.join("crates/python/python"));
    let library = xtask.with_file_name(format!("{DLL_PREFIX}bosket_python{DLL_SUFFIX}"));
    let module = sources.join("bosket").join(MODULE);
    // Writing over a loaded module would crash the process that has it.
    bosket::format::replace(module, |file| file.write_all(&fs::read(library)?))?;
    let mut python = python::command(root)?;
    python.current_dir(root.join("crates/python")).env("PYTHONPATH", sources);
    python.env("BOSKET_PROGRAM", xtask.with_file_name(format!("bosket{EXE_SUFFIX}")));
    Ok(python)
}

/// Runs the package's tests.
pub fn test(root: &Path, arguments: &[std::ffi::OsString]) -> Result<()> {
    run(interpreter(root)?.args(["-m", "pytest"]).args(arguments))
}

/// Runs ruff and mypy on all Python in the workspace.
pub fn lint(root: &Path) -> Result<()> {
    for linter in [&["ruff", "check"][..], &["ruff", "format", "--check"], &["mypy"]] {
        run(python::command(root)?.current_dir(root).arg("-m").args(linter))?;
    }
    Ok(())
}

/// Regenerates the type stubs.
pub fn write_stubs(root: &Path) -> Result<()> {
    run(interpreter(root)?.arg("stubs.py"))
}
