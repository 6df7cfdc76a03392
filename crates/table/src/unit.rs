//! Keeps numbers in one unit from being taken for numbers in another.

use bosket_data::Unit;

use crate::TableError;
use crate::measures::Measures;
use crate::notation::Signs;

const UNITS: [(Signs, Unit); 6] = [
    (Signs::PERCENT, Unit::Percent),
    (Signs::DOLLAR, Unit::Dollar),
    (Signs::REAL, Unit::Real),
    (Signs::EURO, Unit::Euro),
    (Signs::POUND, Unit::Pound),
    (Signs::YEN, Unit::Yen),
];

impl Measures {
    pub fn unit(&self) -> Unit {
        let shown = UNITS.iter().find(|known| self.evidence.signs.contains(known.0));
        shown.map_or(Unit::Plain, |known| known.1)
    }

    /// Fails unless the unit is compatible with `fitted`. Zero is the same in every unit.
    pub fn check_unit(&self, column: &str, fitted: Unit) -> Result<(), TableError> {
        let found = self.unit();
        if found.is_compatible_with(fitted) || !self.values.iter().any(|value| value.abs() > 0.0) {
            return Ok(());
        }
        Err(TableError::OtherUnit { column: column.into(), fitted, found })
    }
}
