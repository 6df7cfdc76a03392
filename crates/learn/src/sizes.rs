//! Parameters that are a count, or a fraction of something that only the data can tell.

use bosket_data::fraction::multiply_count;

use crate::parameters::{Range, Value};

/// A number of rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    /// So many.
    Count(usize),
    /// This fraction of all rows that have weight, rounded up.
    Fraction(f64),
}

impl Amount {
    /// How many that is of `all` rows.
    pub fn of(self, all: usize) -> usize {
        match self {
            Self::Count(count) => count,
            Self::Fraction(fraction) => multiply_count(fraction, all).ceil() as usize,
        }
    }
}

impl From<usize> for Amount {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

impl From<f64> for Amount {
    fn from(fraction: f64) -> Self {
        Self::Fraction(fraction)
    }
}

impl Value for Amount {
    fn parse(text: &str) -> Option<Self> {
        text.parse().map(Self::Count).or(text.parse().map(Self::Fraction)).ok()
    }

    fn text(&self) -> String {
        match self {
            Self::Count(count) => count.to_string(),
            Self::Fraction(fraction) => format!("{fraction:?}"),
        }
    }

    fn expected(range: Range) -> String {
        let upper_bound = if matches!(range, Range::CountOrBelowOne) { "below" } else { "at most" };
        format!("a whole number {range}, or a fraction above 0.0 and {upper_bound} 1.0")
    }

    fn is_within(&self, range: Range) -> bool {
        match *self {
            Self::Count(count) => count.is_within(range),
            Self::Fraction(1.0) => range != Range::CountOrBelowOne,
            Self::Fraction(fraction) => Range::UpTo(1.0).contains(fraction),
        }
    }
}

/// How many features each node draws.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum MaxFeatures {
    /// Left to the learner: all of them, unless it says otherwise.
    Auto,
    /// All of them.
    All,
    /// The square root of their number.
    Sqrt,
    /// The base-2 logarithm of their number.
    Log2,
    /// A count, or a fraction of their number.
    Amount(Amount),
}

impl MaxFeatures {
    /// How many that is of `all` features: rounded down, but at least one.
    pub fn of(self, all: usize) -> usize {
        let count = match self {
            Self::Auto | Self::All => all,
            Self::Sqrt => all.isqrt(),
            Self::Log2 => all.checked_ilog2().unwrap_or(0) as usize,
            Self::Amount(Amount::Count(count)) => count,
            Self::Amount(Amount::Fraction(fraction)) => multiply_count(fraction, all) as usize,
        };
        count.max(1)
    }
}

impl<A: Into<Amount>> From<A> for MaxFeatures {
    fn from(amount: A) -> Self {
        Self::Amount(amount.into())
    }
}

impl Value for MaxFeatures {
    fn parse(text: &str) -> Option<Self> {
        match text {
            "auto" => Some(Self::Auto),
            "all" | "none" => Some(Self::All),
            "sqrt" => Some(Self::Sqrt),
            "log2" => Some(Self::Log2),
            _ => Amount::parse(text).map(Self::Amount),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Auto => "auto".to_owned(),
            Self::All => "all".to_owned(),
            Self::Sqrt => "sqrt".to_owned(),
            Self::Log2 => "log2".to_owned(),
            Self::Amount(amount) => amount.text(),
        }
    }

    fn expected(range: Range) -> String {
        format!("`auto`, `all`, `sqrt`, `log2`, {}", Amount::expected(range))
    }

    fn is_within(&self, range: Range) -> bool {
        !matches!(self, Self::Amount(amount) if !amount.is_within(range))
    }
}
