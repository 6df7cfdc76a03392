//! The score of the best constant prediction, which a useful model must beat.

use crate::evaluation::{Ranking, Row};
use crate::{EvalError, Evaluation, Metric};

impl Evaluation {
    /// The score of giving all these rows the same prediction: the class frequencies, the median
    /// for `mae`, or else the mean. For `roc_auc` it is 0.5.
    ///
    /// # Errors
    /// If the metric is for the other task.
    pub fn score_baseline(&self, metric: Metric) -> Result<f64, EvalError> {
        let mut probabilities = vec![0.0; self.task.classes().map_or(0, <[_]>::len)];
        let predicted = match metric {
            _ if self.task.classes().is_some() => {
                self.rows.iter().for_each(|row| probabilities[row.target as usize] += row.weight);
                let total_weight: f64 = probabilities.iter().sum();
                probabilities.iter_mut().for_each(|weight| *weight /= total_weight);
                bosket_model::best_class(&probabilities).into()
            }
            Metric::MeanAbsoluteError => compute_median(&self.rows),
            _ => {
                // Measured from one of the targets, the mean of a constant is exact.
                let origin = self.rows[0].target;
                origin + self.mean(|row| row.target - origin)
            }
        };
        let rows = self.rows.iter().map(|&row| {
            let target_probability = probabilities.get(row.target as usize).copied().unwrap_or(0.0);
            Row { predicted, target_probability, ..row }
        });
        let ranking = Ranking::Area(Ok(0.5));
        Self { task: self.task.clone(), rows: rows.collect(), ranking }.score(metric)
    }
}

/// The lower weighted median of the targets.
fn compute_median(rows: &[Row]) -> f64 {
    let mut targets = Vec::from_iter(rows.iter().map(|row| (row.target, row.weight)));
    targets.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut remaining_weight = targets.iter().map(|&(_, weight)| weight).sum::<f64>() / 2.0;
    let median = targets.iter().find(|&&(_, weight)| {
        remaining_weight -= weight;
        remaining_weight <= 0.0
    });
    median.unwrap_or(&targets[targets.len() - 1]).0
}
