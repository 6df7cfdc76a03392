//! Small seeded tables full of ties, weights, categories and gaps.

use bosket_criteria::{
    AbsoluteError, ClassCriterion, Classes, Entropy, Gini, Moments, Poisson, Regression,
    RegressionCriterion, SquaredError, UnweightedVariance,
};
use bosket_data::{Categories, Column, Dataset, Frame, Target};
use bosket_grow::{CategoricalSplit, ImpurityScale, Plan, Progress, Seed, Sorted, Threshold};
use bosket_model::Tree;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Gini,
    Entropy,
    /// A user's criterion for classes, which does not treat them alike.
    CostlyErrors,
    Squared,
    Absolute,
    Poisson,
    Unweighted,
    /// A user's criterion for numbers.
    Deviation,
    /// A user's criterion with a loss of its own.
    Exponential,
}

impl Measure {
    pub fn is_for_classes(self) -> bool {
        matches!(self, Self::Gini | Self::Entropy | Self::CostlyErrors)
    }
}

pub struct CostlyErrors;

impl ClassCriterion for CostlyErrors {
    fn impurity(&self, weights: &[f64]) -> f64 {
        let costs = || (1..).zip(weights).map(|(cost, weight)| f64::from(cost) * weight);
        (costs().sum::<f64>() - costs().fold(0.0, f64::max)) / weights.iter().sum::<f64>()
    }
}

struct Deviation;

impl RegressionCriterion for Deviation {
    fn impurity(&self, sums: &Moments) -> f64 {
        sums.variance().ln_1p()
    }
}

/// The Bregman divergence of `exp(y / 50)`.
struct Exponential;

impl RegressionCriterion for Exponential {
    fn loss(&self, target: f64, prediction: f64) -> f64 {
        let error = (target - prediction) / 50.0;
        (prediction / 50.0).exp() * (error.exp_m1() - error)
    }

    fn impurity(&self, sums: &Moments) -> f64 {
        sums.mean_loss(self)
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub columns: Vec<Column<'static>>,
    pub targets: Vec<f64>,
    pub classes: usize,
    pub weights: Vec<f64>,
    pub measure: Measure,
    pub plan: Plan,
}

pub fn pick<T: Copy>(rng: &mut impl Rng, options: &[T]) -> T {
    *options.choose(rng).unwrap()
}

/// Each kind of column takes its own path through sorting, sweeping and partitioning.
fn column(rng: &mut impl Rng, rows: usize) -> Column<'static> {
    let (gaps, zeros) = (pick(rng, &[0.0, 0.0, 0.2, 0.7]), pick(rng, &[0.0, 0.0, 0.7]));
    let (kind, span) = (rng.random_range(0..7), pick(rng, &[2, 3, 6]));
    let numbers = Vec::from_iter((0..rows).map(|_| {
        let step = f64::from(rng.random_range(0..span));
        match kind {
            _ if rng.random_bool(gaps) => f64::NAN,
            _ if rng.random_bool(zeros) => 0.0,
            0 => rng.random(),
            1 => 1.7e9 + step,
            2 => pick(rng, &[f64::NEG_INFINITY, -0.0, 0.0, 1e-300, 0.1, f64::MAX, f64::INFINITY]),
            _ => step,
        }
    }));
    match kind {
        3 => Vec::from_iter(numbers.iter().map(|&x| x as f32 - 1.0)).into(),
        5 | 6 => {
            let code = |&x: &f64| if x.is_nan() { Categories::MISSING } else { x as u32 };
            let levels = Vec::from_iter((0..span).map(|level| level.to_string()));
            Categories::from_codes(levels, numbers.iter().map(code).collect()).unwrap().into()
        }
        _ => numbers.into(),
    }
}

impl Case {
    pub fn new(seed: u64, measure: Measure) -> Self {
        let rng = &mut Seed(seed).rng();
        let most_rows = pick(rng, &[6, 20, 40, 100]);
        let rows = rng.random_range(1..most_rows);
        let classes = if measure.is_for_classes() {
            pick(rng, &[2, 2, 3, 5])
        } else {
            pick(rng, &[2, 4, 50])
        };
        let weight_options: &[f64] = pick(
            rng,
            &[&[1.0][..], &[1.0], &[0.3], &[0.0, 1.0], &[0.0, 1.0, 2.0, 5.0], &[0.1, 0.7, 3.3]],
        );
        let mut weights = Vec::from_iter((0..rows).map(|_| pick(rng, weight_options)));
        weights[0] = *weight_options.last().unwrap();
        let plan = Plan {
            max_depth: pick(rng, &[2, usize::MAX, usize::MAX]),
            min_rows_to_split: pick(rng, &[2, 2, 6]),
            min_leaf_rows: pick(rng, &[1, 1, 1, 2, 4]),
            min_leaf_share: pick(rng, &[0.0, 0.0, 0.0, 0.1]),
            min_gain: pick(rng, &[0.0, 0.0, 0.0, 0.02]),
            min_impurity: pick(rng, &[0.0, 0.0, 0.0, 0.1]),
            impurity_scale: pick(
                rng,
                &[ImpurityScale::Share, ImpurityScale::Node, ImpurityScale::Total],
            ),
            threshold: pick(rng, &[Threshold::Midpoint, Threshold::Observed]),
            categorical_split: pick(
                rng,
                &[CategoricalSplit::Subset, CategoricalSplit::Subset, CategoricalSplit::OneVsRest],
            ),
            // A grain of 0 sends every node and feature down the threaded paths.
            grain: pick(rng, &[0, 1, usize::MAX]),
            pairwise_rows: pick(rng, &[0, 8, 64]),
            ..Plan::default()
        };
        Self {
            columns: (0..rng.random_range(1..5)).map(|_| column(rng, rows)).collect(),
            targets: (0..rows).map(|_| rng.random_range(0..classes) as f64).collect(),
            classes,
            weights,
            measure,
            plan,
        }
    }

    pub fn data(&self) -> Dataset<'_> {
        let columns =
            self.columns.iter().enumerate().map(|(i, column)| (i.to_string(), column.view()));
        let target = match self.measure.is_for_classes() {
            true => {
                let labels = (0..self.classes).map(|class| class.to_string()).collect();
                Target::from_codes("y", labels, self.targets.iter().map(|&y| y as u32))
            }
            false => Target::numbers("y", &self.targets),
        };
        Dataset::new(Frame::new(columns).unwrap(), target)
            .unwrap()
            .with_weights(&self.weights)
            .unwrap()
    }

    pub fn grow(&self) -> Tree {
        self.grow_on(&self.data())
    }

    pub fn grow_on(&self, data: &Dataset<'_>) -> Tree {
        let (sorted, plan, quiet) = (Sorted::new(data), &self.plan, Progress::silent());
        let tree = match self.measure {
            Measure::Gini => sorted.grow(Classes::new(Gini), plan, quiet),
            Measure::Entropy => sorted.grow(Classes::new(Entropy), plan, quiet),
            Measure::CostlyErrors => sorted.grow(Classes::new(CostlyErrors), plan, quiet),
            Measure::Squared => sorted.grow(Regression::new(SquaredError), plan, quiet),
            Measure::Absolute => sorted.grow(AbsoluteError, plan, quiet),
            Measure::Poisson => sorted.grow(Regression::new(Poisson), plan, quiet),
            Measure::Unweighted => sorted.grow(Regression::new(UnweightedVariance), plan, quiet),
            Measure::Exponential => sorted.grow(Regression::new(Exponential), plan, quiet),
            Measure::Deviation => sorted.grow(Regression::new(Deviation), plan, quiet),
        };
        tree.unwrap()
    }
}
