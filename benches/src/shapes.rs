//! Tables of the shapes on which tree learners tend to be slow.

use ndarray::{Array2, s};
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::{Sample, seeded, waves, waves_classes};

/// How a [`Sample`] is handed to a library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Form {
    /// As it is.
    Plain,
    /// Each feature as an `f64` divided by three, which no `f32` can hold.
    Doubles,
    /// With a weight for each row.
    Weighted,
    /// The first feature holds the codes of categories. Peers take these as numbers, which is
    /// their cheapest way.
    Categories,
}

/// A table to race on.
#[derive(Debug)]
pub struct Shape {
    /// What `--tables` calls it.
    pub name: &'static str,
    /// How it is handed over.
    pub form: Form,
    /// Makes its rows, of which a fifth will be held out.
    pub make: fn() -> Sample,
}

const ROWS: usize = 50_000;

/// Those that take seconds.
pub static SHAPES: &[Shape] = &[
    Shape { name: "100-rows", form: Form::Plain, make: || waves_classes(125) },
    Shape { name: "20000-columns", form: Form::Plain, make: wide },
    Shape { name: "100-classes", form: Form::Plain, make: many_classes },
    Shape { name: "mostly-zeros", form: Form::Plain, make: mostly_zeros },
    Shape { name: "mostly-missing", form: Form::Plain, make: mostly_missing },
    Shape { name: "10000-categories", form: Form::Categories, make: many_categories },
    Shape { name: "redundant", form: Form::Plain, make: redundant },
    Shape { name: "doubles", form: Form::Doubles, make: || waves(ROWS) },
    Shape { name: "weights", form: Form::Weighted, make: || waves_classes(ROWS) },
];

/// Those that take minutes.
pub static LONG_SHAPES: &[Shape] = &[
    Shape { name: "1-million-rows", form: Form::Plain, make: || waves_classes(1_250_000) },
    Shape { name: "10-million-rows", form: Form::Plain, make: || waves_classes(12_500_000) },
];

fn wide() -> Sample {
    let (narrow, mut random) = (waves_classes(125), seeded(3));
    let mut x = Array2::from_shape_simple_fn((125, 20_000), || random.sample(StandardNormal));
    x.slice_mut(s![.., ..narrow.x.ncols()]).assign(&narrow.x);
    Sample { x, ..narrow }
}

/// The classes are the percentiles of the target.
fn many_classes() -> Sample {
    let Sample { x, y, .. } = waves(ROWS / 4);
    let mut sorted = y.clone();
    sorted.sort_by(f64::total_cmp);
    let class = |y: &f64| (sorted.partition_point(|lower| lower < y) * 100 / sorted.len()) as f64;
    Sample { x, y: y.iter().map(class).collect(), classes: Some(100) }
}

/// 95% zeros. Every other column has values of both signs, so that zero is not its lowest.
fn mostly_zeros() -> Sample {
    let mut random = seeded(4);
    let x = Array2::from_shape_fn((ROWS / 2, 200), |(_, feature)| {
        let value: f32 = if random.random_bool(0.05) { random.sample(StandardNormal) } else { 0.0 };
        if feature % 2 == 0 { value.abs() } else { value }
    });
    let signal = x.slice(s![.., ..40]).sum_axis(ndarray::Axis(1));
    let y = signal.iter().map(|&sum| f64::from(sum) + random.random_range(-0.5..0.5)).collect();
    Sample { x, y, classes: None }
}

fn mostly_missing() -> Sample {
    let (mut sample, mut random) = (waves_classes(ROWS), seeded(5));
    sample.x.mapv_inplace(|value| if random.random_bool(0.8) { f32::NAN } else { value });
    sample
}

fn many_categories() -> Sample {
    let (mut sample, mut random) = (waves(ROWS), seeded(6));
    let effects = Vec::from_iter((0..10_000).map(|_| random.random_range(-3.0..3.0)));
    for (code, y) in sample.x.column_mut(0).iter_mut().zip(&mut sample.y) {
        let level = random.random_range(0..effects.len());
        (*code, *y) = (level as f32, *y + effects[level]);
    }
    sample
}

/// Half of waves, then copies of it, constants, and columns that rise or fall with the row.
fn redundant() -> Sample {
    let sample = waves(ROWS);
    let x = Array2::from_shape_fn((ROWS, 42), |(row, feature)| match feature {
        0..28 => sample.x[(row, feature % 14)],
        28..36 => feature as f32,
        _ => row as f32 * if feature % 2 == 0 { 1.0 } else { -1.0 },
    });
    Sample { x, ..sample }
}
