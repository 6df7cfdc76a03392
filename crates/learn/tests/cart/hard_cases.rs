//! Small inputs on which tree libraries have been known to go wrong.

use bosket_data::{Column, Dataset, Frame, Target};
use bosket_learn::{Cart, Criterion};
use bosket_model::{Missing, Model, Prediction, Rule, Test};
use ndarray::array;

use crate::{classes, numbers, table};

fn fit(data: &Dataset<'_>) -> Model {
    Cart::new().fit(data).unwrap()
}

fn stump(data: &Dataset<'_>) -> Model {
    Cart::new().max_depth(1).fit(data).unwrap()
}

fn root(model: &Model) -> &Rule {
    &model.tree().nodes()[0].split.as_ref().unwrap().rule
}

fn threshold(model: &Model) -> f64 {
    let Test::AtMost { threshold, .. } = root(model).test else { panic!("no threshold") };
    threshold
}

const FOUR: [f64; 4] = [1.0, 2.0, 3.0, 4.0];
const SIX: [f64; 6] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];

#[test]
fn tiny_and_close_values_are_told_apart() {
    assert_eq!(fit(&classes(&[1e-9, 2e-9, 3e-9, 4e-9], &[0, 0, 1, 1])).leaves(), 2);
    assert_eq!(threshold(&fit(&classes(&FOUR.map(|x| x + 1.7e9), &[0, 0, 1, 1]))), 1_700_000_002.5);
    for low in [1.0, 1.0_f64.next_up(), 0.0, -f64::MAX, f64::MAX, f64::NEG_INFINITY] {
        let data = numbers(&[low, low.next_up()], &[0.0, 1.0]);
        assert_eq!(fit(&data).predict(&data).unwrap().numbers().unwrap(), [0.0, 1.0]);
    }
    assert_eq!(threshold(&fit(&classes(&[f64::MAX / 2.0, f64::MAX], &[0, 1]))), f64::MAX * 0.75);
}

#[test]
fn a_value_on_the_threshold_goes_left() {
    let predicted =
        fit(&classes(&[1.0, 2.0], &[0, 1])).predict(array![[1.5], [1.500_000_01]]).unwrap();
    assert_eq!(predicted.codes().unwrap(), [0, 1]);
}

#[test]
fn the_scale_and_offset_of_the_target_cost_nothing() {
    assert_eq!(fit(&numbers(&FOUR, &[1e-9, 1e-9, 5e-9, 5e-9])).leaves(), 2);
    let shifted = fit(&numbers(&SIX, &[0.0, 0.0, 0.0, 1.0, 1.0, 1.0].map(|y| y + 1e9)));
    assert_eq!((threshold(&shifted), shifted.tree().nodes()[0].impurity), (3.5, 0.25));
    let constant = fit(&numbers(&Vec::from_iter((0..20).map(f64::from)), &[1234.567; 20]));
    assert_eq!((constant.leaves(), constant.tree().nodes()[0].impurity), (1, 0.0));
    assert_eq!(constant.tree().values(), [1234.567]);
}

