//! Every node is what brute force says it must be.

use bosket_criteria::{Regression, SquaredError};
use bosket_data::Column;
use bosket_grow::{Plan, Seed, Sorted};
use rand::RngExt;

use crate::cases::{Case, Measure};
use crate::oracle::assert_near;

/// Runs a check on seeded cases, and names the one that fails.
pub fn for_cases(measure: Measure, count: u64, check: impl Fn(Case)) {
    for seed in 0..count {
        let case = std::panic::AssertUnwindSafe(|| check(Case::new(seed, measure)));
        assert!(
            std::panic::catch_unwind(case).is_ok(),
            "seed {seed}: {:?}",
            Case::new(seed, measure)
        );
    }
}

macro_rules! audits {
    ($($name:ident: $measure:ident, $count:literal;)+) => {$(
        #[test]
        fn $name() {
            for_cases(Measure::$measure, $count, |case| case.audit(&case.grow()));
        }
    )+};
}

audits! {
    gini_matches_brute_force: Gini, 1500;
    entropy_matches_brute_force: Entropy, 1000;
    own_class_criterion_matches_brute_force: CostlyErrors, 500;
    squared_error_matches_brute_force: Squared, 1500;
    absolute_error_matches_brute_force: Absolute, 300;
    poisson_matches_brute_force: Poisson, 700;
    unweighted_variance_matches_brute_force: Unweighted, 500;
    own_regression_criterion_matches_brute_force: Deviation, 500;
    custom_regression_loss_matches_brute_force: Exponential, 300;
}

#[test]
fn absolute_error_matches_brute_force_on_mostly_tied_targets() {
    for_cases(Measure::Absolute, 200, |mut case| {
        for (row, target) in case.targets.iter_mut().enumerate() {
            *target = if row % 5 == 0 { *target - 1.0 } else { 0.0 };
        }
        case.audit(&case.grow());
    });
}

#[test]
fn long_lists_match_brute_force() {
    for (seed, measure) in
        (0..18).zip([Measure::Gini, Measure::Entropy, Measure::Squared].into_iter().cycle())
    {
        let rng = &mut Seed(seed).rng();
        let mut case = Case::new(seed, measure);
        let mut column = |span: u32| {
            Column::from(Vec::from_iter((0..400).map(|_| rng.random_range(0..span) as f32)))
        };
        case.columns = vec![column(1 << 24), column(150), column(4)];
        let signal = Vec::from_iter((0..400).map(|row| case.columns[1].value(row) as usize / 60));
        case.targets = signal
            .iter()
            .map(|signal| ((signal + rng.random_range(0..2)) % case.classes) as f64)
            .collect();
        case.weights = case.weights.iter().cycle().take(400).copied().collect();
        case.plan.max_depth = 3;
        case.audit(&case.grow());
    }
}

#[test]
fn best_first_always_splits_the_leaf_that_gains_most() {
    for_cases(Measure::Squared, 150, |mut case| {
        let whole = case.grow();
        let cost = |tree: &bosket_model::Tree| -> f64 {
            tree.nodes()
                .iter()
                .filter(|node| node.split.is_none())
                .map(|leaf| leaf.weight * leaf.impurity)
                .sum()
        };
        case.plan.max_leaves = Some(1);
        let mut tree = case.grow();
        for leaves in 2..=whole.leaves().min(7) {
            let open =
                tree.nodes().iter().zip(case.route(&tree)).filter(|(node, _)| node.split.is_none());
            let gains = open.filter_map(|(node, (rows, depth))| {
                Some(node.weight * case.best_cut(&rows, depth)?.gain)
            });
            let expected = cost(&tree) - gains.fold(0.0, f64::max);
            case.plan.max_leaves = Some(leaves);
            tree = case.grow();
            assert_eq!(tree.leaves(), leaves);
            assert_near(cost(&tree), expected);
        }
        case.plan.max_leaves = Some(usize::MAX);
        assert_eq!(case.grow(), whole);
    });
}

#[test]
fn the_candidates_are_all_thresholds_of_the_root() {
    for_cases(Measure::Squared, 300, |mut case| {
        case.columns.retain(|column| !matches!(column, Column::Categorical(_)));
        let rows = Vec::from_iter((0..case.weights.len()).filter(|&row| case.weights[row] > 0.0));
        if case.columns.is_empty() || rows.iter().all(|&row| case.targets[row] == case.targets[0]) {
            return;
        }
        let mut expected = case.cuts(&rows);
        expected.dedup_by(|a, b| (a.feature, &a.left) == (b.feature, &b.left));
        let found = Sorted::new(&case.data())
            .candidates(Regression::new(SquaredError), &case.plan)
            .unwrap();
        assert_eq!(found.len(), expected.len());
        for (found, expected) in found.iter().zip(expected) {
            assert_eq!(
                (found.rule.feature as usize, found.left_rows),
                (expected.feature, expected.left.len())
            );
            assert_near(found.gain, expected.gain);
        }
    });
}

#[test]
fn ordering_many_levels_finds_the_best_subset() {
    for (seed, measure) in
        (0..12).zip([Measure::Gini, Measure::Entropy, Measure::Squared].into_iter().cycle())
    {
        let rng = &mut Seed(seed).rng();
        let mut case = Case::new(seed, measure);
        let level = |row: usize| (!row.is_multiple_of(13)).then(|| (row % 13).to_string());
        case.columns = vec![Column::categorical((seed as usize % 2..40).map(level))];
        case.targets = (0..case.columns[0].rows()).map(|_| rng.random_range(0..2).into()).collect();
        case.weights = case.targets.iter().map(|_| rng.random_range(1..4).into()).collect();
        case.plan = Plan { max_depth: 1, ..Plan::default() };
        case.classes = 2;
        case.audit(&case.grow());
    }
}
