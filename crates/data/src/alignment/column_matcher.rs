//! Finds the columns of a fit among the columns of new rows.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::spelling::fold_spelling;

/// Finds columns by name.
///
/// A name without an exact match finds the column that has the same [`fold_spelling`], provided
/// that neither side has another unmatched name with that key. So `x` never stands in for `X` when
/// the fit had both.
#[derive(Debug)]
pub struct ColumnMatcher<'a> {
    known: Vec<&'a str>,
    given: Vec<&'a str>,
    exact_index: HashMap<&'a str, usize>,
    /// For each key: how many known names lack an exact match, and the given columns that do.
    loose_index: OnceCell<HashMap<String, (usize, Vec<usize>)>>,
}

impl<'a> ColumnMatcher<'a> {
    /// `known` has the column names of the fit, and `given` those of the new rows.
    pub fn new(
        known: impl IntoIterator<Item = &'a str>,
        given: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let (known, given) = (Vec::from_iter(known), Vec::from_iter(given));
        let exact_index = given.iter().copied().zip(0..).collect();
        Self { known, given, exact_index, loose_index: OnceCell::new() }
    }

    /// The index among the given columns of the one that a known `name` denotes.
    pub fn find_column(&self, name: &str) -> Option<usize> {
        self.exact_index.get(name).copied().or_else(|| {
            let index = self.loose_index.get_or_init(|| self.build_loose_index());
            match index.get(&fold_spelling(name))? {
                (1, candidates) if candidates.len() == 1 => Some(candidates[0]),
                _ => None,
            }
        })
    }

    fn build_loose_index(&self) -> HashMap<String, (usize, Vec<usize>)> {
        let known = HashSet::from_iter(self.known.iter().copied());
        let mut index = HashMap::<_, (usize, Vec<_>)>::default();
        for name in known.iter().filter(|name| !self.exact_index.contains_key(*name)) {
            index.entry(fold_spelling(name)).or_default().0 += 1;
        }
        for (column, name) in self.given.iter().enumerate() {
            if !known.contains(name) {
                index.entry(fold_spelling(name)).or_default().1.push(column);
            }
        }
        index
    }
}
