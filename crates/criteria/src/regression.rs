//! Criteria for numbers, scored from sums that can be added and subtracted.

use crate::Shape;
use crate::search::Sample;

/// Weighted sums of targets. They are taken about an origin near the node's mean, so that a large
/// offset in the targets costs no digits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moments {
    /// What targets are measured from. A node and the sides of its cuts share it.
    pub origin: f64,
    /// The sum of the weights.
    pub weight: f64,
    /// The weighted sum of `target - origin`.
    pub sum: f64,
    /// The weighted sum of [`RegressionCriterion::loss`] for predicting the origin, which is not the
    /// mean of these rows. For the loss about their mean, use [`Self::mean_loss`].
    pub origin_loss: f64,
    /// The weight of the rows whose target is not zero.
    pub nonzero: f64,
}

impl Moments {
    /// The moments of equally weighted targets.
    pub fn from_targets(criterion: &impl RegressionCriterion, targets: &[f64]) -> Self {
        let origin = targets.iter().sum::<f64>() / targets.len() as f64;
        Self::about(criterion, origin, targets.iter().map(|&target| Sample { target, weight: 1.0 }))
    }

    #[inline]
    pub(crate) fn about(
        criterion: &impl RegressionCriterion,
        origin: f64,
        samples: impl Iterator<Item = Sample>,
    ) -> Self {
        let mut sums = Self { origin, ..Self::default() };
        for Sample { target, weight } in samples {
            sums.weight += weight;
            sums.sum += weight * (target - origin);
            sums.origin_loss += weight * criterion.loss(target, origin);
            sums.nonzero += weight * f64::from(target != 0.0);
        }
        sums
    }

    /// How far the mean lies above the origin.
    #[inline]
    pub fn offset(&self) -> f64 {
        self.sum / self.weight
    }

    /// The weighted mean.
    #[inline]
    pub fn mean(&self) -> f64 {
        self.origin + self.offset()
    }

    /// The weighted variance, if the loss is the default one.
    #[inline]
    pub fn variance(&self) -> f64 {
        (self.origin_loss / self.weight - self.offset().powi(2)).max(0.0)
    }

    /// The weighted mean of `criterion`'s loss for predicting [`Self::mean`].
    ///
    /// Sums determine it only for a Bregman divergence, such as squared error or the deviance of an
    /// exponential family. These are the losses that the mean minimizes. A fit rejects other losses
    /// with [`CriterionError::OriginDependent`](crate::CriterionError::OriginDependent).
    #[inline]
    pub fn mean_loss(&self, criterion: &impl RegressionCriterion) -> f64 {
        (self.origin_loss / self.weight - criterion.loss(self.mean(), self.origin)).max(0.0)
    }
}

/// Measures how far the targets in a node lie from their mean, which is what the node predicts.
///
/// ```
/// use bosket_criteria::{Moments, RegressionCriterion};
///
/// struct GammaDeviance;
///
/// impl RegressionCriterion for GammaDeviance {
///     fn loss(&self, target: f64, prediction: f64) -> f64 {
///         target / prediction - (target / prediction).ln() - 1.0
///     }
///
///     fn impurity(&self, sums: &Moments) -> f64 {
///         sums.mean_loss(self)
///     }
/// }
///
/// let impurity = GammaDeviance.impurity(&Moments::from_targets(&GammaDeviance, &[1.0, 4.0]));
/// assert!((impurity - 1.25_f64.ln()).abs() < 1e-15);
/// ```
///
/// [`Moments`] has no sum of losses that could be mistaken for the loss about the mean:
///
/// ```compile_fail,E0609
/// fn impurity(sums: &bosket_criteria::Moments) -> f64 {
///     sums.loss / sums.weight
/// }
/// ```
pub trait RegressionCriterion: Send + Sync {
    /// Leave this as it is, unless the criterion equals a built-in one.
    const SHAPE: Shape = Shape::Free;

    /// The power of the target's unit in which impurity is measured, if there is one. It lets a
    /// grower rescale targets that are too large or too small to square.
    const DEGREE: Option<i32> = None;

    /// What one row costs: by default its squared error. [`Moments::mean_loss`] averages these.
    #[inline]
    fn loss(&self, target: f64, prediction: f64) -> f64 {
        (target - prediction).powi(2)
    }

    /// The impurity of a node, per unit of weight. It must not depend on [`Moments::origin`].
    fn impurity(&self, sums: &Moments) -> f64;

    /// By how much a cut lowers the impurity. It must not matter which side is which.
    /// A cut that gains NaN is never made.
    #[inline]
    fn gain(&self, node: &Moments, left: &Moments, right: &Moments) -> f64 {
        let cost = |side: &Moments| side.weight * self.impurity(side);
        self.impurity(node) - (cost(left) + cost(right)) / node.weight
    }
}

/// The variance.
#[derive(Clone, Copy, Debug, Default)]
pub struct SquaredError;

impl RegressionCriterion for SquaredError {
    const SHAPE: Shape = Shape::Quadratic;
    const DEGREE: Option<i32> = Some(2);

    #[inline]
    fn impurity(&self, sums: &Moments) -> f64 {
        sums.variance()
    }

    #[inline]
    fn gain(&self, node: &Moments, left: &Moments, right: &Moments) -> f64 {
        let gap = left.sum * right.weight - right.sum * left.weight;
        gap * gap / (left.weight * right.weight * node.weight.powi(2))
    }
}

/// Half the Poisson deviance, for counts and rates.
///
/// A cut that leaves only zeros on one side is never made: that side would predict a rate of zero,
/// under which any later count is impossible.
#[derive(Clone, Copy, Debug, Default)]
pub struct Poisson;

impl Poisson {
    /// The loss for a target that lies `excess` above the prediction.
    #[inline]
    fn deviance(excess: f64, prediction: f64) -> f64 {
        let target = prediction + excess;
        if target > 0.0 { target * libm::log1p(excess / prediction) - excess } else { prediction }
    }
}

impl RegressionCriterion for Poisson {
    const SHAPE: Shape = Shape::Logarithmic;
    const DEGREE: Option<i32> = Some(1);

    #[inline]
    fn loss(&self, target: f64, prediction: f64) -> f64 {
        Self::deviance(target - prediction, prediction)
    }

    #[inline]
    fn impurity(&self, sums: &Moments) -> f64 {
        (sums.origin_loss / sums.weight - Self::deviance(sums.offset(), sums.origin)).max(0.0)
    }

    #[inline]
    fn gain(&self, node: &Moments, left: &Moments, right: &Moments) -> f64 {
        if left.nonzero == 0.0 || right.nonzero == 0.0 {
            return f64::NAN;
        }
        let drop = |side: &Moments| Self::deviance(side.offset() - node.offset(), node.mean());
        (left.weight * drop(left) + right.weight * drop(right)) / node.weight
    }
}

/// A textbook variant that minimises the plain sum of the two sides' variances, whatever their
/// sizes. Its gain can be negative.
#[derive(Clone, Copy, Debug, Default)]
pub struct UnweightedVariance;

impl RegressionCriterion for UnweightedVariance {
    const DEGREE: Option<i32> = Some(2);

    #[inline]
    fn impurity(&self, sums: &Moments) -> f64 {
        sums.variance()
    }

    #[inline]
    fn gain(&self, node: &Moments, left: &Moments, right: &Moments) -> f64 {
        node.variance() - (left.variance() + right.variance())
    }
}
