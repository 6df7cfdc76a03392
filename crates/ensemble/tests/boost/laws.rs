//! What must not change a model, and what must hold of any.

use bosket_data::{Dataset, Target};
use bosket_ensemble::{Boost, Loss};
use bosket_learn::Cart;
use bosket_model::Model;

use crate::random::{LOSSES, assert_close, learner, losses, rules, table};

fn predictions(model: &Model, data: &Dataset<'_>) -> Vec<f64> {
    match model.predict_proba(data.view()) {
        Ok(chances) => chances.into_iter().collect(),
        Err(_) => model.predict(data.view()).unwrap().numbers().unwrap().to_vec(),
    }
}

#[test]
fn threads_change_no_bit() {
    for (seed, (loss, classes)) in (0..).zip(LOSSES) {
        let data = table(seed, 40_000, 1000, classes);
        let boost = learner(loss).n_estimators(3).subsample(0.9).max_features(4);
        let boost = boost.max_leaf_nodes([Some(20), None][seed as usize % 2]).max_depth(6);
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| boost.fit(&data).unwrap())
        });
        assert!(one == three, "{loss:?}");
    }
}

#[test]
fn the_order_of_rows_changes_no_bit() {
    for (seed, (loss, classes)) in (0..).zip(LOSSES) {
        let data = table(seed, 900, 1000, classes);
        let shuffled = data.select(&Vec::from_iter((0..900).map(|row| row * 7 % 900))).unwrap();
        assert!(learner(loss).fit(&data) == learner(loss).fit(&shuffled), "{loss:?}");
    }
}

#[test]
fn rows_without_weight_are_as_if_absent() {
    for (loss, classes) in LOSSES {
        let data = table(0, 900, 1000, classes);
        let boost = learner(loss).subsample(0.7).early_stopping(true);
        let kept = data.select(&Vec::from_iter((0..900).filter(|row| row % 3 > 0))).unwrap();
        let weighted = data.with_weights((0..900).map(|row| f64::from(row % 3 > 0))).unwrap();
        assert!(boost.fit(&weighted) == boost.fit(&kept), "{loss:?}");
    }
}

#[test]
fn a_weight_is_a_repetition() {
    for (loss, classes) in LOSSES {
        let (data, boost) =
            (table(2, 400, 20, classes), learner(loss).min_samples_leaf(1).max_depth(2));
        // Smoothing takes copies of a row for independent evidence, and one heavy row for none.
        let boost = boost.category_smoothing(false);
        let repeats = Vec::from_iter((0..400).flat_map(|row| vec![row; 1 + row % 3]));
        let repeated = boost.fit(&data.select(&repeats).unwrap()).unwrap();
        let weights = (0..400).map(|row| f64::from(1 + row % 3));
        let weighted = boost.fit(&data.view().with_weights(weights).unwrap()).unwrap();
        let pairs = predictions(&repeated, &data).into_iter().zip(predictions(&weighted, &data));
        pairs.for_each(|(repeated, weighted)| assert_close(weighted, repeated, 1e-10));
    }
}

#[test]
fn units_leave_the_splits_alone() {
    for (loss, classes) in LOSSES {
        let data = table(1, 500, 1000, classes);
        let boost = learner(loss).l2_regularization(1.0).max_leaf_nodes(8);
        let plain = boost.fit(&data).unwrap();
        for (weight_unit, unit) in [(1e-200, 3e250), (7e200, 1e-250), (0.3, 1.0)] {
            let unit = if classes == 0 { unit } else { 1.0 };
            let target = match classes {
                0 => Target::numbers("y", (0..500).map(|row| data.target().value(row) * unit)),
                _ => data.target().clone(),
            };
            let scaled = Dataset::new(data.frame().view(), target).unwrap();
            let weights = (0..500).map(|row| data.weight(row) * weight_unit);
            let scaled = boost.fit(&scaled.with_weights(weights).unwrap()).unwrap();
            assert_eq!(rules(&scaled), rules(&plain), "{loss:?}");
            let pairs = predictions(&scaled, &data).into_iter().zip(predictions(&plain, &data));
            pairs.for_each(|(scaled, plain)| assert_close(scaled / unit, plain, 1e-9));
        }
    }
}

#[test]
fn one_full_step_of_squared_error_is_a_regression_tree() {
    for (seed, leaves) in (0..12).zip([2, 7, 20].into_iter().cycle()) {
        let data = table(seed, 600, 200, 0);
        let boost = Boost::new().n_estimators(1).learning_rate(1.0).min_samples_leaf(1);
        let boosted = boost.category_smoothing(false).max_leaf_nodes(leaves).fit(&data).unwrap();
        let exact = Cart::new().max_leaf_nodes(leaves).fit(&data).unwrap();
        let pairs = predictions(&boosted, &data).into_iter().zip(predictions(&exact, &data));
        pairs.for_each(|(boosted, exact)| assert_close(boosted, exact, 1e-10));
        let pairs = boosted.importances().into_iter().zip(exact.importances());
        pairs.for_each(|(boosted, exact)| assert_close(boosted, exact, 1e-10));
        assert_close(boosted.tree().nodes()[0].impurity, exact.tree().nodes()[0].impurity, 1e-10);
    }
}

#[test]
fn rows_outside_the_sample_follow_the_model() {
    let data = table(1, 500, 1000, 0);
    let model = learner(Loss::SquaredError).n_estimators(30).subsample(0.3).fit(&data).unwrap();
    let errors = predictions(&model, &data).into_iter().enumerate();
    let total = errors.map(|(row, y)| data.weight(row) * (y - data.target().value(row)).powi(2));
    let mean = total.sum::<f64>() / data.weights().unwrap().iter().sum::<f64>();
    assert_close(losses(&model, "training")[30], mean, 1e-12);
    assert!(model.members().iter().all(|member| (110..190).contains(&member.tree.nodes()[0].rows)));
}

#[test]
fn only_draws_depend_on_the_seed() {
    let data = table(0, 300, 20, 2);
    let differs = |boost: Boost| boost.fit(&data) != boost.clone().seed(1).fit(&data);
    assert!(!differs(learner(Loss::LogLoss)));
    assert!(differs(learner(Loss::LogLoss).subsample(0.5)));
    assert!(differs(learner(Loss::LogLoss).max_features(0.5)));
}
