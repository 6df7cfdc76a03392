//! Criteria for classes, scored from the weight of each class.

use crate::Shape;

/// Measures how mixed the classes in a node are.
pub trait ClassCriterion: Send + Sync {
    /// Leave this as it is, unless the criterion equals a built-in one.
    const SHAPE: Shape = Shape::Free;

    /// The impurity of a node in which each class has this weight. Only the proportions may matter.
    fn impurity(&self, weights: &[f64]) -> f64;

    /// By how much a cut lowers the impurity. It must not matter which side is which.
    /// A cut that gains NaN is never made.
    #[inline]
    fn gain(&self, node: &[f64], left: &[f64], right: &[f64]) -> f64 {
        let cost = |side: &[f64]| total(side) * self.impurity(side);
        self.impurity(node) - (cost(left) + cost(right)) / total(node)
    }
}

/// The chance that two rows drawn from a node differ in class.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gini;

impl ClassCriterion for Gini {
    const SHAPE: Shape = Shape::Quadratic;

    #[inline]
    fn impurity(&self, weights: &[f64]) -> f64 {
        let total = total(weights);
        let mixed = weights.iter().map(|weight| weight / total * ((total - weight) / total));
        if total > 0.0 { mixed.sum() } else { 0.0 }
    }

    // A sum of squares, unlike a difference of impurities, keeps its digits when it is small.
    #[inline]
    fn gain(&self, _: &[f64], left: &[f64], right: &[f64]) -> f64 {
        let (on_left, on_right) = (total(left), total(right));
        let gaps = left.iter().zip(right).map(|(l, r)| (l * on_right - r * on_left).powi(2));
        gaps.sum::<f64>() / (on_left * on_right * (on_left + on_right).powi(2))
    }
}

/// The information in a row's class, in bits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entropy;

impl ClassCriterion for Entropy {
    const SHAPE: Shape = Shape::Logarithmic;

    #[inline]
    fn impurity(&self, weights: &[f64]) -> f64 {
        let total = total(weights);
        weights.iter().fold(0.0, |sum, weight| sum - x_log_x(weight / total))
    }
}

#[inline]
pub(crate) fn x_log_x(x: f64) -> f64 {
    if x > 0.0 { x * libm::log2(x) } else { 0.0 }
}

#[inline]
fn total(weights: &[f64]) -> f64 {
    weights.iter().sum()
}
