//! The innermost stages: a table's columns as the model sees them, with `NULL` for all that is
//! missing or unseen.

use std::collections::BTreeSet;

use bosket_model::Model;

use super::MAX_COLUMNS;
use super::categories::{WHITESPACE, read_category};
use super::dates::{date_fields, date_part, read_date};
use super::numbers::{match_listed_number, read_number};
use super::syntax::{self, Query, list, name, text};
use crate::guard::{Guard, Values};

/// NaN as the engines spell it, and the missing values of a CSV file that was imported as text.
pub(super) const MISSING_MARKERS: &str = "('', '?', '-', '.', 'na', 'n/a', 'nan', '-nan', 'null')";

pub(super) const DIGITS: &str = "0123456789";

/// Expressions for a column of the table.
pub(super) struct Cell {
    /// In the column's own type.
    pub value: String,
    /// Without surrounding whitespace, and in lower case unless it is a category.
    pub text: String,
}

pub(super) struct Inputs<'a> {
    model: &'a Model,
    /// What each feature is called in the stages. Other names there start with an underscore.
    names: Vec<String>,
}

impl<'a> Inputs<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut taken = BTreeSet::new();
        let names = model.schema().features().iter().enumerate().map(|(index, feature)| {
            let is_usable = (1..64).contains(&feature.name.len())
                && !feature.name.starts_with('_')
                && taken.insert(feature.name.to_lowercase());
            if is_usable { name(&feature.name) } else { format!("_x{index}") }
        });
        Self { model, names: names.collect() }
    }

    /// Selects the features that the model splits on, and the `extra` pairs of expression and alias.
    pub fn query(&self, table: &str, extra: Vec<(String, String)>) -> Query {
        let used = self.model.used_features();
        // Selecting a cell's text computes it only once, but takes a second column.
        let can_select_text = 2 * used.len() + extra.len() <= MAX_COLUMNS;
        let mut cells =
            Vec::from_iter(extra.iter().map(|(sql, alias)| format!("{sql} AS {alias}")));
        let mut values = Vec::from_iter(extra.into_iter().map(|(_, alias)| alias));
        let (mut dates, mut fields, mut derived_values) = (Vec::new(), Vec::new(), Vec::new());
        for &index in used {
            let (feature, alias) = (&self.model.schema().features()[index], &self.names[index]);
            let mut select_cell = || {
                let get_text = |value: &str| match feature.levels() {
                    Some(_) => {
                        format!("RTRIM(LTRIM(CAST({value} AS TEXT), {WHITESPACE}), {WHITESPACE})")
                    }
                    None => format!("LOWER(TRIM(CAST({value} AS TEXT)))"),
                };
                // Unqualified, the name of an absent column would be text to SQLite.
                let (column, value) =
                    (format!("t.{}", name(feature.column())), format!("_cell{index}"));
                cells.push(format!("{column} AS {value}"));
                // Only the categories that have no exact match need their text.
                if !can_select_text || feature.levels().is_some() {
                    return Cell { text: get_text(&value), value };
                }
                cells.push(format!("{} AS _text{index}", get_text(&column)));
                Cell { value, text: format!("_text{index}") }
            };
            if let Some(derived) = &feature.derived {
                let date = dates.iter().position(|&known| known == &derived.column);
                let date = date.unwrap_or_else(|| {
                    let date = dates.len();
                    values.push(format!("{} AS _date{date}", read_date(&select_cell())));
                    fields.extend(date_fields(date));
                    dates.push(&derived.column);
                    date
                });
                derived_values.push(format!("{} AS {alias}", date_part(date, derived.part)));
            } else if let Some(categories) = feature.levels() {
                values.push(format!("{} AS {alias}", read_category(&select_cell(), categories)));
            } else {
                let (number, number_alias) =
                    (read_number(&select_cell()), format!("_number{index}"));
                let listed = self.model.aligner().get_listed_numbers(index);
                let matched = listed.and_then(|listed| match_listed_number(&number_alias, listed));
                values.push(format!(
                    "{number} AS {}",
                    matched.as_ref().map_or(alias, |_| &number_alias)
                ));
                derived_values.extend(matched.map(|matched| format!("{matched} AS {alias}")));
            }
        }
        if cells.is_empty() {
            return Query::new(&["1 AS _one".into()], table);
        }
        Query::new(&cells, table).select(&values).extend(fields).extend(derived_values)
    }

    /// True for the rows that pass a guard, and false or `NULL` for the others.
    pub fn condition(&self, Guard { feature, values, missing }: &Guard) -> String {
        let x = &self.names[*feature];
        let categories = self.model.schema().features()[*feature].levels().map_or(&[][..], |l| l);
        let quote =
            |codes: &[u32]| list(codes.iter().map(|&code| text(&categories[code as usize])));
        let test = match values {
            Values::Nothing | Values::Above(f64::INFINITY) => None,
            Values::AnyNumber | Values::AtMost(f64::INFINITY) => Some(format!("{x} IS NOT NULL")),
            Values::AtMost(f64::NEG_INFINITY) => Some(equals(x, f64::NEG_INFINITY)),
            Values::Above(f64::NEG_INFINITY) => {
                Some(format!("{x} >= {}", syntax::number(f64::MIN)))
            }
            Values::AtMost(limit) => Some(format!("{x} <= {}", syntax::number(*limit))),
            Values::Above(limit) => Some(format!("{x} > {}", syntax::number(*limit))),
            Values::Exactly(value) => Some(equals(x, *value)),
            Values::Except(listed) => {
                let each = listed.iter().map(|&value| equals(x, value)).collect();
                Some(format!("NOT ({})", syntax::chain(each, " OR ")))
            }
            Values::Levels(codes) if codes.is_empty() => None,
            Values::OtherLevels(codes) if codes.is_empty() => Some(format!("{x} IS NOT NULL")),
            Values::Levels(codes) if codes.len() == 1 => Some(format!("{x} = {}", quote(codes))),
            Values::Levels(codes) => Some(format!("{x} IN ({})", quote(codes))),
            Values::OtherLevels(codes) => Some(format!("{x} NOT IN ({})", quote(codes))),
        };
        match (test, missing) {
            (Some(test), true) => format!("({test} OR {x} IS NULL)"),
            (Some(test), false) => test,
            (None, true) => format!("{x} IS NULL"),
            (None, false) => "1 = 0".into(),
        }
    }
}

/// The engines share no way to write an infinity.
fn equals(x: &str, value: f64) -> String {
    match value {
        f64::INFINITY => format!("{x} > {}", syntax::number(f64::MAX)),
        f64::NEG_INFINITY => format!("{x} < {}", syntax::number(f64::MIN)),
        _ => format!("{x} = {}", syntax::number(value)),
    }
}
