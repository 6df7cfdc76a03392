//! One declaration for each parameter gives its field, setter, default, range and help text.
//!
//! The command line and the reference are built from [`Parameters::PARAMETERS`], and set values
//! through [`Parameters::set`]. Serde and clap derives would give neither setters nor ranges.

use crate::ParameterError;
pub use crate::values::{Range, Value};

/// A learner's settings, by name. Only bosket's own learners implement it.
pub trait Parameters: Default {
    /// All of them, in the order in which they are documented.
    const PARAMETERS: &'static [Parameter];

    /// Sets one from text, and checks its range.
    fn set(&mut self, name: &str, text: &str) -> Result<(), ParameterError>;

    /// Checks the range of each.
    fn check(&self) -> Result<(), ParameterError>;
}

/// Describes one setting.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// The name, in snake case.
    pub name: &'static str,
    /// What it means.
    pub help: &'static str,
    /// Gives the default and the values that it takes.
    describe: fn() -> (String, String),
}

impl Parameter {
    #[doc(hidden)]
    pub const fn new(
        name: &'static str,
        help: &'static str,
        describe: fn() -> (String, String),
    ) -> Self {
        Self { name, help, describe }
    }

    /// The default, as [`Parameters::set`] takes it.
    pub fn default_text(&self) -> String {
        (self.describe)().0
    }

    /// The values that it takes, in words.
    pub fn expected(&self) -> String {
        (self.describe)().1
    }
}

/// Checks the range of a value.
pub fn checked<V: Value>(
    name: &'static str,
    value: &V,
    range: Range,
) -> Result<(), ParameterError> {
    let error = || ParameterError::invalid(name, V::expected(range), value.text());
    value.is_within(range).then_some(()).ok_or_else(error)
}

/// Reads a value, and checks its range.
pub fn parsed<V: Value>(name: &'static str, text: &str, range: Range) -> Result<V, ParameterError> {
    let value = V::parse(text.trim()).filter(|value| value.is_within(range));
    value.ok_or_else(|| ParameterError::invalid(name, V::expected(range), text))
}

/// Declares a struct of parameters: `name: Type = default` and, for numbers, `=> range`.
#[macro_export]
#[doc(hidden)]
macro_rules! parameters {
    // A bare `100` is an `i32` to `Into`, which has no way from there to an unsigned type.
    (@given usize) => { usize };
    (@given u64) => { u64 };
    (@given $type:ty) => { impl Into<$type> };
    (@range) => { $crate::parameters::Range::AtLeast(0.0) };
    (@range $range:expr) => {{ use $crate::parameters::Range::*; $range }};
    (
        $(#[$meta:meta])*
        pub struct $learner:ident {
            $($(#[doc = $help:literal])+ $name:ident: $type:ident $(<$inner:ty>)? = $default:expr $(=> $range:expr)?,)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $learner {
            $($(#[doc = $help])+ pub $name: $type $(<$inner>)?,)+
        }

        impl Default for $learner {
            fn default() -> Self {
                Self { $($name: $default,)+ }
            }
        }

        impl $learner {
            /// The default parameters.
            pub fn new() -> Self {
                Self::default()
            }

            $(
                $(#[doc = $help])+
                #[must_use]
                pub fn $name(mut self, value: $crate::parameters!(@given $type $(<$inner>)?)) -> Self {
                    self.$name = value.into();
                    self
                }
            )+
        }

        impl $crate::Parameters for $learner {
            const PARAMETERS: &'static [$crate::Parameter] = &[$($crate::Parameter::new(
                stringify!($name),
                concat!($($help),+).trim_ascii(),
                || {
                    use $crate::parameters::Value;
                    (Self::default().$name.text(), <$type $(<$inner>)?>::expected($crate::parameters!(@range $($range)?)))
                },
            ),)+];

            fn set(&mut self, name: &str, text: &str) -> Result<(), $crate::ParameterError> {
                use $crate::parameters::parsed;
                match name {
                    $(stringify!($name) => {
                        self.$name = parsed(stringify!($name), text, $crate::parameters!(@range $($range)?))?;
                    })+
                    _ => return Err($crate::ParameterError::Unknown(name.to_owned())),
                }
                Ok(())
            }

            fn check(&self) -> Result<(), $crate::ParameterError> {
                use $crate::parameters::checked;
                $(checked(stringify!($name), &self.$name, $crate::parameters!(@range $($range)?))?;)+
                Ok(())
            }
        }
    };
}
