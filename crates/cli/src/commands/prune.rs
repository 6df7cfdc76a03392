//! `bosket prune`: a smaller copy of a saved tree.

use std::path::PathBuf;

use anyhow::Result;
use bosket::learn::parameters::{Range, parsed};
use bosket::{PruneTo, Risk, prune_model};
use clap::ArgGroup;
use serde_json::json;

use crate::failure::Usage;
use crate::input::{self, TableArgs};
use crate::output::Output;
use crate::summary::count;
use crate::{json, labelled};

#[derive(clap::Args)]
#[command(group = ArgGroup::new("size").required(true))]
pub struct Args {
    /// A single tree saved by `bosket fit`
    model: PathBuf,
    /// Cut the splits that save no more risk than this for each leaf that they add
    #[arg(long, value_name = "A", group = "size", allow_negative_numbers = true)]
    alpha: Option<f64>,
    /// Keep the largest of the best subtrees that has at most this many leaves
    #[arg(long, value_name = "N", group = "size")]
    leaves: Option<usize>,
    /// Keep the subtree that predicts this table best
    #[arg(long, value_name = "DATA", group = "size")]
    validation: Option<PathBuf>,
    /// The column of the validation table that holds each row's weight
    #[arg(long, value_name = "COLUMN", conflicts_with_all = ["alpha", "leaves"])]
    weight: Option<String>,
    /// What is traded against leaves: `impurity`, or the `error` of misclassified weight
    #[arg(long, value_name = "RISK", default_value = "impurity")]
    prune_risk: String,
    /// Save the pruned model here, as JSON if the name ends in .json
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let risk: Risk = parsed("prune_risk", &args.prune_risk, Range::AtLeast(0.0))
        .map_err(|error| Usage::from(&error))?;
    let validation = args.validation.as_deref();
    let inputs = Vec::from_iter(validation.into_iter().chain([args.model.as_path()]));
    let output = Output::for_model(&args.output, &inputs)?;
    validation.map(|data| input::check_apart(&args.model, data)).transpose()?;

    let model = input::model(&args.model)?;
    let read = |path| labelled::read(&TableArgs::of(path), &model, args.weight.as_deref());
    let data = validation.map(read).transpose()?;
    let to = match (&data, args.leaves) {
        (Some(data), _) => PruneTo::Validation(data),
        (_, Some(leaves)) => PruneTo::Leaves(leaves),
        _ => PruneTo::Alpha(args.alpha.unwrap_or_default()),
    };
    let pruned = prune_model(&model, to, risk)?;
    output.write_model(&pruned)?;

    let (before, after) = (model.leaves(), pruned.leaves());
    let alpha = pruned.notes().scores.get("alpha");
    output.report(|out| match args.json {
        true => {
            let report = json!({ "leaves": after, "leaves_before": before, "alpha": alpha });
            json::write(out, &format!("{report}\n"))
        }
        false => writeln!(out, "Kept {after} of {}.", count(before, "leaf", "leaves")),
    })
}
