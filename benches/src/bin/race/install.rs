//! Puts Python, R and the peers, at fixed versions, in the ignored folder `.peers`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

const FROM_CONDA: &[&str] = &["python=3.12", "pip", "r-base=4.5.3", "r-rpart=4.1.27"];
const FROM_PYPI: &[&str] = &[
    "hessboost==0.4.3",
    "lightgbm==4.7.0",
    "numpy==2.6.0",
    "pandas==3.1.2",
    "polars==2.2.0",
    "scikit-learn==1.10.0",
    "scikit-learn-intelex==2026.2.0",
    "xgboost-cpu==3.4.1",
    "ydf==0.17.0",
];

fn environment() -> Result<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(".peers");
    fs::create_dir_all(&folder)?;
    // An environment records its own path, so that must not lead through a link.
    Ok(folder.canonicalize()?.join("env"))
}

/// The path of one of the environment's programs.
pub fn program(name: &str) -> Result<PathBuf> {
    Ok(environment()?.join("bin").join(name))
}

/// Installs the peers, unless these very versions are there already.
pub fn peers() -> Result<()> {
    let (environment, versions) = (environment()?, [FROM_CONDA, FROM_PYPI].concat().join(" "));
    println!("Peers: {versions}");
    let receipt = environment.join("installed.txt");
    let installed = fs::read_to_string(&receipt).unwrap_or_default();
    if installed == versions {
        return Ok(());
    }
    eprintln!("Installing the peers in {}", environment.display());
    let create = ["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"];
    if !installed.starts_with(&FROM_CONDA.join(" ")) {
        run(Command::new("micromamba").args(create).arg(&environment).args(FROM_CONDA))
            .context("the peers need micromamba; `--ours-only` races without them")?;
    }
    run(Command::new(program("python")?)
        .args(["-m", "pip", "install", "--quiet", "--root-user-action=ignore"])
        .args(FROM_PYPI))?;
    Ok(fs::write(receipt, versions)?)
}

/// Where [`package`] puts bosket's Python package.
pub fn package_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target").join("race-python")
}

/// Builds and installs the package as its users do.
pub fn package() -> Result<()> {
    run(Command::new(program("python")?)
        .args(["-m", "pip", "install", "--quiet", "--root-user-action=ignore"])
        .args(["--upgrade", "--no-deps", "--target"])
        .arg(package_folder())
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("crates").join("python")))
}

/// Where [`command`] puts the `bosket` command: beside this program.
pub fn command_path() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name("bosket"))
}

pub fn command() -> Result<()> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
    run(cargo.args(["build", "--quiet", "--release", "--package", "bosket-cli"]))
}

fn run(command: &mut Command) -> Result<()> {
    let status = command.stdout(std::io::stderr()).status()?;
    ensure!(status.success(), "{command:?} failed: {status}");
    Ok(())
}
