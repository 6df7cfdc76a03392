//! Fitted trees predict the same for rows in another precision or spelling.

use bosket_data::{Cell, Column, Dataset, Frame, Target};
use bosket_learn::{C45, Cart, Id3, Learner, Progress, Threshold};
use bosket_model::{Input, Model, MonitoredInput, PredictError};
use ndarray::{Array1, Array2, Axis};

fn fit_column(learner: &dyn Learner, column: Column<'_>, class_count: usize) -> Model {
    let labels = Target::classes("y", (0..column.rows()).map(|row| row % class_count));
    let data = Dataset::new(Frame::new([("x0", column)]).unwrap(), labels).unwrap();
    learner.fit_watched(&data, Progress::silent()).unwrap()
}

#[track_caller]
fn assert_predicts(model: &Model, input: impl Input, expected: &[u32]) {
    assert_eq!(model.predict(input).unwrap().codes(), Some(expected));
}

#[track_caller]
fn assert_predicts_in_both_precisions(model: &Model, values: [f64; 4]) {
    let wide = Array1::from_iter(values).insert_axis(Axis(1));
    let narrow = wide.mapv(|value| value as f32);
    assert_predicts(model, &wide, &[0, 1, 2, 3]);
    assert_predicts(model, &narrow, &[0, 1, 2, 3]);
    assert_predicts(model, Frame::from_matrix(narrow.view()).unwrap(), &[0, 1, 2, 3]);
    for (class, value) in values.into_iter().enumerate() {
        assert_eq!(model.predict_row(&[value]).unwrap().to_string(), class.to_string());
        assert_eq!(model.predict_row(&[value as f32]).unwrap().to_string(), class.to_string());
        assert_predicts(model, Array2::from_elem((1, 1), value as f32), &[class as u32]);
    }
}

#[test]
fn f32_and_f64_rows_get_the_same_predictions() {
    let observed = Cart::new().threshold(Threshold::Observed);
    let learners: [&dyn Learner; 4] = [&Cart::new(), &observed, &C45::new(), &Id3::new()];
    // 0.1 to 0.4 round up to `f32`, and 0.7 and 0.9 round down.
    for values in [[0.1, 0.2, 0.3, 0.4], [-0.7, -0.1, 0.7, 0.9]] {
        let wide = values.repeat(10);
        let narrow = Vec::from_iter(wide.iter().map(|&value| value as f32));
        let categories = Column::categorical(wide.iter().map(|value| Some(value.to_string())));
        for column in [Column::from(wide), categories] {
            for learner in learners {
                assert_predicts_in_both_precisions(&fit_column(learner, column.view(), 4), values);
            }
        }
        assert_predicts_in_both_precisions(&fit_column(&Id3::new(), narrow.into(), 4), values);
    }
}

#[test]
fn adjacent_f32_values_stay_separated() {
    let values =
        Vec::from_iter(std::iter::successors(Some(0.1_f32), |v| Some(v.next_up())).take(4));
    let model = fit_column(&Cart::new(), values.clone().into(), 4);
    assert_predicts(&model, Array1::from(values).insert_axis(Axis(1)), &[0, 1, 2, 3]);
}

#[test]
fn names_and_categories_match_in_other_spellings() {
    let training = Column::categorical(["café", "no", "yes"].map(Some));
    let model = fit_column(&Cart::new(), training, 3);
    let spellings = ["Yes", " yes", "cafe\u{301}", "NO"];
    let given = Frame::new([(" X0", Column::categorical(spellings.map(Some)))]).unwrap();
    assert_predicts(&model, &given, &[2, 2, 0, 1]);
    assert_eq!(model.check_input(&given).unwrap().format_warnings(), [""; 0]);
    let predicted = spellings.map(|text| model.predict_row(&[text]).unwrap().to_string());
    assert_eq!(predicted, ["2", "2", "0", "1"]);

    let expected = PredictError::NotCategorical("x0".into());
    assert_eq!(model.predict(Array2::<f32>::zeros((1, 1))).unwrap_err(), expected);
    assert_eq!(model.predict_row(&[Cell::Number(1.0)]).unwrap_err(), expected);
}

#[test]
fn numbers_match_zero_padded_categories() {
    let model = fit_column(&Cart::new(), Column::categorical(["01", "02"].map(Some)), 2);
    assert_predicts(&model, ndarray::array![[2.0], [1.0]], &[1, 0]);
    let report = model.check_input(ndarray::array![[2.0], [3.0], [f64::NAN]]).unwrap();
    assert_eq!((&report.unseen[0].levels[..], report.missing[0].rows), (&["3".into()][..], 1));
}

#[test]
fn warns_of_missing_values_only_if_training_had_none() {
    let learners: [&dyn Learner; 2] = [&Cart::new(), &C45::new()];
    for (learner, row_count) in learners.into_iter().flat_map(|l| [(l, 1), (l, 300)]) {
        let mut given = Array2::<f32>::ones((row_count, 1));
        given[[row_count - 1, 0]] = f32::NAN;
        let collect_warnings = |last_value: f64| {
            let mut values = [0.0, 1.0].repeat(20);
            values[39] = last_value;
            let (model, input) =
                (fit_column(learner, values.into(), 2), MonitoredInput::new(&given));
            model.predict(&input).unwrap();
            let warnings = model.check_input(&given).unwrap().format_warnings();
            assert_eq!(input.collect_warnings(&model).unwrap(), warnings);
            warnings
        };
        let expected = "column `x0` has 1 missing value, but no split on it saw one in training";
        assert_eq!(collect_warnings(1.0), [expected]);
        assert_eq!(collect_warnings(f64::NAN), [""; 0]);
    }
}

#[test]
fn missing_values_that_reach_no_split_are_expected() {
    let frame = Frame::new([
        ("has_garage", Column::from(vec![0.0, 0.0, 1.0, 1.0])),
        ("garage_year", Column::from(vec![f64::NAN, f64::NAN, 1990.0, 2010.0])),
    ]);
    let data = Dataset::new(frame.unwrap(), Target::numbers("y", [0.0, 0.0, 10.0, 11.0])).unwrap();
    let model = Cart::new().fit(&data).unwrap();
    assert_eq!(model.used_features(), [0, 1]);
    let report = model.check_input(&data).unwrap();
    assert_eq!((report.missing[0].rows, report.missing[0].is_unexpected), (2, false));
}
