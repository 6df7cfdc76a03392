//! Reads a table as data to learn from.

use bosket_data::{Categories, Column, Dataset, DatePart, Derived, Frame, Layout};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::columns::{Cells, retain};
use crate::header::Expected;
use crate::inference::{identifier, screening};
use crate::notation::Signs;
use crate::roles::Roles;
use crate::sheet::Sheet;
use crate::typing::Typed;
use crate::{LeftOut, Options, Reason, Stray, Table, TableError};
use crate::{cell, texts};

/// A dataset, and the decisions made in reading it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Training {
    /// The rows that have a target. Its schema tells how the columns were read.
    pub data: Dataset<'static>,
    /// How many rows were left out for lack of a target.
    pub without_target: usize,
    /// How many columns the table has, used or not, apart from blank ones.
    pub columns: usize,
    /// Whether the first row was taken as names.
    pub has_header: bool,
    /// How many rows above the table were passed over as titles.
    pub titles: usize,
    /// The sheet that was read, if the workbook has several.
    pub sheet: Option<String>,
    /// The columns that were left out without being asked.
    pub left_out: Vec<LeftOut>,
    /// The columns of numbers or dates in which words were taken as missing.
    pub remarks: Vec<Remarks>,
}

/// The words in a column of numbers or dates that were taken as missing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remarks {
    /// The column.
    pub column: String,
    /// How many rows have one.
    pub rows: usize,
    /// The first.
    pub first: Stray,
}

/// A column that may become features.
struct Candidate {
    place: usize,
    /// `None` if it was only counted.
    column: Option<Column<'static>>,
    /// What `column` holds, if it holds dates.
    date_part: Option<DatePart>,
    remarks: Option<Remarks>,
    reason: Option<Reason>,
}

impl Table {
    /// Gives each column a type and a role.
    pub fn training(&self, options: &Options) -> Result<Training, TableError> {
        // From outside the pool, each parallel step would wait for a thread to wake.
        rayon::scope(|_| self.training_in_pool(options))
    }

    fn training_in_pool(&self, options: &Options) -> Result<Training, TableError> {
        let names = options.target.iter().map(|name| cell::folded(name)).collect();
        let sheet = self.sheet(&Expected { header: options.header, otherwise: None, names })?;
        if sheet.names.len() == 1 {
            if let Some(name) = sheet.name {
                return Err(TableError::OneColumnSheet(name));
            }
            let first = sheet.top.header.first().map(String::as_bytes);
            let first = first.or(sheet.first_cells(0).next()).unwrap_or_default();
            return Err(TableError::OneColumn(Stray::new(1, first).text));
        }
        let roles = Roles::new(&sheet, options)?;
        let Typed { rows, mut columns, notations } = roles.read(&sheet)?;
        let unit = |(&place, cells): (&usize, &Cells)| match cells {
            Cells::Measures(numbers) if !numbers.is_dates() => {
                Some((sheet.names[place].clone(), numbers.unit()))
            }
            _ => None,
        };
        let units = columns.iter().filter_map(unit).collect();
        let mut take = |place| (place, columns.remove(&place).expect("it has a role"));
        let (target, has_target) =
            sheet.target(roles.target, take(roles.target).1, &[], texts::level)?;
        let weights = roles.weight.map(take);

        let examine = |(place, cells)| Candidate::new(&sheet, place, cells, &has_target);
        let mut candidates = columns.into_par_iter().map(examine).collect::<Result<Vec<_>, _>>()?;
        let is_blank =
            |c: &mut Candidate| c.reason == Some(Reason::Empty) && sheet.looks_blank(c.place);
        let blank = HashSet::from_iter(candidates.extract_if(.., is_blank).map(|c| c.place));
        let mut left_out = leave_out(&sheet, &roles, &mut candidates);
        left_out.extend(roles.excluded_index_columns.iter().map(|&index| LeftOut {
            column: sheet.names[index].clone(),
            reason: Reason::RowNames,
        }));
        if let ([], [first, ..]) = (&candidates[..], &left_out[..]) {
            return Err(TableError::AllLeftOut(first.clone()));
        }
        let remarks = Vec::from_iter(candidates.iter_mut().filter_map(|c| c.remarks.take()));

        let width = (0..sheet.names.len()).rfind(|place| !blank.contains(place)).unwrap_or(0) + 1;
        let layout = Layout {
            columns: sheet.names[..width].to_vec(),
            has_header: sheet.has_header(),
            notations,
            units,
            century_start: sheet.century_start,
            with_remarks: remarks.iter().map(|remarks| remarks.column.clone()).collect(),
        };
        let mut data = Dataset::new(
            build_frame(&sheet, candidates)?.with_layout(layout).with_date_parts(),
            target,
        )?;
        if let Some(weights) = weights {
            data = sheet.weigh(data, weights, &has_target)?;
        }
        Ok(Training {
            without_target: rows - data.rows(),
            data,
            columns: sheet.names.len() - blank.len(),
            has_header: sheet.has_header(),
            titles: sheet.top.titles,
            sheet: sheet.name,
            left_out,
            remarks,
        })
    }
}

