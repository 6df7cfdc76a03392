//! A synthetic table with interactions, linear terms, useless features and noise.

use ndarray::{Array2, ArrayView1};
use rand::RngExt;
use rand_distr::StandardNormal;

use crate::{Sample, seeded};

/// The size at which the speed targets are set.
pub const WAVES_ROWS: usize = 200_000;

const FEATURES: usize = 28;

/// Standard normal features, and the target
/// `2 sin(x0 x1) + x2² - 1 + x3 + x4 x5 / 2 + 0.3 (x6 + ... + x13)` plus standard normal noise.
pub fn waves(rows: usize) -> Sample {
    let mut random = seeded(0);
    let x = Array2::from_shape_simple_fn((rows, FEATURES), || random.sample(StandardNormal));
    let noisy = |row| signal(row) + random.sample::<f64, _>(StandardNormal);
    let y = x.rows().into_iter().map(noisy).collect();
    Sample { x, y, classes: None }
}

/// The same rows in two classes, by whether the target is positive.
pub fn waves_classes(rows: usize) -> Sample {
    let Sample { x, y, .. } = waves(rows);
    Sample { x, y: y.iter().map(|&y| f64::from(y > 0.0)).collect(), classes: Some(2) }
}

/// The same rows with `exp(y / 4)` as target, whose tail is so long that it has no variance.
pub fn waves_heavy(rows: usize) -> Sample {
    let Sample { x, y, .. } = waves(rows);
    Sample { x, y: y.iter().map(|y| (y / 4.0).exp()).collect(), classes: None }
}

fn signal(row: ArrayView1<'_, f32>) -> f64 {
    let x = |feature: usize| f64::from(row[feature]);
    let linear = x(3) + 0.3 * (6..=13).map(x).sum::<f64>();
    2.0 * (x(0) * x(1)).sin() + x(2) * x(2) - 1.0 + x(4) * x(5) / 2.0 + linear
}
