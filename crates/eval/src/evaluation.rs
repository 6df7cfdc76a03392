//! Predictions beside the truth, in memory proportional to the number of rows.

use bosket_data::{Dataset, Target, Task};
use bosket_model::{Model, best_class};
use ndarray::{Array2, ArrayView2};

use crate::confusion::{ClassScores, average_scores};
use crate::ranking::RocAccumulator;
use crate::{Confusion, EvalError, Metric, residuals};

/// With more classes, probabilities are predicted a block of rows at a time and not retained.
const MAX_RETAINED_CLASSES: usize = 16;

/// The number of probabilities in such a block.
const BLOCK_VALUES: usize = 1 << 19;

/// A row that has weight. Classes are given by their codes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Row {
    pub target: f64,
    pub predicted: f64,
    /// The probability given to the true class. 0 for regression.
    pub target_probability: f64,
    pub weight: f64,
}

/// What `roc_auc` needs beyond the rows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ranking {
    /// Equally many for each row: those of the task's first classes, which the model knows.
    Probabilities(Vec<f64>),
    Area(Result<f64, EvalError>),
}

/// What was predicted for some rows and what was true, ready to be scored by any metric.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    pub(crate) task: Task,
    /// At least one.
    pub(crate) rows: Vec<Row>,
    pub(crate) ranking: Ranking,
}

impl Evaluation {
    /// Predicts the rows. Classes are matched by name, and one that the model has never seen
    /// counts as predicted wrongly.
    pub fn new(model: &Model, data: &Dataset<'_>) -> Result<Self, EvalError> {
        Self::predict_rows(model, data, true)
    }

    /// The [score](Self::score) of [`Self::new`], without the work that only other metrics need.
    pub fn score_model(
        model: &Model,
        data: &Dataset<'_>,
        metric: Metric,
    ) -> Result<f64, EvalError> {
        Self::predict_rows(model, data, metric == Metric::RocAuc)?.score(metric)
    }

    /// Takes predictions from anywhere: for each row of the data, the probability of each of its
    /// classes or one number.
    pub fn from_outputs(
        data: &Dataset<'_>,
        outputs: ArrayView2<'_, f64>,
    ) -> Result<Self, EvalError> {
        Self::gather_outputs(data.target().task(), data, outputs)
    }

    /// Unless `needs_roc_auc` is set, the result may be unable to give that metric.
    fn predict_rows(
        model: &Model,
        data: &Dataset<'_>,
        needs_roc_auc: bool,
    ) -> Result<Self, EvalError> {
        let task = model.schema().task();
        match task.classes().map(<[_]>::len) {
            None => {
                let predictions = model.predict(data)?;
                let numbers = ndarray::aview1(predictions.numbers().unwrap_or_default());
                Self::gather_outputs(task, data, numbers.insert_axis(ndarray::Axis(1)))
            }
            Some(..=MAX_RETAINED_CLASSES) => {
                Self::gather_outputs(task, data, model.predict_proba(data)?.view())
            }
            Some(_) => Self::predict_blocks(model, data, needs_roc_auc),
        }
    }

    fn predict_blocks(
        model: &Model,
        data: &Dataset<'_>,
        needs_roc_auc: bool,
    ) -> Result<Self, EvalError> {
        let output_count = model.schema().task().outputs();
        let target = align_target(data, model.schema().task())?;
        let (row_indices, block_rows) =
            (Vec::from_iter(data.present_rows()), (BLOCK_VALUES / output_count).max(1));
        let predict_block = |indices: &[usize]| -> Result<Vec<f64>, EvalError> {
            let probabilities = model.predict_proba(&data.frame().select(indices)?)?;
            Ok(probabilities.into_raw_vec_and_offset().0)
        };
        let mut rows = Vec::with_capacity(row_indices.len());
        for indices in row_indices.chunks(block_rows) {
            let probabilities = predict_block(indices)?;
            if !are_finite(&probabilities) {
                return Err(EvalError::Outputs { rows: data.rows(), columns: output_count });
            }
            let block = indices.iter().zip(probabilities.chunks_exact(output_count));
            rows.extend(block.map(|(&row, outputs)| Row::new(&target, data, row, outputs)));
        }
        let accumulator = match needs_roc_auc {
            true => RocAccumulator::new(&rows, target.task().outputs(), output_count),
            false => Err(EvalError::Unsuited(Metric::RocAuc)),
        };
        let area = accumulator.and_then(|mut accumulator| {
            for (indices, rows) in row_indices.chunks(block_rows).zip(rows.chunks(block_rows)) {
                accumulator.add_rows(rows, &predict_block(indices)?);
            }
            Ok(accumulator.compute_area())
        });
        Ok(Self { task: target.task().clone(), rows, ranking: Ranking::Area(area) })
    }

