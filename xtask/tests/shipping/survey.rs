//! A synthetic weighted dataset with categories, missing values, dates and hostile names, and every
//! learner's models of it.

use bosket::data::{DatePart, Derived};
use bosket::explain::decision_path;
use bosket::model::{Split, Test};
use bosket::{Column, Dataset, FitError, Frame, LEARNERS, Model, Progress, Target};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use crate::tables::name_date_part;

const MICROSECONDS_PER_DAY: f64 = 86_400e6;

const TOWNS: [&str; 9] = [
    "O'Hara\\",
    "Paris, TX",
    "say \"hi\"",
    "two\nlines",
    "北京",
    "Zürich",
    "'); DROP TABLE data; --",
    "</script><script>document.body.remove()</script>",
    "&amp; ]]> \\N %_",
];

enum Values {
    Numbers(fn(&mut Random) -> f64),
    /// Microseconds since 1970, and the features derived from them.
    Dates(fn(&mut Random) -> f64, &'static [DatePart]),
    Categories(&'static [&'static str]),
}

const COLUMNS: [(&str, Values); 7] = {
    use DatePart::*;
    [
        ("R&D <x>", Values::Numbers(|random| f64::from(random.random_range(0..40)) / 10.0)),
        ("prediction", Values::Numbers(|random| f64::from(random.random_range(0..9)) / 1e9)),
        (
            "_score0",
            Values::Numbers(|random| 1_700_000_128.0 + f64::from(random.random_range(0..5))),
        ),
        (
            "when",
            Values::Dates(
                |random| random.random_range(-3e15..5e15_f64).round(),
                &[Timestamp, Weekday, Month, Hour],
            ),
        ),
        (
            "born",
            Values::Dates(
                |random| f64::from(random.random_range(-9000..9000)) * MICROSECONDS_PER_DAY,
                &[Day, Weekday, Month],
            ),
        ),
        ("town\"; --", Values::Categories(&TOWNS)),
        ("member", Values::Categories(&["no", "yes"])),
    ]
};

/// The name, and the target for a continuous signal.
type Task = (&'static str, fn(&[f64]) -> Target);

const TASKS: [Task; 3] = [
    ("two classes", |signal| Target::classes("sold\"; --", bin_signal(signal, 2))),
    ("five classes", |signal| Target::classes("y", bin_signal(signal, 5))),
    ("numbers", |signal| Target::numbers("y", signal)),
];

/// Each learner is fitted with each of these settings for which it has parameters, on the tasks
/// whose names end with the given text.
const SETTINGS: [(&[(&str, &str)], &str); 2] = [(&[], ""), (&[("loss", "poisson")], "numbers")];

/// These apply to every learner that has them.
const COMMON_PARAMETERS: [(&str, &str); 2] = [("n_estimators", "4"), ("max_values", "300")];

/// A number, a timestamp or a category index for each of [`COLUMNS`]. NaN is missing.
type Row = [f64; COLUMNS.len()];

fn generate_rows(row_count: usize, seed: u64) -> Vec<Row> {
    let random = &mut Random::seed_from_u64(seed);
    let mut generate_value = |values: &Values| match values {
        _ if random.random_bool(0.1) => f64::NAN,
        Values::Numbers(generate) | Values::Dates(generate, _) => generate(random),
        Values::Categories(names) => random.random_range(0..names.len()) as f64,
    };
    (0..row_count).map(|_| COLUMNS.each_ref().map(|(_, values)| generate_value(values))).collect()
}

/// With `derives_parts`, the features of the fit. Otherwise each date is one timestamp feature.
fn build_frame(rows: &[Row], derives_parts: bool) -> Frame<'static> {
    let mut columns = Vec::new();
    for (index, &(name, ref values)) in COLUMNS.iter().enumerate() {
        let cells = || rows.iter().map(|row| row[index]);
        match *values {
            Values::Numbers(_) => columns.push((name.into(), Vec::from_iter(cells()).into(), None)),
            Values::Categories(names) => {
                let get_name = |code: f64| *names.get(code as usize).unwrap_or(&"Unseen");
                let texts = cells().map(|code| (!code.is_nan()).then(|| get_name(code)));
                columns.push((name.into(), Column::categorical(texts), None));
            }
            Values::Dates(_, parts) => {
                for &part in if derives_parts { parts } else { &[DatePart::Timestamp] } {
                    let values = Vec::from_iter(cells().map(|timestamp| part.extract(timestamp)));
                    let derived = Derived { column: name.into(), part };
                    columns.push((name_date_part(name, part), values.into(), Some(derived)));
                }
            }
        }
    }
    Frame::with_origins(columns).unwrap()
}

