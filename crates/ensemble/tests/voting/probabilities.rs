//! Probabilities are within [0, 1], and the predicted class is their first argmax.

use bosket_data::{Column, Dataset, Frame, Target};
use bosket_ensemble::{AdaBoost, Boost, Forest};
use bosket_learn::{Amount, C45, Cart, Id3, Learner, Progress};
use bosket_model::Model;

fn create_dataset(x: Vec<f64>, labels: impl IntoIterator<Item = usize>) -> Dataset<'static> {
    Dataset::new(Frame::new([("x", Column::from(x))]).unwrap(), Target::classes("y", labels))
        .unwrap()
}

fn find_first_argmax(values: &[f64]) -> usize {
    (0..values.len()).rev().max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap()
}

fn assert_valid_probabilities(model: &Model, x: [f64; 3]) {
    let rows = Frame::new([("x", Column::from(x.repeat(30)))]).unwrap();
    let (all, predicted) = (model.predict_proba(&rows).unwrap(), model.predict(&rows).unwrap());
    for (row, (probabilities, prediction)) in
        all.rows().into_iter().zip(predicted.iter()).enumerate()
    {
        let mut single = vec![0.0; probabilities.len()];
        model.predict_row_into(&[x[row % 3]], &mut single).unwrap();
        assert_eq!(probabilities.to_vec(), single);
        assert!(single.iter().all(|p| (0.0..=1.0).contains(p)), "{single:?}");
        assert_eq!(predicted.codes().unwrap()[row] as usize, find_first_argmax(&single));
        assert_eq!(model.predict_row(&[x[row % 3]]), Ok(prediction));
    }
}

#[test]
fn unanimous_forest_predicts_probability_one() {
    let data = create_dataset([[0.0; 10], [1.0; 10]].concat(), (0..20).map(|row| row / 10));
    let model = Forest::new().fit(&data).unwrap();
    let probabilities = model.predict_proba(&data).unwrap();
    assert_eq!([0, 19].map(|row| probabilities.row(row).to_vec()), [[1.0, 0.0], [0.0, 1.0]]);
    assert_valid_probabilities(&model, [0.0, 1.0, f64::NAN]);
}

#[test]
fn every_learner_predicts_the_first_argmax_on_near_ties() {
    let learners: [Box<dyn Learner>; 6] = [
        Box::new(Cart::new()),
        Box::new(Id3::new()),
        Box::new(C45::new()),
        Box::new(Forest::new().n_estimators(7).bootstrap(false)),
        Box::new(AdaBoost::new()),
        Box::new(Boost::new().n_estimators(3)),
    ];
    for learner in learners {
        for labels in [&[0, 1, 1][..], &[0, 1, 1, 2, 2]] {
            for scale in [1.0, 0.1, 7.0] {
                let weights = [3.3, 1.1, 2.2, 0.1, 3.2].map(|weight| weight * scale);
                let data = create_dataset(vec![1.0; labels.len()], labels.iter().copied());
                let model = learner.fit(&data.with_weights(&weights[..labels.len()]).unwrap());
                let model = model.unwrap();
                assert_valid_probabilities(&model, [0.0, 1.0, f64::NAN]);
                assert_eq!(model.predict_row(&[1.0]).unwrap().to_string(), "0", "{learner:?}");
            }
        }
    }
}

#[test]
fn out_of_bag_probabilities_have_the_scored_class_as_first_argmax() {
    let data = create_dataset(vec![1.0; 90], (0..90).map(|row| row % 3));
    let forest = Forest::new().n_estimators(9).max_samples(Amount::Count(10));
    for seed in 0..40 {
        let fitted = forest.clone().seed(seed).fit_with_out_of_bag(&data, Progress::silent());
        for row in fitted.unwrap().1.outputs().rows() {
            let row = row.to_vec();
            assert_eq!(bosket_model::best_class(&row) as usize, find_first_argmax(&row), "{row:?}");
        }
    }
}
