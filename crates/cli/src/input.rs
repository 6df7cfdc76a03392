//! Tables and models named on the command line.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bosket::Model;
use bosket::table::{Options, Table, TableError, TaskKind, Training};
use clap::ValueEnum;

use crate::dialect::DialectArgs;
use crate::failure::Usage;
use crate::{cautions, progress};

/// Whether a path stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What to call an input in messages.
pub fn name(path: &Path) -> String {
    if is_dash(path) { "standard input".into() } else { path.display().to_string() }
}

fn open(path: &Path) -> Result<Box<dyn Read>> {
    if is_dash(path) {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| format!("cannot read {}", name(path)))?))
}

/// Checks that a model and a table can both be read.
pub fn check_apart(model: &Path, data: &Path) -> Result<(), Usage> {
    let both = || Usage("the model and the data cannot both come from standard input".into());
    if is_dash(model) && is_dash(data) { Err(both()) } else { Ok(()) }
}

pub fn model(path: &Path) -> Result<Model> {
    bosket::format::read(open(path)?).with_context(|| name(path))
}

/// A table to read.
#[derive(clap::Args)]
// Where the table is optional, clap asks this group whether one was given.
#[group(args = ["data"])]
pub struct TableArgs {
    /// A CSV file, which may be gzipped, a Parquet or .xlsx file, or - for standard input
    pub data: PathBuf,
    /// The first row names the columns
    #[arg(long, help_heading = "Columns", conflicts_with = "no_header")]
    header: bool,
    /// The first row is data, and the columns are c1, c2, ...
    #[arg(long, help_heading = "Columns")]
    no_header: bool,
    #[command(flatten)]
    dialect: DialectArgs,
}

impl TableArgs {
    /// A table of whose header nothing was said.
    pub fn of(path: &Path) -> Self {
        Self {
            data: path.to_owned(),
            header: false,
            no_header: false,
            dialect: DialectArgs::default(),
        }
    }

    /// Hands `parse` the table and what the user said of its header.
    pub fn read<T>(
        &self,
        parse: impl FnOnce(&Table, Option<bool>) -> Result<T, TableError>,
    ) -> Result<T> {
        let header = (self.header || self.no_header).then_some(self.header);
        let table = match is_dash(&self.data) {
            true => Table::stream(io::stdin()),
            false => Table::open(&self.data)
                .with_context(|| format!("cannot read {}", name(&self.data)))?,
        };
        let read = || parse(&table.with_dialect(self.dialect.dialect()), header);
        // Someone may be typing the rows.
        let parsed =
            if is_dash(&self.data) { read() } else { progress::show("Reading", |_| read()) };
        parsed.with_context(|| name(&self.data))
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Task {
    Classify,
    Regress,
}

/// A table to learn from, and the roles of its columns.
#[derive(clap::Args)]
#[command(next_help_heading = "Columns")]
pub struct TrainingArgs {
    /// The column to predict [default: the last]
    #[arg(long, value_name = "COLUMN")]
    pub target: Option<String>,
    /// Predict a class or a number [default: a class for text or a few whole numbers]
    #[arg(long)]
    task: Option<Task>,
    /// Columns to leave out
    #[arg(long, value_name = "A,B")]
    drop: Vec<String>,
    /// Columns to use although they would be left out by default
    #[arg(long, value_name = "A,B")]
    keep: Vec<String>,
    /// Columns whose numbers or dates are categories
    #[arg(long, value_name = "A,B")]
    categorical: Vec<String>,
    /// The column that holds each row's weight
    #[arg(long, value_name = "COLUMN")]
    pub weight: Option<String>,
    #[command(flatten, next_help_heading = None)]
    pub table: TableArgs,
}

impl TrainingArgs {
    pub fn read(&self) -> Result<Training> {
        let task = self.task.map(|task| match task {
            Task::Classify => TaskKind::Classify,
            Task::Regress => TaskKind::Regress,
        });
        let mut options =
            Options::default().drop(&self.drop).keep(&self.keep).categorical(&self.categorical);
        (options.target, options.weight) = (self.target.clone(), self.weight.clone());
        let training = self.table.read(|table, header| {
            (options.header, options.task) = (header, task);
            table.training(&options)
        })?;
        cautions::about_table(&training.data);
        Ok(training)
    }
}
