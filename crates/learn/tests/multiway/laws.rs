//! What must not change a tree.

use std::ops::ControlFlow;
use std::sync::Mutex;

use bosket_data::Dataset;
use bosket_learn::{C45, FitError, Id3, Learner, Progress};
use bosket_model::{Model, Tree};

use crate::tables::{are_close, small_tables, table};

fn learners() -> [Box<dyn Learner>; 2] {
    [Box::new(C45::new()), Box::new(Id3::new().max_values(90_usize))]
}

fn fit_both(data: &Dataset<'_>) -> [Model; 2] {
    learners().map(|learner| learner.fit_watched(data, Progress::silent()).unwrap())
}

fn are_alike(a: &Tree, b: &Tree) -> bool {
    a.nodes().iter().map(|node| &node.split).eq(b.nodes().iter().map(|node| &node.split))
        && are_close(a.values(), b.values())
}

#[test]
fn rows_without_weight_are_absent() {
    for (seed, data) in small_tables() {
        let kept = Vec::from_iter((0..data.rows()).filter(|&row| data.weight(row) > 0.0));
        assert!(fit_both(&data) == fit_both(&data.select(&kept).unwrap()), "table {seed}");
    }
}

#[test]
fn the_scale_of_the_weights_does_not_matter() {
    for ((seed, data), scale) in small_tables().zip([1e-200, 0.003, 7e150].into_iter().cycle()) {
        let weights = (0..data.rows()).map(|row| data.weight(row) * scale);
        let scaled = fit_both(&data.view().with_weights(weights).unwrap());
        for (plain, scaled) in fit_both(&data).iter().zip(&scaled) {
            assert!(are_alike(plain.tree(), scaled.tree()), "table {seed}");
            let ratio = scaled.tree().nodes()[0].weight / plain.tree().nodes()[0].weight;
            assert!(are_close(&[ratio / scale], &[1.0]));
        }
    }
}

#[test]
fn weights_that_are_counts_equal_repeated_rows() {
    for (seed, data) in small_tables() {
        let counts = (0..data.rows()).map(|row| (row % 3 + 1) as f64);
        let rows = Vec::from_iter((0..data.rows()).flat_map(|row| vec![row; row % 3 + 1]));
        let repeated = data.select(&rows).unwrap().with_weights(vec![1.0; rows.len()]).unwrap();
        let counted = C45::new().weights_are_counts(true).fit(&data.with_weights(counts).unwrap());
        let repeated = C45::new().category_smoothing(false).fit(&repeated).unwrap();
        assert!(are_alike(counted.unwrap().tree(), repeated.tree()), "table {seed}");
    }
}

#[test]
fn threads_do_not_matter() {
    for seed in 0..3 {
        let data = table(seed, 70_000);
        let [one, four] = [1, 4].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| fit_both(&data))
        });
        assert!(one == four && one[0].leaves() > 1, "table {seed}");
    }
}

#[test]
fn progress_adds_up_and_can_cancel() {
    let data = table(2, 5000);
    for learner in learners() {
        let done = Mutex::new(0.0);
        let watch = |share| {
            *done.lock().unwrap() += share;
            ControlFlow::Continue(())
        };
        learner.fit_watched(&data, Progress::new(&watch)).unwrap();
        assert!(are_close(&[*done.lock().unwrap()], &[1.0]));
        let stopped = learner.fit_watched(&data, Progress::new(&|_| ControlFlow::Break(())));
        assert_eq!(stopped, Err(FitError::Cancelled));
    }
}
