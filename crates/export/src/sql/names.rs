//! Column names that every engine tells apart.

use std::collections::{BTreeMap, BTreeSet};

/// PostgreSQL ignores the rest of a name.
const MAX_NAME_BYTES: usize = 63;

/// A key that is equal for two names if some engine confuses them. SQLite and DuckDB ignore ASCII
/// case even in quotes.
pub(super) fn fold_name(name: &str) -> String {
    name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_ascii_lowercase()
}

/// `p_CLASS` for each class. All names in a conflict get a suffix, so that a query for the plain
/// name fails instead of returning the probability of another class.
pub(super) fn name_probability_columns(classes: &[String]) -> Vec<String> {
    let mut names = Vec::from_iter(classes.iter().map(|class| format!("p_{class}")));
    let mut counts = BTreeMap::<String, usize>::new();
    names.iter().for_each(|name| *counts.entry(fold_name(name)).or_default() += 1);
    let mut used_keys = BTreeSet::from_iter(counts.keys().cloned());
    for (index, name) in names.iter_mut().enumerate().filter(|(_, n)| counts[&fold_name(n)] > 1) {
        let mut suffix = format!("_{index}");
        *name = loop {
            let prefix_length =
                name.floor_char_boundary(MAX_NAME_BYTES.saturating_sub(suffix.len()));
            let candidate = format!("{}{suffix}", &name[..prefix_length]);
            if suffix.len() > MAX_NAME_BYTES || used_keys.insert(fold_name(&candidate)) {
                break candidate;
            }
            suffix.push('_');
        };
    }
    names
}
