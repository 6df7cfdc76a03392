//! Tells last rows of totals or averages from rows of data that have such labels.

use std::collections::BTreeMap;

use bosket_data::Notation::{self, DecimalComma, DecimalPoint};

use crate::scan::Scan;
use crate::sheet::Sheet;
use crate::{Stray, TableError, cell, number};

/// In a shorter table, a category that occurs once is often last and near the means by chance.
const MIN_ROWS_FOR_MEANS: usize = 20;

/// By what share a total may differ from the sum of cells that were rounded.
const ROUNDING: f64 = 0.005;

const MARKS: [(Notation, u8); 2] = [(DecimalPoint, b'.'), (DecimalComma, b',')];

#[rustfmt::skip]
const LABELS: [&str; 17] = [
    "total", "totals", "grand total", "sum", "summe", "gesamt", "totaal", "合计",
    "average", "averages", "avg", "mean", "mittelwert", "durchschnitt", "gemiddelde", "moyenne", "平均",
];

/// The rows of a table that are labelled as sums or averages.
#[derive(Default)]
pub(crate) struct Footers {
    /// The row with each label, or `None` if several have it: it is then a category.
    by_label: BTreeMap<&'static str, Option<Stray>>,
    /// The last line that has no such label.
    last_plain: usize,
}

impl Footers {
    #[inline]
    pub fn note(&mut self, first_cell: &[u8], line: usize) {
        let text = cell::trimmed(first_cell);
        let bare = text.strip_suffix(b":").unwrap_or(text);
        let labels = if bare.first().is_some_and(|&c| c >= b'A') { &LABELS[..] } else { &[] };
        match labels.iter().find(|label| bare.eq_ignore_ascii_case(label.as_bytes())) {
            Some(label) => self.add(label, Some(Stray::new(line, text))),
            None => self.last_plain = line,
        }
    }

    pub fn append(&mut self, later: Self) {
        later.by_label.into_iter().for_each(|(label, row)| self.add(label, row));
        self.last_plain = self.last_plain.max(later.last_plain);
    }

    fn add(&mut self, label: &'static str, row: Option<Stray>) {
        self.by_label.entry(label).and_modify(|only| *only = None).or_insert(row);
    }

    /// Fails if one of the last rows sums up the others. Any suspect has the table read again.
    pub fn check(&self, sheet: &Sheet) -> Result<(), TableError> {
        let mut suspects = Vec::from_iter(self.by_label.values().flatten());
        let known = sheet.first_column_categories.as_ref();
        let is_category = |label: &str| known.is_some_and(|known| known.find_text(label).is_some());
        suspects.retain(|row| row.line > self.last_plain && !is_category(&row.text));
        suspects.sort_by_key(|row| row.line);
        if suspects.is_empty() || sheet.names.len() == 1 {
            return Ok(());
        }
        let mut sums = vec![Sum::default(); sheet.names.len()];
        let mut rows = vec![Vec::new(); suspects.len()];
        let mut scan = Scan::new(sheet, false)?;
        while let Some(batches) = scan.unchecked_round(sheet)? {
            for batch in batches {
                for (place, sum) in sums.iter_mut().enumerate() {
                    batch.each_cell(place, |text, line| {
                        match suspects.iter().position(|row| row.line == line) {
                            Some(suspect) => rows[suspect].push(text.to_vec()),
                            None => sum.add(text),
                        }
                    });
                }
            }
        }
        // A model file has no categories for a feature without splits, so the label may be one.
        let may_be_category = known.is_some_and(|known| known.categories().is_empty());
        if may_be_category && sums[0].rows < 2 {
            return Ok(());
        }
        let checks_means = !may_be_category || sums[0].rows >= MIN_ROWS_FOR_MEANS;
        match rows.iter().position(|row| sums_up(row, &sums, checks_means)) {
            Some(suspect) => Err(TableError::Totals(suspects[suspect].clone())),
            None => Ok(()),
        }
    }
}

/// One sum is enough. A cell is near its column's mean by chance, so most columns must show that.
fn sums_up(row: &[Vec<u8>], sums: &[Sum], checks_means: bool) -> bool {
    let cells = || sums.iter().zip(row);
    let varied = || cells().filter(|(sum, _)| sum.is_varied);
    cells().any(|(sum, text)| sum.has_total(text))
        || checks_means
            && varied().filter(|(sum, text)| sum.has_mean(text)).count() * 2 > varied().count()
}

/// A cell's number with a decimal point, and with a decimal comma.
fn readings(text: &[u8]) -> Option<[f64; 2]> {
    let read = |(mark, _)| number::read(text, mark).map(|read| read.0).filter(|n| n.is_finite());
    Some([read(MARKS[0])?, read(MARKS[1])?])
}

/// What the cells of a column add up to.
#[derive(Clone, Default)]
struct Sum {
    readings: [f64; 2],
    rows: usize,
    gaps: usize,
    numbers: usize,
    /// The numbers other than zero.
    terms: usize,
    first: Option<f64>,
    is_varied: bool,
}

impl Sum {
    fn add(&mut self, text: &[u8]) {
        self.rows += 1;
        self.gaps += usize::from(cell::is_gap(text));
        let Some([point, comma]) = readings(text) else { return };
        self.readings = [self.readings[0] + point, self.readings[1] + comma];
        self.numbers += 1;
        self.terms += usize::from(point != 0.0);
        self.is_varied |= *self.first.get_or_insert(point) != point;
    }

    /// Whether a cell is this sum, or the gap left where there is no sum.
    fn has_total(&self, text: &[u8]) -> bool {
        let is_sum = |(own, sum): (f64, f64)| (own - sum).abs() < sum.abs() * ROUNDING;
        // A lone term is too easily repeated by chance.
        let adds_up = self.terms >= self.rows.min(2)
            && readings(text).into_iter().flatten().zip(self.readings).any(is_sum);
        adds_up || (cell::is_gap(text) && self.gaps == 0 && self.rows > 0)
    }

    /// Whether a cell is the mean, to as many decimals as it has.
    fn has_mean(&self, text: &[u8]) -> bool {
        let is_mean = |((own, sum), (_, mark)): ((f64, f64), (_, u8))| {
            let fraction = text.iter().skip_while(|&&c| c != mark).skip(1);
            let decimals = fraction.take_while(|c| c.is_ascii_digit()).count();
            let mean = sum / self.numbers as f64;
            let half_step = 0.5 * 0.1_f64.powi(decimals as i32);
            (own - mean).abs() <= half_step.min(mean.abs() / 4.0).max(mean.abs() * ROUNDING)
        };
        readings(text).into_iter().flatten().zip(self.readings).zip(MARKS).any(is_mean)
    }
}
