//! How the values of parameters are read, written and checked.

use std::fmt;

/// The numbers that a parameter takes. All are finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Range {
    /// This one and above.
    AtLeast(f64),
    /// Only above this one.
    Above(f64),
    /// These two and all between.
    Between(f64, f64),
    /// Above zero and up to this one.
    UpTo(f64),
    /// For an [`Amount`](crate::Amount): a count of at least 1, or a fraction other than 1.0.
    CountOrBelowOne,
}

impl Range {
    /// Whether a number is in the range.
    pub fn contains(self, number: f64) -> bool {
        number.is_finite()
            && match self {
                Self::AtLeast(least) => number >= least,
                Self::Above(bound) => number > bound,
                Self::Between(least, most) => (least..=most).contains(&number),
                Self::UpTo(most) => number > 0.0 && number <= most,
                Self::CountOrBelowOne => number >= 1.0,
            }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtLeast(least) => write!(f, "of at least {least}"),
            Self::Above(bound) => write!(f, "above {bound}"),
            Self::Between(least, most) => write!(f, "from {least} to {most}"),
            Self::UpTo(most) => write!(f, "above 0 and at most {most}"),
            Self::CountOrBelowOne => Self::AtLeast(1.0).fmt(f),
        }
    }
}

/// The type of a parameter.
pub trait Value: Sized {
    /// Reads a value, whatever its range.
    fn parse(text: &str) -> Option<Self>;

    /// The text that reads back as this value.
    fn text(&self) -> String;

    /// The values in a range, in words.
    fn expected(range: Range) -> String;

    /// Whether the value is in a range.
    fn is_within(&self, _range: Range) -> bool {
        true
    }
}

macro_rules! numbers {
    ($($type:ty: $noun:literal),+) => {$(
        impl Value for $type {
            fn parse(text: &str) -> Option<Self> {
                text.parse().ok()
            }

            fn text(&self) -> String {
                self.to_string()
            }

            fn expected(range: Range) -> String {
                format!("{} {range}", $noun)
            }

            fn is_within(&self, range: Range) -> bool {
                range.contains(*self as f64)
            }
        }
    )+};
}

numbers!(usize: "a whole number", u64: "a whole number", f64: "a number");

impl<V: Value> Value for Option<V> {
    fn parse(text: &str) -> Option<Self> {
        if text == "none" { Some(None) } else { V::parse(text).map(Some) }
    }

    fn text(&self) -> String {
        self.as_ref().map_or("none".to_owned(), V::text)
    }

    fn expected(range: Range) -> String {
        format!("{}, or `none`", V::expected(range))
    }

    fn is_within(&self, range: Range) -> bool {
        self.as_ref().is_none_or(|value| value.is_within(range))
    }
}

/// Makes a type a [`Value`] that is one of some names. Where two names mean the same, the first is
/// the one written.
#[macro_export]
#[doc(hidden)]
macro_rules! named_values {
    ($type:ty { $($name:literal => $value:expr,)+ }) => {
        impl $crate::parameters::Value for $type {
            fn parse(text: &str) -> Option<Self> {
                let is_named = |name: &str| name.replace('-', "_") == text.replace('-', "_");
                [$(($name, $value)),+].into_iter().find(|pair| is_named(pair.0)).map(|pair| pair.1)
            }

            fn text(&self) -> String {
                let named = [$(($name, $value)),+].into_iter().find(|pair| pair.1 == *self);
                named.map_or("", |pair| pair.0).to_owned()
            }

            fn expected(_: $crate::parameters::Range) -> String {
                format!("one of `{}`", [$($name),+].join("`, `"))
            }
        }
    };
}

named_values!(bool {
    "true" => true,
    "false" => false,
});
