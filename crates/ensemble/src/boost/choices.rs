//! Parameters of boosting that are one of a few names.

use bosket_learn::named_values;

/// What boosting lowers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Loss {
    /// Log loss for classes, and squared error for numbers.
    Auto,
    /// Predicts the probability of each class.
    LogLoss,
    /// Predicts the mean.
    SquaredError,
    /// Predicts the median.
    AbsoluteError,
    /// Squared for small errors and linear for large ones, so that outliers pull less.
    Huber,
    /// Predicts a quantile.
    Quantile,
    /// Predicts the mean of counts or other amounts that are not negative.
    Poisson,
}

named_values!(Loss {
    "auto" => Self::Auto,
    "log_loss" => Self::LogLoss,
    "squared_error" => Self::SquaredError,
    "absolute_error" => Self::AbsoluteError,
    "huber" => Self::Huber,
    "quantile" => Self::Quantile,
    "poisson" => Self::Poisson,
});

/// Whether boosting stops when its loss no longer falls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EarlyStopping {
    /// Above 10,000 rows, or when validation rows are given.
    Auto,
    /// Always.
    On,
    /// Never.
    Off,
}

named_values!(EarlyStopping {
    "auto" => Self::Auto,
    "true" => Self::On,
    "false" => Self::Off,
});

impl EarlyStopping {
    pub(super) fn is_on(self, auto: bool) -> bool {
        self == Self::On || self == Self::Auto && auto
    }
}

impl From<bool> for EarlyStopping {
    fn from(is_on: bool) -> Self {
        if is_on { Self::On } else { Self::Off }
    }
}
