//! Predictions for the training rows by the trees that never saw them.

use bosket_data::Dataset;
use bosket_data::memory::{check_growth, try_zeroed_vec};
use bosket_eval::{Evaluation, Metric};
use bosket_learn::{FitError, Progress};
use bosket_model::{Model, Notes, correct_probabilities};
use ndarray::{Array2, ArrayView2};

use crate::sampling::Bag;

/// The leaves of about this many pairs of a row and a tree are held at once.
const LEAVES_AT_ONCE: usize = 1 << 22;

/// How a forest does on the rows that its trees did not draw.
#[derive(Clone, Debug)]
pub struct OutOfBag {
    outputs: Array2<f64>,
    never_out: usize,
    score: Option<(Metric, f64)>,
}

impl OutOfBag {
    pub(crate) fn new(
        model: &Model,
        data: &Dataset<'_>,
        bags: &[Bag],
        progress: Progress<'_>,
    ) -> Result<Self, FitError> {
        let (row_count, output_count) = (data.rows(), model.base().len());
        let mut outputs = try_zeroed_vec(&[row_count, output_count])?;
        let all_rows = Vec::from_iter(0..row_count);
        let chunk_size = LEAVES_AT_ONCE.div_ceil(bags.len() + data.frame().columns().len());
        let chunks = all_rows.chunks(chunk_size).zip(outputs.chunks_mut(chunk_size * output_count));
        for (rows, outputs) in chunks {
            let leaves = model.apply(data.frame().select(rows)?)?;
            let row_outputs = outputs.chunks_exact_mut(output_count);
            for ((&row, leaves), outputs) in rows.iter().zip(leaves.rows()).zip(row_outputs) {
                let trees = model.members().iter().zip(bags).zip(leaves);
                let unsampled = trees.filter(|((_, bag), _)| !bag.contains(row));
                let values = unsampled.map(|((member, _), &leaf)| member.tree.value(leaf as usize));
                if average_values(values, outputs) > 0 && data.target().task().classes().is_some() {
                    correct_probabilities(outputs);
                }
            }
            progress.advance(rows.len() as f64 / row_count as f64)?;
        }
        // Scoring copies the outputs.
        check_growth(size_of_val(&*outputs))?;
        let outputs = Array2::from_shape_vec((row_count, output_count), outputs)
            .expect("the buffer was allocated with this shape");
        let is_out = |row: usize| !f64::is_nan(outputs[[row, 0]]);
        let never_out = data.present_rows().filter(|&row| !is_out(row)).count();
        let metric = Metric::default_for(data.target().task());
        // There is no score if no row was ever out, or too few for the metric.
        let weights = (0..data.rows()).map(|row| data.weight(row) * f64::from(is_out(row)));
        let scored = data.view().with_weights(weights).ok();
        let score = scored.and_then(|scored| {
            Evaluation::from_outputs(&scored, outputs.view()).ok()?.score(metric).ok()
        });
        Ok(Self { outputs, never_out, score: score.map(|score| (metric, score)) })
    }

    /// For each row, its class probabilities or its one number. NaN for a row that every tree drew.
    pub fn outputs(&self) -> ArrayView2<'_, f64> {
        self.outputs.view()
    }

    /// How many rows every tree drew. They are left out of the score.
    pub fn never_out(&self) -> usize {
        self.never_out
    }

    /// The accuracy or R² over the other rows, if there are enough of them.
    pub fn score(&self) -> Option<f64> {
        self.score.map(|(_, score)| score)
    }

    pub(crate) fn note(&self, notes: Notes) -> Notes {
        let notes = notes.with_score("never_out_of_bag", self.never_out as f64);
        match self.score {
            Some((metric, score)) => {
                notes.with_score("oob_score", score).with_text("oob_metric", metric.name())
            }
            None => notes,
        }
    }
}

/// Writes the mean of `values` to the zeroed `means`, or NaN if there are none. Returns their count.
fn average_values<'a>(values: impl Iterator<Item = &'a [f64]>, means: &mut [f64]) -> u32 {
    let mut count = 0;
    for values in values {
        means.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
        count += 1;
    }
    means.iter_mut().for_each(|sum| *sum /= f64::from(count));
    count
}
