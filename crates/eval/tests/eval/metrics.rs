//! The long figures are scikit-learn 1.10's, for the same rows and `sample_weight`.

use bosket_data::{Dataset, Target};
use bosket_eval::{EvalError, Evaluation, Metric};
use bosket_model::{Model, Node, Tree};
use ndarray::{Array2, array};

use crate::rows_with;

fn weighted(target: Target, unit: f64) -> Dataset<'static> {
    rows_with(target).with_weights((0..40).map(|row| f64::from(row * 7 % 5) * unit)).unwrap()
}

fn class(row: usize) -> usize {
    (row * row + row / 3) % 3
}

fn probability(row: usize, of: usize) -> f64 {
    let score =
        |k| 1 + row * (k + 2) % 4 + 2 * usize::from(k == class(row) && row.is_multiple_of(2));
    score(of) as f64 / (0..3).map(score).sum::<usize>() as f64
}

fn classes(unit: f64) -> Evaluation {
    let outputs = Array2::from_shape_fn((40, 3), |(row, of)| probability(row, of));
    let data = weighted(Target::classes("y", (0..40).map(class)), unit);
    Evaluation::from_outputs(&data, outputs.view()).unwrap()
}

fn numbers(scale: f64) -> Evaluation {
    let target = |row: usize| (row * row % 17) as f64;
    let answer = |(row, _)| (target(row) + (row % 7) as f64 - 2.5) * scale;
    let data = weighted(Target::numbers("y", (0..40).map(|row| target(row) * scale)), 0.5);
    Evaluation::from_outputs(&data, Array2::from_shape_fn((40, 1), answer).view()).unwrap()
}

#[track_caller]
fn assert_scores(evaluation: &Evaluation, expected: &[(&str, f64)]) {
    for &(name, expected) in expected {
        let found = evaluation.score(name.parse().unwrap()).unwrap();
        assert!((found - expected).abs() <= 1e-11 * expected.abs(), "{name}: {found}");
    }
}

#[test]
fn class_metrics_equal_scikit_learns_in_any_unit_of_weight() {
    let expected = [
        ("accuracy", 0.625),
        ("precision_macro", 0.717121588089),
        ("recall_macro", 0.615811965812),
        ("f1_macro", 0.621199204319),
        ("precision_weighted", 0.70111662531),
        ("recall_weighted", 0.625),
        ("f1_weighted", 0.621398124467),
        ("log_loss", 0.800820185688),
        ("roc_auc", 0.833686109415),
    ];
    for unit in [0.5, 1e-300, 1e300] {
        assert_scores(&classes(unit), &expected);
    }
    assert_eq!(classes(0.5).scores().len(), expected.len());
    let matrix = array![[9.5, 3.5, 0.0], [4.5, 10.5, 0.0], [1.5, 5.5, 5.0]];
    assert_eq!(classes(0.5).confusion().unwrap().weights(), matrix);
}

#[test]
fn the_area_of_two_classes_equals_scikit_learns() {
    let share = |(row, of)| if of == 1 { probability(row, 1) } else { 1.0 - probability(row, 1) };
    let data = weighted(Target::classes("y", (0..40).map(|row| class(row) == 1)), 0.5);
    let evaluation = Evaluation::from_outputs(&data, Array2::from_shape_fn((40, 2), share).view());
    assert_scores(&evaluation.unwrap(), &[("roc_auc", 0.79)]);
}

#[test]
fn number_metrics_equal_scikit_learns_at_any_scale() {
    assert_scores(&numbers(1.0), &[("mse", 3.875)]);
    for scale in [1.0, 1e300, 1e-200] {
        let expected =
            [("r2", 0.865852405191), ("rmse", 1.968501968503 * scale), ("mae", 1.6875 * scale)];
        assert_scores(&numbers(scale), &expected);
    }
}

#[test]
fn a_constant_target_is_explained_wholly_or_not_at_all() {
    let data = rows_with(Target::numbers("y", [0.1; 3]));
    for (answer, r2) in [(0.1, 1.0), (0.2, 0.0)] {
        let evaluation = Evaluation::from_outputs(&data, Array2::from_elem((3, 1), answer).view());
        assert_scores(&evaluation.unwrap(), &[("r2", r2)]);
    }
}

#[test]
fn classes_are_matched_by_name_and_a_new_one_is_wrong() {
    let schema = rows_with(Target::classes("y", ["b", "c"])).schema();
    let always_c = Tree::new(vec![Node::leaf(4, 4.0, 0.375)], vec![0.25, 0.75]).unwrap();
    let model = Model::from_tree(schema, always_c).unwrap();
    let evaluation = Evaluation::new(&model, &rows_with(Target::classes("y", ["a", "c"]))).unwrap();
    assert_scores(&evaluation, &[("accuracy", 0.5), ("recall_macro", 0.5)]);
    assert_eq!(evaluation.confusion().unwrap().classes(), ["b", "c", "a"]);

    let one_class = Evaluation::new(&model, &rows_with(Target::classes("y", ["c"]))).unwrap();
    assert_eq!(one_class.score(Metric::RocAuc), Err(EvalError::OneClass));
    let numbers = rows_with(Target::numbers("y", [1.0]));
    assert_eq!(Evaluation::new(&model, &numbers), Err(EvalError::Task("y".into())));
}

#[test]
fn unusable_requests_are_errors() {
    assert_eq!(classes(1.0).score(Metric::R2), Err(EvalError::Unsuited(Metric::R2)));
    assert!("f2".parse::<Metric>().unwrap_err().to_string().contains("f1_macro"));
    let data = rows_with(Target::numbers("y", [1.0]));
    for outputs in [array![[1.0, 2.0]], array![[f64::NAN]]] {
        let error = EvalError::Outputs { rows: 1, columns: 1 };
        assert_eq!(Evaluation::from_outputs(&data, outputs.view()), Err(error));
    }
}

#[test]
fn the_baseline_is_the_best_constant_for_each_metric() {
    let data =
        rows_with(Target::numbers("y", [1.0, 2.0, 9.0])).with_weights([1.0, 2.0, 1.0]).unwrap();
    let evaluation = Evaluation::from_outputs(&data, Array2::zeros((3, 1)).view()).unwrap();
    let metrics = [Metric::MeanAbsoluteError, Metric::MeanSquaredError, Metric::R2];
    assert_eq!(metrics.map(|m| evaluation.score_baseline(m).unwrap()), [2.0, 10.25, 0.0]);
    let metrics = [Metric::Accuracy, Metric::RocAuc];
    assert_eq!(metrics.map(|m| classes(0.5).score_baseline(m).unwrap()), [15.0 / 40.0, 0.5]);
}
