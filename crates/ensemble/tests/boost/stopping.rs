//! Early stopping, progress and cancelling.

use std::ops::ControlFlow;
use std::sync::Mutex;

use bosket_data::{Column, Dataset, Frame, Target};
use bosket_ensemble::{Boost, Loss};
use bosket_learn::{FitError, Progress};

use crate::random::{assert_close, learner, losses, numbers, table};

#[test]
fn the_best_round_is_kept() {
    let (data, validation) = (table(1, 200, 1000, 3), table(2, 300, 1000, 3));
    let boost = learner(Loss::LogLoss).n_estimators(500).learning_rate(0.05).max_depth(3);
    let model = boost.fit_validated(&data, &validation, Progress::silent()).unwrap();
    let (curve, kept) = (losses(&model, "validation"), model.members().len() / 3);
    assert_eq!(curve.len(), 1 + kept + 10);
    assert!(curve.iter().all(|&loss| loss >= curve[kept]));
    assert_eq!(model.members(), boost.n_estimators(kept).fit(&data).unwrap().members());

    let chances = model.predict_proba(validation.view()).unwrap();
    let loss = |row| -chances[(row, validation.target().value(row) as usize)].ln() / 300.0;
    assert_close(curve[kept], (0..300).map(loss).sum(), 1e-12);
}

#[test]
fn rows_are_held_out_only_when_asked_or_many() {
    let root_rows = |boost: Boost, rows| {
        boost.n_estimators(1).fit(&table(0, rows, 9, 0)).unwrap().tree().nodes()[0].rows
    };
    assert_eq!(root_rows(Boost::new(), 10_000), 10_000);
    assert_eq!(root_rows(Boost::new(), 10_010), 9009);
    assert_eq!(root_rows(Boost::new().early_stopping(false), 10_010), 10_010);
    assert_eq!(root_rows(Boost::new().early_stopping(true).validation_fraction(0.25), 100), 75);
}

#[test]
fn each_class_gives_its_share_but_not_its_last_row() {
    let classes = Target::classes("y", (0..101).map(|row| row / 20 / 4 + row / 100));
    let boost = Boost::new().early_stopping(true).validation_fraction(0.75);
    let model = boost.fit(&numbers(vec![0.0; 101], classes)).unwrap();
    for (score, rows) in model.base().iter().zip([20.0, 5.0, 1.0]) {
        assert_close(score.exp(), rows / 26.0, 1e-12);
    }
}

#[test]
fn validation_rows_are_matched_by_name() {
    let make = |names: [&str; 2], towns: [&str; 2], classes: [&str; 2]| {
        let column = |name| match name {
            "town" => (name, Column::categorical(towns.repeat(30).into_iter().map(Some))),
            _ => (name, vec![0.0; 60].into()),
        };
        let frame = Frame::new(names.map(column)).unwrap();
        Dataset::new(frame, Target::classes("y", classes.repeat(30))).unwrap()
    };
    let data = make(["age", "town"], ["Bern", "Ghent"], ["no", "yes"]);
    let fit = |validation| Boost::new().fit_validated(&data, &validation, Progress::silent());
    let model = fit(make(["town", "age"], ["Ghent"; 2], ["yes"; 2])).unwrap();
    assert!(losses(&model, "validation")[100] < 1e-3);

    let fault = |validation| fit(validation).unwrap_err().to_string();
    assert!(
        fault(make(["town", "size"], ["Bern"; 2], ["no"; 2])).contains("needs the column `age`")
    );
    assert!(fault(make(["town", "age"], ["Bern"; 2], ["eh"; 2])).ends_with("the new class `eh`"));
}

#[test]
fn progress_adds_up_to_one_and_can_cancel() {
    let (data, done) = (table(0, 300, 20, 3), Mutex::new(0.0));
    let fit = |limit: f64| {
        *done.lock().unwrap() = 0.0;
        let watch = |share: f64| {
            let mut done = done.lock().unwrap();
            *done += share;
            if *done > limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let boost = learner(Loss::LogLoss).n_estimators(200).early_stopping(true);
        boost.fit_watched(&data, Progress::new(&watch)).map(|model| model.members().len())
    };
    assert!(fit(2.0).unwrap() < 600);
    assert_close(*done.lock().unwrap(), 1.0, 1e-9);
    assert_eq!(fit(0.02), Err(FitError::Cancelled));
    assert!(*done.lock().unwrap() < 0.03);
}

#[test]
fn validation_rows_are_aligned_as_in_prediction() {
    let make = |names: [&str; 2], x: Column<'static>, towns: [&str; 2], classes: [&str; 2]| {
        let towns = Column::categorical((0..80).map(|row| Some(towns[row / 2 % 2])));
        let labels = (0..80).map(|row| classes[usize::from(row % 4 == 3)]);
        let frame = Frame::new([(names[0], x), (names[1], towns)]).unwrap();
        Dataset::new(frame, Target::classes("y", labels)).unwrap()
    };
    // The threshold is 0.1, which `0.1_f32` exceeds when it is widened.
    let training = make(["x", "town"], [0.0, 0.2].repeat(40).into(), ["01", "02"], ["no", "yes"]);
    let exact = make(["x", "town"], [0.1, 0.2].repeat(40).into(), ["01", "02"], ["no", "yes"]);
    let respelled =
        make(["X", " Town"], [0.1_f32, 0.2].repeat(40).into(), ["1", "2.0"], ["NO", "Yes"]);
    let [exact, respelled] = [exact, respelled].map(|validation| {
        let boost = Boost::new().n_estimators(20).min_samples_leaf(1);
        losses(
            &boost.fit_validated(&training, &validation, Progress::silent()).unwrap(),
            "validation",
        )
        .to_vec()
    });
    assert_eq!(respelled, exact);
    assert!(exact[20] < exact[0] / 2.0, "{exact:?}");
}
