//! The libraries in the race, and how to start each.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use bosket_benches::Form;

use crate::install;
use crate::tables::Table;

pub struct Entrant {
    pub name: &'static str,
    program: Program,
    accepts: fn(&Table) -> bool,
}

enum Program {
    /// This executable again, with `--serve`.
    Rust,
    /// An interpreter of the peers' environment, and a file in `benches/peers`.
    Script(&'static str, &'static str),
}

pub const BOSKET: Entrant = Entrant::new("bosket", Program::Rust);
pub const ONE_THREAD: Entrant = Entrant::new("bosket (one thread)", Program::Rust);
pub const COMMAND: Entrant = Entrant::new("bosket (command)", Program::Rust);
pub const BOSKET_READER: Entrant = Entrant::new("bosket-reader", Program::Rust);
pub const FRAMES: Entrant = Entrant::python("pandas and polars", "frames.py");
pub const THROUGH_PYTHON: Entrant = Entrant::python("bosket (Python)", "through_python.py");
pub const SCIKIT_LEARN: Entrant = Entrant::python("scikit-learn", "scikit_learn.py");
pub const INTELEX: Entrant = Entrant::python("intelex", "intelex.py");
pub const YDF: Entrant = Entrant::python("ydf", "yggdrasil.py");
pub const RPART: Entrant = Entrant::new("rpart", Program::Script("Rscript", "rpart.R"))
    // R's formulas overflow their stack on so many columns.
    .only_if(|table| table.train.x.ncols() < 10_000);
pub const XGBOOST_EXACT: Entrant =
    Entrant::python("XGBoost", "xgboost_exact.py").only_if(|table| table.train.classes.is_none());
pub const XGBOOST: Entrant = Entrant::python("XGBoost hist", "xgboost_hist.py");
pub const LIGHTGBM: Entrant = Entrant::python("LightGBM", "light_gbm.py");
pub const HESSBOOST: Entrant = Entrant::python("hessboost", "hess_boost.py");
pub const ONEDAL: Entrant =
    Entrant::python("oneDAL", "one_dal.py").only_if(|table| table.form != Form::Weighted);
pub const XGBOOST_SHAP: Entrant = Entrant::python("XGBoost", "xgboost_shap.py");
pub const LINFA: Entrant = Entrant::new("linfa-trees", Program::Rust)
    .only_if(|table| table.train.classes.is_some() && is_plain(table));
pub const SMARTCORE: Entrant = Entrant::new("smartcore", Program::Rust).only_if(is_plain);

pub const PEERS: &[&Entrant] = &[
    &SCIKIT_LEARN,
    &INTELEX,
    &YDF,
    &RPART,
    &XGBOOST_EXACT,
    &XGBOOST,
    &LIGHTGBM,
    &HESSBOOST,
    &ONEDAL,
    &LINFA,
    &SMARTCORE,
];

fn is_plain(table: &Table) -> bool {
    table.form == Form::Plain && !table.train.x.iter().any(|value| value.is_nan())
}

impl Entrant {
    const fn new(name: &'static str, program: Program) -> Self {
        Self { name, program, accepts: |_| true }
    }

    const fn python(name: &'static str, script: &'static str) -> Self {
        Self::new(name, Program::Script("python", script))
    }

    const fn only_if(self, accepts: fn(&Table) -> bool) -> Self {
        Self { accepts, ..self }
    }

    pub fn can_learn(&self, table: &Table) -> bool {
        (self.accepts)(table)
    }

    pub fn is_rust(&self) -> bool {
        matches!(self.program, Program::Rust)
    }

    pub fn command(&self) -> Result<Command> {
        let mut command;
        match self.program {
            Program::Rust => {
                command = Command::new(std::env::current_exe()?);
                command.args(["--serve", self.name]);
            }
            Program::Script(interpreter, script) => {
                command = Command::new(install::program(interpreter)?);
                command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(script));
                command.env("PYTHONPATH", install::package_folder());
            }
        }
        Ok(command)
    }
}
