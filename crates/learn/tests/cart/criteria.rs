//! Regression criteria on tied targets and outliers, and custom ones.

use bosket_criteria::{CriterionError, Moments, Regression, RegressionCriterion};
use bosket_data::{Column, Dataset, Target};
use bosket_grow::{GrowError, Seed};
use bosket_learn::{Cart, Criterion, FitError, Progress};
use bosket_model::{Model, Split, Test};
use ndarray::Array2;
use rand::RngExt;

use crate::{classes, numbers, table};

fn create_uniform_features(row_count: usize, seed: u64) -> Array2<f64> {
    let mut rng = Seed(seed).rng();
    Array2::from_shape_simple_fn((row_count, 5), || rng.random())
}

/// The row count summed over all split nodes, to which the time of a fit is proportional.
fn count_scanned_rows(model: &Model) -> usize {
    let split_nodes = model.tree().nodes().iter().filter(|node| node.split.is_some());
    split_nodes.map(|node| node.rows as usize).sum()
}

fn list_splits(model: &Model) -> Vec<Option<Split>> {
    model.tree().nodes().iter().map(|node| node.split.clone()).collect()
}

#[test]
fn absolute_error_grows_no_chain_on_mostly_tied_targets() {
    let (x, mut rng) = (create_uniform_features(5000, 0), Seed(1).rng());
    let y =
        Vec::from_iter((0..5000).map(|_| f64::from(rng.random_bool(0.1)) * rng.random::<f64>()));
    let data = Dataset::regression(x.view(), &y).unwrap();
    let model = Cart::new().criterion(Criterion::AbsoluteError).fit(&data).unwrap();
    assert_eq!(model.predict(&data).unwrap().numbers().unwrap(), y);
    // A perfectly balanced tree scans each row 12 times, and a chain 2,500 times.
    assert!(count_scanned_rows(&model) < 30 * 5000, "{}", count_scanned_rows(&model));
    assert!(model.tree().depth() < 60, "{}", model.tree().depth());
}

#[test]
fn zero_gain_splits_halve_the_node() {
    // Each value of x occurs once with each class, so no split gains.
    let x = Vec::from_iter((0..512).map(|row| f64::from(row / 2)));
    let labels = Vec::from_iter((0..512).map(|row| u8::from(row % 2 == 0)));
    assert_eq!(Cart::new().fit(&classes(&x, &labels)).unwrap().tree().depth(), 8);

    let categories = Column::categorical((0..96).map(|row| Some((row / 3).to_string())));
    let y = (0..96).map(|row| f64::from(row % 3 == 0));
    let cart = Cart::new().criterion(Criterion::AbsoluteError);
    assert_eq!(cart.fit(&table(categories, Target::numbers("y", y))).unwrap().tree().depth(), 5);
}

#[test]
fn absolute_error_splits_do_not_depend_on_the_magnitude_of_an_outlier() {
    let (x, mut rng) = (create_uniform_features(2000, 2), Seed(3).rng());
    let y = Vec::from_iter(x.column(0).iter().map(|x| 1.0 + 0.1 * x + 0.01 * rng.random::<f64>()));
    let fit_with_outlier = |outlier: f64| {
        let y = y.iter().enumerate().map(|(row, &y)| if row == 700 { outlier } else { y });
        let cart = Cart::new().criterion(Criterion::AbsoluteError).max_depth(8);
        cart.fit(&Dataset::regression(x.view(), y).unwrap()).unwrap()
    };
    for sign in [1.0, -1.0] {
        let expected = fit_with_outlier(sign * 1e3);
        assert!(expected.leaves() > 100);
        for magnitude in [1e15, 1e40, 1e250] {
            let model = fit_with_outlier(sign * magnitude);
            assert!(list_splits(&model) == list_splits(&expected), "{}", sign * magnitude);
        }
    }
}

/// A custom criterion from a loss and an impurity.
#[derive(Clone)]
struct Custom(fn(f64, f64) -> f64, fn(&Custom, &Moments) -> f64);

impl RegressionCriterion for Custom {
    fn loss(&self, target: f64, prediction: f64) -> f64 {
        self.0(target, prediction)
    }

    fn impurity(&self, sums: &Moments) -> f64 {
        self.1(self, sums)
    }
}

fn fit_step(criterion: Custom) -> Result<Model, FitError> {
    let data = numbers(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], &[0.0, 0.0, 0.0, 9.0, 9.0, 9.0]);
    Cart::new().fit_by(Regression::new(criterion), &data, Progress::silent())
}

fn compute_squared_error(target: f64, prediction: f64) -> f64 {
    (target - prediction).powi(2)
}

#[test]
fn custom_criterion_with_mean_loss_finds_the_step() {
    let model = fit_step(Custom(compute_squared_error, |own, sums| sums.mean_loss(own))).unwrap();
    let test = &model.tree().nodes()[0].split.as_ref().unwrap().rule.test;
    assert!(matches!(test, Test::AtMost { threshold: 3.5, .. }), "{test:?}");
    assert_eq!(model.leaves(), 2);
}

#[test]
fn custom_criterion_that_depends_on_the_origin_is_rejected() {
    let expected = Err(FitError::Grow(GrowError::Criterion(CriterionError::OriginDependent)));
    let about_origin = Custom(compute_squared_error, |_, sums| sums.origin_loss / sums.weight);
    assert_eq!(fit_step(about_origin), expected);
    let not_bregman = Custom(|y, mean| (y - mean).abs(), |own, sums| sums.mean_loss(own));
    assert_eq!(fit_step(not_bregman), expected);
    // The root's impurity is 0 here, so a purely relative tolerance would reject it.
    assert!(fit_step(Custom(compute_squared_error, |_, sums| sums.variance() - 20.25)).is_ok());
}
