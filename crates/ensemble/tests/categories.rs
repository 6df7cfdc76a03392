//! High-cardinality and ordered categories in every learner.

use bosket_data::bins::lot;
use bosket_data::{Categories, Column, Dataset, Frame, Target};
use bosket_ensemble::{AdaBoost, Boost, Forest};
use bosket_learn::{C45, Cart, Id3, Learner};
use bosket_model::Model;

fn create_learners() -> [Box<dyn Learner>; 6] {
    [
        Box::new(Cart::new()),
        Box::new(Id3::new()),
        Box::new(C45::new()),
        Box::new(Forest::new().n_estimators(20)),
        Box::new(AdaBoost::new().n_estimators(10)),
        Box::new(Boost::new().n_estimators(30)),
    ]
}

fn draw_codes(seed: u64, row_count: u64, category_count: u32) -> Vec<u32> {
    (0..row_count).map(|row| (lot(seed, row) * f64::from(category_count)) as u32).collect()
}

fn to_categorical(codes: &[u32]) -> Column<'static> {
    Column::categorical(codes.iter().map(|code| Some(format!("c{code}"))))
}

fn to_numeric(codes: &[u32]) -> Column<'static> {
    Vec::from_iter(codes.iter().map(|&code| f64::from(code))).into()
}

fn build_dataset(columns: &[Column<'static>], target: &Target) -> Dataset<'static> {
    let named = columns.iter().enumerate().map(|(index, x)| (format!("x{index}"), x.clone()));
    Dataset::new(Frame::new(named).unwrap(), target.clone()).unwrap()
}

/// The model of the first two thirds of the rows, and its mean squared error on the others. For two
/// classes that is the error of the second one's probability.
fn fit_and_score(learner: &dyn Learner, data: &Dataset<'_>) -> (Model, f64) {
    let rows = Vec::from_iter(0..data.rows());
    let (training, held_out) = rows.split_at(data.rows() * 2 / 3);
    let model = learner.fit(&data.select(training).unwrap()).unwrap();
    let test = data.select(held_out).unwrap();
    let predictions = match model.predict(&test).unwrap().numbers() {
        Some(numbers) => numbers.to_vec(),
        None => model.predict_proba(&test).unwrap().column(1).to_vec(),
    };
    let errors = predictions.iter().enumerate().map(|(row, p)| p - test.target().value(row));
    (model, errors.map(|error| error * error).sum::<f64>() / test.rows() as f64)
}

fn compute_error_rate(model: &Model, data: &Dataset<'_>) -> f64 {
    let rows = Vec::from_iter(data.rows() * 2 / 3..data.rows());
    let predictions = model.predict(data.select(&rows).unwrap()).unwrap();
    let pairs = predictions.codes().unwrap().iter().zip(&rows);
    let errors = pairs.filter(|&(&code, &row)| f64::from(code) != data.target().value(row));
    errors.count() as f64 / rows.len() as f64
}

#[test]
fn random_categories_and_unique_names_cost_at_most_three_percent() {
    let signal = draw_codes(1, 2250, 12);
    let labels = (0..).zip(&signal).map(|(row, &x)| lot(2, row) < 0.1 + f64::from(x) / 14.0);
    let target = Target::classes("y", labels);
    let names = Vec::from_iter(0..2250);
    let columns =
        [to_numeric(&signal), to_categorical(&draw_codes(3, 2250, 200)), to_categorical(&names)];
    for mut learner in create_learners() {
        let (_, expected) = fit_and_score(&*learner, &build_dataset(&columns[..1], &target));
        let noisy_data = build_dataset(&columns, &target);
        let (model, actual) = fit_and_score(&*learner, &noisy_data);
        assert!(actual <= 1.03 * expected, "{learner:?}: {actual} against {expected}");
        assert!(!model.used_features().contains(&2), "{learner:?}");

        learner.set_parameter("category_smoothing", "false").unwrap();
        // C4.5 would prune the noise away.
        learner.set_parameter("error_pruning", "false").ok();
        let (textbook, _) = fit_and_score(&*learner, &noisy_data);
        assert_ne!(textbook.used_features(), [0], "{learner:?}");
    }
}

#[test]
fn names_with_a_few_repeats_and_missing_values_are_not_used() {
    let signal = draw_codes(17, 900, 12);
    let labels = (0..).zip(&signal).map(|(row, &x)| lot(18, row) < 0.1 + f64::from(x) / 14.0);
    let name =
        |row: u32| (!row.is_multiple_of(300)).then(|| (row - u32::from(row % 40 == 2)).to_string());
    let columns = [to_numeric(&signal), Column::categorical((0..900).map(name))];
    let data = build_dataset(&columns, &Target::classes("y", labels));
    for learner in create_learners() {
        assert_eq!(learner.fit(&data).unwrap().used_features(), [0], "{learner:?}");
    }
}

#[test]
fn warns_when_a_high_cardinality_column_is_entirely_missing() {
    let stores = draw_codes(19, 1500, 100);
    let y = (0..).zip(&stores).map(|(row, store)| f64::from(store % 7) + lot(20, row));
    let columns = [to_categorical(&stores), to_numeric(&draw_codes(21, 1500, 50))];
    let model = Cart::new().fit(&build_dataset(&columns, &Target::numbers("y", y))).unwrap();
    let blank = Column::categorical([None::<&str>; 20]);
    let new_rows = Frame::new([("x0", blank), ("x1", to_numeric(&[1; 20]))]).unwrap();
    let warnings = model.check_input(&new_rows).unwrap().format_warnings();
    assert!(matches!(&warnings[..], [warning] if warning.contains("`x0`")), "{warnings:?}");
}

#[test]
fn unique_names_do_not_use_up_feature_draws() {
    let (signal, names) = (draw_codes(22, 200, 2), to_categorical(&Vec::from_iter(0..200)));
    let columns = [to_numeric(&signal), to_numeric(&draw_codes(23, 200, 2)), names.clone(), names];
    let data = build_dataset(&columns, &Target::classes("y", &signal));
    // Two draws always reach both usable features, so every tree is the same stump.
    assert_eq!(Forest::new().n_estimators(30).fit(&data).unwrap().leaves(), 60);
}

#[test]
fn two_thousand_informative_categories_are_learned() {
    let codes = draw_codes(4, 18_000, 2000);
    let columns = [to_numeric(&draw_codes(5, 18_000, 5)), to_categorical(&codes)];
    let data = build_dataset(&columns, &Target::classes("y", codes.iter().map(|code| code % 2)));
    for learner in create_learners() {
        let error_rate = compute_error_rate(&fit_and_score(&*learner, &data).0, &data);
        assert!(error_rate < 0.01, "{learner:?}: {error_rate}");
    }
}

#[test]
fn boosting_has_no_limit_on_categories() {
    let stores = Vec::from_iter((0..9000).map(|row| row % 600));
    let target = Target::numbers("y", stores.iter().map(|store| f64::from(store % 2 * 10)));
    let data = build_dataset(&[to_categorical(&stores)], &target);
    // The target's variance is 25.
    assert!(fit_and_score(&Boost::new(), &data).1 < 1e-6);
}

#[test]
fn interaction_without_marginal_signal_is_learned() {
    let (shops, flags) = (draw_codes(6, 2000, 40), draw_codes(7, 2000, 2));
    let target =
        Target::classes("y", shops.iter().zip(&flags).map(|(shop, flag)| (shop % 2) ^ flag));
    let data = build_dataset(&[to_categorical(&shops), to_numeric(&flags)], &target);
    let learners: [&dyn Learner; 3] = [&Cart::new(), &Forest::new(), &Boost::new()];
    for learner in learners {
        let error_rate = compute_error_rate(&fit_and_score(learner, &data).0, &data);
        assert!(error_rate < 0.01, "{learner:?}: {error_rate}");
    }
}

#[test]
fn missingness_of_a_random_column_is_learned() {
    let (codes, labels) = (draw_codes(8, 1800, 100), draw_codes(9, 1800, 2));
    let cells = codes.iter().zip(&labels).map(|(code, &y)| (y == 0).then(|| code.to_string()));
    let data = build_dataset(&[Column::categorical(cells)], &Target::classes("y", &labels));
    let learners: [&dyn Learner; 2] = [&Cart::new(), &Boost::new()];
    for learner in learners {
        let error_rate = compute_error_rate(&fit_and_score(learner, &data).0, &data);
        assert!(error_rate < 0.02, "{learner:?}: {error_rate}");
    }
}

#[test]
fn smoothing_starts_above_32_categories_in_a_tree() {
    for (category_count, is_textbook) in [(32, true), (33, false)] {
        let target = Target::numbers("y", (0..400).map(|row| lot(11, row)));
        let data = build_dataset(&[to_categorical(&draw_codes(10, 400, category_count))], &target);
        let textbook = Cart::new().category_smoothing(false).fit(&data).unwrap();
        assert_eq!(textbook.leaves(), category_count as usize);
        assert_eq!(Cart::new().fit(&data).unwrap() == textbook, is_textbook);
    }
}

#[test]
fn smoothing_is_independent_of_units_and_offsets() {
    let codes = draw_codes(12, 900, 150);
    let y = Vec::from_iter(
        (0..).zip(&codes).map(|(row, code)| f64::from(code % 5) + (lot(13, row) * 8.0).floor()),
    );
    let list_rules = |scale: f64, offset: f64| {
        let target = Target::numbers("y", y.iter().map(|y| y * scale + offset));
        let data = build_dataset(&[to_categorical(&codes)], &target);
        let model = Cart::new().fit(&data.with_weights(vec![scale; 900]).unwrap()).unwrap();
        Vec::from_iter(model.tree().nodes().iter().map(|node| node.split.clone()))
    };
    let expected = list_rules(1.0, 0.0);
    assert!(expected.len() > 1);
    for (scale, offset) in [(1e-120, 0.0), (3e100, 0.0), (1.0, 1e15)] {
        assert!(list_rules(scale, offset) == expected, "scale {scale}, offset {offset}");
    }
}

fn build_sizes(codes: Vec<u32>) -> Column<'static> {
    let sizes = ["xxs", "xs", "s", "m", "l", "xl"].map(String::from).into();
    Categories::from_ordered_codes(sizes, codes).unwrap().into()
}

#[test]
fn declared_categories_without_rows_follow_their_order() {
    // The small sizes are the majority, so `xl` would be 0 if it counted as unseen.
    let codes = Vec::from_iter((0..210).map(|row| [1, 1, 2, 2, 2, 3, 4][row % 7]));
    let target = Target::classes("y", codes.iter().map(|&code| code > 2));
    let data = build_dataset(&[build_sizes(codes)], &target);
    let new_rows = Frame::new([("x0", Column::categorical(["xxs", "s", "m", "xl"].map(Some)))]);
    for learner in create_learners() {
        let predictions = learner.fit(&data).unwrap().predict(new_rows.as_ref().unwrap()).unwrap();
        assert_eq!(predictions.codes().unwrap(), [0, 0, 1, 1], "{learner:?}");
    }
}

#[test]
fn ordered_categories_split_like_their_ranks() {
    let (codes, other) = (draw_codes(14, 600, 6), to_numeric(&draw_codes(15, 600, 4)));
    let labels = (0..).zip(&codes).map(|(row, &code)| (code % 2 == 1) ^ (lot(16, row) < 0.2));
    let target = Target::classes("y", labels);
    let ordered = build_dataset(&[build_sizes(codes.clone()), other.clone()], &target);
    let numeric = build_dataset(&[to_numeric(&codes), other], &target);
    let learners: [&dyn Learner; 4] = [
        &Cart::new().max_depth(3),
        &C45::new(),
        &Forest::new().n_estimators(5),
        &Boost::new().n_estimators(5),
    ];
    for learner in learners {
        let [actual, expected] = [&ordered, &numeric]
            .map(|data| learner.fit(data).unwrap().predict_proba(data).unwrap());
        assert!(actual == expected, "{learner:?}");
    }
}
