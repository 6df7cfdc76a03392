//! `bosket splits`: the candidate splits of the root, with their scores.

use std::io::{self, Write};

use anyhow::Result;
use bosket::export::Wording;
use bosket::export::terminal::{column_width, inert, padded};
use bosket::model::Test;
use bosket::{Candidate, Schema};
use serde_json::{Value, json};

use crate::failure::Usage;
use crate::input::TrainingArgs;
use crate::learner::LearnerArgs;
use crate::output::Output;
use crate::{json, progress, summary};

#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object instead of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: TrainingArgs,
    #[command(flatten)]
    learner: LearnerArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let learner = args.learner.build()?;
    let training = args.training.read()?;
    let cannot = || Usage(format!("--learner {} cannot list its cuts", args.learner.name()));
    let cuts =
        progress::show("Searching", |_| learner.splits(&training.data)).ok_or_else(cannot)??;
    let schema = training.data.schema();
    Output::Standard.write(|out| {
        if args.json {
            let mut summary = summary::json(&training);
            summary["omitted_splits"] = count_omitted_splits(&cuts, &schema).collect();
            return write_json(out, &summary, &cuts, &schema);
        }
        writeln!(out, "{}", summary::text(&training, &args.training))?;
        write_table(out, &cuts, &schema)?;
        count_omitted_splits(&cuts, &schema).try_for_each(|(feature, omitted_count)| {
            let feature = inert(feature);
            writeln!(out, "{omitted_count} more splits of {feature}, none better, are not listed.")
        })
    })
}

/// Each feature that has too many subsets to list, with the number that were omitted.
fn count_omitted_splits<'a>(
    candidates: &'a [Candidate],
    schema: &'a Schema,
) -> impl Iterator<Item = (&'a str, usize)> {
    let features = candidates.chunk_by(|a, b| a.rule.feature == b.rule.feature);
    let truncated = features.map(|splits| &splits[0]).filter(|split| split.omitted_count > 0);
    truncated.map(|split| {
        (&schema.features()[split.rule.feature as usize].name[..], split.omitted_count)
    })
}

/// What holds for the rows that go left.
fn condition(cut: &Candidate, schema: &Schema) -> String {
    Wording::new(schema).conditions(&cut.rule, 2).swap_remove(0)
}

/// Six decimals, so that a column lines up, unless they would hide the number or bloat it.
fn score(number: f64) -> String {
    match number.abs() {
        0.0 | 1e-4..1e12 => format!("{number:.6}"),
        _ => format!("{number:.5e}"),
    }
}

fn write_table(out: &mut dyn Write, cuts: &[Candidate], schema: &Schema) -> io::Result<()> {
    if cuts.is_empty() {
        return writeln!(out, "There is no cut to make.");
    }
    let conditions = Vec::from_iter(cuts.iter().map(|cut| inert(&condition(cut, schema)).into()));
    let width = column_width(conditions.iter().map(String::as_str).chain(["cut"]));
    let most = |of: fn(&Candidate) -> f64| cuts.iter().map(of).fold(f64::MIN, f64::max);
    let wide = score(most(|cut| cut.total)).len().max(11);
    let mut line = |cut: &str, [left, right, gain, after, total]: [String; 5], mark| {
        let cut = padded(cut, width);
        writeln!(
            out,
            "{cut} {left:>7} {right:>7}  {gain:>wide$}  {after:>wide$}  {total:>wide$}{mark}"
        )
    };
    line("cut", ["left", "right", "gain", "impurity", "total"].map(String::from), "")?;
    // Gains that are equal on paper can differ in their last digits.
    let best = most(|cut| cut.gain);
    let tied = best - 1e-12 * best.abs();
    for (cut, condition) in cuts.iter().zip(&conditions) {
        let [left, right] = [cut.left_rows, cut.right_rows].map(|rows| rows.to_string());
        let [gain, impurity, total] = [cut.gain, cut.impurity, cut.total].map(score);
        let mark = if cut.gain >= tied { "  best" } else { "" };
        line(condition, [left, right, gain, impurity, total], mark)?;
    }
    Ok(())
}

/// There can be millions of cuts, so they are written one at a time.
fn write_json(
    out: &mut dyn Write,
    summary: &Value,
    cuts: &[Candidate],
    schema: &Schema,
) -> io::Result<()> {
    let summary = summary.to_string();
    json::write(out, summary.strip_suffix('}').unwrap_or(&summary))?;
    out.write_all(br#","splits":["#)?;
    for (index, cut) in cuts.iter().enumerate() {
        let comma = if index > 0 { "," } else { "" };
        json::write(out, &format!("{comma}\n{}", to_json(cut, schema)))?;
    }
    writeln!(out, "]}}")
}

fn to_json(cut: &Candidate, schema: &Schema) -> Value {
    let feature = &schema.features()[cut.rule.feature as usize];
    let mut object = json!({
        "feature": feature.name,
        "condition": condition(cut, schema),
        "left_rows": cut.left_rows,
        "right_rows": cut.right_rows,
        "gain": json::number(cut.gain),
        "impurity": json::number(cut.impurity),
        "total": json::number(cut.total),
        "score": json::number(cut.total),
    });
    let names = feature.levels().map_or(&[][..], |levels| levels);
    let levels = |codes: &[u32]| codes.iter().map(|&code| names[code as usize].as_str()).collect();
    let (key, left) = match &cut.rule.test {
        Test::AtMost { threshold, .. } => ("threshold", json::number(*threshold)),
        Test::Present => ("threshold", json::number(f64::INFINITY)),
        Test::Equals(level) => ("levels", levels(&[*level])),
        Test::Levels(routes) => {
            let left = routes.iter().filter(|route| route.branch == 0);
            ("levels", levels(&Vec::from_iter(left.map(|route| route.level))))
        }
        Test::EachLevel => ("levels", names.into()),
        Test::Among(values) => ("values", values.iter().map(|&v| json::number(v)).collect()),
    };
    object[key] = left;
    if let Some(branch) = cut.rule.missing.branch() {
        object["missing"] = if branch == 0 { "left" } else { "right" }.into();
    }
    object
}
