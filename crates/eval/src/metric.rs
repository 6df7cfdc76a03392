//! The names of the scores.

use std::fmt;
use std::str::FromStr;

use bosket_data::Task;

use crate::{Average, EvalError};

/// A way to score predictions. Each is defined as in scikit-learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// The share of the weight whose class was predicted.
    Accuracy,
    /// The share of the predictions of a class that were right.
    Precision(Average),
    /// The share of a class that was found.
    Recall(Average),
    /// The harmonic mean of a class's precision and recall.
    F1(Average),
    /// The mean of `-ln p` for the true class, with `p` at least [`f64::EPSILON`].
    LogLoss,
    /// The chance that a row of a class gets a higher probability of it than a row of another
    /// class, averaged over the classes that occur.
    RocAuc,
    /// The mean of the squared errors.
    MeanSquaredError,
    /// The root of that.
    RootMeanSquaredError,
    /// The mean of the absolute errors.
    MeanAbsoluteError,
    /// The share of the variance that is explained. For a constant target, 1 if it is predicted
    /// exactly and otherwise 0.
    R2,
}

impl Metric {
    /// All of them. The first that suits a task is its default.
    pub const ALL: [Self; 13] = [
        Self::Accuracy,
        Self::Precision(Average::Macro),
        Self::Recall(Average::Macro),
        Self::F1(Average::Macro),
        Self::Precision(Average::Weighted),
        Self::Recall(Average::Weighted),
        Self::F1(Average::Weighted),
        Self::LogLoss,
        Self::RocAuc,
        Self::R2,
        Self::MeanSquaredError,
        Self::RootMeanSquaredError,
        Self::MeanAbsoluteError,
    ];

    /// Accuracy for classes, and R² for numbers.
    pub fn default_for(task: &Task) -> Self {
        if task.classes().is_some() { Self::Accuracy } else { Self::R2 }
    }

    /// The name that [`str::parse`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accuracy => "accuracy",
            Self::Precision(Average::Macro) => "precision_macro",
            Self::Precision(Average::Weighted) => "precision_weighted",
            Self::Recall(Average::Macro) => "recall_macro",
            Self::Recall(Average::Weighted) => "recall_weighted",
            Self::F1(Average::Macro) => "f1_macro",
            Self::F1(Average::Weighted) => "f1_weighted",
            Self::LogLoss => "log_loss",
            Self::RocAuc => "roc_auc",
            Self::MeanSquaredError => "mse",
            Self::RootMeanSquaredError => "rmse",
            Self::MeanAbsoluteError => "mae",
            Self::R2 => "r2",
        }
    }

    /// Whether it scores classes, as opposed to numbers.
    pub fn is_for_classes(self) -> bool {
        self != Self::R2 && !self.is_error()
    }

    /// Whether a lower score is better.
    pub fn is_loss(self) -> bool {
        self == Self::LogLoss || self.is_error()
    }

    fn is_error(self) -> bool {
        use Metric::*;
        matches!(self, MeanSquaredError | RootMeanSquaredError | MeanAbsoluteError)
    }

    /// Checks that it can score a task.
    pub fn check(self, task: &Task) -> Result<(), EvalError> {
        let suits = self.is_for_classes() == task.classes().is_some();
        suits.then_some(()).ok_or(EvalError::Unsuited(self))
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().fmt(f)
    }
}

impl FromStr for Metric {
    type Err = EvalError;

    fn from_str(text: &str) -> Result<Self, EvalError> {
        let name = text.to_lowercase().replace('-', "_");
        let found = Self::ALL.into_iter().find(|metric| metric.name() == name);
        found.ok_or_else(|| EvalError::UnknownMetric(text.to_owned()))
    }
}
