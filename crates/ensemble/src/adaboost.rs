//! AdaBoost: SAMME for classes (Zhu, Zou, Rosset and Hastie 2009) and R2 for numbers (Drucker 1997).

use bosket_data::memory::check_growth;
use bosket_data::{Dataset, TargetValues};
use bosket_grow::Seed;
use bosket_learn::{FitError, Progress, Recipe, learner, named_values, tree_parameters};
use bosket_model::{Link, Member, Model, Notes, Tree, best_class};

use crate::sampling::in_proportion;

/// How AdaBoost.R2 turns an error, as a share of the round's largest, into a loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AdaLoss {
    /// The share itself.
    Linear,
    /// Its square.
    Square,
    /// `1 - exp(-share)`.
    Exponential,
}

named_values!(AdaLoss {
    "linear" => Self::Linear,
    "square" => Self::Square,
    "exponential" => Self::Exponential,
});

tree_parameters! {
    /// A weighted vote of small trees, each of which attends most to the rows that those before it
    /// got wrong.
    pub struct AdaBoost {
        /// The most rounds. A perfect or a useless tree ends the fit sooner.
        n_estimators: usize = 50 => Between(1.0, crate::MAX_TREES),
        /// Multiplies each tree's vote, and so how much it changes the weights of the rows.
        learning_rate: f64 = 1.0 => UpTo(1e6),
        /// For numbers, how a row's error, as a share of the largest, becomes its loss.
        loss: AdaLoss = AdaLoss::Linear,
    }
}

learner!(AdaBoost);

/// A row that has weight keeps at least this share, so that it can regain more.
const LEAST_SHARE: f64 = 1e-100;

/// A tree whose loss is within this of guessing is useless.
const ROUNDING: f64 = 1e-12;

impl AdaBoost {
    /// Fits the rounds and reports how far it is.
    ///
    /// The model's notes have a table `rounds` with each tree's weighted `error` and its `vote`,
    /// and a text `stopped` if the fit ended early.
    pub fn fit_watched(
        &self,
        data: &Dataset<'_>,
        progress: Progress<'_>,
    ) -> Result<Model, FitError> {
        let (mut recipe, task) = (self.recipe(data)?, data.target().task());
        if self.max_depth.is_none() && self.max_leaf_nodes.is_none() {
            recipe.plan.max_depth = if task.classes().is_some() { 1 } else { 3 };
        }
        recipe.run(|| self.boost(&recipe, progress))
    }

    /// Each row's loss under a tree, from 0 to 1.
    fn losses(&self, tree: &Tree, data: &Dataset<'_>) -> Result<Vec<f64>, FitError> {
        check_growth(tree.size_in_bytes())?;
        let predicted = Model::from_tree(data.schema(), tree.clone())?.predict(data)?;
        let targets = match data.target().values() {
            TargetValues::Classes(classes) => {
                let pairs = predicted.codes().unwrap_or_default().iter().zip(&**classes);
                return Ok(pairs.map(|(predicted, class)| f64::from(predicted != class)).collect());
            }
            TargetValues::Numbers(targets) => targets,
        };
        // Halves keep the difference of two huge numbers finite.
        let pairs = predicted.numbers().unwrap_or_default().iter().zip(&**targets);
        let mut errors =
            Vec::from_iter(pairs.map(|(predicted, target)| (predicted / 2.0 - target / 2.0).abs()));
        let largest = data.present_rows().map(|row| errors[row]).fold(f64::MIN_POSITIVE, f64::max);
        for error in &mut errors {
            let share = (*error / largest).min(1.0);
            *error = match self.loss {
                AdaLoss::Linear => share,
                AdaLoss::Square => share * share,
                AdaLoss::Exponential => -libm::expm1(-share),
            };
        }
        Ok(errors)
    }

