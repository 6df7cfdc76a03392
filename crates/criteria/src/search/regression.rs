//! Searching by a [`RegressionCriterion`].

use super::grid::{Grid, WeightScale};
use super::residuals::{Bounds, Residuals, Sums};
use super::{GainRange, Job, NodeSpace, Objective, Sample, Subject, Summary, Weights};
use crate::{CriterionError, Moments, RegressionCriterion, Shape};

/// The objective of a tree that predicts means.
#[derive(Clone, Copy, Debug, Default)]
pub struct Regression<C>(C);

impl<C: RegressionCriterion> Regression<C> {
    /// Searches by this criterion.
    pub fn new(criterion: C) -> Self {
        Self(criterion)
    }

    /// Whether the impurity of `samples` differs between two origins by more than rounding explains.
    /// The sides of a split are summed about their parent's mean, so such gains would be wrong.
    fn is_origin_dependent(&self, samples: &[Sample]) -> bool {
        const RELATIVE_ERROR: f64 = 1e-6;
        let total: f64 = samples.iter().map(|sample| sample.weight).sum();
        let scaled = samples.iter().map(|&s| Sample { weight: s.weight / total, ..s });
        let mean: f64 = scaled.clone().map(|s| s.weight * s.target).sum();
        // The second origin stays between the targets, and so within the domain of the loss.
        let shift: f64 = scaled.clone().map(|s| s.weight * (s.target - mean).max(0.0)).sum();
        if !(1e-60..1e60).contains(&shift) || shift < RELATIVE_ERROR * mean.abs() {
            return false;
        }
        let [centered, shifted] =
            [mean, mean + shift].map(|origin| Moments::about(&self.0, origin, scaled.clone()));
        let impurity = self.0.impurity(&centered);
        let deviation = |sums: Moments| (self.0.impurity(&sums) - impurity).abs();
        let origin_loss = centered.origin_loss + RELATIVE_ERROR * shifted.origin_loss.abs();
        let tolerance = RELATIVE_ERROR * impurity.abs()
            + deviation(Moments { origin_loss, ..centered })
            + deviation(Moments { sum: centered.sum + RELATIVE_ERROR * shift, ..centered });
        deviation(shifted) > tolerance
    }
}

impl<C: RegressionCriterion> Objective for Regression<C> {
    const DEGREE: Option<i32> = C::DEGREE;
    const SHAPE: Shape = C::SHAPE;

    fn prepare(&mut self, samples: &[Sample], are_classes: bool) -> Result<(), CriterionError> {
        if are_classes {
            return Err(CriterionError::NeedsNumbers);
        }
        if C::SHAPE == Shape::Free && self.is_origin_dependent(samples) {
            return Err(CriterionError::OriginDependent);
        }
        let is_refused = |sample: &&Sample| C::SHAPE == Shape::Logarithmic && sample.target < 0.0;
        samples.iter().find(is_refused).map_or(Ok(()), |s| Err(CriterionError::Negative(s.target)))
    }

    #[inline]
    fn summarize(&self, samples: &[Sample], value: &mut [f64]) -> Summary {
        let (rows, first) = (samples.len(), samples[0].target);
        let (weight, is_pure) = (samples.iter())
            .fold((0.0, true), |(sum, pure), s| (sum + s.weight, pure & (s.target == first)));
        if is_pure {
            value[0] = first;
            return Summary { rows, weight, impurity: 0.0, is_pure, remainder: 0.0 };
        }
        let scale = WeightScale::new(weight);
        let scaled = samples.iter().map(|&s| Sample { weight: scale.apply(s.weight), ..s });
        let origin = scaled.clone().map(|s| s.weight * s.target).sum::<f64>() / scale.apply(weight);
        let sums = Moments::about(&self.0, origin, scaled);
        value[0] = sums.mean();
        let remainder = (origin - sums.mean()) + sums.offset();
        Summary { rows, weight, impurity: self.0.impurity(&sums), is_pure, remainder }
    }

    #[inline]
    fn score<J: Job>(&self, node: Subject<'_>, space: &mut NodeSpace, job: J) -> J::Output {
        let Subject { samples, summary, .. } = node;
        let (mean, remainder) = (node.value[0], summary.remainder);
        let residual = |sample: &Sample| (sample.target - mean) - remainder;
        let gain = |node: Sums, left: Sums, right: Sums| {
            let moments = |[sum, weight, origin_loss, nonzero]: Sums| {
                // Squared error does not depend on the origin, so there the sums stay exact.
                let shift = if C::SHAPE == Shape::Quadratic { 0.0 } else { weight * remainder };
                Moments { origin: mean, weight, sum: sum + shift, origin_loss, nonzero }
            };
            self.0.gain(&moments(node), &moments(left), &moments(right))
        };
        let to_variance = match C::SHAPE {
            Shape::Quadratic => Some(1.0),
            // A deviance is at most Pearson's statistic, which is the variance over the mean.
            Shape::Logarithmic => Some(mean),
            Shape::Free => None,
        };
        let bounds = Bounds {
            gains: GainRange::new(summary.impurity, C::SHAPE),
            to_variance,
            shape: C::SHAPE,
        };
        let buffer = &mut space.numbers;

        if C::SHAPE == Shape::Quadratic && node.weights == Weights::Ones {
            let grid = Grid::new(summary.weight * summary.impurity.sqrt());
            let rows = samples.iter().map(|sample| [grid.snap(residual(sample))]);
            return job.run(&Residuals::new(buffer, rows, bounds, gain));
        }
        let scale = WeightScale::new(summary.weight);
        let term = |sample: &Sample| scale.apply(sample.weight) * residual(sample);
        if C::SHAPE == Shape::Quadratic {
            let grid = Grid::new(2.0 * summary.impurity.sqrt());
            let rows = samples.iter().map(|s| [grid.snap(term(s)), scale.snap(s.weight)]);
            return job.run(&Residuals::new(buffer, rows, bounds, gain));
        }
        let grid = Grid::new(samples.iter().map(|sample| term(sample).abs()).sum());
        let loss = |s: &Sample| scale.apply(s.weight) * self.0.loss(s.target, mean);
        let loss_grid = Grid::new(samples.iter().map(|sample| loss(sample).abs()).sum());
        let rows = samples.iter().map(|s| {
            let weight = scale.snap(s.weight);
            let nonzero = weight * f64::from(s.target != 0.0);
            [grid.snap(term(s)), weight, loss_grid.snap(loss(s)), nonzero]
        });
        job.run(&Residuals::new(buffer, rows, bounds, gain))
    }
}

/// The variance that a cut removes.
#[inline]
pub(super) fn variance_gain(node: Sums, left: Sums, right: Sums) -> f64 {
    let moments = |[sum, weight, ..]: Sums| Moments { weight, sum, ..Moments::default() };
    crate::SquaredError.gain(&moments(node), &moments(left), &moments(right))
}
