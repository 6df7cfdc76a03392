use bosket_data::{Dataset, Target};
use bosket_eval::{EvalError, Folds, Metric, cross_validate};
use bosket_model::{Model, Node, Tree};

use crate::rows_with;

/// Always answers with the sum of the targets, which tells what rows it was given.
fn fit_sum(train: &Dataset<'_>) -> Result<Model, EvalError> {
    let sum = (0..train.rows()).map(|row| train.target().value(row)).sum();
    let tree = Tree::new(vec![Node::leaf(1, 1.0, 0.0)], vec![sum]).unwrap();
    Ok(Model::from_tree(train.schema(), tree).unwrap())
}

#[test]
fn each_fold_is_predicted_from_the_others() {
    let data = rows_with(Target::numbers("y", [1.0, 2.0, 4.0, 1000.0]));
    let data = data.with_weights([2.0, 1.0, 1.0, 0.0]).unwrap();
    let outcome = cross_validate(&data, &Folds::plain(&data, 10, None).unwrap(), fit_sum).unwrap();
    let metric = Metric::MeanAbsoluteError;
    assert_eq!(outcome.scores(metric).unwrap(), [5.0, 3.0, 1.0]);
    assert_eq!(outcome.pooled().score(metric).unwrap(), 3.5);
    let (mean, error) = outcome.mean(metric).unwrap();
    assert!((mean - 3.0).abs() < 1e-15 && (error - 2.0 / 3_f64.sqrt()).abs() < 1e-15);
}

#[test]
fn the_first_failure_is_reported_and_foreign_folds_are_refused() {
    let data = rows_with(Target::numbers("y", [1.0, 2.0, 4.0]));
    let folds = Folds::plain(&data, 3, None).unwrap();
    let fail = |train: &Dataset<'_>| Err(EvalError::Share(train.target().value(0)));
    assert_eq!(cross_validate(&data, &folds, fail), Err(EvalError::Share(2.0)));
    let error = EvalError::Length { expected: 2, found: 3 };
    assert_eq!(cross_validate(&data.select(&[0, 1]).unwrap(), &folds, fit_sum), Err(error));
}
