//! `bosket explain`: which features matter to a model, and to each of its answers.

mod contributions;
mod importances;
mod path;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use bosket::explain::{Permutation, Shap};

use crate::commands::predict;
use crate::input::{self, TableArgs};
use crate::labelled;
use crate::output::Output;
use crate::scores::MetricArgs;
use crate::spreadsheet::EscapeArgs;

#[derive(clap::Args)]
#[command(mut_arg("data", |data| data.required(false)))]
#[command(mut_arg("metric", |metric| metric.requires("permutation").help_heading("Permutation")))]
pub struct Args {
    /// A model saved by `bosket fit`
    model: PathBuf,
    #[command(flatten)]
    table: Option<TableArgs>,
    /// Explain this class [default: the second of two, and otherwise each row's predicted class]
    #[arg(long, value_name = "NAME", requires = "data", conflicts_with_all = ["path", "permutation", "json"])]
    class: Option<String>,
    /// Show the way of this row through the tree, counting rows from 1
    #[arg(long, value_name = "ROW", requires = "data", conflicts_with = "permutation")]
    path: Option<NonZeroUsize>,
    /// The tree for --path, counted from 0
    #[arg(long, value_name = "N", requires = "path")]
    tree: Option<usize>,
    /// Print one JSON object instead of text or CSV
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    escape: EscapeArgs,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Measure how the score on DATA suffers when each feature is shuffled
    #[arg(long, requires = "data", help_heading = "Permutation")]
    permutation: bool,
    #[command(flatten)]
    metric: MetricArgs,
    /// How often to shuffle each feature
    #[arg(long, value_name = "N", requires = "permutation", help_heading = "Permutation")]
    #[arg(default_value_t = Permutation::default().repeats as u16, value_parser = clap::value_parser!(u16).range(1..))]
    repeats: u16,
    /// Decides the shuffles
    #[arg(long, value_name = "N", requires = "permutation", help_heading = "Permutation")]
    #[arg(default_value_t = Permutation::default().seed)]
    seed: u64,
    /// The column that holds each row's weight
    #[arg(long, value_name = "COLUMN", requires = "permutation", help_heading = "Permutation")]
    weight: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    let Some(table) = &args.table else {
        let output = Output::new(args.output.as_deref(), &[&args.model])?;
        return importances::by_impurity(&input::model(&args.model)?, args.json, &output);
    };
    input::check_apart(&args.model, &table.data)?;
    let output = Output::new(args.output.as_deref(), &[&args.model, &table.data])?;
    let model = input::model(&args.model)?;
    if args.permutation {
        let metric = Some(args.metric.for_task(model.schema().task())?);
        let permutation =
            Permutation::new().metric(metric).repeats(args.repeats.into()).seed(args.seed);
        let data = labelled::read(table, &model, args.weight.as_deref())?;
        return importances::by_permutation(&model, &data, permutation, args.json, &output);
    }
    if let Some(row) = args.path {
        let rows = predict::read(table, &model)?;
        return path::write(&model, args.tree, &rows, row.get(), args.json, &output);
    }
    let (shap, class) = (Shap::new(&model)?, contributions::class(&model, args.class.as_deref())?);
    let rows = predict::read(table, &model)?;
    match args.json {
        true => contributions::write_json(&model, &shap, &rows, &output),
        false => {
            let formatter = args.escape.build_formatter(&output);
            contributions::write_csv(&model, &shap, &rows, class, formatter, &output)
        }
    }
}
