//! Predictions and SHAP values fail with an error when they are too large or are cancelled.

use std::assert_matches;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bosket_data::{Feature, Kind, Schema, Task};
use bosket_explain::{ExplainError, Shap};
use bosket_model::{Model, Node, PredictError, Tree};
use ndarray::array;

fn build_classifier() -> Model {
    let task = Task::Classify(["a", "b"].map(String::from).into());
    let schema = Schema::new(vec![Feature::new("x0", Kind::Numeric)], "y", task).unwrap();
    let tree = Tree::new(vec![Node::leaf(2, 2.0, 0.5)], vec![0.5, 0.5]).unwrap();
    Model::from_tree(schema, tree).unwrap()
}

#[test]
fn reports_the_size_of_a_result_that_exceeds_memory() {
    let (model, row) = (build_classifier(), array![[0.0]]);
    // The larger count overflows `usize` when multiplied by the size of a row's outputs.
    for row_count in [1 << 48, 1 << 62] {
        let rows = row.broadcast((row_count, 1)).unwrap();
        let ExplainError::Predict(shap_error) =
            Shap::new(&model).unwrap().values(rows).unwrap_err()
        else {
            panic!("expected a prediction error");
        };
        for (error, bytes_per_row) in [
            (model.predict(rows).unwrap_err(), 4),
            (model.apply(rows).unwrap_err(), 4),
            (model.predict_proba(rows).unwrap_err(), 16),
            (shap_error, 16),
        ] {
            let expected = row_count as u128 * bytes_per_row;
            assert_matches!(error, PredictError::OutOfMemory(size) if size.bytes == expected);
            assert!(error.to_string().contains(&format!("{expected} bytes")), "{error}");
        }
    }
}

#[test]
fn stops_at_the_first_poll_that_cancels() {
    let (model, row) = (build_classifier(), array![[0.0]]);
    let (rows, poll_count) = (row.broadcast((100_000, 1)).unwrap(), AtomicUsize::new(0));
    let is_cancelled = || poll_count.fetch_add(1, Relaxed) % 3 == 2;
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        assert_eq!(model.predict_until(rows, &is_cancelled), Err(PredictError::Cancelled));
        assert_eq!(model.predict_proba_until(rows, &is_cancelled), Err(PredictError::Cancelled));
        assert_eq!(model.apply_until(rows, &is_cancelled), Err(PredictError::Cancelled));
        let values = Shap::new(&model).unwrap().values_until(rows, &is_cancelled);
        assert_eq!(values, Err(PredictError::Cancelled.into()));
    });
    assert_eq!(poll_count.into_inner(), 4 * 3);
}
