//! Small inputs that are easy to get wrong.

use bosket_data::{Column, Dataset, Frame, Target};
use bosket_ensemble::{Boost, Loss};
use bosket_learn::{ClassWeight, Parameters};
use bosket_model::{Model, Test};
use ndarray::array;

use crate::random::{LOSSES, assert_close, learner, losses, numbers, rules, table};

fn one_full_step() -> Boost {
    Boost::new().n_estimators(1).learning_rate(1.0).min_samples_leaf(1).early_stopping(false)
}

fn predict(model: &Model, data: &Dataset<'_>) -> Vec<f64> {
    model.predict(data.view()).unwrap().numbers().unwrap().to_vec()
}

#[test]
fn a_near_zero_hessian_does_not_throw_a_leaf_to_certainty() {
    let x = (0..1000).map(|row| f64::from(row >= 2)).collect();
    let data = numbers(x, Target::classes("y", (0..1000).map(|row| row == 1)));
    for rate in [0.1, 1.0] {
        let boost = one_full_step().n_estimators(10).max_depth(1).learning_rate(rate);
        let model = boost.fit(&data).unwrap();
        let curve = losses(&model, "training"); // At the full rate it reaches the least possible loss, 0.001386, and stays there.
        assert!(curve.is_sorted_by(|a, b| a > b || *b < 0.001_39), "{curve:?}");
        assert!(curve[10] < curve[0] / 3.0);
        let chance = model.predict_proba(array![[0.0]].view()).unwrap()[(0, 1)];
        assert_close(chance, 0.5, 0.2);
    }
}

#[test]
fn an_outlier_does_not_hide_the_other_rows() {
    let x =
        Vec::from_iter((0..100_000).map(|row| f64::from(if row == 0 { -1 } else { row % 100 })));
    let y = Vec::from_iter(x.iter().map(|&x| if x < 0.0 { 1e9 } else { f64::from(x > 36.0) }));
    let data = numbers(x, Target::numbers("y", &y));
    let model = one_full_step().max_depth(2).fit(&data).unwrap();
    assert_eq!(model.leaves(), 3);
    predict(&model, &data).into_iter().zip(y).for_each(|(found, y)| assert_close(found, y, 1e-6));
}

#[test]
fn tiny_hessians_still_find_their_cut_and_their_exact_step() {
    let x = Vec::from_iter((0..100_000).map(|row| f64::from(row % 100)));
    let y =
        Vec::from_iter(x.iter().map(|&x| if x < 50.0 { 0.0 } else { 1.0 + f64::from(x > 82.0) }));
    let weights = Vec::from_iter(x.iter().map(|&x| if x < 50.0 { 1.0 } else { 1.234_567e-7 }));
    let data = numbers(x, Target::numbers("y", &y)).with_weights(weights).unwrap();
    let model = one_full_step().max_depth(2).min_hessian_leaf(0.0).fit(&data).unwrap();
    predict(&model, &data).into_iter().zip(y).for_each(|(found, y)| assert_close(found, y, 1e-12));
}

#[test]
fn separable_classes_stay_finite_for_many_rounds() {
    for classes in [2, 3] {
        let x = Vec::from_iter((0..30).map(|row| f64::from(row % classes)));
        let data = numbers(x, Target::classes("y", (0..30).map(|row| row % classes)));
        let model = one_full_step().n_estimators(1000).min_hessian_leaf(0.0).fit(&data).unwrap();
        assert!(losses(&model, "training")[100..].iter().all(|loss| (0.0..1e-12).contains(loss)));
    }
}

#[test]
fn close_values_infinities_and_gaps_are_told_apart() {
    let x = vec![f64::NEG_INFINITY, 1.7e9, 1.7e9_f64.next_up(), f64::MAX, f64::INFINITY, f64::NAN];
    let y = [0.0, 0.0, 1.0, 2.0, 3.0, 7.0].map(|y| 1e9 + y);
    let data = numbers(x, Target::numbers("y", y));
    let model = one_full_step().fit(&data).unwrap();
    assert_eq!(predict(&model, &data), y);
    assert_eq!(rules(&model)[0].unwrap().test, Test::Present);
}

