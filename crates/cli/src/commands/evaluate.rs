//! `bosket evaluate`: how well a saved model predicts a table whose answers are known.

use std::path::PathBuf;

use anyhow::Result;
use bosket::Evaluation;
use serde_json::json;

use crate::input::{self, TableArgs};
use crate::output::Output;
use crate::scores::{self, MetricArgs};
use crate::summary::count;
use crate::{json, labelled};

#[derive(clap::Args)]
pub struct Args {
    /// A model saved by `bosket fit`
    model: PathBuf,
    #[command(flatten)]
    metric: MetricArgs,
    /// The column that holds each row's weight
    #[arg(long, value_name = "COLUMN", help_heading = "Columns")]
    weight: Option<String>,
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    table: TableArgs,
}

pub fn run(args: &Args) -> Result<()> {
    input::check_apart(&args.model, &args.table.data)?;
    let model = input::model(&args.model)?;
    let metric = args.metric.for_task(model.schema().task())?;
    let data = labelled::read(&args.table, &model, args.weight.as_deref())?;
    let evaluation = Evaluation::new(&model, &data)?;
    let score = evaluation.score(metric)?;
    Output::Standard.write(|out| {
        if args.json {
            let mut report = json!({ "target": model.schema().target(), "rows": data.rows() });
            scores::add_json(&mut report, &evaluation, (metric, score));
            return json::write(out, &format!("{report}\n"));
        }
        let (rows, score) = (count(data.rows(), "row", "rows"), scores::brief(score));
        scores::write(out, &evaluation, args.weight.as_deref())?;
        writeln!(out, "\n{metric} {score} on {rows}.")
    })
}
