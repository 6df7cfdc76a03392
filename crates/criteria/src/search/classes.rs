//! Searching by a [`ClassCriterion`]: picks the fastest scorer that suits each node.

use std::f64::consts::LN_2;

use super::class_counts::ClassCounts;
use super::class_pool::ClassNode;
use super::class_weights::ClassWeights;
use super::grid::{Grid, WeightScale};
use super::residuals::{Bounds, Residuals, Sums};
use super::{
    GainRange, Job, NodeSpace, Objective, Sample, Spread, Subject, Summary, Tally, Terms, Weights,
    refilled,
};
use crate::class::x_log_x;
use crate::{ClassCriterion, CriterionError, Shape};

/// The objective of a tree that predicts class shares.
#[derive(Clone, Debug, Default)]
pub struct Classes<C> {
    criterion: C,
    /// `c log c` for every count up to the number of rows, if the criterion is entropy.
    logs: Vec<f64>,
}

impl<C: ClassCriterion> Classes<C> {
    /// Searches by this criterion.
    pub fn new(criterion: C) -> Self {
        Self { criterion, logs: Vec::new() }
    }

    fn gains(node: Subject<'_>) -> GainRange {
        let gains = GainRange::new(node.summary.impurity, C::SHAPE);

        let noise =
            if C::SHAPE == Shape::Quadratic { gains.noise } else { gains.noise + CANCELLATION };
        GainRange { noise, ..gains }
    }

    /// Scores a node of two classes by the indicator of `second`, whose share is `p`.
    #[inline]
    fn score_two<J: Job>(
        &self,
        node: Subject<'_>,
        [first, second]: [usize; 2],
        space: &mut NodeSpace,
        job: J,
    ) -> J::Output {
        let (q, p) = (node.value[first], node.value[second]);
        let is_second = |sample: &Sample| f64::from(sample.target == second as f64);
        let gain = |[node, left, right]: [[f64; 2]; 3]| self.criterion.gain(&node, &left, &right);
        let to_variance = match C::SHAPE {
            Shape::Quadratic => Some(0.5),
            // Information gain is at most the chi-squared statistic, in nats.
            Shape::Logarithmic => Some(p * q * LN_2),
            Shape::Free => None,
        };
        let bounds = Bounds { gains: Self::gains(node), to_variance, shape: C::SHAPE };
        let (samples, buffer) = (node.samples.iter(), &mut space.numbers);

        if node.weights == Weights::Ones {
            // Times the number of rows, the residuals are whole numbers and need no grid.
            let rows = node.summary.weight;
            let seconds = nearest_whole(p * rows);
            let residuals = samples.map(|sample| [is_second(sample) * rows - seconds]);
            let bounds = Bounds { to_variance: to_variance.map(|to| to * rows * rows), ..bounds };
            let per_row = 1.0 / rows;
            return job.run(&Residuals::new(
                buffer,
                residuals,
                bounds,
                |_, [sum, moved, ..]: Sums, _| {
                    let count = nearest_whole((sum + moved * seconds) * per_row);
                    let (all, left) = ([rows - seconds, seconds], [moved - count, count]);
                    let right = [all[0] - left[0], all[1] - left[1]];
                    if C::SHAPE != Shape::Logarithmic {
                        return gain([all, left, right]);
                    }
                    let log = |count: f64| self.logs[count as u32 as usize];
                    let cost = |[a, b]: [f64; 2]| log(a + b) - (log(a) + log(b));
                    (cost(all) - (cost(left) + cost(right))) * per_row
                },
            ));
        }

        let scale = WeightScale::new(node.summary.weight);
        let grid = Grid::new(4.0 * p * q);
        let term = |s: &Sample| {
            grid.snap(scale.apply(s.weight) * (is_second(s) * q - (1.0 - is_second(s)) * p))
        };

        if C::SHAPE == Shape::Quadratic {
            let rows = samples.map(|s| [term(s), scale.snap(s.weight)]);
            // Gini is twice the variance of the indicator.
            return job.run(&Residuals::new(buffer, rows, bounds, |node, left, right| {
                2.0 * super::regression::variance_gain(node, left, right)
            }));
        }
        let rows = samples.map(|s| {
            let weight = scale.snap(s.weight);
            [term(s), weight, weight * is_second(s), 0.0]
        });
        job.run(&Residuals::new(buffer, rows, bounds, |node, left, right| {
            gain([node, left, right].map(|[_, weight, second, _]: Sums| [weight - second, second]))
        }))
    }

