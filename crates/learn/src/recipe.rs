//! From checked tree parameters and data to trees, for CART, forests and AdaBoost alike.

use bosket_criteria::Objective;
use bosket_data::Dataset;
use bosket_grow::{GrowError, Grower, Plan, Seed, Sorted};
use bosket_model::Tree;
use bosket_prune::{Risk, Sequence};

use crate::choices::WithObjective;
use crate::{Criterion, FitError, Progress};

/// What the tree parameters mean for one dataset.
#[derive(Debug)]
pub struct Recipe<'a> {
    /// The data, with class weights applied.
    pub data: Dataset<'a>,
    /// What splits lower.
    pub criterion: Criterion,
    /// How to grow.
    pub plan: Plan,
    /// The most bins in a numeric column, if it is binned.
    pub max_bins: Option<u8>,
    /// The alpha to prune at.
    pub alpha: f64,
}

impl Recipe<'_> {
    /// Runs a whole fit, inside the thread pool if it is large enough to use it.
    pub fn run<R: Send>(&self, fit: impl FnOnce() -> R + Send) -> R {
        self.plan.in_pool(self.data.rows() * self.data.frame().columns().len(), fit)
    }

    /// Sorts the data.
    pub fn sort(&self) -> Result<Sorted<'_>, FitError> {
        Ok(self
            .max_bins
            .map_or_else(|| Ok(Sorted::new(&self.data)), |bins| Sorted::binned(&self.data, bins))?)
    }

    /// Grows and prunes one tree of an ensemble, with its own weights and seed.
    pub fn member(
        &self,
        grower: &mut Grower<'_>,
        weights: &[f64],
        seed: Seed,
        progress: Progress<'_>,
    ) -> Result<Tree, FitError> {
        let plan = &Plan { seed, ..self.plan.clone() };
        let tree = self
            .criterion
            .apply(self.data.target().task(), Member { grower, weights, plan, progress })??;
        self.prune(tree, Risk::Impurity)
    }

    /// Prunes a grown tree at [`Self::alpha`].
    pub(crate) fn prune(&self, tree: Tree, risk: Risk) -> Result<Tree, FitError> {
        if self.alpha == 0.0 {
            return Ok(tree);
        }
        let sequence = Sequence::new(&tree, risk)?;
        Ok(sequence.try_subtree(sequence.step_at_alpha(self.alpha))?)
    }
}

struct Member<'a, 's> {
    grower: &'a mut Grower<'s>,
    weights: &'a [f64],
    plan: &'a Plan,
    progress: Progress<'a>,
}

impl WithObjective for Member<'_, '_> {
    type Output = Result<Tree, GrowError>;

    fn run(self, objective: impl Objective + Clone) -> Self::Output {
        self.grower.grow(self.weights, objective, self.plan, self.progress)
    }
}
