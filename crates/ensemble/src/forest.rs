//! Random forests, after Breiman (2001).

use std::ops::Range;

use bosket_data::Dataset;
use bosket_data::memory::check_growth;
use bosket_grow::Seed;
use bosket_learn::{
    Amount, FitError, MaxFeatures, ParameterError, Progress, Recipe, learner, tree_parameters,
};
use bosket_model::{Link, Member, Model, ModelError, Notes};
use rayon::prelude::*;

use crate::OutOfBag;
use crate::sampling::{Bag, Bootstrap};
use crate::size_estimate::SizeEstimate;

tree_parameters! {
    /// The mean of many trees, each grown on its own sample of the rows with features drawn at
    /// every node.
    pub struct Forest {
        /// The number of trees.
        n_estimators: usize = 100 => Between(1.0, crate::MAX_TREES),
        /// Whether each tree draws its rows with replacement, with probabilities proportional to
        /// their weights. If not, it has all rows with their weights.
        bootstrap: bool = true,
        /// How many rows each tree draws. With `none`, as many as there are.
        max_samples: Option<Amount> = None => AtLeast(1.0),
        /// Whether to score each row by the trees that did not draw it, and note the result.
        oob_score: bool = false,
    }
}

learner!(Forest);

const NO_TREES: ModelError = ModelError::Combination("has no trees");

impl Forest {
    /// Fits a forest and reports how far it is.
    pub fn fit_watched(
        &self,
        data: &Dataset<'_>,
        progress: Progress<'_>,
    ) -> Result<Model, FitError> {
        match self.oob_score {
            true => Ok(self.fit_with_out_of_bag(data, progress)?.0),
            false => self.fit_trees(data, 0..self.n_estimators, progress),
        }
    }

    /// Fits a forest, and predicts each row by the trees that did not draw it.
    pub fn fit_with_out_of_bag(
        &self,
        data: &Dataset<'_>,
        progress: Progress<'_>,
    ) -> Result<(Model, OutOfBag), FitError> {
        let model = self.clone().oob_score(true).fit_trees(data, 0..self.n_estimators, progress)?;
        self.out_of_bag_with_progress(model, data, progress.part(0.0))
    }

    /// Fits the forest of only the trees at these indices, as a part for [`Self::join`].
    pub fn fit_trees(
        &self,
        data: &Dataset<'_>,
        trees: Range<usize>,
        progress: Progress<'_>,
    ) -> Result<Model, FitError> {
        let (mut recipe, task) = (self.recipe(data)?, data.target().task());
        if self.max_features == MaxFeatures::Auto && task.classes().is_some() {
            recipe.plan.max_features = MaxFeatures::Sqrt.of(data.frame().features().len());
        }
        if !self.bootstrap && (self.oob_score || self.max_samples.is_some()) {
            Err(ParameterError::invalid(
                "bootstrap",
                "`true` for `oob_score` or `max_samples`",
                "false",
            ))?;
        }
        if trees.is_empty() {
            Err(NO_TREES)?;
        }
        let progress = progress.part(1.0 / trees.len() as f64);
        let members = recipe.run(|| self.grow_trees(&recipe, trees, progress))?;
        Ok(Model::new(data.schema(), members, vec![0.0; task.outputs()], Link::Identity)?)
    }

    /// The forest of all trees of `parts`, which predicts the mean of the parts weighted by their
    /// tree counts. All parts from [`Self::fit_trees`], in order, give the forest of [`Self::fit`],
    /// without notes until [`Self::out_of_bag`].
    ///
    /// # Errors
    /// If there is no part, a part is not a forest or a single tree, or their schemas differ.
    pub fn join(parts: &[&Model]) -> Result<Model, FitError> {
        let first = parts.first().ok_or(NO_TREES)?;
        // A part that was saved lacks the categories of the features that it does not split on.
        let schema = (parts.iter())
            .try_fold(first.schema().clone(), |schema, part| schema.merge(part.schema()))
            .ok_or(ModelError::Combination("has parts that were fitted to different columns"))?;
        if !parts.iter().all(|part| is_forest(part)) {
            Err(ModelError::Combination("has a part that is not a forest or a single tree"))?;
        }
        let members = parts.iter().flat_map(|part| part.members());
        check_growth(members.clone().map(|member| member.tree.size_in_bytes()).sum())?;
        let weight = 1.0 / members.clone().count() as f64;
        let members = members.map(|member| Member { weight, ..member.clone() }).collect();
        Ok(Model::new(schema, members, first.base().to_vec(), first.link())?)
    }

