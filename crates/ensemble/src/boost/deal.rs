//! Settles each row's weight, and whether it trains or is held out, one part of a table at a time.
//!
//! A small value passes from each part to the next, so that the rows fare as in the whole table.

use std::sync::Arc;

use bosket_data::bins::{Edges, Survey, lot};
use bosket_data::fraction::multiply_count;
use bosket_data::memory::check_growth;
use bosket_data::{DataError, Dataset, OutOfMemory, TargetValues, Task};
use bosket_learn::{ClassWeight, FitError, Parameters};
use serde::{Deserialize, Serialize};

use super::{Boost, Shard, held_out};

/// Above this many rows, `auto` holds some out.
const MANY_ROWS: usize = 10_000;

/// For each class, its weight and how many rows have some. Numbers count as one class.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Census(Vec<(f64, usize)>);

impl Census {
    /// Counts the next part of the table too.
    #[must_use]
    pub fn with(mut self, part: &Dataset<'_>) -> Self {
        self.0.resize(part.target().task().outputs(), (0.0, 0));
        for row in 0..part.rows() {
            let ((total, rows), weight) = (&mut self.0[stratum(part, row)], part.weight(row));
            (*total, *rows) = (*total + weight, *rows + usize::from(weight > 0.0));
        }
        self
    }
}

/// How the rows of a table are divided, as of the start of one of its parts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Deal {
    factors: Option<Vec<f64>>,
    /// For each class, how many rows are to come, and how many of those are to be held out.
    quotas: Vec<[f64; 2]>,
    seed: u64,
    max_bins: u8,
    /// How many rows with weight came before, and how many of those train.
    before: [usize; 2],
    training_rows: usize,
}

/// One part of a table, with class weights applied and its rows divided.
#[derive(Debug)]
pub struct Hand<'a> {
    pub(super) data: Dataset<'a>,
    pub(super) training: Vec<u32>,
    pub(super) held_out: Vec<u32>,
    position: usize,
    training_rows: usize,
    max_bins: u8,
}

impl Boost {
    /// Starts to divide a table, from the census of all of its parts in order. Each class gives its
    /// share of held-out rows, but never its last row.
    #[doc(hidden)]
    pub fn deal(&self, task: &Task, Census(classes): Census) -> Result<Deal, FitError> {
        self.check()?;
        let factors = self.class_weight.factors(task, || classes.iter().map(|c| c.0).collect())?;
        let counts = |class: usize| factors.as_ref().is_none_or(|factors| factors[class] > 0.0);
        let rows = classes.iter().enumerate().map(|(class, c)| c.1 * usize::from(counts(class)));
        let all: usize = rows.clone().sum();
        let holds_out = self.early_stopping.is_on(all > MANY_ROWS);
        let share = if holds_out { self.validation_fraction } else { 0.0 };
        let held_out = |rows| multiply_count(share, rows).round().min(rows as f64 - 1.0).max(0.0);
        let quotas = Vec::from_iter(rows.map(|rows| [rows as f64, held_out(rows)]));
        let training_rows = all - quotas.iter().map(|quota| quota[1] as usize).sum::<usize>();
        let (seed, max_bins) = (!self.seed, self.max_bins as u8);
        Ok(Deal { factors, quotas, seed, max_bins, before: [0; 2], training_rows })
    }
}

impl Deal {
    /// Divides the next part, and moves on to the one after it. `None` if no row has weight.
    pub fn hand<'a>(&mut self, part: &'a Dataset<'_>) -> Result<Option<Hand<'a>>, FitError> {
        let data = match ClassWeight::weigh(part, self.factors.as_deref()) {
            Err(DataError::ZeroWeights) => return Ok(None),
            weighed => weighed?,
        };
        let (mut training, mut held_out) = (held_out::with_weight(&data), Vec::new());
        check_score_memory(data.target().task(), training.len())?;
        let ([mut drawn, position], rows) = (self.before, training.len());
        if self.quotas.iter().any(|quota| quota[1] > 0.0) {
            (training, held_out) = training.into_iter().partition(|&row| {
                let [left, wanted] = &mut self.quotas[stratum(&data, row as usize)];
                let is_held = lot(self.seed, drawn as u64) * *left < *wanted;
                (*left, *wanted, drawn) = (*left - 1.0, *wanted - f64::from(is_held), drawn + 1);
                !is_held
            });
        }
        self.before = [self.before[0] + rows, position + training.len()];
        let Self { training_rows, max_bins, .. } = *self;
        Ok(Some(Hand { data, training, held_out, position, training_rows, max_bins }))
    }
}

impl Hand<'_> {
    /// Surveys the part. The surveys of all parts, merged, give the edges.
    pub fn survey(&self) -> Survey {
        let Self { ref data, ref training, position, training_rows, max_bins, .. } = *self;
        Survey::of_shard(data.frame(), training, max_bins, position, training_rows)
    }

    /// Bins the part.
    pub fn shard(&self, edges: &Arc<[Edges]>) -> Shard {
        Shard::new(edges, (&self.data, &self.training), (&self.data, &self.held_out), self.position)
    }
}

/// Fails unless a shard can hold a score for each class of `row_count` rows.
pub(super) fn check_score_memory(task: &Task, row_count: usize) -> Result<(), OutOfMemory> {
    check_growth(row_count.saturating_mul(task.outputs() * size_of::<f64>()))
}

#[inline]
fn stratum(data: &Dataset<'_>, row: usize) -> usize {
    match data.target().values() {
        TargetValues::Classes(codes) => codes[row] as usize,
        TargetValues::Numbers(_) => 0,
    }
}
