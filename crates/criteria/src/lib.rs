//! Scores sums of targets. Knows nothing about features or thresholds.
//!
//! ```
//! use bosket_criteria::{ClassCriterion, Gini, Moments, RegressionCriterion, SquaredError};
//!
//! assert_eq!(Gini.impurity(&[2.0, 3.0]), 0.48);
//! assert_eq!(SquaredError.impurity(&Moments::from_targets(&SquaredError, &[1.0, 3.0])), 1.0);
//!
//! // A criterion of your own needs only its impurity.
//! struct ErrorRate;
//!
//! impl ClassCriterion for ErrorRate {
//!     fn impurity(&self, weights: &[f64]) -> f64 {
//!         1.0 - weights.iter().copied().fold(0.0, f64::max) / weights.iter().sum::<f64>()
//!     }
//! }
//!
//! assert_eq!(ErrorRate.gain(&[2.0, 2.0], &[2.0, 1.0], &[0.0, 1.0]), 0.25);
//! ```
//!
//! A grower uses a criterion through [`Classes`] or [`Regression`], which keep its sums up to date
//! while rows move from one side of a cut to the other.

mod class;
mod regression;
#[doc(hidden)]
pub mod search;

pub use class::{ClassCriterion, Entropy, Gini};
pub use regression::{Moments, Poisson, RegressionCriterion, SquaredError, UnweightedVariance};
#[doc(inline)]
pub use search::{AbsoluteError, Classes, Objective, Regression};

/// The form of a criterion's gain. A known form lets a search dismiss most cuts without scoring
/// them, and find the best subset of categories by ordering them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// Exactly the gain of [`Gini`] or [`SquaredError`].
    Quadratic,
    /// Exactly the gain of [`Entropy`] or [`Poisson`].
    Logarithmic,
    /// Anything else.
    Free,
}

/// Why a criterion cannot score some targets.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CriterionError {
    /// A class criterion met numbers.
    #[error("the criterion is for classes, but the target is a number")]
    NeedsClasses,
    /// A regression criterion met classes.
    #[error("the criterion is for regression, but the target is a class")]
    NeedsNumbers,
    /// [`Poisson`] met a negative target.
    #[error("the Poisson criterion needs targets that are not negative, found {0}")]
    Negative(f64),
    /// A custom [`RegressionCriterion::impurity`] changes with [`Moments::origin`].
    #[error(
        "the criterion's impurity depends on `Moments::origin`, so its gains would be wrong; use \
         `Moments::mean_loss` with a `loss` that the mean minimizes (a Bregman divergence)"
    )]
    OriginDependent,
}
