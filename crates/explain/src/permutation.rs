//! How much worse a model scores when one column is shuffled.

use bosket_data::{Dataset, Frame};
use bosket_eval::{Evaluation, Metric};
use bosket_model::{Input, Model};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::ExplainError;

/// Measures permutation importances. They mean most on rows that the model was not fitted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Permutation {
    /// The score, or `None` for accuracy or R².
    pub metric: Option<Metric>,
    /// How often each column is shuffled: at least once.
    pub repeats: usize,
    /// Decides the shuffles.
    pub seed: u64,
}

/// How much the score suffers without a feature. Higher is more important, whatever the metric.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Importance {
    /// The mean over the shuffles.
    pub mean: f64,
    /// The standard deviation over the shuffles.
    pub deviation: f64,
}

impl Default for Permutation {
    fn default() -> Self {
        Self { metric: None, repeats: 5, seed: 0 }
    }
}

impl Permutation {
    /// Shuffles each column 5 times, and scores by accuracy or R².
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the score.
    #[must_use]
    pub fn metric(self, metric: impl Into<Option<Metric>>) -> Self {
        Self { metric: metric.into(), ..self }
    }

    /// Sets how often each column is shuffled.
    #[must_use]
    pub fn repeats(self, repeats: usize) -> Self {
        Self { repeats, ..self }
    }

    /// Sets the seed of the shuffles.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The metric by which this model is scored.
    pub fn metric_for(&self, model: &Model) -> Metric {
        self.metric.unwrap_or_else(|| Metric::default_for(model.schema().task()))
    }

    /// The importance of each feature of the model's schema. Rows without weight are left out.
    ///
    /// # Errors
    /// If the data or the metric does not suit the model, or there are no repeats.
    pub fn importances(
        &self,
        model: &Model,
        data: &Dataset<'_>,
    ) -> Result<Vec<Importance>, ExplainError> {
        if self.repeats == 0 {
            return Err(ExplainError::NoRepeats);
        }
        let metric = self.metric_for(model);
        let score = |data: &Dataset<'_>| Evaluation::score_model(model, data, metric);
        let (intact, sign) = (score(data)?, if metric.is_loss() { -1.0 } else { 1.0 });
        let features = model.schema().features();
        let mut importances = vec![Importance::default(); features.len()];
        if model.used_features().is_empty() {
            return Ok(importances);
        }
        // After alignment, each feature has a column of its own under its own name.
        let aligned = Dataset::new(data.align(model)?.to_frame()?, data.target().clone())?;
        let data = &match data.weights() {
            Some(weights) => aligned.with_weights(weights)?,
            None => aligned,
        };
        let measure = |&feature: &usize| {
            let mut seeds = Xoshiro256PlusPlus::seed_from_u64(self.seed);
            let drops = (0..self.repeats).map(|_| {
                let shuffled = shuffle(data, &features[feature].name, seeds.random())?;
                Ok(sign * (intact - score(&replace(data, &shuffled)?)?))
            });
            Ok((feature, Importance::of(&drops.collect::<Result<Vec<_>, ExplainError>>()?)))
        };
        let measured: Result<Vec<_>, ExplainError> =
            model.used_features().par_iter().map(measure).collect();
        measured?.into_iter().for_each(|(feature, found)| importances[feature] = found);
        Ok(importances)
    }
}

impl Importance {
    fn of(drops: &[f64]) -> Self {
        let mean = drops.iter().sum::<f64>() / drops.len() as f64;
        let spread = drops.iter().fold(0.0, |norm: f64, drop| norm.hypot(drop - mean));
        Self { mean, deviation: spread / (drops.len() as f64).sqrt() }
    }
}

/// One column, with the values of the rows that have weight in a random order.
fn shuffle(data: &Dataset<'_>, name: &str, seed: u64) -> Result<Frame<'static>, ExplainError> {
    let mut donors = Vec::from_iter(data.present_rows());
    donors.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    let mut order = Vec::from_iter(0..data.rows());
    data.present_rows().zip(donors).for_each(|(row, donor)| order[row] = donor);
    let columns = data.frame().features().iter().zip(data.frame().columns());
    let named = columns.filter(|(feature, _)| feature.name == name);
    Ok(Frame::new(named.map(|(_, column)| (name, column.view())))?.select(&order)?)
}

/// The data with the only column of `new` in place of its namesake.
fn replace<'a>(data: &'a Dataset<'_>, new: &'a Frame<'_>) -> Result<Dataset<'a>, ExplainError> {
    let columns = data.frame().features().iter().zip(data.frame().columns());
    let frame = Frame::new(columns.map(|(feature, old)| {
        let is_new = feature.name == new.features()[0].name;
        (&feature.name, if is_new { new.columns()[0].view() } else { old.view() })
    }))?;
    let replaced = Dataset::new(frame, data.target().clone())?;
    Ok(match data.weights() {
        Some(weights) => replaced.with_weights(weights)?,
        None => replaced,
    })
}
