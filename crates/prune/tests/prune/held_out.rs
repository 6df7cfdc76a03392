use bosket_model::{Model, Prediction};
use bosket_prune::{HeldOut, PruneError, PruningTable, Risk, Sequence, misclassification};

use crate::trees::{random, rng, rows};

#[test]
fn one_walk_gives_the_loss_of_predicting_with_every_subtree() {
    for seed in 0..200 {
        let (rng, width) = (&mut rng(seed), 1 + seed as usize % 3);
        let (tree, data) = (random(rng, seed as usize % 30, width).0, rows(rng, 300, width));
        let loss: fn(f64, f64) -> f64 =
            if width == 1 { |y, answer| (y - answer).powi(2) } else { misclassification };
        let model = Model::from_tree(data.schema(), tree).unwrap();
        let sequence = Sequence::from_model(&model, Risk::Impurity).unwrap();
        let held_out = HeldOut::from_data(&sequence, &model, &data, loss).unwrap();
        let table = PruningTable::new(&held_out).unwrap();
        let by_rows = HeldOut::from_rows(&sequence, &data, &Vec::from_iter(0..300), loss);
        assert_eq!(by_rows.estimates(), held_out.estimates());

        let total: f64 = data.weights().unwrap().iter().sum();
        let mut expected = Vec::new();
        for (step, (_, found)) in table.steps().iter().enumerate() {
            let pruned = Model::from_tree(data.schema(), sequence.subtree(step)).unwrap();
            let answers = pruned.predict(&data).unwrap();
            let terms = Vec::from_iter(answers.iter().enumerate().map(|(row, answer)| {
                let answer = match answer {
                    Prediction::Class { code, .. } => code.into(),
                    Prediction::Number(number) => number,
                };
                (data.weight(row) / total, loss(data.target().value(row), answer))
            }));
            let mean: f64 = terms.iter().map(|(share, loss)| share * loss).sum();
            let spread: f64 =
                terms.iter().map(|(share, loss)| (share * (loss - mean)).powi(2)).sum();
            assert!((found.loss - mean).abs() < 1e-12, "seed {seed}, step {step}");
            assert!((found.standard_error - spread.sqrt()).abs() < 1e-12, "seed {seed}");
            expected.push((mean, spread.sqrt()));
        }

        let last_below = |bar: f64| expected.iter().rposition(|step| step.0 < bar + 1e-12).unwrap();
        let best = last_below(expected.iter().map(|step| step.0).fold(f64::MAX, f64::min));
        assert_eq!(table.choose(0, 0.0), best);
        assert_eq!(table.choose(0, 1.0), last_below(expected[best].0 + expected[best].1));
    }
}

#[test]
fn the_sequence_of_another_tree_is_refused() {
    let rng = &mut rng(0);
    let (large, small, data) = (random(rng, 9, 1).0, random(rng, 0, 1).0, rows(rng, 10, 1));
    let sequence = Sequence::new(&large, Risk::Impurity).unwrap();
    let model = Model::from_tree(data.schema(), small).unwrap();
    let scored = HeldOut::from_data(&sequence, &model, &data, misclassification);
    assert_eq!(scored.unwrap_err(), PruneError::OtherModel);
}
