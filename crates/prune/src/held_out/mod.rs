//! The loss of every step of a sequence on rows that its tree has not seen.

mod walker;

use bosket_data::Dataset;
use bosket_model::{Bound, Input, Model};

use crate::sequence::typical_alpha;
use crate::{Estimate, PruneError, Sequence, Step};
use walker::Walker;

/// The loss of a tree that predicts classes: 1 for a wrong code, and 0 for the right one.
pub fn misclassification(target: f64, prediction: f64) -> f64 {
    f64::from(target != prediction)
}

/// Sums over rows of `w l`, `w² l` and `w² l²`, for weights `w` and losses `l`.
type Sums = [f64; 3];

/// Held-out losses, summed for each step of a sequence.
#[derive(Clone, Debug)]
pub struct HeldOut {
    pub(crate) steps: Vec<Step>,
    /// The leaves of the tree itself, which can be more than those of the first step.
    pub(crate) unpruned_leaves: usize,
    sums: Vec<Sums>,
    /// The sums of `w` and `w²`.
    weights: [f64; 2],
    /// Weights and losses are kept in these units, in which their squares stay in range.
    weight_unit: f64,
    loss_unit: f64,
}

impl HeldOut {
    /// Scores rows of the data that the tree's own rows came from, so that their columns and codes
    /// are the tree's. `loss` is given a target and a prediction: numbers, or codes of classes.
    pub fn from_rows(
        sequence: &Sequence<'_>,
        data: &Dataset<'_>,
        rows: &[usize],
        loss: impl Fn(f64, f64) -> f64,
    ) -> Self {
        let mut walker = Walker::new(sequence, data, loss);
        let columns = data.frame().columns();
        for &row in rows {
            let value_of = |feature: usize| columns.get(feature).map_or(f64::NAN, |c| c.value(row));
            walker.add(value_of, data.target().value(row), data.weight(row));
        }
        walker.finish()
    }

    /// Scores other data by the sequence of `model`. Columns, levels and classes are matched by name.
    pub fn from_data(
        sequence: &Sequence<'_>,
        model: &Model,
        data: &Dataset<'_>,
        loss: impl Fn(f64, f64) -> f64,
    ) -> Result<Self, PruneError> {
        const BLOCK: usize = 256;
        if sequence.tree != model.tree() {
            return Err(PruneError::OtherModel);
        }
        let disagree = || PruneError::Task(data.target().name().to_owned());
        let target = data.target().aligned(model.schema().task()).ok_or_else(disagree)?;
        let (input, mut buffer) = (data.bind(model)?, Vec::new());
        let mut walker = Walker::new(sequence, data, loss);
        for first in (0..data.rows()).step_by(BLOCK) {
            let rows = first..data.rows().min(first + BLOCK);
            let block = input.block(rows.clone(), &mut buffer);
            for row in rows {
                let value_of = |feature| block.value(row - first, feature);
                walker.add(value_of, target.value(row), data.weight(row));
            }
        }
        Ok(walker.finish())
    }

    /// No rows yet, for a sequence that was fitted to `data` and is to be cross-validated on it.
    pub fn empty(sequence: &Sequence<'_>, data: &Dataset<'_>) -> Self {
        let steps = sequence.steps().to_vec();
        let root = steps[steps.len() - 1].risk;
        Self {
            sums: vec![Sums::default(); steps.len()],
            steps,
            unpruned_leaves: sequence.tree.leaves(),
            weights: [0.0; 2],
            weight_unit: data.weights().map_or(1.0, |all| all.iter().copied().fold(0.0, f64::max)),
            loss_unit: if root.is_normal() && sequence.tree.width() == 1 {
                root.abs()
            } else {
                1.0
            },
        }
    }

    /// Adds the rows of a fold. Each step is charged with the loss of the fold's
    /// subtree at that step's [typical alpha](Sequence::typical_alpha).
    pub fn add_fold(&mut self, fold: &Self) {
        let (w, l) = (fold.weight_unit / self.weight_unit, fold.loss_unit / self.loss_unit);
        let scales = [w * l, w * w * l, (w * l).powi(2)];
        let mut theirs = 0;
        for (step, sums) in self.sums.iter_mut().enumerate() {
            let alpha = typical_alpha(&self.steps, step);
            theirs +=
                fold.steps[theirs + 1..].iter().take_while(|s| s.is_reached_by(alpha)).count();
            (0..3).for_each(|term| sums[term] += scales[term] * fold.sums[theirs][term]);
        }
        self.weights[0] += w * fold.weights[0];
        self.weights[1] += w * w * fold.weights[1];
    }

    /// The mean loss of each step, and its standard error over the rows.
    pub fn estimates(&self) -> Result<Vec<Estimate>, PruneError> {
        let [weight, square] = self.weights;
        let estimate = |&[first, mixed, second]: &Sums| {
            let mean = first / weight;
            let spread = second - mean * (2.0 * mixed - mean * square);
            let estimate = Estimate {
                loss: self.loss_unit * mean.max(0.0),
                standard_error: self.loss_unit * (spread.max(0.0).sqrt() / weight),
            };
            (spread + estimate.loss).is_finite().then_some(estimate).ok_or(PruneError::Loss)
        };
        self.sums.iter().map(estimate).collect()
    }
}
