//! Changes to the data or the machine that must leave the splits alone.

use std::ops::ControlFlow;
use std::sync::Mutex;

use bosket_criteria::{Classes, Gini};
use bosket_data::Column;
use bosket_grow::{GrowError, Plan, Progress, Seed, Sorted};
use bosket_model::{Split, Tree};
use rand::RngExt;

use crate::cases::{Case, Measure};
use crate::exactness::for_cases;
use crate::oracle::assert_near;

pub fn splits(tree: &Tree) -> Vec<Option<Split>> {
    tree.nodes().iter().map(|node| node.split.clone()).collect()
}

fn without_limits(case: Case) -> Case {
    Case {
        plan: Plan { categorical_split: case.plan.categorical_split, ..Plan::default() },
        ..case
    }
}

const MEASURES: [Measure; 5] =
    [Measure::Gini, Measure::Entropy, Measure::Squared, Measure::Absolute, Measure::Poisson];

#[test]
fn whole_weights_are_repeated_rows() {
    for measure in MEASURES {
        for_cases(measure, 200, |case| {
            let mut case = without_limits(case);
            case.columns.retain(|column| !matches!(column, Column::Categorical(_)));
            case.weights.iter_mut().for_each(|weight| *weight = weight.ceil());
            if case.columns.is_empty() {
                return;
            }
            let copies = |(row, &weight): (usize, &f64)| std::iter::repeat_n(row, weight as usize);
            let rows = Vec::from_iter(case.weights.iter().enumerate().flat_map(copies));
            let repeated =
                case.data().select(&rows).unwrap().with_weights(vec![1.0; rows.len()]).unwrap();
            assert_eq!(splits(&case.grow()), splits(&case.grow_on(&repeated)));
        });
    }
}

#[test]
fn rows_without_weight_are_as_if_absent() {
    for measure in MEASURES {
        for_cases(measure, 400, |case| {
            let rows =
                Vec::from_iter((0..case.weights.len()).filter(|&row| case.weights[row] > 0.0));
            assert_eq!(case.grow(), case.grow_on(&case.data().select(&rows).unwrap()));
        });
    }
}

#[test]
fn the_unit_of_the_weights_does_not_matter() {
    for measure in MEASURES {
        for_cases(measure, 150, |case| {
            let case = without_limits(case);
            for unit in [0.1, 1e-200, 1e200] {
                let weights = case.weights.iter().map(|weight| weight * unit).collect();
                assert_eq!(splits(&Case { weights, ..case.clone() }.grow()), splits(&case.grow()));
            }
        });
    }
}

#[test]
fn the_unit_and_origin_of_the_target_do_not_matter() {
    for measure in [Measure::Squared, Measure::Absolute, Measure::Unweighted] {
        for_cases(measure, 150, |case| {
            let case = without_limits(case);
            for (unit, origin) in
                [(0.1, 100.0), (1.0, 1e9), (1.0, -1e15), (1e-200, 0.0), (1e300, 0.0)]
            {
                let targets = case.targets.iter().map(|y| y * unit + origin).collect();
                assert_eq!(
                    splits(&Case { targets, ..case.clone() }.grow()),
                    splits(&case.grow()),
                    "{unit} y + {origin}"
                );
            }
        });
    }
}

fn large_case(seed: u64, measure: Measure) -> Case {
    let (mut case, rng) = (without_limits(Case::new(seed, measure)), &mut Seed(seed).rng());
    let rows = Vec::from_iter((0..3000).map(|_| rng.random_range(0..case.targets.len())));
    case.columns = case.data().frame().select(&rows).unwrap().columns().to_vec();
    case.columns.extend(
        (0..4).map(|_| Column::from(Vec::from_iter(rows.iter().map(|_| rng.random::<f32>())))),
    );
    case.targets = rows.iter().map(|_| rng.random_range(0..case.classes) as f64).collect();
    case.weights = case.weights.iter().cycle().take(rows.len()).copied().collect();
    case
}

#[test]
fn threads_and_grain_do_not_change_the_tree() {
    for (seed, measure) in (0..10).zip(MEASURES.into_iter().cycle()) {
        let mut case = large_case(seed, measure);
        case.plan = Plan {
            max_features: if seed < 5 { usize::MAX } else { 2 },
            grain: usize::MAX,
            ..case.plan
        };
        let alone = case.grow();
        for (threads, grain) in [(1, 16), (2, 16), (8, 16), (2, Plan::default().grain)] {
            case.plan.grain = grain;
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert_eq!(pool.install(|| case.grow()), alone);
        }
    }
}

#[test]
fn the_way_that_columns_are_kept_does_not_change_the_draws() {
    for (seed, measure) in (0..10).zip(MEASURES.into_iter().cycle()) {
        let mut case = large_case(seed, measure);
        case.plan = Plan { max_features: 2, pairwise_rows: 0, ..case.plan };
        let never_pairwise = splits(&case.grow());
        case.plan.pairwise_rows = 64;
        assert_eq!(splits(&case.grow()), never_pairwise);
    }
}

#[test]
fn progress_adds_up_and_can_cancel() {
    let case = large_case(0, Measure::Gini);
    let data = case.data();
    for max_leaves in [None, Some(20)] {
        let (plan, done) = (Plan { max_leaves, ..Plan::default() }, Mutex::new(0.0));
        let grow = |progress| Sorted::new(&data).grow(Classes::new(Gini), &plan, progress);
        let add = |step| {
            *done.lock().unwrap() += step;
            ControlFlow::Continue(())
        };
        grow(Progress::new(&add)).unwrap();
        assert_near(*done.lock().unwrap(), 1.0);
        assert_eq!(grow(Progress::new(&|_| ControlFlow::Break(()))), Err(GrowError::Cancelled));
    }
}
