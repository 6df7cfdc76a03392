//! Every fast way of predicting gives exactly what the plain walk gives, on random models and on
//! values that lie on their thresholds.

use bosket_data::{Categories, Cell, Column, Feature, Frame, Kind, Levels, Schema, Task};
use bosket_model::{
    Link, Member, Missing, Model, Node, PredictError, Prediction, Route, Rule, Split, Test, Tree,
    best_class,
};
use ndarray::{Array2, ShapeBuilder, s};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

/// What a random model may contain.
#[derive(Clone, Copy)]
struct Shape {
    trees: usize,
    splits: usize,
    /// The levels of the last feature, or 0 if it is numeric.
    levels: u32,
    is_binary: bool,
}

const FEATURES: usize = 3;

/// One of 600 numbers, which is more than a byte can tell apart, or an odd one.
fn number(rng: &mut Random) -> f64 {
    match rng.random_range(0..30) {
        0 => [f64::NEG_INFINITY, f64::INFINITY, -0.0, 0.1][rng.random_range(0..4)],
        _ => f64::from(rng.random_range(-300..300)) / 10.0,
    }
}

fn level_name(level: u32) -> String {
    format!("{level:03}")
}

fn rule(rng: &mut Random, shape: Shape) -> (Rule, u32) {
    let feature = rng.random_range(0..FEATURES as u32);
    let is_categorical = shape.levels > 0 && feature as usize == FEATURES - 1;
    let (test, children) = match (is_categorical, rng.random_range(0..8)) {
        (false, 0) => (Test::Present, 2),
        (false, 1) if !shape.is_binary => (Test::Among([0.0, 0.1].into()), 3),
        (false, _) => (Test::at_most(number(rng)), 2),
        (true, 0) if !shape.is_binary => (Test::EachLevel, shape.levels),
        // A single such rule on many levels would keep small trees from their own layout.
        (true, 1) if shape.levels < 64 || shape.splits > 100 => {
            (Test::Equals(rng.random_range(0..shape.levels)), 2)
        }
        (true, _) => {
            // Many levels are kept in one way if a rule names most, and in another if it names few.
            let choices = [3, 3, 40][rng.random_range(0..3)];
            let routes = (0..shape.levels)
                .map(|level| Route { level, branch: rng.random_range(0..choices) });
            (Test::Levels(routes.filter(|route| route.branch < 2).collect()), 2)
        }
    };
    let blends = !shape.is_binary && rng.random_bool(0.2);
    let missing =
        if blends { Missing::Blend } else { Missing::Learned(rng.random_range(0..children)) };
    (Rule { feature, test, missing }, children)
}

fn tree(rng: &mut Random, shape: Shape, width: usize) -> Tree {
    let mut nodes = vec![Node::leaf(1, 1.0, 0.0)];
    for _ in 0..rng.random_range(0..=shape.splits) {
        let (leaves, first_child) =
            ((0..nodes.len()).filter(|&node| nodes[node].split.is_none()), nodes.len() as u32);
        let (leaves, (rule, children)) = (Vec::from_iter(leaves), rule(rng, shape));
        let parent = &mut nodes[leaves[rng.random_range(0..leaves.len())]];
        parent.split = Some(Split { rule, first_child, children });
        let child = Node::leaf(1, parent.weight / f64::from(children), 0.0);
        nodes.extend(std::iter::repeat_n(child, children as usize));
    }
    let mut values = Vec::new();
    for _ in &nodes {
        let sole = rng.random_range(0..2 * width);
        values.extend(
            (0..width)
                .map(|class| if sole < width { f64::from(class == sole) } else { rng.random() }),
        );
    }
    Tree::new(nodes, values).unwrap()
}

