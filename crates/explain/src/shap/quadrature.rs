//! Gauss-Legendre quadrature from 0 to 1.

use std::f64::consts::PI;

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub at: f64,
    pub weight: f64,
}

/// The points that integrate every polynomial of a degree below `2 * count` exactly.
pub(super) fn points(count: usize) -> Vec<Point> {
    let point = |index: usize| {
        // From this estimate of a root, Newton's method needs four steps at any degree.
        let mut x = libm::cos(PI * (index as f64 + 0.75) / (count as f64 + 0.5));
        for _ in 0..5 {
            let (value, slope) = legendre(count, x);
            x -= value / slope;
        }
        let weight = 1.0 / ((1.0 - x) * (1.0 + x) * legendre(count, x).1.powi(2));
        Point { at: (1.0 - x) / 2.0, weight }
    };
    (0..count).map(point).collect()
}

/// The value and slope of a Legendre polynomial.
fn legendre(degree: usize, x: f64) -> (f64, f64) {
    let (mut lower, mut value) = (1.0, x);
    for n in (1..degree).map(|n| n as f64) {
        (lower, value) = (value, ((2.0 * n + 1.0) * x * value - n * lower) / (n + 1.0));
    }
    (value, degree as f64 * (lower - x * value) / ((1.0 - x) * (1.0 + x)))
}

#[test]
fn powers_are_integrated_exactly() {
    for count in (1..40).chain([500]) {
        let points = points(count);
        for power in 0..2 * count as i32 {
            let sum: f64 = points.iter().map(|p| p.weight * p.at.powi(power)).sum();
            assert!((sum * f64::from(power + 1) - 1.0).abs() < 1e-12, "{count}: t^{power}");
        }
    }
}