impl Candidate {
    fn new(
        sheet: &Sheet,
        place: usize,
        cells: Cells,
        has_target: &[bool],
    ) -> Result<Self, TableError> {
        let mut new = Self { place, column: None, date_part: None, remarks: None, reason: None };
        let column = match cells {
            Cells::Tally(tally) => return Ok(Self { reason: screening::of_tally(&tally), ..new }),
            Cells::Text(mut text) => {
                text.retain(has_target);
                let categories = text.into_categories(texts::level)?;
                match sheet.read_category_order(place)? {
                    Some(order) => apply_order(categories, order)?.into(),
                    None => categories.into(),
                }
            }
            Cells::Measures(mut measures) => {
                if measures.is_dates() {
                    let has_times = measures.evidence.signs.contains(Signs::TIME);
                    new.date_part =
                        Some(if has_times { DatePart::Timestamp } else { DatePart::Day });
                } else {
                    let (name, values) = (&sheet.names[place], &measures.values);
                    new.reason = identifier::detect_identifier(name, place == 0, values);
                }
                let (column, rows) = (sheet.names[place].clone(), measures.words);
                let first = measures.strays.into_iter().next();
                new.remarks = first.map(|first| Remarks { column, rows, first });
                retain(&mut measures.values, has_target);
                if new.date_part == Some(DatePart::Day) {
                    measures
                        .values
                        .iter_mut()
                        .for_each(|date| *date = DatePart::Day.extract(*date));
                }
                sheet.restore_precision(place, measures.values)
            }
        };
        let is_index = sheet.is_index(place) && new.date_part.is_none();
        let reason = match new.reason {
            Some(Reason::RowCounter) => new.reason,
            _ => screening::of_column(&column, is_index).or(new.reason),
        };
        Ok(Self { column: Some(column), reason, ..new })
    }
}

/// `categories` as ordered categories, with every category of `order` whether it occurs or not.
/// An empty `order` is the numeric order. They stay unordered if `order` does not cover them.
fn apply_order(
    categories: Categories<'static>,
    mut order: Vec<String>,
) -> Result<Categories<'static>, TableError> {
    if order.is_empty() {
        let numbers = categories.levels().iter().filter_map(|l| Some((l.parse::<f64>().ok()?, l)));
        let mut numbers = Vec::from_iter(numbers);
        numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
        order.extend(numbers.into_iter().map(|(_, level)| level.clone()));
    }
    let ranks: HashMap<_, _> = order.iter().zip(0..).collect();
    let ranks: Option<Vec<u32>> =
        categories.levels().iter().map(|l| ranks.get(l).copied()).collect();
    let Some(ranks) = ranks else { return Ok(categories) };
    let get_rank = |&code: &u32| *ranks.get(code as usize).unwrap_or(&Categories::MISSING);
    Ok(Categories::from_ordered_codes(order, categories.codes().iter().map(get_rank).collect())?)
}

/// Removes the columns that are of no use. If none would remain, the least useless stay.
fn leave_out(sheet: &Sheet, roles: &Roles, candidates: &mut Vec<Candidate>) -> Vec<LeftOut> {
    let uselessness = |candidate: &Candidate| match candidate.reason {
        _ if candidate.column.is_none() => 4,
        _ if roles.is_kept[candidate.place] => 0,
        None => 0,
        Some(Reason::RowCounter | Reason::Identifier) => 1,
        Some(Reason::Empty) => 3,
        Some(_) => 2,
    };
    let least = candidates.iter().map(uselessness).min().unwrap_or(0).min(3);
    (candidates.extract_if(.., |candidate| uselessness(candidate) > least))
        .filter_map(|c| Some(LeftOut { column: sheet.names[c.place].clone(), reason: c.reason? }))
        .collect()
}

fn build_frame(sheet: &Sheet, candidates: Vec<Candidate>) -> Result<Frame<'static>, TableError> {
    let describe = |Candidate { place, column, date_part, .. }| {
        let name = &sheet.names[place];
        Some((name, column?, date_part.map(|part| Derived { column: name.clone(), part })))
    };
    Ok(Frame::with_origins(candidates.into_iter().filter_map(describe))?)
}
