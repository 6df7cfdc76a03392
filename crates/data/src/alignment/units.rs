//! Keeps numbers in one unit from being compared with thresholds in another.

use std::fmt;

use crate::{Schema, Unit};

impl Unit {
    /// Whether numbers in this unit may be given to a model that was fitted in `fitted`.
    ///
    /// An amount is the same with or without its currency sign, but 45% may be 45 or 0.45 without
    /// its percent sign.
    pub fn is_compatible_with(self, fitted: Self) -> bool {
        let is_either = |unit| self == unit || fitted == unit;
        self == fitted || (is_either(Self::Plain) && !is_either(Self::Percent))
    }
}

/// A plural noun for the numbers of a column, such as `percentages`.
impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Plain => "plain numbers",
            Self::Percent => "percentages",
            Self::Dollar => "amounts in $",
            Self::Real => "amounts in R$",
            Self::Euro => "amounts in €",
            Self::Pound => "amounts in £",
            Self::Yen => "amounts in ¥",
        })
    }
}

impl Schema {
    /// The unit of a numeric column in the fit. Numbers that were not read from a table are plain.
    pub fn get_unit(&self, column: &str) -> Unit {
        self.layout().and_then(|layout| layout.units.get(column).copied()).unwrap_or(Unit::Plain)
    }
}
