//! The bounds on buckets never hide the best cut.

use bosket_criteria::{
    ClassCriterion, Classes, Gini, Moments, Regression, RegressionCriterion, SquaredError,
};
use bosket_data::Column;
use bosket_grow::{Plan, Progress, Seed, Sorted};
use rand::{Rng, RngExt};

use crate::cases::{Case, Measure, pick};
use crate::laws::splits;

/// A criterion that does not tell its shape, so that every cut of every sorted list is scored.
struct Shapeless<C>(C);

impl ClassCriterion for Shapeless<Gini> {
    fn impurity(&self, weights: &[f64]) -> f64 {
        self.0.impurity(weights)
    }

    fn gain(&self, node: &[f64], left: &[f64], right: &[f64]) -> f64 {
        self.0.gain(node, left, right)
    }
}

impl RegressionCriterion for Shapeless<SquaredError> {
    fn impurity(&self, sums: &Moments) -> f64 {
        self.0.impurity(sums)
    }

    fn gain(&self, node: &Moments, left: &Moments, right: &Moments) -> f64 {
        self.0.gain(node, left, right)
    }
}

fn column(rng: &mut impl Rng, rows: usize) -> Column<'static> {
    let (gaps, zeros) = (pick(rng, &[0.0, 0.0, 0.1, 0.8]), pick(rng, &[0.0, 0.0, 0.3, 0.9]));
    let span = pick(rng, &[2, 40, 200, 255, 256, 1 << 20]);
    let lowest = pick(rng, &[0, -span / 2]);
    let value = |_| match rng.random_range(lowest..lowest + span) {
        _ if rng.random_bool(gaps) => f64::NAN,
        _ if rng.random_bool(zeros) => 0.0,
        step => f64::from(step),
    };
    Vec::from_iter((0..rows).map(value)).into()
}

#[test]
fn buckets_give_the_same_tree_as_scoring_every_cut() {
    for (seed, measure) in (0..120).zip([Measure::Gini, Measure::Squared].into_iter().cycle()) {
        let (mut case, rng) = (Case::new(seed, measure), &mut Seed(seed).rng());
        let rows = pick(rng, &[300, 1000, 1000, 3000, 9000]);
        case.columns = (0..pick(rng, &[1, 4, 4])).map(|_| column(rng, rows)).collect();
        // Rare targets far from the rest make the best cut one that parts a few rows at an end.
        let outliers = pick(rng, &[0.0, 0.01]);
        let target = |row: usize| match rng.random_range(0..case.classes) {
            _ if measure == Measure::Squared && rng.random_bool(outliers) => 1e4,
            class if case.columns[0].value(row) > 10.0 => (class / 2) as f64,
            class => class as f64,
        };
        case.targets = (0..rows).map(target).collect();
        case.weights = case.weights.iter().cycle().take(rows).copied().collect();
        case.plan = Plan { max_depth: 9, grain: usize::MAX, ..case.plan };

        let (data, quiet) = (case.data(), Progress::silent());
        let sorted = Sorted::new(&data);
        let expected = match measure {
            Measure::Gini => sorted.grow(Classes::new(Shapeless(Gini)), &case.plan, quiet),
            _ => sorted.grow(Regression::new(Shapeless(SquaredError)), &case.plan, quiet),
        };
        let pairs = splits(&case.grow()).into_iter().zip(splits(&expected.unwrap()));
        pairs.for_each(|(found, expected)| assert_eq!(found, expected, "seed {seed}"));
    }
}
