//! The `bosket` command as an entrant. Each step starts it anew, from one file to another.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use bosket_benches::Form;

use super::Library;
use crate::csv::{TEST, TRAIN};
use crate::{THREADS, install};

const MODEL: &str = "model.bosket";
const PREDICTIONS: &str = "predictions.csv";

pub(super) struct CommandLine {
    pub has_classes: bool,
    pub form: Form,
}

fn run(mut command: Command) -> Result<()> {
    let output = command.args(["--threads", &THREADS.to_string()]).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

impl Library for CommandLine {
    type Learner = Vec<String>;
    type Model = ();
    type Answers = ();

    fn learner(&self, name: &str, parameters: &[(&str, &str)]) -> Result<Vec<String>> {
        let task = if self.has_classes { "classify" } else { "regress" };
        let mut options = [&[("learner", name), ("task", task)], parameters].concat();
        if name == "cart" && parameters.iter().all(|&(name, _)| name != "prune") {
            options.push(("prune", "none"));
        }
        match self.form {
            Form::Weighted => options.push(("weight", "weight")),
            Form::Categories => options.extend([("categorical", "x0"), ("keep", "x0")]),
            Form::Plain | Form::Doubles => {}
        }
        let flag = |(name, value): (&str, &str)| format!("--{}={value}", name.replace('_', "-"));
        Ok(options.into_iter().map(flag).collect())
    }

    fn fit(&self, options: &Vec<String>) -> Result<()> {
        let mut command = Command::new(install::command_path()?);
        command.args(["fit", TRAIN, "--target", "y", "-o", MODEL]).args(options);
        run(command)
    }

    fn predict(&self, (): &()) -> Result<()> {
        let mut command = Command::new(install::command_path()?);
        command.args(["predict", MODEL, TEST, "-o", PREDICTIONS]);
        run(command)
    }

    fn leaves((): &()) -> Option<usize> {
        None
    }

    fn numbers((): &()) -> Result<Vec<f64>> {
        fs::read_to_string(PREDICTIONS)?.lines().skip(1).map(|line| Ok(line.parse()?)).collect()
    }
}
