//! Reads chosen columns with known types, a round of batches at a time.

use bosket_data::{Notation, Schema, Unit};

use crate::TableError;
use crate::columns::{Cells, Parsed, Reading};
use crate::notation::{Case, Evidence, is_for_dates};
use crate::scan::{Batch, Scan};
use crate::sheet::Sheet;

pub(crate) struct Wanted {
    pub place: usize,
    pub reading: Reading,
    pub remembered: Option<Notation>,
    /// Its unit in the fit, if it holds numbers.
    pub unit: Option<Unit>,
    /// Whether words among its numbers or dates are missing values.
    pub has_remarks: bool,
}

impl Wanted {
    /// A column that is read as it was in the fit, where it had this name.
    pub fn new(place: usize, reading: Reading, name: &str, schema: &Schema) -> Self {
        let layout = schema.layout();
        let is_dates = reading == Reading::DATES;
        let remembered = layout.and_then(|layout| layout.notations.get(name).copied());
        let remembered = remembered.filter(|&notation| is_for_dates(notation) == is_dates);
        let has_remarks = layout.is_some_and(|layout| layout.with_remarks.contains(name));
        let unit = (reading == Reading::NUMBERS).then(|| schema.get_unit(name));
        Self { place, reading, remembered, unit, has_remarks }
    }
}

pub(crate) struct Stream {
    scan: Scan,
    wanted: Vec<Wanted>,
    /// What each column has shown so far, or in the whole table once that has been surveyed.
    evidence: Vec<Evidence>,
    is_surveyed: bool,
    century_start: Option<u16>,
}

impl Stream {
    pub fn new(sheet: &Sheet, wanted: Vec<Wanted>, keeps_blanks: bool) -> Result<Self, TableError> {
        wanted.iter().try_for_each(|wanted| sheet.check_readable(wanted.place))?;
        let evidence = vec![Evidence::default(); wanted.len()];
        Ok(Self {
            scan: Scan::new(sheet, keeps_blanks)?,
            wanted,
            evidence,
            is_surveyed: false,
            century_start: sheet.century_start,
        })
    }

    /// The columns of the next rounds, or of as many as there are.
    pub fn read(&mut self, sheet: &Sheet, rounds: usize) -> Result<Parsed, TableError> {
        let mut parsed = Parsed::new(&self.readings(), self.century_start);
        for _ in 0..rounds {
            let Some(part) = self.round(sheet)? else { break };
            parsed.append(part);
        }
        Ok(parsed)
    }

    pub fn is_finished(&self) -> bool {
        self.scan.is_finished()
    }

    fn readings(&self) -> Vec<(usize, Reading)> {
        self.wanted.iter().map(|wanted| (wanted.place, wanted.reading)).collect()
    }

    fn parse(&self, batches: &[Batch]) -> Parsed {
        let readings = self.readings();
        let mut parsed = Parsed::new(&readings, self.century_start);
        parsed.read(batches, &readings, 0);
        parsed
    }

    fn round(&mut self, sheet: &Sheet) -> Result<Option<Parsed>, TableError> {
        let Some(batches) = self.scan.round(sheet)? else { return Ok(None) };
        let (readings, part) = (self.readings(), self.parse(&batches));
        self.examine(sheet, &part)?;
        let is_in_doubt = |evidence: &Evidence| evidence.is_open() && evidence.proven().is_none();
        if !self.is_surveyed && !self.is_finished() && self.evidence.iter().any(is_in_doubt) {
            // No row is answered before the whole column has had its say.
            let mut survey = Scan::new(sheet, false)?;
            while let Some(batches) = survey.round(sheet)? {
                self.examine(sheet, &self.parse(&batches))?;
            }
            self.is_surveyed = true;
        }
        self.settle(sheet)?;
        Ok(Some(if self.readings() == readings { part } else { self.parse(&batches) }))
    }

    fn examine(&mut self, sheet: &Sheet, part: &Parsed) -> Result<(), TableError> {
        for ((cells, wanted), evidence) in
            part.columns.iter().zip(&self.wanted).zip(&mut self.evidence)
        {
            let Cells::Measures(measures) = cells else { continue };
            if !wanted.has_remarks {
                sheet.refuse_words(wanted.place, measures)?;
            }
            if let Some(fitted) = wanted.unit {
                measures.check_unit(&sheet.names[wanted.place], fitted)?;
            }
            evidence.append(&measures.evidence);
        }
        Ok(())
    }

    fn settle(&mut self, sheet: &Sheet) -> Result<(), TableError> {
        let cases = self.wanted.iter().zip(&self.evidence).map(|(wanted, evidence)| Case {
            place: wanted.place,
            is_dates: matches!(wanted.reading, Reading::Measures(how) if is_for_dates(how)),
            evidence,
            remembered: wanted.remembered,
        });
        let settled = sheet.settle(&Vec::from_iter(cases))?;
        for (wanted, notation) in self.wanted.iter_mut().zip(settled) {
            wanted.reading = notation.map_or(wanted.reading, Reading::Measures);
        }
        Ok(())
    }
}
