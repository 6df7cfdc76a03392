//! Held-out quality on real tables, with the default parameters.

use bosket_data::Dataset;
use bosket_ensemble::{Boost, Loss};
use bosket_model::Prediction;
use bosket_table::{Options, Table};

fn read(file: &str, target: Option<&str>) -> Dataset<'static> {
    let path = format!("{}/../../fixtures/{file}", env!("CARGO_MANIFEST_DIR"));
    let mut options = Options::default();
    options.target = target.map(str::to_owned);
    Table::open(path).unwrap().training(&options).unwrap().data
}

/// The mean of a score of each answer and target, with every fourth row held out.
fn held_out(boost: &Boost, data: &Dataset<'_>, score: impl Fn(f64, f64) -> f64) -> f64 {
    let (test, train): (Vec<_>, Vec<_>) = (0..data.rows()).partition(|row| row % 4 == 0);
    let model = boost.fit(&data.select(&train).unwrap()).unwrap();
    let answers = model.predict(data.select(&test).unwrap()).unwrap();
    let scores = answers.iter().zip(&test).map(|(answer, &row)| match answer {
        Prediction::Class { code, .. } => score(code.into(), data.target().value(row)),
        Prediction::Number(number) => score(number, data.target().value(row)),
    });
    scores.sum::<f64>() / test.len() as f64
}

#[test]
fn classes_are_predicted_as_well_as_by_scikit_learn() {
    // The accuracy of its histogram boosting, with defaults, on the same rows.
    let tables = [
        ("breast_cancer.csv", Some("diagnosis"), 0.986),
        ("car.data", None, 0.935),
        ("digits.csv", Some("digit"), 0.973),
        ("house_votes_84.csv", Some("Class"), 0.954),
        ("soybean.csv", Some("class"), 0.959),
    ];
    for (file, target, peer) in tables {
        let accuracy = held_out(&Boost::new(), &read(file, target), |a, b| f64::from(a == b));
        assert!(accuracy >= peer - 0.01, "{file}: {accuracy}");
    }
}

#[test]
fn every_regression_loss_explains_most_of_a_real_target() {
    // The variance of the target is 84.
    let data = read("boston.csv", Some("MEDV"));
    for loss in [Loss::SquaredError, Loss::AbsoluteError, Loss::Huber, Loss::Poisson] {
        let error = held_out(&Boost::new().loss(loss), &data, |a, b| (a - b).powi(2));
        assert!(error < 0.25 * 84.0, "{loss:?}: {error}");
    }
    let boost = Boost::new().loss(Loss::Quantile).quantile(0.9).max_depth(2);
    let covered = held_out(&boost, &data, |bound, y| f64::from(y <= bound));
    assert!((0.8..0.97).contains(&covered), "{covered}");
}
