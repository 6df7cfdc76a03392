//! Reads each column of a table to learn from as the type that all its cells call for.
//!
//! The first rows suggest a type. A column for which they were wrong is read again.

use std::collections::BTreeMap;

use bosket_data::Notation;
use foldhash::HashMap;
use rayon::prelude::*;

use crate::census::{self, Verdict};
use crate::columns::{Cells, Parsed, Reading};
use crate::inference::screening;
use crate::notation::Case;
use crate::roles::Roles;
use crate::sheet::Sheet;
use crate::target::Counted;
use crate::{TableError, TaskKind, cell, number, target};

/// The columns that have a role, by place.
pub(crate) struct Typed {
    pub rows: usize,
    pub columns: BTreeMap<usize, Cells>,
    pub notations: BTreeMap<String, Notation>,
}

impl Roles {
    pub fn read(&self, sheet: &Sheet) -> Result<Typed, TableError> {
        let mut places = [&[self.target], self.weight.as_slice(), &self.features].concat();
        places.iter().try_for_each(|&place| sheet.check_readable(place))?;
        let wanted = places.par_iter().map(|&place| (place, self.likely(sheet, place)));
        let Parsed { rows, columns } = sheet.parse(&wanted.collect::<Vec<_>>())?;
        let columns = places.iter().copied().zip(columns).collect();
        let mut typed = Typed { rows, columns, notations: BTreeMap::new() };

        // The longest way is from numbers by dates and a tally to text.
        for _ in 0..3 {
            let better =
                |&place: &usize| Some((place, self.better(sheet, place, &typed.columns[&place])?));
            let retyped: Vec<_> = places.par_iter().filter_map(better).collect();
            typed.read_again(sheet, &retyped)?;
            places = retyped.into_iter().map(|(place, _)| place).collect();
        }
        for (&place, cells) in &typed.columns {
            self.check_words(sheet, place, cells)?;
        }
        typed.settle(sheet)?;
        Ok(typed)
    }

    /// The type that the options give a column, if they do.
    fn stated(&self, place: usize) -> Option<Reading> {
        match self.task.filter(|_| place == self.target) {
            Some(TaskKind::Classify) => Some(Reading::Text),
            Some(TaskKind::Regress) => Some(Reading::NUMBERS),
            None if self.weight == Some(place) => Some(Reading::NUMBERS),
            None => self.is_categorical[place].then_some(Reading::Text),
        }
    }

    fn likely(&self, sheet: &Sheet, place: usize) -> Reading {
        let is_plain = |text: &[u8]| text.is_empty() || number::plain(text).is_some();
        if place != self.target && sheet.first_cells(place).all(is_plain) {
            return self.stated(place).unwrap_or(Reading::NUMBERS);
        }
        let mut counted = HashMap::<_, usize>::default();
        sheet.first_cells(place).for_each(|text| *counted.entry(text).or_default() += 1);
        let cells = Vec::from_iter(counted);
        (self.stated(place).or_else(|| self.measured(place, &cells, target::may_be_classes)))
            .unwrap_or(self.text(place))
    }

    fn text(&self, place: usize) -> Reading {
        if place == self.target || self.is_kept[place] {
            Reading::Text
        } else {
            Reading::TextOrTally
        }
    }

    /// How to read a column with these cells, unless as text. Classes are, to keep their spelling.
    fn measured(
        &self,
        place: usize,
        cells: &Counted<'_>,
        are_classes: impl Fn(&Counted<'_>) -> bool,
    ) -> Option<Reading> {
        let reading = census::reading(cells)?;
        let is_regressed = || reading == Reading::NUMBERS && !are_classes(cells);
        (place != self.target || is_regressed()).then_some(reading)
    }

    /// Another type for a column, now that all its cells are known.
    fn better(&self, sheet: &Sheet, place: usize, cells: &Cells) -> Option<Reading> {
        match cells {
            _ if self.stated(place).is_some() => None,
            Cells::Measures(measures) if census::verdict(measures) == Verdict::Text => {
                // A column that starts with gaps alone is first read as numbers.
                let are_dates = measures.strays.iter().all(|stray| census::is_value(&stray.text));
                let is_untried = !measures.is_dates() && place != self.target;
                Some(if are_dates && is_untried { Reading::DATES } else { self.text(place) })
            }
            Cells::Measures(_) => None,
            Cells::Text(texts) => {
                let mut cells = texts.counted();
                cells.retain(|(text, _)| !cell::is_missing(text));
                self.measured(place, &cells, |cells| sheet.are_classes(place, cells))
                    .filter(|_| !cells.is_empty())
            }
            Cells::Tally(tally) => screening::of_tally(tally).is_none().then_some(Reading::Text),
        }
    }

    fn check_words(&self, sheet: &Sheet, place: usize, cells: &Cells) -> Result<(), TableError> {
        let Cells::Measures(measures) = cells else { return Ok(()) };
        match census::verdict(measures) {
            _ if self.stated(place).is_some() => sheet.refuse_words(place, measures),
            Verdict::Clean => Ok(()),
            Verdict::Gaps if place != self.target => Ok(()),
            _ => {
                let (column, strays) = (sheet.names[place].clone(), measures.strays.clone());
                Err(TableError::StrayWords { column, strays, is_target: place == self.target })
            }
        }
    }
}

impl Typed {
    fn read_again(&mut self, sheet: &Sheet, wanted: &[(usize, Reading)]) -> Result<(), TableError> {
        if wanted.is_empty() {
            return Ok(());
        }
        wanted.iter().for_each(|(place, _)| drop(self.columns.remove(place)));
        let Parsed { rows, columns } = sheet.parse(wanted)?;
        self.columns.extend(wanted.iter().map(|wanted| wanted.0).zip(columns));
        if rows == self.rows { Ok(()) } else { Err(TableError::Changed) }
    }

    /// Finds each column's notation, and mends the columns that were read with the other one.
    fn settle(&mut self, sheet: &Sheet) -> Result<(), TableError> {
        let (mut cases, mut used) = (Vec::new(), Vec::new());
        for (&place, cells) in &self.columns {
            if let Cells::Measures(measures) = cells {
                let (is_dates, evidence) = (measures.is_dates(), &measures.evidence);
                cases.push(Case { place, is_dates, evidence, remembered: None });
                used.push(measures.notation);
            }
        }
        let mut misread = Vec::new();
        for ((case, used), notation) in cases.iter().zip(used).zip(sheet.settle(&cases)?) {
            let Some(notation) = notation else { continue };
            self.notations.insert(sheet.names[case.place].clone(), notation);
            if case.evidence.is_open() && notation != used {
                misread.push((case.place, Reading::Measures(notation)));
            }
        }
        self.read_again(sheet, &misread)
    }
}
