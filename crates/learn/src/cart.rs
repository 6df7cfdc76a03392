//! Classification and regression trees, after Breiman, Friedman, Olshen and Stone (1984).

use bosket_criteria::Objective;
use bosket_data::Dataset;
use bosket_model::Model;

use crate::choices::WithObjective;
use crate::{Candidate, FitError, Folding, Progress, Prune, Risk, tree_parameters};

tree_parameters! {
    /// A binary tree that takes the best of all cuts at every node.
    pub struct Cart {
        /// Chooses the tree's size by cross-validation: `cv` takes the subtree of least loss, and
        /// `cv-1se` the smallest within one standard error of that.
        prune: Prune = Prune::None,
        /// What pruning trades against leaves: `impurity`, or the `error` of misclassified weight.
        prune_risk: Risk = Risk::Impurity,
        /// The folds by which `prune` cross-validates.
        prune_folds: Folding = Folding::Count(10) => AtLeast(2.0),
    }
}

impl Cart {
    /// Fits a tree and reports how far it is.
    pub fn fit_watched(
        &self,
        data: &Dataset<'_>,
        progress: Progress<'_>,
    ) -> Result<Model, FitError> {
        Ok(self.fit_with_table(data, progress)?.0)
    }

    /// Fits a tree by an objective of your own, in place of [`Self::criterion`]:
    /// `Classes::new(criterion)` or `Regression::new(criterion)` from `bosket-criteria`.
    /// [`Self::prune`] still scores held-out numbers by the loss of [`Self::criterion`].
    pub fn fit_by(
        &self,
        objective: impl Objective + Clone,
        data: &Dataset<'_>,
        progress: Progress<'_>,
    ) -> Result<Model, FitError> {
        Ok(self.grow_and_prune(objective, None, data, progress)?.0)
    }

    /// The splits of the root that the search considers, by feature and threshold. A feature with
    /// over 32 categories has at most one, whose gain and impurity are estimates for new rows.
    pub fn splits(&self, data: &Dataset<'_>) -> Result<Vec<Candidate>, FitError> {
        self.criterion.apply(data.target().task(), Splits(self, data))?
    }
}

struct Splits<'a, 'd>(&'a Cart, &'a Dataset<'d>);

impl WithObjective for Splits<'_, '_> {
    type Output = Result<Vec<Candidate>, FitError>;

    fn run(self, objective: impl Objective + Clone) -> Self::Output {
        let recipe = self.0.recipe(self.1)?;
        Ok(recipe.sort()?.candidates(objective, &recipe.plan)?)
    }
}