#[test]
fn xor_is_learned() {
    let x = array![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
    assert_eq!(fit(&Dataset::classification(x.view(), [0, 1, 1, 0]).unwrap()).leaves(), 4);
}

#[test]
fn weights_move_no_threshold_that_they_should_not() {
    let gap = numbers(&[0.0, 4.0, 10.0], &[0.0, 1.0, 1.0]).with_weights([1.0, 0.0, 1.0]).unwrap();
    assert_eq!(threshold(&fit(&gap)), 5.0);
    for weight in [0.3, 1e-200] {
        let data = classes(&SIX, &[0, 0, 1, 1, 0, 0]).with_weights([weight; 6]).unwrap();
        assert_eq!(threshold(&stump(&data)), 2.5);
    }
}

#[test]
fn absolute_error_takes_weighted_medians() {
    let data = numbers(&FOUR, &[0.0, 10.0, 4.0, 5.0]).with_weights([1.0, 1.0, 5.0, 1.0]).unwrap();
    let model = Cart::new().criterion(Criterion::AbsoluteError).max_depth(1).fit(&data).unwrap();
    assert_eq!((threshold(&model), &model.tree().values()[1..]), (1.5, &[0.0, 4.0][..]));
}

#[test]
fn missing_values_get_the_better_side_or_a_split_of_their_own() {
    let nan = f64::NAN;
    let model = stump(&numbers(&[nan, nan, 1.0, 2.0, 8.0, 9.0], &[1.0, 3.0, 1.0, 3.0, 10.0, 10.0]));
    assert_eq!((threshold(&model), root(&model).missing), (5.0, Missing::Learned(0)));
    assert_eq!(model.tree().values()[1..], [2.0, 10.0]);
    let model = fit(&numbers(&[1.0, 2.0, f64::INFINITY, nan], &[0.0, 0.0, 0.0, 1.0]));
    assert_eq!((model.leaves(), &root(&model).test), (2, &Test::Present));
}

fn words(levels: &str) -> Column<'static> {
    Column::categorical(levels.split(' ').map(Some))
}

#[test]
fn a_category_means_the_same_alone_and_in_a_batch() {
    let model = fit(&table(words("a b c"), Target::numbers("y", [1.0, 2.0, 3.0])));
    let predict = |levels| model.predict(Frame::new([("x", words(levels))]).unwrap()).unwrap();
    assert_eq!(predict("c").numbers().unwrap(), [3.0]);
    assert_eq!(predict("c b").numbers().unwrap(), [3.0, 2.0]);
}

#[test]
fn an_unseen_category_follows_the_weight_whatever_the_names() {
    for levels in ["a a a b", "b b b a"] {
        let model = fit(&table(words(levels), Target::numbers("y", [0.0, 0.0, 0.0, 8.0])));
        assert_eq!(model.predict_row(&["z"]), Ok(Prediction::Number(0.0)));
    }
}

#[test]
fn hundreds_of_levels_are_split_well() {
    let levels = || (0..600).map(|row| row / 2);
    let column = Column::categorical(levels().map(|level| Some(level.to_string())));
    let impurities = |classes| {
        let model = stump(&table(
            column.clone(),
            Target::classes("y", levels().map(|level| level % classes)),
        ));
        let mut leaves = [1, 2].map(|leaf| model.tree().nodes()[leaf].impurity);
        leaves.sort_by(f64::total_cmp);
        leaves
    };
    assert_eq!(impurities(2), [0.0, 0.0]);
    assert_eq!(impurities(3), [0.0, 0.5]);
}

#[test]
fn tied_classes_go_to_the_first_label() {
    let data = table(vec![1.0; 3], Target::classes("y", ["b", "b", "a"]));
    let model = fit(&data.with_weights([0.1, 0.2, 0.3]).unwrap());
    assert_eq!(model.predict_row(&[1.0]).unwrap().to_string(), "a");
}

#[test]
fn predicted_class_is_the_first_argmax_of_the_probabilities() {
    for scale in [1.0, 0.7, 10.0, 1e-200] {
        let weights = [3.3, 1.1, 2.2].map(|weight| weight * scale);
        let data = classes(&[1.0; 3], &[0, 1, 1]).with_weights(weights).unwrap();
        let (model, mut row) = (fit(&data), [0.0; 2]);
        model.predict_row_into(&[1.0], &mut row).unwrap();
        assert!(row[0] >= row[1] && (row[1] - 0.5).abs() < 1e-15, "{scale}: {row:?}");
        assert_eq!(model.predict_proba(&data).unwrap().row(0).to_vec(), row);
        assert_eq!(model.predict(&data).unwrap().codes().unwrap(), [0; 3]);
        assert_eq!(model.predict_row(&[1.0]).unwrap().to_string(), "0");
    }
}
