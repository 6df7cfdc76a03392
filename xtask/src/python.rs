//! The virtual environments in which Python tests and linters run.
//!
//! The latest NumPy and scikit-learn require a newer Python than many systems have, so the system's
//! `python3` is only used to download [`PYTHON_VERSION`].

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::run;

/// The latest version for which the oldest supported onnxruntime has wheels.
const PYTHON_VERSION: &str = "3.13";
const CONDA_CLIENT: &str = "py-rattler==0.30.2";
const VENV_INTERPRETER: &str = if cfg!(windows) { "Scripts/python" } else { "bin/python" };
const CONDA_INTERPRETER: &str = if cfg!(windows) { "python" } else { "bin/python" };

/// The interpreter of the environment with the latest release of every package.
pub fn command(root: &Path) -> Result<Command> {
    prepare_environment(root, "latest")
}

/// Installs `xtask/requirements/{name}.txt` if it has changed, and returns the interpreter.
pub fn prepare_environment(root: &Path, name: &str) -> Result<Command> {
    let requirements_path = root.join(format!("xtask/requirements/{name}.txt"));
    let requirements = fs::read_to_string(&requirements_path)
        .with_context(|| format!("cannot read {}", requirements_path.display()))?;
    let base_interpreter = prepare_interpreter(root)?;
    let specification = format!("{PYTHON_VERSION}\n{requirements}");
    let directory = install_once(root, name, &specification, |directory| {
        run(Command::new(base_interpreter).args(["-m", "venv"]).arg(directory))?;
        run(build_pip_command(directory).arg("--requirement").arg(&requirements_path))
    })?;
    Ok(Command::new(directory.join(VENV_INTERPRETER)))
}

fn prepare_interpreter(root: &Path) -> Result<PathBuf> {
    let directory = install_once(root, "interpreter", PYTHON_VERSION, |directory| {
        let bootstrap = tempfile::tempdir_in(root.join("target"))?;
        run(Command::new("python3").args(["-m", "venv"]).arg(bootstrap.path()))
            .context("the tests require Python 3.11 or later as `python3`, with its venv module")?;
        run(build_pip_command(bootstrap.path()).arg(CONDA_CLIENT))?;
        run(Command::new(bootstrap.path().join(VENV_INTERPRETER))
            .arg(root.join("xtask/install_python.py"))
            .arg(PYTHON_VERSION)
            .arg(directory))
    })?;
    Ok(directory.join(CONDA_INTERPRETER))
}

/// Runs `install` on an empty `target/python/{name}`, unless it already holds `specification`.
fn install_once(
    root: &Path,
    name: &str,
    specification: &str,
    install: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let parent = root.join("target/python");
    fs::create_dir_all(&parent)?;
    let directory = parent.canonicalize()?.join(name);
    // Tests run concurrently, and only one may install.
    let lock_file = File::create(directory.with_extension("lock"))?;
    lock_file.lock()?;
    // An environment records its own path, so a moved one is out of date too.
    let expected_stamp = format!("{}\n{specification}", directory.display());
    let stamp_path = directory.join("installed.txt");
    if !fs::read_to_string(&stamp_path).is_ok_and(|stamp| stamp == expected_stamp) {
        eprintln!("Installing {}", directory.display());
        if directory.exists() {
            fs::remove_dir_all(&directory)?;
        }
        install(&directory)?;
        fs::write(stamp_path, expected_stamp)?;
    }
    Ok(directory)
}

fn build_pip_command(environment: &Path) -> Command {
    let mut command = Command::new(environment.join(VENV_INTERPRETER));
    command.args(["-m", "pip", "install"]);
    command.args(["--quiet", "--disable-pip-version-check", "--no-compile"]);
    command
}
