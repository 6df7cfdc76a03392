//! Tells from a whole column how to read the cells that can be read in two ways.

use bosket_data::Notation::{self, DayFirst, DecimalComma, DecimalPoint, MonthFirst};

use crate::sheet::Sheet;
use crate::{Stray, TableError};

bitflags::bitflags! {
    /// What cells show of how they were written.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Signs: u32 {
        const POINT = 1;
        const COMMA = 1 << 1;
        const DAY_FIRST = 1 << 2;
        const MONTH_FIRST = 1 << 3;
        /// `1,234` or `03/04/2020`.
        const OPEN = 1 << 4;
        /// `1.234`, which is seldom in real doubt.
        const OPEN_POINT = 1 << 5;
        const PERCENT = 1 << 6;
        const NO_PERCENT = 1 << 7;
        const DOLLAR = 1 << 8;
        const EURO = 1 << 9;
        const POUND = 1 << 10;
        const YEN = 1 << 11;
        const TIME = 1 << 12;
        const REAL = 1 << 13;
        /// `3/14/55`, without a `century_start`.
        const AMBIGUOUS_CENTURY = 1 << 14;
        /// A nonzero number without a point or a comma.
        const INTEGER = 1 << 15;
        /// An `INTEGER` of 100 or more.
        const LARGE_INTEGER = 1 << 16;
        /// An `OPEN_POINT` that ends in 0.
        const TRAILING_ZERO = 1 << 17;
    }
}

impl Signs {
    /// The notation that one of these signs proves.
    pub fn find_proven_notation(self) -> Option<Notation> {
        PROOFS.iter().find(|proof| self.contains(proof.0)).map(|proof| proof.1)
    }

    /// Whether `1.234` is plausibly 1234 in this column. That is so beside `950`, and where `4.800`
    /// is beside `7`: a program that writes trailing zeros would write `7.000`.
    fn suggests_thousands(self) -> bool {
        self.contains(Self::OPEN_POINT | Self::INTEGER)
            && self.intersects(Self::LARGE_INTEGER | Self::TRAILING_ZERO)
    }
}

const PROOFS: [(Signs, Notation); 4] = [
    (Signs::POINT, DecimalPoint),
    (Signs::COMMA, DecimalComma),
    (Signs::DAY_FIRST, DayFirst),
    (Signs::MONTH_FIRST, MonthFirst),
];

/// One column cannot have two signs of the same group.
const RIVALS: [&[Signs]; 4] = [
    &[Signs::POINT, Signs::COMMA],
    &[Signs::DAY_FIRST, Signs::MONTH_FIRST],
    &[Signs::PERCENT, Signs::NO_PERCENT],
    &[Signs::DOLLAR, Signs::REAL, Signs::EURO, Signs::POUND, Signs::YEN],
];

pub(crate) fn is_for_dates(notation: Notation) -> bool {
    matches!(notation, DayFirst | MonthFirst)
}

/// The signs in a column, each with the first cell that shows it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    pub signs: Signs,
    firsts: Vec<(Signs, Stray)>,
}

impl Evidence {
    #[inline]
    pub fn note(&mut self, signs: Signs, cell: impl FnOnce() -> Stray) {
        if !self.signs.contains(signs) {
            self.firsts.push((signs - self.signs, cell()));
            self.signs |= signs;
        }
    }

    pub fn append(&mut self, later: &Self) {
        later.firsts.iter().for_each(|(signs, cell)| self.note(*signs, || cell.clone()));
    }

    /// The notation that some cell proves.
    pub fn proven(&self) -> Option<Notation> {
        self.signs.find_proven_notation()
    }

    /// Whether the notation makes a difference to any cell.
    pub fn is_open(&self) -> bool {
        self.signs.intersects(Signs::OPEN | Signs::OPEN_POINT)
    }

    fn first(&self, signs: Signs) -> Option<Stray> {
        self.firsts.iter().find(|first| first.0.intersects(signs)).map(|first| first.1.clone())
    }
}

/// A column of numbers or dates, and what is known about how to read it.
pub(crate) struct Case<'a> {
    pub place: usize,
    pub is_dates: bool,
    pub evidence: &'a Evidence,
    /// How the column was written when a model was fitted to it.
    pub remembered: Option<Notation>,
}

impl Sheet {
    /// The notation of each column: `None` where no cell has a mark that calls for one.
    pub fn settle(&self, cases: &[Case<'_>]) -> Result<Vec<Option<Notation>>, TableError> {
        let table = cases.iter().fold(Signs::empty(), |all, case| all | case.evidence.signs);
        // If one column has changed its notation since the fit, the others may have too.
        let has_changed = |case: &Case<'_>| {
            case.evidence.proven().zip(case.remembered).is_some_and(|(now, then)| now != then)
        };
        let changed = [false, true]
            .map(|dates| cases.iter().any(|case| case.is_dates == dates && has_changed(case)));
        let settle = |case: &Case<'_>| {
            self.check_rivals(case)?;
            if let Some(cell) = case.evidence.first(Signs::AMBIGUOUS_CENTURY) {
                let column = self.names[case.place].clone();
                return Err(TableError::AmbiguousCentury { column, cell });
            }
            let Some(cell) = case.evidence.first(Signs::OPEN | Signs::OPEN_POINT) else {
                return Ok(case.evidence.proven());
            };
            let stated = self.notations.iter().find(|&&n| is_for_dates(n) == case.is_dates);
            let remembered = case.remembered.filter(|_| !changed[usize::from(case.is_dates)]);
            let is_stored = self.stored_numbers.contains(&case.place)
                && !case.evidence.signs.contains(Signs::OPEN);
            let found =
                case.evidence.proven().or(is_stored.then_some(DecimalPoint)).or(stated.copied());
            let found = found.or_else(|| self.presume(case.evidence.signs, table, remembered));
            let column = self.names[case.place].clone();
            found.map(Some).ok_or(TableError::Ambiguous { column, cell, is_date: case.is_dates })
        };
        cases.iter().map(settle).collect()
    }

    /// The notation that is safe to presume for a column which proves none.
    fn presume(&self, own: Signs, table: Signs, remembered: Option<Notation>) -> Option<Notation> {
        // Semicolons are what a spreadsheet writes where the decimal mark is a comma.
        let favours_commas = match self.separator() {
            _ if own.suggests_thousands() => true,
            b',' => false,
            b';' => table.contains(Signs::COMMA) || !table.contains(Signs::POINT),
            _ => table.contains(Signs::COMMA),
        };
        let is_safe = match remembered {
            Some(DecimalComma) => favours_commas || !own.contains(Signs::OPEN_POINT),
            Some(DecimalPoint) | None if !own.contains(Signs::OPEN) => {
                !favours_commas || remembered.is_some()
            }
            Some(DecimalPoint) => !favours_commas,
            Some(DayFirst | MonthFirst) => true,
            None => false,
        };
        is_safe.then_some(remembered.unwrap_or(DecimalPoint))
    }

    fn check_rivals(&self, Case { place, evidence, .. }: &Case<'_>) -> Result<(), TableError> {
        for rivals in RIVALS {
            let mut shown = rivals.iter().filter_map(|&sign| evidence.first(sign));
            if let (Some(one), Some(other)) = (shown.next(), shown.next()) {
                let (column, mut cells) = (self.names[*place].clone(), vec![one, other]);
                cells.sort_by_key(|cell| cell.line);
                return Err(TableError::Mixed { column, cells });
            }
        }
        Ok(())
    }
}