    fn gather_outputs(
        task: &Task,
        data: &Dataset<'_>,
        all: ArrayView2<'_, f64>,
    ) -> Result<Self, EvalError> {
        let (target, output_count) = (align_target(data, task)?, task.outputs());
        let unusable = EvalError::Outputs { rows: data.rows(), columns: output_count };
        let all = all.as_standard_layout();
        let Some(all) = all.as_slice().filter(|_| all.dim() == (data.rows(), output_count)) else {
            return Err(unusable);
        };
        let (mut rows, mut retained) =
            (Vec::with_capacity(data.rows()), Vec::with_capacity(all.len()));
        for row in data.present_rows() {
            let outputs = &all[row * output_count..][..output_count];
            retained.extend_from_slice(outputs);
            rows.push(Row::new(&target, data, row, outputs));
        }
        if !are_finite(&retained) {
            return Err(unusable);
        }
        let ranking = match task.classes() {
            Some(_) => Ranking::Probabilities(retained),
            None => Ranking::Area(Err(EvalError::Unsuited(Metric::RocAuc))),
        };
        Ok(Self { task: target.task().clone(), rows, ranking })
    }

    /// The number of rows that have weight.
    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// The score by one metric.
    ///
    /// # Errors
    /// If the metric is for the other task, or is `roc_auc` and all rows have one class.
    pub fn score(&self, metric: Metric) -> Result<f64, EvalError> {
        metric.check(&self.task)?;
        Ok(match metric {
            Metric::Accuracy => self.mean(|row| f64::from(row.predicted == row.target)),
            Metric::Precision(average) => {
                average_scores(&self.score_classes(), average, |class| class.precision)
            }
            Metric::Recall(average) => {
                average_scores(&self.score_classes(), average, |class| class.recall)
            }
            Metric::F1(average) => average_scores(&self.score_classes(), average, |class| class.f1),
            Metric::LogLoss => {
                self.mean(|row| -libm::log(row.target_probability.max(f64::EPSILON)))
            }
            Metric::RocAuc => self.compute_roc_auc()?,
            Metric::MeanSquaredError => self.mean(|row| (row.target - row.predicted).powi(2)),
            Metric::RootMeanSquaredError => residuals::root_mean_squared_error(self),
            Metric::MeanAbsoluteError => self.mean(|row| (row.target - row.predicted).abs()),
            Metric::R2 => residuals::r2(self),
        })
    }

    /// The score by every metric that is defined for these rows.
    pub fn scores(&self) -> Vec<(Metric, f64)> {
        let scored = |metric| Some((metric, self.score(metric).ok()?));
        Metric::ALL.into_iter().filter_map(scored).collect()
    }

    /// The model's classes and then those that only the data has, or `None` for regression.
    pub fn classes(&self) -> Option<&[String]> {
        self.task.classes()
    }

    /// Which classes were taken for which, or `None` for regression.
    pub fn confusion(&self) -> Option<Confusion> {
        let classes = self.task.classes()?.to_vec();
        let mut weights = Array2::zeros((classes.len(), classes.len()));
        for row in &self.rows {
            weights[(row.target as usize, row.predicted as usize)] += row.weight;
        }
        Some(Confusion { classes, weights })
    }

    /// Avoids the confusion matrix, which is quadratic in the number of classes.
    fn score_classes(&self) -> Vec<ClassScores> {
        let [mut correct, mut actual, mut predicted] =
            std::array::from_fn(|_| vec![0.0; self.task.outputs()]);
        for row in &self.rows {
            actual[row.target as usize] += row.weight;
            predicted[row.predicted as usize] += row.weight;
            correct[row.target as usize] += f64::from(row.predicted == row.target) * row.weight;
        }
        let classes = 0..correct.len();
        classes.map(|c| ClassScores::from_weights(correct[c], actual[c], predicted[c])).collect()
    }

    fn compute_roc_auc(&self) -> Result<f64, EvalError> {
        let probabilities = match &self.ranking {
            Ranking::Area(area) => return area.clone(),
            Ranking::Probabilities(probabilities) => probabilities,
        };
        let output_count = probabilities.len() / self.rows.len();
        let mut accumulator = RocAccumulator::new(&self.rows, self.task.outputs(), output_count)?;
        accumulator.add_rows(&self.rows, probabilities);
        Ok(accumulator.compute_area())
    }

    /// The weighted mean of a term of each row.
    pub(crate) fn mean(&self, term: impl Fn(&Row) -> f64) -> f64 {
        // Relative to the heaviest, weights of any unit leave the products in range.
        let unit = self.rows.iter().map(|row| row.weight).fold(0.0, f64::max);
        let (mut sum, mut total) = (0.0, 0.0);
        for row in &self.rows {
            sum += row.weight / unit * term(row);
            total += row.weight / unit;
        }
        sum / total
    }
}

impl Row {
    #[inline]
    fn new(aligned_target: &Target, data: &Dataset<'_>, row: usize, outputs: &[f64]) -> Self {
        let target = aligned_target.value(row);
        let (predicted, target_probability) = match aligned_target.task().classes() {
            Some(_) => {
                (best_class(outputs).into(), outputs.get(target as usize).copied().unwrap_or(0.0))
            }
            None => (outputs[0], 0.0),
        };
        Self { target, predicted, target_probability, weight: data.weight(row) }
    }
}

fn align_target(data: &Dataset<'_>, task: &Task) -> Result<Target, EvalError> {
    data.target().aligned(task).ok_or_else(|| EvalError::Task(data.target().name().to_owned()))
}

/// Does not short-circuit, so that the loop is vectorized.
fn are_finite(outputs: &[f64]) -> bool {
    outputs.iter().fold(true, |all, output| all & output.is_finite())
}
