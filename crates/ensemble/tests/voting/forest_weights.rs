//! Weights set the probability that a forest draws a row.

use bosket_data::{Dataset, Target};
use bosket_ensemble::Forest;
use bosket_grow::Seed;
use bosket_learn::{Amount, Progress};
use ndarray::Array2;
use rand::RngExt;

use crate::{counting, fixture};

#[test]
fn recall_rises_with_the_class_weight() {
    let mut rng = Seed(0).rng();
    let x = Array2::from_shape_simple_fn((1600, 4), || rng.random::<f64>());
    let labels = Vec::from_iter(x.column(0).iter().map(|x| rng.random_bool(0.7 * x * x)));
    let data = Dataset::classification(x.view(), &labels).unwrap();
    let training = data.select(&Vec::from_iter(0..800)).unwrap();
    let recalls = [1.0, 5.0, 50.0].map(|factor| {
        let forest = Forest::new().n_estimators(30).class_weight([(true, factor)]);
        let predicted = forest.fit(&training).unwrap().predict(&data).unwrap();
        let positives = || (800..1600).filter(|&row| labels[row]);
        let found = positives().filter(|&row| predicted.codes().unwrap()[row] == 1);
        found.count() as f64 / positives().count() as f64
    });
    assert!(recalls[1] > recalls[0] + 0.15 && recalls[2] > recalls[1] + 0.15, "{recalls:?}");
}

#[test]
fn draw_frequencies_are_proportional_to_the_weights() {
    // Each row is a class of its own, so a root's probabilities are its draw frequencies.
    let weights = [1.0, 0.0, 4.0, 0.25, 0.25, 12.5, 2.0];
    let data = counting(Target::classes("y", 0..7)).with_weights(weights).unwrap();
    let forest = Forest::new().n_estimators(4000).max_samples(Amount::Fraction(0.8));
    let model = forest.max_depth(1).fit(&data).unwrap();
    assert!(model.members().iter().all(|member| member.tree.nodes()[0].weight == 5.0));
    for (row, weight) in weights.into_iter().enumerate() {
        let frequency =
            model.members().iter().map(|m| m.weight * m.tree.value(0)[row]).sum::<f64>();
        let probability = weight / 20.0;
        let standard_error = (probability * (1.0 - probability) / 20_000.0).sqrt();
        assert!((frequency - probability).abs() <= 4.0 * standard_error, "{row}: {frequency}");
    }
}

#[test]
fn the_scale_of_the_weights_does_not_change_a_forest() {
    let (data, forest) = (fixture("iris.csv"), Forest::new().n_estimators(5));
    let fit = |get_weight: &dyn Fn(usize) -> f64| {
        forest.fit(&data.view().with_weights((0..150).map(get_weight)).unwrap()).unwrap()
    };
    let expected = fit(&|row| (row % 3) as f64);
    for scale in [0.1, 1e-200, 1e200] {
        assert!(fit(&|row| (row % 3) as f64 * scale) == expected);
        assert!(fit(&|_| scale) == forest.fit(&data).unwrap());
    }
}

#[test]
fn out_of_bag_rows_are_those_that_the_weighted_draw_missed() {
    let data = counting(Target::classes("y", 0..40));
    let data = data.with_weights((0..40).map(|row| f64::from(row % 4))).unwrap();
    let forest = Forest::new().n_estimators(1).class_weight([(3, 9.0), (5, 0.0)]);
    let (model, out_of_bag) = forest.fit_with_out_of_bag(&data, Progress::silent()).unwrap();
    for (row, &draw_frequency) in model.tree().value(0).iter().enumerate() {
        assert_eq!(out_of_bag.outputs()[[row, 0]].is_nan(), draw_frequency > 0.0, "{row}");
    }
}
