//! Builds and runs each example program as a project of its own, outside the workspace. Inside it,
//! an example would get the dependencies and the features of its neighbours for free.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use bosket::C45;
use bosket::table::{Options, Table};

use crate::{cargo, output};

struct Example {
    source: &'static str,
    arguments: &'static [&'static str],
    prints: &'static str,
    /// All of bosket's crates that it may compile, without their prefix.
    compiles: &'static [&'static str],
}

const MODEL: &str = "weather.bosket";

const EXAMPLES: &[Example] = &[
    Example {
        source: "crates/criteria/examples/score_cuts.rs",
        arguments: &[],
        prints: "gini: overcast gains 0.102 of 0.459\n\
                 entropy: overcast gains 0.226 of 0.940\n\
                 error rate: sunny gains 0.071 of 0.357\n",
        compiles: &["criteria"],
    },
    Example {
        source: "crates/prune/examples/grow_and_prune.rs",
        arguments: &[],
        prints: "grown: 300 leaves\npruned: 3 leaves\nheight at 250: 20\n",
        compiles: &["criteria", "data", "grow", "model", "prune"],
    },
    Example {
        source: "crates/format/examples/predict.rs",
        arguments: &[MODEL, "sunny", "?", "90", "FALSE"],
        prints: "play: no\n",
        compiles: &["data", "format", "model"],
    },
];

pub fn run(workspace: &Path) -> Result<()> {
    let table = Table::open(workspace.join("fixtures/weather_numeric.csv"))?;
    let model = C45::new().fit(&table.training(&Options::default())?.data)?;
    for example in EXAMPLES {
        let project = tempfile::tempdir()?;
        bosket::format::save(&model, project.path().join(MODEL))?;
        example.check(workspace, project.path()).context(example.source)?;
        println!("{} runs by itself", example.source);
    }
    Ok(())
}

impl Example {
    fn check(&self, workspace: &Path, project: &Path) -> Result<()> {
        let source = fs::read_to_string(workspace.join(self.source))?;
        fs::create_dir(project.join("src"))?;
        fs::write(project.join("Cargo.toml"), manifest(workspace, &source)?)?;
        fs::write(project.join("src/main.rs"), source)?;
        // These versions have been downloaded already.
        fs::copy(workspace.join("Cargo.lock"), project.join("Cargo.lock"))?;
        let cargo = |subcommand| -> Command {
            let mut command = cargo(subcommand, project);
            command.current_dir(project).args(["--offline", "--quiet"]);
            command.env("CARGO_TARGET_DIR", workspace.join("target/examples"));
            command
        };

        let printed = output(cargo("run").arg("--").args(self.arguments))?;
        ensure!(printed == self.prints, "it printed:\n{printed}");

        let tree = output(cargo("tree").args(["--prefix=none", "--edges=normal,build"]))?;
        for package in tree.lines().filter_map(|line| line.split(' ').next()) {
            let is_allowed = match package.strip_prefix("bosket") {
                Some(name) => self.compiles.contains(&name.trim_start_matches('-')),
                None => !package.starts_with("arrow") && package != "parquet",
            };
            ensure!(is_allowed, "it compiles {package}");
        }
        Ok(())
    }
}

/// A manifest with only the dependencies that the head of a program names.
fn manifest(workspace: &Path, source: &str) -> Result<String> {
    let named = source.lines().find_map(|line| line.strip_prefix("//! Dependencies:"));
    let mut manifest = String::from(
        "[package]\nname = 'example'\nedition = '2024'\n\
         [workspace]\n[profile.dev]\ndebug = false\nincremental = false\n[dependencies]\n",
    );
    for package in named.context("it names no dependencies")?.split('`').skip(1).step_by(2) {
        let folder = workspace.join("crates").join(package.trim_start_matches("bosket-"));
        let path = toml::Value::from(folder.to_str().context("the workspace's path is not UTF-8")?);
        manifest += &format!("{package}.path = {path}\n");
    }
    Ok(manifest)
}
