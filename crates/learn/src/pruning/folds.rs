//! Cross-validates a whole pruning sequence with one tree for each fold, and no further sorting.

use bosket_data::Dataset;
use bosket_eval::Folds;
use bosket_grow::{GrowError, Grower, Sorted};
use bosket_model::Tree;
use bosket_prune::{HeldOut, Risk, Sequence};

use crate::FitError;

/// A tree on fewer cells cannot keep several threads busy, so the folds grow side by side.
const FEW_CELLS: usize = 1 << 15;

pub(super) struct Trial<'a, G> {
    pub data: &'a Dataset<'a>,
    pub sorted: &'a Sorted<'a>,
    pub folds: Folds,
    /// Grows a tree with the weights that it is given.
    pub grow: G,
    pub risk: Risk,
    pub loss: fn(f64, f64) -> f64,
}

impl<G: Fn(&mut Grower<'_>, Vec<f64>) -> Result<Tree, GrowError> + Sync> Trial<'_, G> {
    /// The held-out loss of each step of the sequence of the tree that was grown on all rows.
    pub fn run(
        &self,
        sequence: &Sequence<'_>,
        grower: &mut Grower<'_>,
    ) -> Result<HeldOut, FitError> {
        let (mut total, count) = (HeldOut::empty(sequence, self.data), self.folds.count());
        if self.data.rows() * self.data.frame().columns().len() < FEW_CELLS {
            let trial =
                |fold, grower: &mut Grower<'_>| self.score(fold, &self.grow_without(fold, grower)?);
            self.sorted.grow_each(count, trial)?.iter().for_each(|losses| total.add_fold(losses));
            return Ok(total);
        }
        // Otherwise one grows at a time, because each needs its own copy of the orders. Scoring
        // keeps only one thread busy, so it overlaps with growing the next.
        let mut grown = Some(self.grow_without(0, grower)?);
        for fold in 0..count {
            let (next, losses) = rayon::join(
                || (fold + 1 < count).then(|| self.grow_without(fold + 1, grower)).transpose(),
                || grown.map(|tree| self.score(fold, &tree)).transpose(),
            );
            losses?.iter().for_each(|losses| total.add_fold(losses));
            grown = next?;
        }
        Ok(total)
    }

    fn grow_without(&self, fold: usize, grower: &mut Grower<'_>) -> Result<Tree, GrowError> {
        let weight = |row| self.data.weight(row) * f64::from(self.folds.fold_of(row) != Some(fold));
        (self.grow)(grower, (0..self.data.rows()).map(weight).collect())
    }

    fn score(&self, fold: usize, tree: &Tree) -> Result<HeldOut, FitError> {
        let sequence = Sequence::new(tree, self.risk)?;
        Ok(HeldOut::from_rows(&sequence, self.data, &self.folds.test_rows(fold), self.loss))
    }
}
