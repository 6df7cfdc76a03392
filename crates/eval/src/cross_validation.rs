//! Fits without each fold in turn, and scores the fold.

use bosket_data::Dataset;
use bosket_model::Model;
use rayon::prelude::*;

use crate::evaluation::Ranking;
use crate::{EvalError, Evaluation, Folds, Metric};

/// The predictions for each fold, by a model that did not see it.
#[derive(Clone, Debug, PartialEq)]
pub struct CrossValidation {
    folds: Vec<Evaluation>,
}

/// Calls `fit` with a copy of the rows outside each fold, in the current rayon pool, and predicts
/// the fold.
///
/// # Errors
/// If the folds are for other data, or a fit fails, or its model has other classes than the data
/// that it was given. If several folds fail, the error is that of the first.
pub fn cross_validate<E: From<EvalError> + Send>(
    data: &Dataset<'_>,
    folds: &Folds,
    fit: impl Fn(&Dataset<'_>) -> Result<Model, E> + Sync,
) -> Result<CrossValidation, E> {
    folds.check(data)?;
    let select = |rows: Vec<usize>| data.select(&rows).map_err(EvalError::from);
    let run = |fold| -> Result<Evaluation, E> {
        let model = fit(&select(folds.train_rows(fold))?)?;
        if model.schema().task() != data.target().task() {
            return Err(EvalError::OtherTarget(data.target().name().to_owned()).into());
        }
        Ok(Evaluation::new(&model, &select(folds.test_rows(fold))?)?)
    };
    // A thread that waits inside a fit takes on other work, so only batches bound the copies alive.
    let batch = rayon::current_num_threads();
    let mut evaluations = Vec::new();
    for first in (0..folds.count()).step_by(batch) {
        let batch = first..folds.count().min(first + batch);
        for evaluation in batch.into_par_iter().map(run).collect::<Vec<_>>() {
            evaluations.push(evaluation?);
        }
    }
    Ok(CrossValidation { folds: evaluations })
}

impl CrossValidation {
    /// Each fold's predictions.
    pub fn folds(&self) -> &[Evaluation] {
        &self.folds
    }

    /// The predictions of all folds together. Unlike a mean of the folds' scores, a score of these
    /// makes sense however small the folds are.
    ///
    /// The probabilities of different models cannot be ranked against each other, so its `roc_auc`
    /// is the [mean](Self::mean) of the folds instead.
    pub fn pooled(&self) -> Evaluation {
        let rows = self.folds.iter().map(|fold| &fold.rows[..]).collect::<Vec<_>>().concat();
        let area = self.mean(Metric::RocAuc).map(|(mean, _)| mean);
        Evaluation { task: self.folds[0].task.clone(), rows, ranking: Ranking::Area(area) }
    }

    /// Each fold's score.
    ///
    /// # Errors
    /// If [`Evaluation::score`] fails for any fold.
    pub fn scores(&self, metric: Metric) -> Result<Vec<f64>, EvalError> {
        self.folds.iter().map(|fold| fold.score(metric)).collect()
    }

    /// The mean of the folds' scores, and its standard error. For `roc_auc`, folds that have only
    /// one class are omitted, and the standard error is NaN if only one fold remains.
    ///
    /// # Errors
    /// If the metric is for the other task, or if no fold remains.
    pub fn mean(&self, metric: Metric) -> Result<(f64, f64), EvalError> {
        let scores = self.folds.iter().map(|fold| fold.score(metric));
        let defined_scores = scores.filter(|score| *score != Err(EvalError::OneClass));
        let scores = defined_scores.collect::<Result<Vec<_>, _>>()?;
        if scores.is_empty() {
            return Err(EvalError::OneClassPerFold { fold_count: self.folds.len() });
        }
        let count = scores.len() as f64;
        // Measured from one of the scores, the mean of equal scores is exact.
        let origin = Some(scores[0]).filter(|score| score.is_finite()).unwrap_or(0.0);
        let mean = origin + scores.iter().map(|score| (score - origin) / count).sum::<f64>();
        let spread = scores.iter().fold(0.0, |norm: f64, score| norm.hypot(score - mean));
        Ok((mean, spread / (count * (count - 1.0)).sqrt()))
    }
}
