use std::collections::BTreeSet;
use std::ops::ControlFlow;

use bosket_data::{Dataset, Target};
use bosket_ensemble::{AdaBoost, Boost, Forest};
use bosket_learn::{Amount, Cart, FitError, MaxFeatures, Progress};
use ndarray::Array2;

use crate::{counting, fixture, on_threads};

const TABLES: [&str; 4] = ["soybean.csv", "digits.csv", "boston.csv", "stagec.csv"];

#[test]
fn one_tree_without_sampling_is_cart() {
    for data in TABLES.map(fixture) {
        let forest = Forest::new().n_estimators(1).bootstrap(false).max_features(MaxFeatures::All);
        assert_eq!(forest.fit(&data).unwrap().tree(), Cart::new().fit(&data).unwrap().tree());
    }
}

#[test]
fn threads_change_no_bit_and_the_seed_does() {
    for data in TABLES.map(fixture) {
        let forest = Forest::new().n_estimators(5).oob_score(true).max_features(3);
        let [one, two, eight] =
            [1, 2, 8].map(|threads| on_threads(threads, || forest.fit(&data).unwrap()));
        assert!(one == two && one == eight);
        assert_ne!(forest.seed(1).fit(&data).unwrap(), one);
    }
}

#[test]
fn rows_without_weight_are_as_if_absent() {
    let data = fixture("digits.csv");
    let kept = Vec::from_iter((0..data.rows()).filter(|row| row % 3 > 0));
    let weighted =
        data.view().with_weights((0..data.rows()).map(|row| f64::from(row % 3 > 0))).unwrap();
    let forest = Forest::new().n_estimators(3);
    assert_eq!(forest.fit(&weighted), forest.fit(&data.select(&kept).unwrap()));
}

#[test]
fn identical_columns_are_all_drawn_and_constant_ones_use_up_no_draw() {
    // With this many columns, nodes sort what they draw instead of keeping lists.
    for columns in [4, 100] {
        let x = Array2::from_shape_fn(
            (200, columns),
            |(row, column)| if column < 4 { row as f32 } else { 1.0 },
        );
        let data = Dataset::classification(x.view(), (0..200).map(|row| row < 70)).unwrap();
        let model = Forest::new().n_estimators(64).max_features(1).fit(&data).unwrap();
        let roots = model
            .members()
            .iter()
            .map(|member| member.tree.nodes()[0].split.as_ref().unwrap().rule.feature);
        assert_eq!(BTreeSet::from_iter(roots), BTreeSet::from([0, 1, 2, 3]));
        assert_eq!(model.leaves(), 2 * 64);
    }
}

#[test]
fn rows_that_were_never_out_of_bag_get_no_prediction() {
    let data = counting(Target::numbers("y", (100..108).map(f64::from)));
    let (model, out_of_bag) =
        Forest::new().n_estimators(1).fit_with_out_of_bag(&data, Progress::silent()).unwrap();
    let predicted = model.predict(&data).unwrap();
    for (row, (&own, &answer)) in
        out_of_bag.outputs().iter().zip(predicted.numbers().unwrap()).enumerate()
    {
        let was_drawn = answer == data.target().value(row);
        assert!(if was_drawn { own.is_nan() } else { own == answer });
    }
    assert_eq!(out_of_bag.never_out(), model.leaves());
}

#[test]
fn the_out_of_bag_score_is_near_the_held_out_one() {
    let data = fixture("digits.csv");
    let [train, test] =
        [0, 1].map(|half| data.select(&Vec::from_iter((half..data.rows()).step_by(2))).unwrap());
    let model = Forest::new().oob_score(true).fit(&train).unwrap();
    let held_out = bosket_eval::Evaluation::new(&model, &test)
        .unwrap()
        .score(bosket_eval::Metric::Accuracy)
        .unwrap();
    assert!(held_out > 0.95 && (model.notes().scores["oob_score"] - held_out).abs() < 0.02);
}

#[test]
fn each_tree_draws_as_many_rows_as_asked() {
    let (data, forest) = (fixture("iris.csv"), Forest::new().n_estimators(4));
    let model = forest.clone().max_samples(Amount::Fraction(0.2)).fit(&data).unwrap();
    assert!(model.members().iter().all(|member| member.tree.nodes()[0].weight == 30.0));
    let error = forest.max_samples(Amount::Count(151)).fit(&data).unwrap_err();
    assert!(error.to_string().contains("at most the 150 rows"));
}

#[test]
fn a_fit_can_be_cancelled() {
    let fitted =
        Forest::new().fit_watched(&fixture("iris.csv"), Progress::new(&|_| ControlFlow::Break(())));
    assert_eq!(fitted, Err(FitError::Cancelled));
}

#[test]
fn parts_join_to_the_whole_forest() {
    for data in TABLES.map(fixture) {
        let forest = Forest::new().n_estimators(5).oob_score(true).max_features(3);
        let parts = [0..1, 1..5].map(|trees| forest.fit_trees(&data, trees, Progress::silent()));
        let joined = Forest::join(&parts.map(Result::unwrap).each_ref()).unwrap();
        assert!(forest.out_of_bag(joined, &data).unwrap().0 == forest.fit(&data).unwrap());
    }
}

#[test]
fn joined_complete_forests_predict_the_mean_of_all_trees() {
    let data = fixture("kyphosis.csv");
    let [small, large] = [2, 6]
        .map(|count| Forest::new().n_estimators(count).seed(count as u64).fit(&data).unwrap());
    let predict = |model: &bosket_model::Model| model.predict_proba(&data).unwrap();
    let expected = 0.25 * predict(&small) + 0.75 * predict(&large);
    let errors = predict(&Forest::join(&[&small, &large]).unwrap()) - expected;
    assert!(errors.iter().all(|error| error.abs() < 1e-15));
}

#[test]
fn join_rejects_other_ensembles() {
    let data = counting(Target::numbers("y", (0..50).map(f64::from)));
    let forest = Forest::new().n_estimators(2).fit(&data).unwrap();
    for other in [AdaBoost::new().fit(&data), Boost::new().n_estimators(10).fit(&data)] {
        let error = Forest::join(&[&forest, &other.unwrap()]).unwrap_err();
        assert!(error.to_string().contains("not a forest"), "{error}");
    }
}
