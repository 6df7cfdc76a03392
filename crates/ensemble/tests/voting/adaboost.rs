use bosket_data::{Column, Dataset, Frame, Target};
use bosket_ensemble::{AdaBoost, AdaLoss};
use bosket_eval::{Evaluation, Metric};
use bosket_learn::Cart;
use bosket_model::Model;

use crate::{counting, fixture, on_threads};

/// SAMME as the paper gives it, on stumps that are fitted from scratch.
fn textbook_votes(data: &Dataset<'_>, rounds: usize, rate: f64) -> Vec<f64> {
    let rivals = data.target().task().outputs() as f64 - 1.0;
    let mut weights = vec![1.0; data.rows()];
    let round = |_| {
        let stump =
            Cart::new().max_depth(1).fit(&data.view().with_weights(&weights).unwrap()).unwrap();
        let predicted = stump.predict(data).unwrap();
        let wrong = || {
            (0..data.rows()).filter(|&row| {
                f64::from(predicted.codes().unwrap()[row]) != data.target().value(row)
            })
        };
        let error = wrong().map(|row| weights[row]).sum::<f64>() / weights.iter().sum::<f64>();
        let vote = rate * (((1.0 - error) / error).ln() + rivals.ln());
        wrong().for_each(|row| weights[row] *= vote.exp());
        vote
    };
    (0..rounds).map(round).collect()
}

#[test]
fn samme_votes_as_the_paper_does() {
    for (table, rate) in [("wine.csv", 1.0), ("breast_cancer.csv", 0.5), ("soybean.csv", 1.0)] {
        let data = fixture(table);
        let model = AdaBoost::new().n_estimators(15).learning_rate(rate).fit(&data).unwrap();
        let votes = model.notes().column("rounds", "vote").unwrap();
        assert_eq!(votes.len(), 15);
        assert!(
            votes.iter().zip(textbook_votes(&data, 15, rate)).all(|(a, b)| (a - b).abs() < 1e-9),
            "{table}"
        );
    }
}

#[test]
fn a_huge_rate_leaves_the_probabilities_finite() {
    let data = counting(Target::classes("y", [0, 0, 1, 0, 1, 1, 0, 1]));
    let model = AdaBoost::new().n_estimators(200).learning_rate(50.0).fit(&data).unwrap();
    let probabilities = model.predict_proba(&data).unwrap();
    assert!(probabilities.rows().into_iter().all(|row| (row.sum() - 1.0).abs() < 1e-12));
}

#[test]
fn a_perfect_or_useless_round_stops_with_its_reason() {
    let outcome = |data: &Dataset<'_>| {
        let model = AdaBoost::new().fit(data).unwrap();
        (model.members().len(), model.notes().texts["stopped"].clone())
    };
    assert_eq!(
        outcome(&counting(Target::classes("y", [0, 0, 1]))),
        (1, "round 1 made no error".into())
    );
    assert_eq!(
        outcome(&counting(Target::numbers("y", [7.0; 5]))),
        (1, "round 1 made no error".into())
    );
    let constant = Frame::new([("x", Column::from(vec![1.0; 4]))]).unwrap();
    let hopeless = Dataset::new(constant, Target::classes("y", [0, 1, 0, 1])).unwrap();
    assert_eq!(outcome(&hopeless), (1, "round 1 was no better than guessing".into()));
}

#[test]
fn r2_beats_its_own_first_tree_with_every_loss() {
    let data = fixture("boston.csv");
    let score = |model: &Model| Evaluation::new(model, &data).unwrap().score(Metric::R2).unwrap();
    let single = score(&Cart::new().max_depth(3).fit(&data).unwrap());
    for loss in [AdaLoss::Linear, AdaLoss::Square, AdaLoss::Exponential] {
        assert!(score(&AdaBoost::new().loss(loss).fit(&data).unwrap()) > single + 0.05);
    }
}

#[test]
fn threads_change_no_bit() {
    for data in ["digits.csv", "boston.csv"].map(fixture) {
        let fit =
            |threads| on_threads(threads, || AdaBoost::new().n_estimators(8).fit(&data).unwrap());
        assert!(fit(1) == fit(2) && fit(1) == fit(8));
    }
}

#[test]
fn importances_are_the_vote_weighted_mean_over_the_trees() {
    for (table, max_depth) in [("breast_cancer.csv", 1), ("wine.csv", 2), ("boston.csv", 3)] {
        let data = fixture(table);
        let model = AdaBoost::new().n_estimators(20).max_depth(max_depth).fit(&data).unwrap();
        let votes = model.notes().column("rounds", "vote").unwrap();
        let mut expected = vec![0.0; data.frame().columns().len()];
        for (member, vote) in model.members().iter().zip(votes) {
            let single = Model::from_tree(data.schema(), member.tree.clone()).unwrap();
            for (sum, importance) in expected.iter_mut().zip(single.importances()) {
                *sum += importance * vote / votes.iter().sum::<f64>();
            }
        }
        let mut pairs = model.importances().into_iter().zip(expected);
        assert!(pairs.all(|(found, expected)| (found - expected).abs() < 1e-12), "{table}");
    }
}