    /// Scores any node by the weight of each class.
    fn score_many<J: Job>(&self, node: Subject<'_>, space: &mut NodeSpace, job: J) -> J::Output {
        let NodeSpace { numbers, totals, scaled, scales, classes, places, tallies, .. } = space;
        // The built-in criteria treat all classes alike, so absent ones can be dropped.
        let is_kept = |share: f64| share > 0.0 || C::SHAPE == Shape::Free;
        let mut kept = 0;
        let places = refilled(
            places,
            node.value.iter().map(|&share| {
                kept += u32::from(is_kept(share));
                kept.saturating_sub(1)
            }),
        );
        let place = |sample: &Sample| places[class_of(sample)] as u16;
        let classes = &*refilled(classes, node.samples.iter().map(place));
        let (criterion, weight) = (&self.criterion, node.summary.weight);
        let gains = Self::gains(node);
        let gains = GainRange { noise: gains.noise.max(CANCELLATION), ..gains };

        let are_whole = node.weights != Weights::Any;
        let shares = node.value.iter().filter(|&&share| is_kept(share));
        let totals = &*refilled(totals, shares.map(|share| nearest_whole(share * weight)));
        let spread = (C::SHAPE == Shape::Quadratic && are_whole).then(|| {
            let tally = |(&class, sample): (&u16, &Sample)| Tally {
                class,
                weight: sample.weight as u16,
                class_total: totals[usize::from(class)] as u32,
            };
            let rows = &*refilled(tallies, classes.iter().zip(node.samples).map(tally));
            let terms = Terms::Tallies { rows, totals, is_weighted: node.weights != Weights::Ones };
            let sum = totals.iter().map(|total| total * total).sum();
            Spread { terms, sum, weight, to_gain: 1.0 / (weight * weight), is_exact: true }
        });

        if node.weights == Weights::Ones && C::SHAPE != Shape::Free {
            let node =
                ClassNode { criterion, classes, weights: None, totals, weight, gains, spread };
            return job.run(&ClassCounts::new(node, &self.logs, &mut space.places));
        }
        let scale = WeightScale::new(weight);
        let weights = &*refilled(numbers, node.samples.iter().map(|s| scale.snap(s.weight)));
        let totals = refilled(scaled, totals.iter().map(|&total| scale.apply(total)));
        if !are_whole {
            totals.fill(0.0);
            classes.iter().zip(weights).for_each(|(&class, w)| totals[usize::from(class)] += w);
        }
        let (weight, weights) = (totals.iter().sum(), Some(weights));
        let node = ClassNode { criterion, classes, weights, totals, weight, gains, spread };
        job.run(&ClassWeights::new(node, scales))
    }
}

/// The rounding in a gain that is a difference of terms that stay large in a nearly pure node.
const CANCELLATION: f64 = 1e-14;

#[inline]
fn class_of(sample: &Sample) -> usize {
    // The low bits of a small whole number plus 2^52 are that number, with no range to check.
    (sample.target + (1_u64 << 52) as f64).to_bits() as u16 as usize
}

/// `round` is a library call on processors without a rounding instruction.
#[inline]
fn nearest_whole(count: f64) -> f64 {
    f64::from((count + 0.5) as u32)
}

impl<C: ClassCriterion> Objective for Classes<C> {
    const DEGREE: Option<i32> = None;
    const SHAPE: Shape = C::SHAPE;

    fn prepare(&mut self, samples: &[Sample], are_classes: bool) -> Result<(), CriterionError> {
        if C::SHAPE == Shape::Logarithmic {
            self.logs.extend((self.logs.len()..=samples.len()).map(|count| x_log_x(count as f64)));
        }
        are_classes.then_some(()).ok_or(CriterionError::NeedsClasses)
    }

    #[inline]
    fn summarize(&self, samples: &[Sample], shares: &mut [f64]) -> Summary {
        shares.fill(0.0);
        if let [first, second] = shares {
            (*first, *second) = samples.iter().fold((0.0, 0.0), |(first, second), s| {
                (first + s.weight * (1.0 - s.target), second + s.weight * s.target)
            });
        } else {
            samples.iter().for_each(|s| shares[class_of(s)] += s.weight);
        }
        let weight: f64 = shares.iter().sum();
        let is_pure = shares.iter().filter(|&&weight| weight > 0.0).count() == 1;
        if is_pure {
            shares[class_of(&samples[0])] = 1.0;
            return Summary { rows: samples.len(), weight, impurity: 0.0, is_pure, remainder: 0.0 };
        }
        let impurity = self.criterion.impurity(shares);
        for share in shares {
            // A class that is present keeps a share, however light it is.
            *share = (*share / weight).max(share.min(f64::MIN_POSITIVE));
        }
        Summary { rows: samples.len(), weight, impurity, is_pure, remainder: 0.0 }
    }

    #[inline]
    fn score<J: Job>(&self, node: Subject<'_>, space: &mut NodeSpace, job: J) -> J::Output {
        let mut present = (0..node.value.len()).filter(|&class| node.value[class] > 0.0);
        match (present.next(), present.next(), present.next()) {
            (Some(first), Some(second), None)
                if C::SHAPE != Shape::Free || node.value.len() == 2 =>
            {
                self.score_two(node, [first, second], space, job)
            }
            _ => self.score_many(node, space, job),
        }
    }
}