    fn boost(&self, recipe: &Recipe<'_>, progress: Progress<'_>) -> Result<Model, FitError> {
        let (data, sorted) = (&recipe.data, recipe.sort()?);
        let (mut grower, part) = (sorted.grower(), 1.0 / self.n_estimators as f64);
        let classes = present_classes(data);
        // Numbers are judged like two classes: a loss of one half is no better than guessing.
        let rivals = classes.map_or(1.0, |classes| (classes - 1).max(1) as f64);
        let draws = data.present_rows().count();
        let mut weights = Vec::from_iter((0..data.rows()).map(|row| data.weight(row)));
        let total: f64 = weights.iter().sum();
        let (mut rounds, mut notes) = (Vec::new(), Notes::default());

        for index in 0..self.n_estimators {
            let seed = Seed(self.seed).child(index);

            // Weights keep the total that they began with, so that limits on it keep their meaning.
            let sum: f64 = weights.iter().sum();
            weights.iter_mut().for_each(|weight| {
                *weight = (*weight / sum).max(LEAST_SHARE * f64::from(*weight > 0.0)) * total
            });
            let drawn = classes.is_none().then(|| in_proportion(&weights, draws, seed.child(0)));
            let tree = recipe.member(
                &mut grower,
                drawn.as_ref().unwrap_or(&weights),
                seed.child(1),
                progress.part(part),
            )?;
            let losses = self.losses(&tree, data)?;
            let error =
                losses.iter().zip(&weights).map(|(loss, weight)| loss * weight).sum::<f64>()
                    / total;

            let is_useless = error >= rivals / (rivals + 1.0) - ROUNDING;
            if error == 0.0 || is_useless {
                let verdict =
                    if is_useless { "was no better than guessing" } else { "made no error" };
                notes = notes.with_text("stopped", format!("round {} {verdict}", index + 1));
                if !is_useless || rounds.is_empty() {
                    // A perfect tree outvotes all others together.
                    let vote =
                        1.0 + 2.0 * rounds.iter().map(|round: &Round| round.vote).sum::<f64>();
                    rounds.push(Round { tree, error, vote });
                }
                progress.advance(part * (self.n_estimators - index - 1) as f64)?;
                break;
            }
            let vote = self.learning_rate * libm::log(rivals * (1.0 - error) / error);
            // Lowering the rows that were right, unlike raising the others, cannot overflow.
            let when_right = libm::exp(-vote).max(LEAST_SHARE);
            for (weight, loss) in weights.iter_mut().zip(losses) {
                *weight *= match classes {
                    Some(_) => when_right.max(loss),
                    None => libm::exp(vote * (loss - 1.0)).max(LEAST_SHARE),
                };
            }
            rounds.push(Round { tree, error, vote });
        }
        into_model(rounds, data, notes)
    }
}

/// How many classes have weight, or `None` for numbers.
fn present_classes(data: &Dataset<'_>) -> Option<usize> {
    let mut is_present = vec![false; data.target().task().classes()?.len()];
    data.present_rows().for_each(|row| is_present[data.target().value(row) as usize] = true);
    Some(is_present.into_iter().filter(|&is_present| is_present).count())
}

struct Round {
    tree: Tree,
    error: f64,
    vote: f64,
}

fn into_model(rounds: Vec<Round>, data: &Dataset<'_>, notes: Notes) -> Result<Model, FitError> {
    let column = |of: fn(&Round) -> f64| rounds.iter().map(of).collect();
    let notes = notes.with_table(
        "rounds",
        [("error", column(|round| round.error)), ("vote", column(|round| round.vote))],
    );
    let (outputs, votes) =
        (data.target().task().outputs(), rounds.iter().map(|round| round.vote).sum::<f64>());
    let is_median = data.target().task().classes().is_none();
    // With this factor the softmax gives the probabilities of the SAMME paper, for the mean vote.
    let factor =
        if is_median { 1.0 } else { outputs as f64 / (outputs.max(2) as f64 - 1.0).powi(2) };
    let member = |Round { tree, vote, .. }| {
        let tree = if is_median { tree } else { with_ballots(tree)? };
        Ok(Member { tree, weight: vote / votes * factor, first_output: 0 })
    };
    let members = rounds.into_iter().map(member).collect::<Result<_, FitError>>()?;
    let link = if is_median { Link::Median } else { Link::Softmax };
    Ok(Model::new(data.schema(), members, vec![0.0; outputs], link)?.with_notes(notes))
}

/// The same tree, in which each node gives all of its vote to its best class.
fn with_ballots(tree: Tree) -> Result<Tree, FitError> {
    let class_count = tree.width();
    let (nodes, mut values) = tree.into_parts();
    for probabilities in values.chunks_exact_mut(class_count) {
        let best = best_class(probabilities) as usize;
        probabilities.fill(0.0);
        probabilities[best] = 1.0;
    }
    Ok(Tree::new(nodes, values)?)
}
