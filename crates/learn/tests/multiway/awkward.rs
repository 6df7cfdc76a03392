//! Tables that are tiny, deep, crowded with levels, or not for these learners.

use bosket_data::{Column, Dataset};
use bosket_grow::{Choice, Fractional, Plan, Progress};
use bosket_learn::{C45, Id3};
use bosket_model::Test;
use ndarray::array;

use crate::tables::{are_close, dataset, levels};

fn numbers(rows: usize, value: impl Fn(usize) -> usize) -> impl Iterator<Item = f64> {
    (0..rows).map(move |row| value(row) as f64)
}

#[test]
fn a_numeric_target_is_refused() {
    let x = array![[1.0], [2.0]];
    let data = Dataset::regression(x.view(), [0.5, 1.5]).unwrap();
    for error in [Id3::new().fit(&data).unwrap_err(), C45::new().fit(&data).unwrap_err()] {
        assert!(error.to_string().contains("predicts classes, but the target `y` is a number"));
    }
}

#[test]
fn id3_refuses_measurements_and_points_to_c45() {
    let data = dataset([Vec::from_iter(numbers(21, |row| row)).into()], (0..21).map(|r| r % 2));
    let error = Id3::new().fit(&data).unwrap_err().to_string();
    assert!(error.contains("`x0` has 21 different numbers") && error.contains("C4.5"), "{error}");
    assert!(Id3::new().fit(&data.with_weights(numbers(21, |row| row)).unwrap()).is_ok());
}

#[test]
fn id3_learns_xor_from_a_matrix_and_answers_for_any_number() {
    let x = array![[-0.0_f32, 0.1], [0.0, 0.7], [1.0, 0.1], [1.0, 0.7], [1.0, 0.7], [0.0, 0.1]];
    let data = Dataset::classification(x.view(), [0, 1, 1, 0, 0, 0]).unwrap();
    let model = Id3::new().fit(&data).unwrap();
    assert_eq!(model.predict(&x).unwrap().codes().unwrap(), [0, 1, 1, 0, 0, 0]);
    let shares = model.predict_proba(array![[1.0, 0.4], [f32::NAN, 0.7]]).unwrap();
    assert!(are_close(shares.as_slice().unwrap(), &[2.0 / 3.0, 1.0 / 3.0, 0.5, 0.5]));
}

#[test]
fn one_row_one_class_or_no_values_give_a_leaf() {
    let gaps = || [f64::NAN; 6];
    for data in [
        dataset([vec![1.0].into()], [0]),
        dataset([levels(numbers(6, |row| row % 2))], [0; 6]),
        dataset([levels(gaps()), gaps().to_vec().into()], [0, 1, 0, 1, 0, 1]),
    ] {
        assert_eq!(Id3::new().fit(&data).unwrap().leaves(), 1);
        assert_eq!(C45::new().fit(&data).unwrap().leaves(), 1);
    }
}

#[test]
fn thresholds_part_extreme_and_adjacent_values() {
    let (infinity, next) = (f64::INFINITY, 1.0_f64.next_up());
    for pair in [[-infinity, infinity], [f64::MAX, infinity], [-infinity, 0.0], [1.0, next]] {
        let data = dataset([pair.repeat(4).into()], [0, 1].repeat(4));
        let answers = C45::new().fit(&data).unwrap().predict(&data).unwrap();
        assert_eq!(answers.codes().unwrap(), [0, 1].repeat(4), "{pair:?}");
    }
}

#[test]
fn levels_that_do_not_reach_a_node_share_one_branch() {
    // Each of 200 towns has two of the 150 street names, and each street a class of its own.
    let (town, street) = (|row| row % 400 / 2, |row| row % 400 % 150);
    let columns = [levels(numbers(1600, town)), levels(numbers(1600, street))];
    let data = dataset(columns, (0..1600).map(|row| row % 400));
    let model = Id3::new().fit(&data).unwrap();
    assert_eq!(model.leaves(), 200 * 3);
    let split = model.tree().nodes()[1].split.as_ref().unwrap();
    assert_eq!(split.rule.test, Test::Among([0.0, 1.0].into()));
    let mut shares = [0.0; 400];
    model.predict_row_into(&["000000", "000077"], &mut shares).unwrap();
    assert_eq!(shares, model.tree().value(1));
}

#[test]
fn many_levels_with_many_gaps_are_not_shared_out() {
    let code = |row: usize| if row.is_multiple_of(2) { f64::NAN } else { (row % 4000) as f64 };
    let data = dataset([levels((0..40_000).map(code))], (0..40_000).map(|row| row / 2 % 2));
    assert_eq!(C45::new().fit(&data).unwrap().leaves(), 1);
}

#[test]
fn a_deep_tree_needs_little_stack() {
    const DEPTH: usize = 700;
    let rows = 26 * (DEPTH + 1);
    let x: Column<'_> = Vec::from_iter(numbers(rows, |row| row / 26)).into();
    let data = dataset([x], (0..rows).map(|row| row / 26 % 2));
    let pool = rayon::ThreadPoolBuilder::new().stack_size(64 << 10).build().unwrap();
    assert_eq!(pool.install(|| C45::new().fit(&data).unwrap().tree().depth()), DEPTH);
}

#[test]
fn max_leaves_bounds_multiway_trees() {
    // The root splits on x0, and each of its children on x1.
    let columns = [numbers(48, |row| row % 3).collect(), numbers(48, |row| row / 12).collect()];
    let labels = (0..48).map(|row| row % 3 * 2 + row / 12 % 2);
    let data = dataset(columns.map(|values: Vec<f64>| values.into()), labels);
    let count_leaves = |max_leaves| {
        let plan = Plan { max_leaves, ..Plan::default() };
        let tree = Fractional::new(&data).unwrap().grow(Choice::Gain, &plan, Progress::silent());
        tree.unwrap().leaves()
    };
    assert_eq!(count_leaves(Some(2)), 1);
    let unlimited = count_leaves(None);
    assert!((1..unlimited).all(|limit| count_leaves(Some(limit)) <= limit));
    assert_eq!(count_leaves(Some(unlimited)), unlimited);
}
