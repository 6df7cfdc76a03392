//! Turns a column into classes or numbers to predict, and another into weights.

use bosket_data::{Categories, DataError, Dataset, Notation, Target};

use crate::columns::{Cells, retain};
use crate::notation::{Case, Evidence};
use crate::sheet::Sheet;
use crate::{Stray, TableError, cell, number};

/// A target of whole numbers is a class if it has at most this many distinct values.
const MAX_NUMERIC_CLASSES: usize = 20;

/// From here on, different whole numbers can round to the same float.
const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// Whether to predict a class or a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TaskKind {
    /// Each distinct value is a class.
    Classify,
    /// Each value is a number.
    Regress,
}

/// The different cells of a column, each with how many rows have it.
pub(crate) type Counted<'a> = [(&'a [u8], usize)];

const MARKS: [Notation; 2] = [Notation::DecimalPoint, Notation::DecimalComma];

/// Whether a column that starts with these cells can turn out to hold classes.
pub(crate) fn may_be_classes(cells: &Counted<'_>) -> bool {
    MARKS.iter().any(|&mark| are_few_and_whole(cells, mark))
}

fn are_few_and_whole(cells: &Counted<'_>, mark: Notation) -> bool {
    let cells = cells.iter().filter(|(text, _)| !cell::is_gap(text));
    let numbers = cells.map(|(text, _)| Some(number::read(text, mark)?.0));
    let Some(mut numbers) = numbers.collect::<Option<Vec<_>>>() else { return false };
    numbers.retain(|number| !number.is_nan());
    numbers.sort_unstable_by(f64::total_cmp);
    numbers.dedup();
    numbers.len() <= MAX_NUMERIC_CLASSES && numbers.iter().all(|number| number.fract() == 0.0)
}

impl Sheet {
    /// Whether the whole of a column is a few whole numbers. If that hangs on a decimal mark which
    /// is in doubt, it is not, so that reading it as numbers raises the doubt.
    pub fn are_classes(&self, place: usize, cells: &Counted<'_>) -> bool {
        let mut evidence = Evidence::default();
        for &(text, _) in cells {
            if let Some((_, signs)) = number::read(text, Notation::DecimalPoint) {
                evidence.note(signs, || Stray::new(0, text));
            }
        }
        let case = Case { place, is_dates: false, evidence: &evidence, remembered: None };
        match self.settle(&[case]).as_deref() {
            Ok(&[Some(mark)]) => are_few_and_whole(cells, mark),
            _ => MARKS.iter().all(|&mark| are_few_and_whole(cells, mark)),
        }
    }

    /// The target in the rows that have one, and for each row whether it does. `known` has the
    /// classes of any model, and `level` spells a class.
    pub fn target(
        &self,
        place: usize,
        cells: Cells,
        known: &[String],
        level: impl Fn(&[u8]) -> Option<String>,
    ) -> Result<(Target, Vec<bool>), TableError> {
        let name = &self.names[place];
        let (target, has_target): (_, Vec<_>) = match cells {
            Cells::Measures(measures) => {
                let mut numbers = measures.values;
                if let Some(row) = numbers.iter().position(|number| number.is_infinite()) {
                    return Err(self.reject(place, "a finite number", self.cell_at(place, row)?));
                }
                let has_target = Vec::from_iter(numbers.iter().map(|number| !number.is_nan()));
                retain(&mut numbers, &has_target);
                (Target::numbers(name, numbers), has_target)
            }
            Cells::Text(text) => {
                let is_numeric = match known {
                    [] => are_numbers(text.cells().filter(|text| !cell::is_gap(text))),
                    _ => are_numbers(known.iter().map(String::as_bytes)),
                };
                let is_gap = |text: &[u8]| is_numeric && cell::is_gap(text);
                let text = text.into_categories(|text| level(text).filter(|_| !is_gap(text)))?;
                let (classes, class_of) = classes(&text);
                let class = |&code: &u32| class_of.get(code as usize).copied();
                let has_target = text.codes().iter().map(|code| class(code).is_some()).collect();
                (
                    Target::from_codes(name, classes, text.codes().iter().filter_map(class)),
                    has_target,
                )
            }
            Cells::Tally(_) => unreachable!("a target is never just counted"),
        };
        match target.rows() {
            0 if has_target.is_empty() => Err(DataError::NoRows.into()),
            0 => Err(TableError::NoTarget(name.clone())),
            _ => Ok((target, has_target)),
        }
    }

    /// Gives the rows that have a target their weights, from the column at `place`.
    pub fn weigh(
        &self,
        data: Dataset<'static>,
        (place, cells): (usize, Cells),
        has_target: &[bool],
    ) -> Result<Dataset<'static>, TableError> {
        let Cells::Measures(weights) = cells else { unreachable!("weights are read as numbers") };
        let mut weights = weights.values;
        let is_bad = |row: usize| has_target[row] && !(0.0..f64::INFINITY).contains(&weights[row]);
        if let Some(row) = (0..weights.len()).find(|&row| is_bad(row)) {
            let expected = "a finite weight of 0 or more";
            return Err(self.reject(place, expected, self.cell_at(place, row)?));
        }
        retain(&mut weights, has_target);
        Ok(data.with_weights(weights)?)
    }
}

fn are_numbers<'a>(labels: impl Iterator<Item = &'a [u8]>) -> bool {
    let mut labels = labels.peekable();
    labels.peek().is_some()
        && labels.all(|label| number::read(label, Notation::DecimalPoint).is_some())
}

/// The labels in order, and the class of each level. Where all are numbers they are sorted as
/// numbers, and `1` and `1.0` are one class under the shorter name. `1.1` and `1.10` are two.
fn classes(text: &Categories<'_>) -> (Vec<String>, Vec<u32>) {
    let levels = text.levels();
    let numbers: Option<Vec<_>> = levels.iter().map(|l| number::plain(l.as_bytes())).collect();
    let Some(numbers) = numbers else {
        return (levels.to_vec(), (0..levels.len() as u32).collect());
    };
    let mut order = Vec::from_iter(0..levels.len());
    order.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
    let (mut classes, mut class_of) = (Vec::new(), vec![0; levels.len()]);
    let is_whole = |number: f64| number.fract() == 0.0 && number.abs() < EXACT;
    for same in order.chunk_by(|&a, &b| numbers[a] == numbers[b] && is_whole(numbers[a])) {
        same.iter().for_each(|&level| class_of[level] = classes.len() as u32);
        classes.extend(same.iter().map(|&level| &levels[level]).min_by_key(|l| l.len()).cloned());
    }
    (classes, class_of)
}