    /// Predicts each row by the trees that did not draw it, and notes the score. The model must
    /// have been fitted to this data with these parameters.
    pub fn out_of_bag(
        &self,
        model: Model,
        data: &Dataset<'_>,
    ) -> Result<(Model, OutOfBag), FitError> {
        self.out_of_bag_with_progress(model, data, Progress::silent())
    }

    /// Like [`Self::out_of_bag`], but reports its progress and can be cancelled.
    pub fn out_of_bag_with_progress(
        &self,
        model: Model,
        data: &Dataset<'_>,
        progress: Progress<'_>,
    ) -> Result<(Model, OutOfBag), FitError> {
        let weighted = self.class_weight.apply(data)?;
        let sample_rows = self.create_row_sampler(&weighted)?;
        let tree_count = model.members().len();
        check_growth(tree_count.saturating_mul(data.rows().div_ceil(8)))?;
        let draw_bag = |tree| progress.advance(0.0).map(|()| Bag::from_weights(&sample_rows(tree)));
        let bags: Vec<_> =
            (0..tree_count).into_par_iter().map(draw_bag).collect::<Result<_, _>>()?;
        let out_of_bag = OutOfBag::new(&model, data, &bags, progress)?;
        Ok((model.with_notes(out_of_bag.note(Notes::default())), out_of_bag))
    }

    /// A function from a tree's index to the weight of each row in that tree.
    fn create_row_sampler(
        &self,
        data: &Dataset<'_>,
    ) -> Result<impl Fn(usize) -> Vec<f64>, FitError> {
        let bootstrap = Bootstrap::new(data);
        let row_count = bootstrap.candidate_count();
        let draw_count = self.max_samples.map_or(row_count, |amount| amount.of(row_count));
        if draw_count > row_count {
            let expected = format!("at most the {row_count} rows that have weight");
            Err(ParameterError::invalid("max_samples", expected, draw_count.to_string()))?;
        }
        Ok(move |tree_index| {
            if !self.bootstrap {
                return (0..data.rows()).map(|row| data.weight(row)).collect();
            }
            let seed = Seed(self.seed).child(tree_index).child(0);
            bootstrap.draw_counts(draw_count, seed).into_iter().map(f64::from).collect()
        })
    }

    fn grow_trees(
        &self,
        recipe: &Recipe<'_>,
        trees: Range<usize>,
        progress: Progress<'_>,
    ) -> Result<Vec<Member>, FitError> {
        let sample_rows = self.create_row_sampler(&recipe.data)?;
        let size = SizeEstimate::new(trees.len());
        let members = recipe.sort()?.grow_each(trees.len(), |index, grower| {
            let tree_index = trees.start + index;
            let seed = Seed(self.seed).child(tree_index).child(1);
            let tree = recipe.member(grower, &sample_rows(tree_index), seed, progress)?;
            size.add_tree(&tree)?;
            Ok(Member { tree, weight: 1.0 / trees.len() as f64, first_output: 0 })
        });
        members.map_err(|error| size.report_total(error))
    }
}

/// Whether `model` predicts the unweighted mean of its trees.
fn is_forest(model: &Model) -> bool {
    let (members, base) = (model.members(), model.base());
    let is_equal_part = |member: &Member| {
        member.weight == 1.0 / members.len() as f64 && member.tree.width() == base.len()
    };
    model.link() == Link::Identity
        && base.iter().all(|&score| score == 0.0)
        && members.iter().all(is_equal_part)
}
