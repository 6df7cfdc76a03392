//! `bosket predict`: a line of CSV for each row of a table.

use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bosket::data::alignment::AlignmentReport;
use bosket::export::number::exact;
use bosket::ndarray::Array2;
use bosket::table::Rows;
use bosket::{Frame, Model, Prediction, Predictions};
use rayon::prelude::*;

use crate::failure::{Usage, tell};
use crate::input::{self, TableArgs};
use crate::output::Output;
use crate::spreadsheet::{CellFormatter, EscapeArgs, EscapedCells};

#[derive(clap::Args)]
pub struct Args {
    /// A model saved by `bosket fit`
    model: PathBuf,
    /// Add a column with the probability of each class
    #[arg(long)]
    proba: bool,
    /// Copy this column of the table after the predictions; may be repeated
    #[arg(long, value_name = "COLUMN")]
    id: Vec<String>,
    #[command(flatten)]
    escape: EscapeArgs,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let inputs = [args.model.as_path(), &args.table.data];
    input::check_apart(&args.model, &args.table.data)?;
    let output = Output::new(args.output.as_deref(), &inputs)?;
    let model = input::model(&args.model)?;
    let classes = model.schema().task().classes().unwrap_or_default();
    let no_classes = Usage("--proba needs classes, but this model predicts a number".into());
    ensure!(!args.proba || !classes.is_empty(), no_classes);

    let (schema, needed) = (model.schema(), model.used_features());
    let (names, first, rest) = args.table.read(|table, header| {
        let mut batches = table.batches(schema, needed, header, &args.id)?;
        // Nothing is written for a table that is faulty from the start.
        Ok((batches.carried().to_vec(), batches.next().transpose()?, batches))
    })?;
    let formatter = args.escape.build_formatter(&output);
    let lines = Lines { model: &model, proba: args.proba, formatter };
    let mut escapes = EscapedCells::default();
    let (mut report, mut fault) = (AlignmentReport::default(), None);
    let written = output.write(|out| {
        writeln!(out, "{}", formatter.format_header(&lines.list_columns(&names), &mut escapes))?;
        for rows in first.map(Ok).into_iter().chain(rest) {
            let batch = rows.with_context(|| input::name(&args.table.data)).and_then(|mut rows| {
                let unparsed = std::mem::take(&mut rows.unparsed);
                report.merge(model.check_input(&rows.frame)?.with_unparsed(unparsed));
                lines.predict_batch(rows)
            });
            // Failing to write is what leaves an old file as it was.
            let batch = batch.map_err(|error| io::Error::other(fault.insert(error).to_string()))?;
            for (part, part_escapes) in lines.format_batch(&batch) {
                out.write_all(part.as_bytes())?;
                escapes.merge(&part_escapes);
            }
        }
        Ok(())
    });
    print_warnings(&report);
    escapes.warn_if_any();
    fault.map_or(written, Err)
}

/// The text of at most this many probabilities is in memory at once.
const MAX_BUFFERED_PROBABILITIES: usize = 1 << 21;

struct PredictedBatch {
    predictions: Predictions,
    probabilities: Option<Array2<f64>>,
    carried: Vec<Vec<String>>,
}

struct Lines<'a> {
    model: &'a Model,
    proba: bool,
    formatter: CellFormatter,
}

impl Lines<'_> {
    fn classes(&self) -> &[String] {
        self.model.schema().task().classes().unwrap_or_default()
    }

    fn list_columns(&self, carried: &[String]) -> Vec<String> {
        let shares = self.classes().iter().filter(|_| self.proba).map(|class| format!("p_{class}"));
        ["prediction".into()].into_iter().chain(shares).chain(carried.iter().cloned()).collect()
    }

    fn predict_batch(&self, Rows { frame, carried, .. }: Rows) -> Result<PredictedBatch> {
        let probabilities = self.proba.then(|| self.model.predict_proba(&frame)).transpose()?;
        Ok(PredictedBatch { predictions: self.model.predict(&frame)?, probabilities, carried })
    }

    /// The lines for a batch, in parts. Writing numbers takes longer than predicting them.
    fn format_batch(&self, batch: &PredictedBatch) -> impl Iterator<Item = (String, EscapedCells)> {
        let column_count = batch.probabilities.as_ref().map_or(1, Array2::ncols);
        let chunk_rows = MAX_BUFFERED_PROBABILITIES.div_ceil(column_count);
        let mut predictions = batch.predictions.iter().enumerate();
        let chunks = std::iter::from_fn(move || {
            Some(Vec::from_iter(predictions.by_ref().take(chunk_rows))).filter(|c| !c.is_empty())
        });
        chunks.flat_map(move |chunk| self.format_rows(batch, chunk))
    }

    fn format_rows(
        &self,
        batch: &PredictedBatch,
        predictions: Vec<(usize, Prediction<'_>)>,
    ) -> Vec<(String, EscapedCells)> {
        let labels = self.formatter.format_labels(self.classes());
        let add_line = |(mut text, mut escapes): (String, EscapedCells), (row, prediction)| {
            match prediction {
                Prediction::Class { code, .. } => {
                    let (label, label_escapes) = &labels[code as usize];
                    text += label;
                    escapes.merge(label_escapes);
                }
                Prediction::Number(number) => text += &exact(number),
            }
            let shares =
                batch.probabilities.iter().flat_map(|all| all.row(row)).map(|&share| exact(share));
            let carried = batch
                .carried
                .iter()
                .map(|cells: &Vec<String>| self.formatter.format_cell(&cells[row], &mut escapes));
            shares.chain(carried).for_each(|cell| text.extend([",", &cell]));
            (text + "\n", escapes)
        };
        predictions.into_par_iter().fold(Default::default, add_line).collect()
    }
}

/// Reads the columns that a model splits on, and warns of values that it takes as missing.
pub fn read(args: &TableArgs, model: &Model) -> Result<Frame<'static>> {
    let needed = model.used_features();
    let rows = args.read(|table, header| table.by_schema(model.schema(), needed, header))?;
    print_warnings(&model.check_input(&rows.frame)?.with_unparsed(rows.unparsed));
    Ok(rows.frame)
}

pub fn print_warnings(report: &AlignmentReport) {
    report.format_warnings().iter().for_each(|warning| tell("warning", warning));
}
