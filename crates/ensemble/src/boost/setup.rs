//! What is settled before the first round: the units, the loss, and the best constant answer.

use bosket_data::{DataError, MAX_ROWS, Task};
use bosket_learn::parameters::Value;
use bosket_learn::{FitError, ParameterError};
use bosket_model::Link;

use super::elementary::ln;
use super::rows::Rows;
use super::{Boost, Loss, Objective, Order, Question, quantile};

/// The share that stands in for a class without weight, or a mean of zero, to keep scores finite.
const LEAST_SHARE: f64 = 1e-15;

/// Leaves room below the greatest float for residuals, and for sums of steps that overshoot.
const GREATEST_TARGET: f64 = 1e307;

/// The rows hold their targets and weights divided by units, and all figures here are in those.
pub(super) struct Setup {
    pub loss: Loss,
    pub objective: Objective,
    /// The numbers of training rows and of held-out rows.
    pub rows: [usize; 2],
    /// The total weight of each.
    pub weights: [f64; 2],
    pub target_unit: f64,
    pub weight_unit: f64,
    /// What a Hessian of 1 in a parameter comes to, so that no parameter depends on a unit.
    pub hessian_unit: f64,
    /// The scores before the first round.
    scores: Vec<f64>,
}

impl Setup {
    pub fn new(boost: &Boost, task: &Task, rows: &impl Rows) -> Result<Self, FitError> {
        let unsuited = |expected| ParameterError::invalid("loss", expected, boost.loss.text());
        let classes = task.classes().map(<[_]>::len);
        let loss = match (boost.loss, classes) {
            (Loss::Auto | Loss::LogLoss, Some(_)) => Loss::LogLoss,
            (_, Some(_)) => return Err(unsuited("`log_loss` for classification").into()),
            (Loss::LogLoss, None) => return Err(unsuited("a loss for regression").into()),
            (Loss::Auto, None) => Loss::SquaredError,
            (loss, None) => loss,
        };
        if let Some(share) =
            boost.quantile.filter(|_| !matches!(loss, Loss::Quantile | Loss::Huber))
        {
            let expected = "`none` unless the loss is `quantile` or `huber`";
            return Err(ParameterError::invalid("quantile", expected, share.text()).into());
        }

        let extremes = rows.ask(Question::Extremes)?;
        let (counts, peaks) = ([0, 1].map(|part| extremes.counts[part] as usize), extremes.peaks);
        match counts[0] {
            0 => return Err(DataError::NoRows.into()),
            count if count > MAX_ROWS => return Err(DataError::TooManyRows(count).into()),
            _ if loss == Loss::Poisson && peaks[3] > 0.0 => {
                let expected = format!("one that suits the negative target {}", -peaks[3]);
                return Err(ParameterError::invalid("loss", expected, loss.text()).into());
            }
            _ => {}
        }
        // Dividing by a power of two loses nothing.
        let greatest = peaks[2].max(peaks[3]).max(f64::MIN_POSITIVE);
        if greatest > GREATEST_TARGET {
            return Err(DataError::TargetOverflow.into());
        }
        let target = classes.map_or(f64::from_bits(greatest.to_bits() >> 52 << 52), |_| 1.0);
        rows.tell(Order::Rescale { target, weights: [peaks[0], peaks[1]] });

        let totals = rows.ask(Question::Totals { classes })?.sums;
        let weights = [totals[0].value(), totals[1].value()];
        let means = Vec::from_iter(totals[2..].iter().map(|sum| sum.value() / weights[0]));
        let (objective, scores) = start(boost, loss, &means, rows)?;
        rows.tell(Order::Start { objective, scores: scores.clone() });
        let curvature = if loss == Loss::Poisson { means[0] } else { 1.0 };
        Ok(Self {
            loss,
            objective,
            rows: counts,
            weights,
            target_unit: target,
            weight_unit: peaks[0],
            hessian_unit: curvature * weights[0] / counts[0] as f64,
            scores,
        })
    }

    /// The trees of a round.
    pub fn outputs(&self) -> usize {
        self.scores.len()
    }

    /// The model's base scores and link. Of two classes, the first keeps a score of zero.
    pub fn base(&self) -> (Vec<f64>, Link) {
        match self.objective {
            Objective::Softmax => (self.scores.clone(), Link::Softmax),
            Objective::Logistic => (vec![0.0, self.scores[0]], Link::Softmax),
            Objective::Poisson => (vec![self.scores[0] + ln(self.target_unit)], Link::Exp),
            _ => (vec![self.scores[0] * self.target_unit], Link::Identity),
        }
    }

    /// A mean loss in the units of the data.
    pub fn restore_loss(&self, loss: f64) -> f64 {
        let unit = self.target_unit;
        match self.loss {
            Loss::SquaredError | Loss::Huber => loss * unit * unit,
            Loss::AbsoluteError => 2.0 * loss * unit,
            _ => loss * unit,
        }
    }
}

/// The objective and its best constant scores, from the mean target or each class's share.
fn start(
    boost: &Boost,
    loss: Loss,
    means: &[f64],
    rows: &impl Rows,
) -> Result<(Objective, Vec<f64>), FitError> {
    let quantile_about = |center: f64, share, window| {
        rows.tell(Order::Start { objective: Objective::Squared, scores: vec![center] });
        rows.ask(Question::Slopes { slot: 0, output: 0, draw: None })?;
        Ok::<_, FitError>(quantile::find(rows, 0, &[0], share, window)?[0])
    };
    let of_targets = |share| quantile_about(0.0, share, (quantile::ALL, false));
    let logs = Vec::from_iter(means.iter().map(|mean| ln(mean.max(LEAST_SHARE))));
    Ok(match loss {
        Loss::LogLoss if logs.len() == 2 => (Objective::Logistic, vec![logs[1] - logs[0]]),
        Loss::LogLoss => (Objective::Softmax, logs),
        Loss::Poisson => (Objective::Poisson, logs),
        Loss::Auto | Loss::SquaredError => (Objective::Squared, means.to_vec()),
        Loss::AbsoluteError | Loss::Quantile => {
            let share = boost.quantile.unwrap_or(0.5);
            (Objective::Pinball(share), vec![of_targets(share)?])
        }
        Loss::Huber => {
            // Errors of zero are left out, or a target that is mostly one value would stop all steps.
            let (median, errors) = (of_targets(0.5)?, ([0.0_f64.next_up(), f64::MAX], true));
            let delta = quantile_about(median, boost.quantile.unwrap_or(0.9), errors)?;
            (Objective::Huber(delta), vec![median])
        }
    })
}