fn model(rng: &mut Random, shape: Shape) -> Model {
    let outputs = rng.random_range(1..4);
    let mut features =
        Vec::from_iter((0..FEATURES).map(|i| Feature::new(format!("x{i}"), Kind::Numeric)));
    if shape.levels > 0 {
        features[FEATURES - 1].kind =
            Kind::Categorical(Levels::new((0..shape.levels).map(level_name).collect()).unwrap());
    }
    let task = if outputs == 1 {
        Task::Regress
    } else {
        Task::Classify((0..outputs as u32).map(level_name).collect())
    };
    let schema = Schema::new(features, "y", task).unwrap();
    if shape.trees == 1 {
        return Model::from_tree(schema, tree(rng, shape, outputs)).unwrap();
    }
    let (width, link) = match (outputs, rng.random()) {
        (1, true) if shape.is_binary => (1, Link::Median),
        (1, _) => (1, Link::Exp),
        (_, true) => (1, Link::Softmax),
        _ => (outputs, Link::Identity),
    };
    // Scores that are probabilities must stay within [0, 1].
    let scale = if link == Link::Identity { 1.0 / (shape.trees + 1) as f64 } else { 1.0 };
    let member = |_| Member {
        tree: tree(rng, shape, width),
        weight: scale * rng.random::<f64>(),
        first_output: rng.random_range(0..=outputs - width),
    };
    let members = (0..shape.trees).map(member).collect();
    let base = (0..outputs).map(|_| scale * rng.random::<f64>()).collect();
    Model::new(schema, members, base, link).unwrap()
}

fn plain_answer(model: &Model, row: &[f64]) -> Vec<f64> {
    let (mut scores, mut votes) = (model.base().to_vec(), Vec::new());
    for Member { tree, weight, first_output } in model.members() {
        tree.walk(
            |feature| row[feature],
            |leaf, share| {
                votes.push((tree.value(leaf)[0], weight));
                scores[*first_output..]
                    .iter_mut()
                    .zip(tree.value(leaf))
                    .for_each(|(score, value)| *score += weight * share * value);
            },
        );
    }
    if model.link() == Link::Median {
        let weight_up_to = |limit: f64| {
            votes.iter().filter(|vote| vote.0 <= limit).map(|vote| vote.1).sum::<f64>()
        };
        let answers = votes.iter().map(|vote| vote.0);
        return vec![
            answers
                .filter(|&answer| 2.0 * weight_up_to(answer) >= weight_up_to(f64::MAX))
                .fold(f64::MAX, f64::min),
        ];
    }
    model.apply_link(&mut scores);
    scores
}

fn assert_answers(model: &Model, input: impl bosket_model::Input, x: &Array2<f64>) {
    let (predictions, probabilities) =
        (model.predict(&input).unwrap(), model.predict_proba(&input));
    let stops = model.apply(&input).unwrap();
    for ((index, row), prediction) in x.rows().into_iter().enumerate().zip(predictions.iter()) {
        let expected = plain_answer(model, &row.to_vec());
        match prediction {
            Prediction::Number(number) => assert_eq!([number], expected[..]),
            Prediction::Class { code, .. } => {
                assert_eq!(code, best_class(&expected));
                assert_eq!(probabilities.as_ref().unwrap().row(index).to_vec(), expected);
            }
        }
        let tree = model.tree();
        let stop = stops[[index, 0]] as usize;
        if tree.nodes()[stop].split.is_none() {
            tree.walk(|feature| row[feature], |leaf, _| assert_eq!(leaf, stop));
        }
    }
    assert_eq!(predictions.iter().len(), x.nrows());
}

