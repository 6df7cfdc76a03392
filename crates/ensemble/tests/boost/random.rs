//! Seeded tables with ties, gaps, categories and weights, and what tests read from a model.

use bosket_data::{Column, Dataset, Frame, Target};
use bosket_ensemble::{Boost, Loss};
use bosket_grow::Seed;
use bosket_model::{Model, Rule};
use rand::RngExt;

/// Each loss, with the number of classes to try it on.
pub const LOSSES: [(Loss, u32); 7] = [
    (Loss::SquaredError, 0),
    (Loss::LogLoss, 2),
    (Loss::LogLoss, 3),
    (Loss::Poisson, 0),
    (Loss::AbsoluteError, 0),
    (Loss::Quantile, 0),
    (Loss::Huber, 0),
];

pub fn learner(loss: Loss) -> Boost {
    let quantile = matches!(loss, Loss::Quantile | Loss::Huber).then_some(0.8);
    Boost::new().loss(loss).quantile(quantile).n_estimators(6).min_samples_leaf(3)
}

/// Numbers have up to `values` distinct values. Odd seeds give weights, and no classes regression.
pub fn table(seed: u64, rows: usize, values: u32, classes: u32) -> Dataset<'static> {
    let mut rng = Seed(seed).rng();
    let mut draw = |values: u32, gaps: f64| {
        let cell = |_| match rng.random_bool(gaps) {
            true => f64::NAN,
            false => rng.random_range(0..values).into(),
        };
        Vec::from_iter((0..rows).map(cell))
    };
    let columns = [
        draw(values, 0.0),
        draw(values, 0.2),
        draw(2, 0.0),
        draw(3, 0.1),
        draw(6, 0.1),
        draw(4, 0.0),
    ];
    let signal = |row: usize| {
        let waves = columns.iter().map(|column| (column[row].min(1e9) * 1.7).sin());
        waves.sum::<f64>() / 2.0 + rng.random::<f64>() + 3.0
    };
    let y = Vec::from_iter((0..rows).map(signal));
    let target = match classes {
        0 => Target::numbers("y", y),
        _ => Target::classes("y", y.iter().map(|&y| y as u32 % classes)),
    };
    let columns = columns.into_iter().enumerate().map(|(index, cells)| {
        let levels = cells.iter().map(|cell| (!cell.is_nan()).then(|| cell.to_string()));
        (format!("x{index}"), if index < 4 { cells.into() } else { Column::categorical(levels) })
    });
    let data = Dataset::new(Frame::new(columns).unwrap(), target).unwrap();
    match seed % 2 {
        0 => data,
        _ => data.with_weights((0..rows).map(|_| rng.random_range(0.2..3.0))).unwrap(),
    }
}

/// Two bands of columns that are mostly 5 or mostly missing, among flags and ordinary columns.
pub fn sparse_table(seed: u64, rows: usize) -> Dataset<'static> {
    let mut rng = Seed(seed).rng();
    let mut cell = |feature: usize| {
        let (value, lot) = (f64::from(rng.random_range(0..12)), rng.random::<f64>());
        match feature % 10 {
            0 if feature < 35 => value,
            1 if feature < 35 => value % 2.0,
            _ if lot < 0.02 * (feature % 3) as f64 => f64::NAN,
            _ if lot > 0.85 => value,
            2..=4 => f64::NAN,
            _ => 5.0,
        }
    };
    let columns =
        Vec::from_iter((0..70).map(|feature| Vec::from_iter((0..rows).map(|_| cell(feature)))));
    let wave = |row: usize| columns.iter().map(|column| column[row].min(20.0).sin()).sum::<f64>();
    let target = Target::numbers("y", (0..rows).map(wave));
    let columns = columns.into_iter().enumerate().map(|(index, x)| (format!("x{index}"), x.into()));
    Dataset::new(Frame::new(columns).unwrap(), target).unwrap()
}

pub fn numbers(x: Vec<f64>, y: Target) -> Dataset<'static> {
    Dataset::new(Frame::new([("x", x.into())]).unwrap(), y).unwrap()
}

pub fn losses<'a>(model: &'a Model, which: &str) -> &'a [f64] {
    model.notes().column("rounds", &format!("{which}_loss")).unwrap()
}

pub fn rules(model: &Model) -> Vec<Option<&Rule>> {
    let nodes = model.members().iter().flat_map(|member| member.tree.nodes());
    nodes.map(|node| node.split.as_ref().map(|split| &split.rule)).collect()
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}
