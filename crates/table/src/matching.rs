//! Finds the header of a new table, and a model's columns in it.

use bosket_data::alignment::{CategoryMatcher, ColumnMatcher};
use bosket_data::{Levels, Schema};
use foldhash::{HashMap, HashSet};

use crate::header::Expected;
use crate::sheet::Sheet;
use crate::{Table, TableError, cell};

/// A table, seen as one with the columns of a schema.
pub(crate) struct Matched {
    pub sheet: Sheet,
    /// For each column of the schema's table, its index in this one if it is there.
    indices: HashMap<String, Option<usize>>,
    is_by_name: bool,
}

impl Matched {
    /// Unless `header` says otherwise, the table lacks a header only if the schema's did too.
    pub fn new(table: &Table, schema: &Schema, header: Option<bool>) -> Result<Self, TableError> {
        let had_header = schema.layout().is_none_or(|layout| layout.has_header);
        let columns = columns(schema);
        let mut names = HashSet::from_iter(columns.iter().map(|name| cell::folded(name)));
        let levels = schema.features().iter().filter_map(|f| f.levels()).flat_map(|l| l.iter());
        for value in levels.chain(schema.task().classes().unwrap_or_default()) {
            names.remove(&cell::folded(value));
        }
        let expected = Expected { header, otherwise: Some(had_header), names };
        let mut sheet = table.sheet(&expected)?;
        sheet.century_start = sheet.century_start.or_else(|| schema.layout()?.century_start);
        let is_named = |name: &String| expected.names.contains(&cell::folded(name));
        let is_by_name =
            sheet.has_header() && (had_header || sheet.top.header.iter().any(is_named));
        let indices: HashMap<_, _> = if is_by_name {
            let given = sheet.names.iter().map(String::as_str);
            let matcher = ColumnMatcher::new(columns.iter().map(String::as_str), given);
            columns.iter().map(|name| (name.clone(), matcher.find_column(name))).collect()
        } else {
            let places = places(&sheet, &columns, schema.target())?;
            columns.iter().map(|name| (name.clone(), places.get(name).copied())).collect()
        };
        let is_first = |name: &str| indices.get(name) == Some(&Some(0));
        let categories = match schema.task().classes() {
            Some(classes) if is_first(schema.target()) => Some(Levels::new(classes.to_vec())?),
            _ => schema
                .features()
                .iter()
                .find(|f| is_first(&f.name))
                .and_then(|f| f.levels().cloned()),
        };
        sheet.first_column_categories = categories.map(CategoryMatcher::new);
        Ok(Self { sheet, indices, is_by_name })
    }

    /// The index of a column, by the name that it had in the fit or has now.
    pub fn find(&self, name: &str) -> Result<usize, TableError> {
        let names = &self.sheet.names;
        match self.indices.get(name) {
            Some(&Some(index)) => Ok(index),
            // The lookup explains the failure if the name is repeated in the header.
            Some(None) if self.is_by_name => names.find(name).and(Err(names.unknown(name))),
            Some(None) => Err(TableError::NoTarget(name.into())),
            None => names.find(name),
        }
    }
}

/// The columns of the schema's table. Without one, its features and then its target.
fn columns(schema: &Schema) -> Vec<String> {
    if let Some(layout) = schema.layout() {
        return layout.columns.clone();
    }
    let mut seen = HashSet::default();
    let columns = schema.features().iter().map(|f| f.column()).chain([schema.target()]);
    columns.filter(|&name| seen.insert(name)).map(String::from).collect()
}

/// Columns without names must be laid out as they were in the fit, with or without the target.
fn places(
    sheet: &Sheet,
    columns: &[String],
    target: &str,
) -> Result<HashMap<String, usize>, TableError> {
    let (expected, mut found) = (columns.len(), sheet.names.len());
    while found > expected && sheet.looks_blank(found - 1) {
        found -= 1;
    }
    let present =
        Vec::from_iter(columns.iter().filter(|&name| found == expected || name != target));
    match present.len() == found {
        true => Ok(present.into_iter().cloned().zip(0..).collect()),
        false => Err(TableError::Unmatched { expected, found }),
    }
}

/// The category of a cell, spelled as in the fit if it matches one. A missing-value marker is a
/// category only if the fit lists that very text.
pub(crate) fn read_category(cell: &[u8], known: &CategoryMatcher) -> Option<String> {
    let as_written = String::from_utf8_lossy(cell);
    if known.categories().code(&as_written).is_some() {
        return Some(as_written.into());
    }
    let text = cell::text(cell);
    if cell::is_missing(cell) && known.categories().code(&text).is_none() {
        return None;
    }
    Some(known.find_text(&text).map_or(text, |code| known.categories()[code as usize].clone()))
}