fn check(seed: u64, shape: Shape) {
    let rng = &mut Random::seed_from_u64(seed);
    let (model, rows) = (model(rng, shape), [0, 5, 70, 700][seed as usize % 4]);
    let mut x = Array2::from_shape_simple_fn((rows, FEATURES), || {
        if rng.random_bool(0.1) { f64::NAN } else { number(rng) }
    });
    let mut columns =
        Vec::from_iter(x.columns().into_iter().map(|column| Column::from(column.to_vec())));
    // One level more than the model knows, and in another order.
    let names = Vec::from_iter((0..=shape.levels).rev().map(level_name));
    let codes = Vec::from_iter((0..rows).map(|_| rng.random_range(0..=shape.levels)));
    if shape.levels > 0 {
        let known = |&code: &u32| if code == 0 { f64::NAN } else { f64::from(shape.levels - code) };
        x.column_mut(FEATURES - 1).assign(&codes.iter().map(known).collect::<ndarray::Array1<_>>());
        columns[FEATURES - 1] =
            Categories::from_codes(names.clone(), codes.clone()).unwrap().into();
    } else {
        let mut by_columns = Array2::zeros((2 * rows, FEATURES).f());
        by_columns.slice_mut(s![..;2, ..]).assign(&x);
        assert_answers(&model, x.view(), &x);
        assert_answers(&model, by_columns.view(), &by_columns);
        assert_answers(&model, by_columns.slice(s![..;2, ..]), &x);
        // Every number of the model and the rows is distinct in `f32`, so narrowing changes nothing.
        let narrowed = by_columns.mapv(|x| x as f32);
        assert_answers(&model, narrowed.view(), &by_columns);
        assert_answers(&model, narrowed.slice(s![..;2, ..]), &x);
        assert_answers(&model, Frame::from_matrix(narrowed.view()).unwrap(), &by_columns);
        for row in x.rows().into_iter().take(20) {
            let mut outputs = model.base().to_vec();
            model.predict_row_into(&row.mapv(|x| x as f32).to_vec(), &mut outputs).unwrap();
            assert_eq!(outputs, plain_answer(&model, &row.to_vec()));
        }
    }
    let named = columns.into_iter().enumerate().map(|(i, column)| (format!("x{i}"), column));
    assert_answers(&model, Frame::new(named.rev()).unwrap(), &x);

    for (row, &code) in x.rows().into_iter().zip(&codes).take(50) {
        let mut cells = Vec::from_iter(row.iter().map(|&value| Cell::from(value)));
        if shape.levels > 0 {
            cells[FEATURES - 1] = Cell::Level(&names[code as usize]);
        }
        let mut outputs = model.base().to_vec();
        model.predict_row_into(&cells, &mut outputs).unwrap();
        assert_eq!(outputs, plain_answer(&model, &row.to_vec()));
    }
}

#[test]
fn single_trees() {
    (0..120).for_each(|seed| {
        check(
            seed,
            Shape {
                trees: 1,
                splits: 200,
                levels: [0, 5, 70, 300, 999][seed as usize / 5 % 5],
                is_binary: seed % 5 < 3,
            },
        )
    });
}

#[test]
fn many_small_trees() {
    (0..36).for_each(|seed| {
        check(
            seed,
            Shape {
                trees: 60,
                splits: 60,
                levels: [0, 3, 63, 64, 255, 300][seed as usize % 6],
                is_binary: true,
            },
        )
    });
}

#[test]
fn a_few_large_trees() {
    (0..36).for_each(|seed| {
        check(
            seed,
            Shape {
                trees: 18,
                splits: 300,
                levels: [0, 4, 64][seed as usize % 3],
                is_binary: seed % 5 < 3,
            },
        )
    });
}

#[test]
fn rows_that_do_not_fit_the_model_are_refused_by_name() {
    let model = model(
        &mut Random::seed_from_u64(0),
        Shape { trees: 20, splits: 20, levels: 3, is_binary: true },
    );
    let (numbers, words) = (|| Column::from(vec![1.0]), || Column::categorical([Some("000")]));
    let error =
        |columns: Vec<(&str, Column<'_>)>| model.predict(Frame::new(columns).unwrap()).unwrap_err();
    assert_eq!(
        error(vec![("x0", numbers()), ("x2", words())]),
        PredictError::AbsentColumn("x1".into())
    );
    assert_eq!(error(vec![("x0", words())]), PredictError::NotNumeric("x0".into()));
    assert_eq!(model.predict_row(&[1.0]), Err(PredictError::Width { expected: 3, found: 1 }));
}

#[test]
fn a_tree_of_one_class_predicts_it() {
    let task = Task::Classify([level_name(0)].into());
    let schema = Schema::new(vec![Feature::new("x0", Kind::Numeric)], "y", task).unwrap();
    let tree = Tree::new(vec![Node::leaf(3, 3.0, 0.0)], vec![1.0]).unwrap();
    let predictions = Model::from_tree(schema, tree).unwrap().predict(Array2::<f32>::zeros((9, 1)));
    assert_eq!(predictions.unwrap().codes(), Some(&[0; 9][..]));
}
