//! Metrics and the confusion matrix, for people and as JSON.

use std::io::{self, Write};

use anyhow::Result;
use bosket::eval::Confusion;
use bosket::export::number::within;
use bosket::export::terminal::{column_width, inert, padded};
use bosket::{Evaluation, Metric, Task};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Value, json};

use crate::failure::Usage;
use crate::json;

/// With more classes, a confusion matrix does not fit a screen.
const CLASSES_SHOWN: usize = 26;

#[derive(clap::Args)]
pub struct MetricArgs {
    /// The main score [default: accuracy for classes, r2 for numbers]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Metric::ALL.map(Metric::name)).try_map(|name| name.parse::<Metric>()))]
    metric: Option<Metric>,
}

impl MetricArgs {
    pub fn for_task(&self, task: &Task) -> Result<Metric, Usage> {
        let metric = self.metric.unwrap_or(Metric::default_for(task));
        metric.check(task).map(|()| metric).map_err(|error| Usage(error.to_string()))
    }
}

/// A number to about four digits.
pub fn brief(number: f64) -> String {
    within(number, number.abs() * 1e-4)
}

/// A standard error, to about two digits.
pub fn rough(error: f64) -> String {
    within(error, error / 20.0)
}

/// Adds the main score, all scores and any confusion matrix to a report.
pub fn add_json(report: &mut Value, evaluation: &Evaluation, (metric, score): (Metric, f64)) {
    report["metric"] = metric.name().into();
    report["score"] = json::number(score);
    let scores = evaluation.scores().into_iter();
    report["scores"] = scores.map(|(metric, score)| (metric.name(), json::number(score))).collect();
    if let Some(confusion) = evaluation.confusion() {
        let rows = Vec::from_iter(confusion.weights().outer_iter().map(|row| row.to_vec()));
        report["confusion"] = json!({ "classes": confusion.classes(), "weights": rows });
    }
}

/// All scores, and any confusion matrix.
pub fn write(
    out: &mut dyn Write,
    evaluation: &Evaluation,
    weight_column: Option<&str>,
) -> io::Result<()> {
    if let Some(column) = weight_column {
        writeln!(out, "Scores and counts are weighted by {}.", inert(column))?;
    }
    let scores = evaluation.scores().into_iter();
    write_grid(out, scores.map(|(metric, score)| vec![metric.to_string(), brief(score)]), false)?;
    if evaluation.classes().is_some_and(|classes| classes.len() > CLASSES_SHOWN) {
        return writeln!(out, "\nThe confusion matrix is large; get it with --json.");
    }
    let Some(confusion) = evaluation.confusion() else { return Ok(()) };
    writeln!(out)?;
    write_confusion(out, &confusion)
}

fn write_confusion(out: &mut dyn Write, confusion: &Confusion) -> io::Result<()> {
    let (classes, weights) = (confusion.classes(), confusion.weights());
    let top = [&["true \\ predicted".to_owned()], classes].concat();
    let cell =
        |&weight: &f64| if weight.fract() == 0.0 { within(weight, 0.0) } else { brief(weight) };
    let rows = (classes.iter().zip(weights.outer_iter()))
        .map(|(class, row)| [class.clone()].into_iter().chain(row.iter().map(cell)).collect());
    write_grid(out, [top].into_iter().chain(rows), true)
}

/// Lines up cells. The first column is flush left, and the others left or right.
pub fn write_grid(
    out: &mut dyn Write,
    rows: impl Iterator<Item = Vec<String>>,
    flush_right: bool,
) -> io::Result<()> {
    let rows =
        Vec::from_iter(rows.map(|row| Vec::from_iter(row.iter().map(|c| inert(c).to_string()))));
    let columns = 0..rows.iter().map(Vec::len).max().unwrap_or(0);
    let widths =
        Vec::from_iter(columns.map(|at| column_width(rows.iter().filter_map(|r| r.get(at)))));
    for row in &rows {
        let cells = row.iter().zip(&widths).enumerate().map(|(at, (cell, &width))| {
            let left = padded(cell, width);
            if flush_right && at > 0 { format!("{}{cell}", &left[cell.len()..]) } else { left }
        });
        writeln!(out, "{}", Vec::from_iter(cells).join("  ").trim_end())?;
    }
    Ok(())
}
