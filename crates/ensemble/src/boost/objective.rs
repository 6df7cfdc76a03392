//! Each loss and its first two derivatives, for a block of rows at a time.
//!
//! The loops are inlined into callers that choose the vector instructions.

use bosket_grow::binned::Slope;
use serde::{Deserialize, Serialize};

use super::elementary::{exp, ln};

/// A loss with all its constants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Objective {
    /// The squared error. Its slopes are those of half of it.
    #[default]
    Squared,
    /// The pinball loss of this quantile.
    Pinball(f64),
    /// Half the squared error up to this size, and linear beyond.
    Huber(f64),
    /// Half the Poisson deviance, where the score is the logarithm of the mean.
    Poisson,
    /// The log loss of two classes, where the score is the log odds of the second.
    Logistic,
    /// The log loss of any number of classes, with a score for each.
    Softmax,
}

/// Some rows. `memos` carry what [`losses`] worked out over to [`slopes`].
pub(super) struct Block<'a, M> {
    pub targets: &'a [f64],
    pub weights: Option<&'a [f64]>,
    pub memos: M,
}

/// Writes each row's weighted loss. `scores` has a slice for each output.
#[inline(always)]
pub(super) fn losses(
    objective: Objective,
    block: Block<'_, &mut [f64]>,
    scores: &[&[f64]],
    losses: &mut [f64],
) {
    let Block { targets, weights, memos } = block;
    macro_rules! each {
        (|$y:ident, $score:ident, $memo:pat_param| $loss:expr) => {
            for (((loss, &$y), &$score), $memo) in
                losses.iter_mut().zip(targets).zip(scores[0]).zip(memos)
            {
                *loss = $loss;
            }
        };
    }
    match objective {
        Objective::Squared => each!(|y, score, _| (y - score) * (y - score)),
        Objective::Pinball(q) => each!(|y, score, _| (y - score) * (q - f64::from(y < score))),
        Objective::Huber(delta) => each!(|y, score, _| {
            let within = (y - score).abs().min(delta);
            within * ((y - score).abs() - 0.5 * within)
        }),
        Objective::Poisson => each!(|y, score, mean| {
            *mean = exp(score);
            *mean - y + y * (ln(y) - score)
        }),
        Objective::Logistic => each!(|y, score, wrong| {
            // The chance of the wrong class keeps its digits where that of the right one is near 1.
            let margin = if y > 0.0 { score } else { -score };
            let odds = exp(-margin.abs());
            *wrong = (if margin > 0.0 { odds } else { 1.0 }) / (1.0 + odds);
            ln(1.0 + odds) + (-margin).max(0.0)
        }),
        Objective::Softmax => {
            let (tops, totals) = (memos, &mut *losses);
            tops.fill(f64::MIN);
            totals.fill(0.0);
            for &scores in scores {
                for (top, &score) in tops.iter_mut().zip(scores) {
                    *top = if score > *top { score } else { *top };
                }
            }
            for &scores in scores {
                for ((total, &top), &score) in totals.iter_mut().zip(&*tops).zip(scores) {
                    *total += exp(score - top);
                }
            }
            for (top, &total) in tops.iter_mut().zip(&*totals) {
                *top += ln(total);
            }
            for (row, ((loss, &log_total), &y)) in
                totals.iter_mut().zip(&*tops).zip(targets).enumerate()
            {
                *loss = log_total - scores[y as usize][row];
            }
        }
    }
    for (loss, weight) in losses.iter_mut().zip(weights.unwrap_or_default()) {
        *loss *= weight;
    }
}

/// Writes each row's weighted slope by the score of one output, and returns the greatest sizes.
#[inline(always)]
pub(super) fn slopes(
    objective: Objective,
    block: Block<'_, &[f64]>,
    (output, scores): (usize, &[f64]),
    slopes: &mut [Slope],
) -> [f64; 2] {
    let Block { targets, weights, memos } = block;
    macro_rules! each {
        (|$y:ident, $score:pat_param, $memo:pat_param| $pair:expr) => {
            for (((slope, &$y), &$score), &$memo) in
                slopes.iter_mut().zip(targets).zip(scores).zip(memos)
            {
                (slope.gradient, slope.hessian) = $pair;
            }
        };
    }
    match objective {
        Objective::Squared => each!(|y, score, _| (score - y, 1.0)),
        Objective::Pinball(q) => {
            each!(|y, score, _| (f64::from(y < score) - q * f64::from(y != score), 1.0));
        }
        Objective::Huber(delta) => each!(|y, score, _| ((score - y).min(delta).max(-delta), 1.0)),
        Objective::Poisson => each!(|y, _, mean| (mean - y, mean)),
        Objective::Logistic => {
            each!(|y, _, wrong| (if y > 0.0 { -wrong } else { wrong }, wrong * (1.0 - wrong)));
        }
        Objective::Softmax => each!(|y, score, log_total| {
            let chance = exp(score - log_total);
            (chance - f64::from(y == output as f64), (chance * (1.0 - chance)).abs())
        }),
    }
    for (slope, weight) in slopes.iter_mut().zip(weights.unwrap_or_default()) {
        slope.gradient *= weight;
        slope.hessian *= weight;
    }
    // The bits of floats that are not negative are in the floats' order, and integers vectorise.
    let (mut gradient, mut hessian) = (0, 0);
    for slope in slopes {
        gradient = gradient.max(slope.gradient.abs().to_bits() as i64);
        hessian = hessian.max(slope.hessian.to_bits() as i64);
    }
    [gradient, hessian].map(|bits| f64::from_bits(bits as u64))
}
