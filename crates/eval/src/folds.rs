//! Divisions of the rows into parts that are held out in turn.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use bosket_data::Dataset;

use crate::EvalError;
use crate::error::at_least_two;
use crate::strata::Strata;

/// Two or more folds, none empty. Each row that has weight is in one of them, and other rows in none.
///
/// Where there are fewer rows or groups than the folds asked for, each is a fold of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folds {
    fold_of: Vec<u32>,
    count: usize,
}

const NO_FOLD: u32 = u32::MAX;

impl Folds {
    /// Folds of equal size: drawn at random with a seed, and runs of consecutive rows without one.
    pub fn plain(data: &Dataset<'_>, count: usize, seed: Option<u64>) -> Result<Self, EvalError> {
        Self::deal(data, Strata::whole(data).shuffled(seed), count)
    }

    /// Like [`Self::plain`], but each class is spread evenly over the folds.
    pub fn stratified(
        data: &Dataset<'_>,
        count: usize,
        seed: Option<u64>,
    ) -> Result<Self, EvalError> {
        Self::deal(data, Strata::by_class(data).shuffled(seed), count)
    }

    /// Folds of similar size that keep the rows of each group together. `groups` names each row's.
    pub fn grouped(
        data: &Dataset<'_>,
        count: usize,
        groups: impl IntoIterator<Item: Ord>,
    ) -> Result<Self, EvalError> {
        let mut groups = gather(data, groups)?;
        let count = at_least_two("folds", count)?.min(at_least_two("groups", groups.len())?);
        groups.sort_by_key(|rows| Reverse(rows.len()));
        let mut smallest: BinaryHeap<_> = (0..count).map(|fold| Reverse((0, fold))).collect();
        let places = groups.iter().filter_map(|rows| {
            let Reverse((size, fold)) = &mut *smallest.peek_mut()?;
            *size += rows.len();
            Some((*fold, &rows[..]))
        });
        Ok(Self::of(data, count, places))
    }

    /// One fold for each distinct label, in their order. `labels` has one for each row.
    pub fn given(
        data: &Dataset<'_>,
        labels: impl IntoIterator<Item: Ord>,
    ) -> Result<Self, EvalError> {
        let folds = gather(data, labels)?;
        let count = at_least_two("folds", folds.len())?;
        Ok(Self::of(data, count, folds.iter().map(Vec::as_slice).enumerate()))
    }

    /// Gives each fold as many rows of a stratum as dealing them in turn would, but in one run.
    fn deal(data: &Dataset<'_>, strata: Strata, count: usize) -> Result<Self, EvalError> {
        let count = at_least_two("folds", count)?.min(at_least_two("rows", strata.rows())?);
        let (mut runs, mut dealt) = (Vec::new(), 0);
        for rows in &strata.0 {
            let mut turns = Vec::from_iter((dealt..dealt + rows.len()).take(count).zip(0..));
            turns.sort_by_key(|(turn, _)| turn % count);
            let mut rest = &rows[..];
            for (turn, earlier) in turns {
                let run;
                (run, rest) = rest.split_at((rows.len() - earlier).div_ceil(count));
                runs.push((turn % count, run));
            }
            dealt += rows.len();
        }
        Ok(Self::of(data, count, runs))
    }

    fn of<'a>(
        data: &Dataset<'_>,
        count: usize,
        places: impl IntoIterator<Item = (usize, &'a [usize])>,
    ) -> Self {
        let mut fold_of = vec![NO_FOLD; data.rows()];
        for (fold, rows) in places {
            rows.iter().for_each(|&row| fold_of[row] = fold as u32);
        }
        Self { fold_of, count }
    }

    /// The number of folds.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The fold in which a row is held out.
    #[inline]
    pub fn fold_of(&self, row: usize) -> Option<usize> {
        self.fold_of.get(row).filter(|&&fold| fold != NO_FOLD).map(|&fold| fold as usize)
    }

    /// The rows of a fold, in ascending order.
    pub fn test_rows(&self, fold: usize) -> Vec<usize> {
        (0..self.fold_of.len()).filter(|&row| self.fold_of(row) == Some(fold)).collect()
    }

    /// The rows of all other folds, in ascending order.
    pub fn train_rows(&self, fold: usize) -> Vec<usize> {
        let is_other = |&row: &usize| self.fold_of(row).is_some_and(|own| own != fold);
        (0..self.fold_of.len()).filter(is_other).collect()
    }

    pub(crate) fn check(&self, data: &Dataset<'_>) -> Result<(), EvalError> {
        check_length(data, self.fold_of.len())
    }
}

/// The rows with weight that have each label.
fn gather(
    data: &Dataset<'_>,
    labels: impl IntoIterator<Item: Ord>,
) -> Result<Vec<Vec<usize>>, EvalError> {
    let (mut sets, mut found) = (BTreeMap::<_, Vec<_>>::new(), 0);
    for label in labels {
        if data.weight(found) > 0.0 {
            sets.entry(label).or_default().push(found);
        }
        found += 1;
    }
    check_length(data, found)?;
    Ok(sets.into_values().collect())
}

fn check_length(data: &Dataset<'_>, found: usize) -> Result<(), EvalError> {
    let expected = data.rows();
    (found == expected).then_some(()).ok_or(EvalError::Length { expected, found })
}
