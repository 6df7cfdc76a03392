use bosket_data::Dataset;
use bosket_eval::Metric;
use bosket_explain::{ExplainError, Importance, Permutation};
use ndarray::Array2;

use crate::shap::chain;

#[test]
fn shuffling_the_deciding_column_costs_what_chance_predicts() {
    // The model answers whether x0 is 1, and never looks at x1.
    let model = chain(1, 2, 2);
    let x = Array2::from_shape_fn((4000, 2), |(row, _)| (row % 2) as f64);
    let data = Dataset::regression(x.view(), x.column(0)).unwrap();
    // Half of the rows get the other value: a squared error of 0.5, twice the variance.
    for (metric, drop) in [(None, 2.0), (Some(Metric::MeanSquaredError), 0.5)] {
        let permutation = Permutation::new().metric(metric);
        let found = permutation.importances(&model, &data).unwrap();
        assert!((found[0].mean / drop - 1.0).abs() < 0.03 && found[0].deviation > 0.0, "{found:?}");
        assert_eq!(found[1], Importance::default());
    }
    let never = Permutation::new().repeats(0).importances(&model, &data);
    assert_eq!(never, Err(ExplainError::NoRepeats));
}

#[test]
fn rows_without_weight_are_as_if_absent() {
    let x = Array2::from_shape_fn((90, 2), |(row, _)| (row % 2) as f64);
    let data = Dataset::regression(x.view(), x.column(0)).unwrap();
    let data = data.with_weights((0..90).map(|row| f64::from(row % 3))).unwrap();
    let present = data.select(&Vec::from_iter(data.present_rows())).unwrap();
    let measure = |data| Permutation::default().importances(&chain(1, 2, 2), data).unwrap();
    assert_eq!(measure(&data), measure(&present));
}
