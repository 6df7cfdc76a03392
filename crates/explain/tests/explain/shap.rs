use bosket_data::{Feature, Kind, Schema, Task};
use bosket_explain::{Shap, decision_path};
use bosket_model::{Bound, Input, Link, Missing, Model, Node, Rule, Split, Test, Tree};
use ndarray::{Array1, Array2, Axis, s};

use crate::random::{NAMES, model_and_rows};

/// The expected scores when only the features in the set `known` are.
fn worth(model: &Model, row: &[f64], known: usize) -> Array1<f64> {
    let mut scores = Array1::from(model.base().to_vec());
    for member in model.members() {
        let nodes = member.tree.nodes();
        let mut reach = vec![member.weight; nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            let Some(Split { rule, .. }) = &node.split else {
                let values = member.tree.value(index).iter().zip(member.first_output..);
                values.for_each(|(value, class)| scores[class] += reach[index] * value);
                continue;
            };
            let taken = rule.branch(row[rule.feature as usize]);
            for (branch, child) in (0..).zip(node.children()) {
                reach[child] = match taken.filter(|_| known >> rule.feature & 1 == 1) {
                    Some(taken) => reach[index] * f64::from(taken == branch),
                    None => reach[index] * nodes[child].weight / node.weight,
                };
            }
        }
    }
    scores
}

/// Shapley's own formula, over all sets of features.
fn brute_force(model: &Model, row: &[f64]) -> Array2<f64> {
    let factorial = |n: usize| (1..=n).product::<usize>() as f64;
    let worths = Vec::from_iter((0..1 << row.len()).map(|known| worth(model, row, known)));
    let mut values = Array2::zeros((row.len(), model.base().len()));
    for (feature, mut value) in values.rows_mut().into_iter().enumerate() {
        for known in (0..worths.len()).filter(|known| known >> feature & 1 == 0) {
            let size = known.count_ones() as usize;
            let chance = factorial(size) * factorial(row.len() - size - 1) / factorial(row.len());
            value.scaled_add(chance, &(&worths[known | 1 << feature] - &worths[known]));
        }
    }
    values
}

#[test]
fn values_are_those_of_brute_force() {
    for seed in 0..150 {
        let (model, frame) = model_and_rows(seed, 37);
        let shap = Shap::new(&model).unwrap();
        let values = shap.values(&frame).unwrap();
        let totals = values.sum_axis(Axis(1)) + ndarray::aview1(shap.base());
        let gaps =
            totals.mapv(|total| total.clamp(0.0, 1.0)) - model.predict_proba(&frame).unwrap();
        assert!(gaps.iter().all(|gap| gap.abs() < 1e-12), "seed {seed}: {gaps}");

        let (bound, mut buffer) = (frame.bind(&model).unwrap(), Vec::new());
        let block = bound.block(0..37, &mut buffer);
        for row in (0..37).step_by(4) {
            let cells = Vec::from_iter((0..NAMES.len()).map(|feature| block.value(row, feature)));
            let gaps = brute_force(&model, &cells) - values.slice(s![row, .., ..]);
            assert!(gaps.iter().all(|gap| gap.abs() < 1e-12), "seed {seed}, row {row}: {gaps}");
        }
    }
}

#[test]
fn paths_end_in_the_leaves_that_prediction_reaches() {
    for seed in 0..100 {
        let (model, frame) = model_and_rows(seed, 5);
        let (bound, mut buffer) = (frame.bind(&model).unwrap(), Vec::new());
        let (block, tree) = (bound.block(0..5, &mut buffer), &model.members()[1].tree);
        let turns = decision_path(&model, 1, &frame, 4).unwrap();
        let mut ends = turns.iter().filter(|turn| tree.nodes()[turn.child].split.is_none());
        tree.walk(
            |feature| block.value(4, feature),
            |leaf, share| {
                let (end, part) = ends.next().map_or((0, 1.0), |turn| (turn.child, turn.share));
                assert!(end == leaf && (part - share).abs() < 1e-15);
            },
        );
        assert!(ends.next().is_none());
        assert!(decision_path(&model, 3, &frame, 0).is_err());
        assert!(decision_path(&model, 0, &frame, 5).is_err());
    }
}

/// Each split peels off one row of value 1, and leaves `rest` rows of value 0 at the end.
pub fn chain(splits: u32, features: u32, rest: u32) -> Model {
    let leaf = |rows: u32| Node::leaf(rows, rows.into(), 0.0);
    let mut nodes = vec![leaf(splits + rest)];
    for n in 0..splits {
        let test = Test::at_most(0.5 - f64::from(n / features));
        let rule = Rule { feature: n % features, test, missing: Missing::Heavier(0) };
        let split = Split { rule, first_child: 2 * n + 1, children: 2 };
        nodes[(2 * n as usize).saturating_sub(1)].split = Some(split);
        nodes.extend([leaf(splits + rest - n - 1), leaf(1)]);
    }
    let values = nodes.iter().map(|node| f64::from(node.rows == 1)).collect();
    let features = (0..features).map(|n| Feature::new(format!("x{n}"), Kind::Numeric));
    let schema = Schema::new(features.collect(), "y", Task::Regress).unwrap();
    Model::from_tree(schema, Tree::new(nodes, values).unwrap()).unwrap()
}

#[track_caller]
fn assert_adds_up(model: &Model, rows: &Array2<f64>) {
    let shap = Shap::new(model).unwrap();
    let values = shap.values(rows).unwrap();
    for (row, answer) in model.predict(rows).unwrap().numbers().unwrap().iter().enumerate() {
        let total = shap.base()[0] + values.slice(s![row, .., 0]).sum();
        assert!((total - answer).abs() < 1e-11, "{total} is not {answer}");
    }
}

#[test]
fn paths_with_hundreds_of_features_are_stable() {
    for features in [100, 600] {
        let mut rows = Array2::eye(features as usize).slice_move(s![-20.., ..]);
        rows.row_mut(0).fill(0.0);
        assert_adds_up(&chain(features, features, 100), &rows);
    }
}

#[test]
fn a_chain_of_20_000_splits_needs_little_stack() {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(256 << 10).build().unwrap();
    let rows = ndarray::array![[-1e9, -1e9], [-5000.0, -7000.0], [1.0, f64::NAN]];
    pool.install(|| assert_adds_up(&chain(20_000, 2, 100), &rows));
}

#[test]
fn a_median_of_trees_is_refused_by_name() {
    let sum = chain(1, 1, 2);
    let median = Model::new(sum.schema().clone(), sum.members().into(), vec![0.0], Link::Median);
    assert!(Shap::new(&median.unwrap()).unwrap_err().to_string().contains("AdaBoost.R2"));
}

#[test]
fn a_row_has_the_same_bits_alone_as_among_many() {
    for seed in 0..20 {
        let (model, frame) = model_and_rows(seed, 16 * rayon::current_num_threads() + 1);
        let shap = Shap::new(&model).unwrap();
        let alone = shap.values(frame.select(&[3]).unwrap()).unwrap();
        assert_eq!(alone, shap.values(&frame).unwrap().slice(s![3..4, .., ..]));
    }
}
