//! The second half of CART: choosing the size of the grown tree.

mod choices;
mod folds;
mod later;
mod loss;
mod notes;

use bosket_criteria::Objective;
use bosket_data::Dataset;

use bosket_grow::Grower;
use bosket_model::Model;
use bosket_prune::{PruningTable, Risk, Sequence, Step};

pub use choices::{Folding, Prune};
pub use later::{PruneTo, prune_model};

use crate::choices::WithObjective;
use crate::weight_notes::note_class_weights;
use crate::{Cart, Criterion, FitError, ParameterError, Progress, Recipe};
use folds::Trial;

/// A model, and the table from which its size was chosen.
type Fitted = (Model, Option<PruningTable>);

impl Cart {
    /// Like [`Self::fit_watched`], but also returns every subtree's cross-validated loss. There is
    /// no table if [`Self::prune`] is `none`, or if there is only one row.
    pub fn fit_with_table(
        &self,
        data: &Dataset<'_>,
        progress: Progress<'_>,
    ) -> Result<(Model, Option<PruningTable>), FitError> {
        self.criterion.apply(data.target().task(), Fit(self, data, progress))?
    }

    /// The alphas at which the whole grown tree shrinks, each with its subtree's size and risk.
    pub fn pruning_path(&self, data: &Dataset<'_>) -> Result<Vec<Step>, FitError> {
        self.pruning_path_with_progress(data, Progress::silent())
    }

    /// Like [`Self::pruning_path`], with progress reports and cancellation.
    pub fn pruning_path_with_progress(
        &self,
        data: &Dataset<'_>,
        progress: Progress<'_>,
    ) -> Result<Vec<Step>, FitError> {
        let unpruned =
            self.clone().ccp_alpha(0.0).prune(Prune::None).fit_watched(data, progress)?;
        Ok(Sequence::from_model(&unpruned, self.prune_risk)?.steps().to_vec())
    }

    /// `criterion` names the objective, unless that is the caller's own.
    pub(crate) fn grow_and_prune(
        &self,
        objective: impl Objective + Clone,
        criterion: Option<Criterion>,
        data: &Dataset<'_>,
        progress: Progress<'_>,
    ) -> Result<Fitted, FitError> {
        let recipe = self.recipe(data)?;
        recipe.run(|| self.follow(&recipe, objective, criterion, progress))
    }

    fn follow(
        &self,
        recipe: &Recipe<'_>,
        objective: impl Objective + Clone,
        criterion: Option<Criterion>,
        progress: Progress<'_>,
    ) -> Result<Fitted, FitError> {
        let (data, plan) = (&recipe.data, &recipe.plan);
        let (task, risk) = (data.target().task(), self.prune_risk);
        if risk == Risk::Error && task.classes().is_none() {
            Err(ParameterError::invalid("prune_risk", "`impurity` for regression", "error"))?;
        }
        let sorted = recipe.sort()?;
        let notes = note_class_weights(notes::of_criterion(self.criterion), data);
        let model =
            |tree, notes| Model::from_tree(data.schema(), tree).map(|m| m.with_notes(notes));
        if self.prune == Prune::None || data.present_rows().nth(1).is_none() {
            let tree = recipe.prune(sorted.grow(objective, plan, progress)?, risk)?;
            return Ok((model(tree, notes)?, None));
        }

        let folds = self.prune_folds.folds(data, self.seed)?;
        let progress = progress.part(1.0 / (folds.count() + 1) as f64);

        let mut grower = sorted.grower();
        let grow = |grower: &mut Grower<'_>, weights: Vec<f64>| {
            grower.grow(weights, objective.clone(), plan, progress)
        };
        let tree = grow(&mut grower, (0..data.rows()).map(|row| data.weight(row)).collect())?;
        let sequence = Sequence::new(&tree, risk)?;
        let (loss_name, loss) = self.criterion.loss(task);
        let held_out =
            Trial { data, sorted: &sorted, folds, grow, risk, loss }.run(&sequence, &mut grower)?;

        let risk_name = notes::name_risk(risk, criterion, task);
        let table = PruningTable::new(&held_out)?.with_metric_names(&risk_name, loss_name);
        let errors = if self.prune == Prune::Cv1Se { 1.0 } else { 0.0 };
        let step = table.choose(sequence.step_at_alpha(self.ccp_alpha), errors);
        let notes = notes::with_choice(notes, &table, step, [&risk_name, loss_name]);
        let notes = notes.with_score("grown_leaves", tree.leaves() as f64);
        Ok((model(sequence.try_subtree(step)?, notes)?, Some(table)))
    }
}

struct Fit<'a, 'd>(&'a Cart, &'a Dataset<'d>, Progress<'a>);

impl WithObjective for Fit<'_, '_> {
    type Output = Result<Fitted, FitError>;

    fn run(self, objective: impl Objective + Clone) -> Self::Output {
        self.0.grow_and_prune(objective, Some(self.0.criterion), self.1, self.2)
    }
}