fn bin_signal(signal: &[f64], class_count: usize) -> Vec<&'static str> {
    signal.iter().map(|&value| TOWNS[(value / 2.0) as usize % class_count]).collect()
}

/// Each learner's model for each task and setting that it supports, with a name.
pub fn fit_models() -> Vec<(String, Model)> {
    let frame = build_frame(&generate_rows(300, 0), true);
    // Each feature contributes its scaled value, and a missing value contributes the most.
    let mut signal = vec![0.0; frame.rows()];
    for column in frame.columns() {
        let values = || (0..frame.rows()).map(|row| column.value(row));
        let (low, high) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
        for (sum, value) in signal.iter_mut().zip(values()) {
            *sum += ((value - low) / (high - low)).min(1.0) * 2.0;
        }
    }
    let weights = Vec::from_iter((0..frame.rows()).map(|row| [1.0, 0.3, 2.5][row % 3]));
    let mut models = Vec::new();
    for named in LEARNERS {
        for (parameters, task_suffix) in SETTINGS {
            let mut learner = named.create();
            let names = Vec::from_iter(learner.parameters().iter().map(|parameter| parameter.name));
            for (name, value) in COMMON_PARAMETERS.iter().filter(|(name, _)| names.contains(name)) {
                learner.set_parameter(name, value).unwrap();
            }
            if parameters.iter().any(|(name, value)| learner.set_parameter(name, value).is_err()) {
                continue;
            }
            for (task, build_target) in TASKS.iter().filter(|task| task.0.ends_with(task_suffix)) {
                let data = Dataset::new(frame.view(), build_target(&signal)).unwrap();
                let data = data.with_weights(weights.clone()).unwrap();
                let name = format!("{} {parameters:?} on {task}", named.name);
                match learner.fit_watched(&data, Progress::silent()) {
                    Err(FitError::NeedsClasses { .. }) => {}
                    model => models.push((name, model.unwrap())),
                }
            }
        }
    }
    models
}

/// New rows, some with unseen categories. Each is repeated with values on and next to the
/// thresholds of its path through a tree.
pub fn build_test_rows(model: &Model) -> Frame<'static> {
    let mut rows = generate_rows(40, 1);
    for (index, (_, values)) in COLUMNS.iter().enumerate() {
        if let Values::Categories(names) = values {
            rows.iter_mut().skip(index).step_by(7).for_each(|row| row[index] = names.len() as f64);
        }
    }
    let frame = build_frame(&rows, true);
    for row in 0..frame.rows() {
        let tree = row % model.members().len();
        let path = decision_path(model, tree, &frame, row).unwrap();
        for turn in path.iter().skip(row % 3).step_by(3).take(3) {
            let split = &model.members()[tree].tree.nodes()[turn.node].split;
            let Some(Split { rule, .. }) = split else { continue };
            let Test::AtMost { threshold, .. } = rule.test else { continue };
            let feature = &model.schema().features()[rule.feature as usize];
            let values = match feature.derived.as_ref().map(|derived| derived.part) {
                None => vec![threshold.next_down(), threshold, threshold.next_up()],
                Some(DatePart::Timestamp) => vec![threshold.floor(), threshold.floor() + 1.0],
                Some(DatePart::Day) => {
                    let midnight = (threshold.floor() + 1.0) * MICROSECONDS_PER_DAY;
                    vec![midnight - 1.0, midnight]
                }
                Some(_) => continue,
            };
            let column = COLUMNS.iter().position(|(name, _)| *name == feature.column()).unwrap();
            for value in values {
                rows.push(rows[row]);
                rows.last_mut().unwrap()[column] = value;
            }
        }
    }
    build_frame(&rows, false)
}
