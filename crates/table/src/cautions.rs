//! What is suspect in a dataset, although it can be learnt from.

use std::fmt;
use std::hash::BuildHasher;

use bosket_data::{Column, Dataset, Notation};
use foldhash::HashMap;
use foldhash::quality::FixedState;
use rayon::prelude::*;

use crate::{cell, number};

/// So many rows are enough to tell whether a column gives the target away.
const SAMPLE: usize = 4000;

/// Something that the user should look at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Caution {
    /// This column alone all but tells the target, as one that was made from it would.
    Giveaway(String),
    /// Two categories differ only in letter case.
    LetterCase {
        /// The column.
        column: String,
        /// The first such pair.
        levels: [String; 2],
    },
    /// Every category is a number with the same unit.
    Unit {
        /// The column.
        column: String,
        /// The unit.
        unit: String,
    },
}

impl fmt::Display for Caution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Giveaway(column) => write!(f, "column `{column}` all but gives the target away"),
            Self::LetterCase { column, levels: [one, other] } => write!(
                f,
                "column `{column}` has categories that differ only in letter case, such as \
                 \"{one}\" and \"{other}\"; they are kept apart"
            ),
            Self::Unit { column, unit } => write!(
                f,
                "column `{column}` is read as categories, because its numbers end in \"{unit}\""
            ),
        }
    }
}

/// Looks over the features and the target.
pub fn cautions(data: &Dataset<'_>) -> Vec<Caution> {
    let (features, target) = (data.frame().features(), data.target());
    let texts = features.iter().filter_map(|f| Some((&*f.name, &**f.levels()?)));
    let texts = texts.chain(target.task().classes().map(|classes| (target.name(), classes)));
    let mut cautions = Vec::from_iter(texts.filter_map(|(column, levels)| {
        let by_case = same_but_for_case(levels);
        (by_case.map(|levels| Caution::LetterCase { column: column.into(), levels }))
            .or_else(|| Some(Caution::Unit { unit: unit(levels)?.into(), column: column.into() }))
    }));
    // Shuffled, so that the order of the file cannot pass for a column's doing.
    let mut rows = Vec::from_iter((0..data.rows()).step_by(data.rows().div_ceil(SAMPLE)));
    rows.sort_by_cached_key(|row| FixedState::default().hash_one(row));
    let columns = features.par_iter().zip(data.frame().columns());
    let giveaways = columns.filter(|(_, column)| gives_away(column, data, rows.clone()));
    cautions.par_extend(giveaways.map(|(feature, _)| Caution::Giveaway(feature.column().into())));
    cautions.dedup();
    cautions
}

fn same_but_for_case(levels: &[String]) -> Option<[String; 2]> {
    let mut seen = HashMap::default();
    let mut pairs = levels.iter().filter_map(|l| Some([seen.insert(cell::folded(l), l)?, l]));
    pairs.next().map(|pair| pair.map(String::clone))
}

fn unit(levels: &[String]) -> Option<&str> {
    let unit = levels.first()?.rsplit(|c: char| c.is_ascii_digit()).next()?;
    let is_number = |text: &str| number::read(text.as_bytes(), Notation::DecimalPoint).is_some();
    let has_unit = |level: &String| level.strip_suffix(unit).is_some_and(is_number);
    (levels.len() > 3 && !unit.is_empty() && levels.iter().all(has_unit)).then(|| unit.trim())
}

/// Whether rows that are neighbours in the column differ far less in their targets than rows at
/// random, which is the order that they come in.
fn gives_away(column: &Column<'_>, data: &Dataset<'_>, mut rows: Vec<usize>) -> bool {
    let (target, classes) = (data.target(), data.target().task().classes());
    let difference = |pair: &[usize]| match (target.value(pair[0]) - target.value(pair[1]), classes)
    {
        (step, Some(_)) => f64::from(step != 0.0),
        (step, None) => step * step,
    };
    let at_random: f64 = rows.windows(2).map(difference).sum();
    let unlike = rows.windows(2).filter(|pair| difference(pair) > 0.0).count();
    rows.sort_by(|&a, &b| column.value(a).total_cmp(&column.value(b)));
    let is_text = matches!(column, Column::Categorical(_));
    let are_neighbours = |pair: &&[usize]| {
        !is_text || column.value(pair[0]).total_cmp(&column.value(pair[1])).is_eq()
    };
    let pairs = || rows.windows(2).filter(are_neighbours);
    let near = pairs().map(difference).sum::<f64>() * rows.len() as f64 / pairs().count() as f64;
    // Even a perfect column of numbers steps once from each class to the next.
    let steps = classes.filter(|_| !is_text).map_or(0, |classes| classes.len() - 1);
    let share = if classes.is_some() { 0.05 } else { 0.02 };
    unlike >= 12 + 2 * steps
        && pairs().count() * 2 > rows.len()
        && near - steps as f64 <= share * at_random
}