#[test]
fn xor_is_learned() {
    let x = array![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
    let data = Dataset::classification(x.view(), [0, 1, 1, 0]).unwrap();
    let model = one_full_step().fit(&data).unwrap();
    assert_eq!(model.predict(x.view()).unwrap().codes(), Some(&[0, 1, 1, 0][..]));
}

#[test]
fn unseen_categories_follow_those_of_one_row() {
    // Ten common levels alternate between 0 and 1, and 1,000 levels of one row each have 5.
    let level =
        |row: u32| if row < 1000 { format!("common {}", row % 10) } else { format!("rare {row}") };
    let frame = |rows: std::ops::Range<u32>| {
        Frame::new([("x", Column::categorical(rows.map(|row| Some(level(row)))))]).unwrap()
    };
    let y = Vec::from_iter((0..2000).map(|row| if row < 1000 { f64::from(row % 2) } else { 5.0 }));
    let data = Dataset::new(frame(0..2000), Target::numbers("y", &y)).unwrap();
    let model = one_full_step().fit(&data).unwrap();
    assert_eq!((model.leaves(), predict(&model, &data)), (3, y));
    assert_eq!(model.predict(frame(5000..5001)).unwrap().numbers(), Some(&[5.0][..]));
}

#[test]
fn diverging_training_loss_is_an_error() {
    let x = Vec::from_iter((0..100).map(f64::from));
    let data = numbers(x.clone(), Target::numbers("y", x));
    for (rate, round_count) in [(3.0, 100), (3.0, 1), (2.01, 100)] {
        let error = Boost::new().learning_rate(rate).n_estimators(round_count).fit(&data);
        assert!(error.unwrap_err().to_string().contains("diverge"));
    }
    let model = Boost::new().learning_rate(1.9).fit(&data).unwrap();
    assert!(losses(&model, "training")[100] < 0.1 * losses(&model, "training")[0]);
}

#[test]
fn tables_with_nothing_to_learn_give_their_constant() {
    for (loss, _) in LOSSES.into_iter().filter(|pair| pair.1 == 0) {
        for (x, y) in [(vec![1.0], 3.0), (vec![f64::NAN; 9], 0.0), (vec![1.0, 2.0, 3.0], 1234.567)]
        {
            let data = numbers(x.clone(), Target::numbers("y", vec![y; x.len()]));
            let boost = learner(loss).min_samples_leaf(1).early_stopping(true).subsample(0.5);
            assert_close(predict(&boost.fit(&data).unwrap(), &data)[0], y, 1e-12 * y + 1e-300);
        }
    }
    let data = numbers(vec![1.0, 2.0], Target::classes("y", ["only"; 2]));
    assert_eq!(one_full_step().fit(&data).unwrap().predict_proba(data).unwrap()[(0, 0)], 1.0);
}

#[test]
fn balanced_classes_start_even() {
    let boost = learner(Loss::LogLoss).class_weight(ClassWeight::Balanced);
    let model = boost.fit(&table(1, 200, 9, 3)).unwrap();
    model.base().iter().for_each(|score| assert_close(score.exp(), 1.0 / 3.0, 1e-12));
}

#[test]
fn what_cannot_be_fitted_is_named() {
    let fault = |settings: &[(&str, &str)], target: Target| {
        let mut boost = Boost::new().min_samples_leaf(1);
        settings.iter().for_each(|(name, value)| boost.set(name, value).unwrap());
        boost.fit(&numbers(vec![1.0, 2.0], target)).unwrap_err().to_string()
    };
    let amounts = || Target::numbers("y", [-2.0, 5.0]);
    assert!(fault(&[("loss", "poisson")], amounts()).contains("the negative target -2"));
    assert!(fault(&[("loss", "log_loss")], amounts()).contains("a loss for regression"));
    assert!(fault(&[("loss", "huber")], Target::classes("y", [0, 1])).contains("`log_loss`"));
    assert!(fault(&[("quantile", "0.9")], amounts()).contains("unless the loss is `quantile`"));
    assert!(fault(&[], Target::numbers("y", [-1.7e308, 1.7e308])).contains("divide it"));
    let great = Target::numbers("y", [-1e300, 1e300]);
    assert!(fault(&[("learning_rate", "9")], great).contains("divide it"));
    assert!(fault(&[("learning_rate", "1e6")], amounts()).contains("`learning_rate`"));
    assert!(fault(&[("learning_rate", "1e308")], amounts()).contains("`learning_rate`"));
}
