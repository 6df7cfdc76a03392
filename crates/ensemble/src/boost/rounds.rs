//! The rounds of boosting, and when they end.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bosket_data::Schema;
use bosket_data::bins::Edges;
use bosket_grow::binned::Binned;
use bosket_grow::{Plan, Progress, Seed, route_ordered_categories};
use bosket_learn::parameters::Value;
use bosket_learn::{FitError, ParameterError};
use bosket_model::{GAIN_TIE, Member, Model, Notes};
use rayon::prelude::*;

use super::rows::Rows;
use super::setup::Setup;
use super::tree::Grower;
use super::{Boost, Question};

/// The least work, in cells, for which a subtree is handed to another thread.
const GRAIN: usize = 1 << 14;

pub(super) fn fit<R: Rows>(
    boost: &Boost,
    schema: Schema,
    edges: &[Edges],
    rows: &R,
    progress: Progress<'_>,
) -> Result<Model, FitError> {
    let setup = Setup::new(boost, schema.task(), rows)?;
    let [l2, min_hessian] =
        [boost.l2_regularization, boost.min_hessian_leaf].map(|sum| sum * setup.hessian_unit);
    let plan = Plan {
        max_depth: boost.max_depth.unwrap_or(usize::MAX),
        max_leaves: boost.max_leaf_nodes,
        max_features: boost.max_features.of(edges.len()),
        min_leaf_rows: boost.min_samples_leaf.of(setup.rows[0]),
        category_smoothing: boost.category_smoothing,
        grain: GRAIN,
        ..Plan::default()
    };
    let binned = Binned::new(edges, l2, min_hessian);
    let grower = Grower { boost, setup: &setup, rows, binned, plan };

    let has_held_out = setup.rows[1] > 0;
    let stops_early = boost.early_stopping.is_on(has_held_out);
    let mut curve = Curve { judge: has_held_out.into(), ..Curve::default() };
    curve.extend(&grower)?;
    let (mut members, share) = (Vec::new(), 1.0 / boost.n_estimators as f64);
    while curve.rounds() < boost.n_estimators {
        let seed = Seed(boost.seed).child(curve.rounds());
        members.extend(round(&grower, seed, progress.part(share))?);
        curve.extend(&grower)?;
        if stops_early && curve.rounds() - curve.last_fall >= boost.n_iter_no_change {
            progress.advance((boost.n_estimators - curve.rounds()) as f64 * share)?;
            break;
        }
    }
    let kept = if stops_early { curve.best() } else { curve.rounds() };
    // A rate of at most 1 never overshoots a quadratic loss, so there a rise is sampling noise.
    if boost.learning_rate > 1.0 && curve.losses[0][kept] > curve.losses[0][0] * (1.0 + GAIN_TIE) {
        return Err(build_divergence_error(boost));
    }
    members.truncate(kept * setup.outputs());
    let restore_categories = |member: Member| {
        let tree = route_ordered_categories(member.tree, edges.iter().map(Edges::ranks))?;
        Ok::<_, FitError>(Member { tree, ..member })
    };
    let members = members.into_iter().map(restore_categories).collect::<Result<_, _>>()?;
    let (base, link) = setup.base();
    Ok(Model::new(schema, members, base, link)?.with_notes(curve.notes(&setup, kept)))
}

fn build_divergence_error(boost: &Boost) -> FitError {
    let expected = "small enough that the training loss does not diverge, such as 0.1";
    ParameterError::invalid("learning_rate", expected, boost.learning_rate.text()).into()
}

/// Grows a tree for each output. Each thread has one slot, so memory does not grow with classes.
fn round<R: Rows>(
    grower: &Grower<'_, R>,
    seed: Seed,
    progress: Progress<'_>,
) -> Result<Vec<Member>, FitError> {
    let outputs = grower.setup.outputs();
    let slots = if R::IS_REMOTE { 1 } else { outputs.min(rayon::current_num_threads()) };
    let (next, progress) = (AtomicUsize::new(0), progress.part(1.0 / outputs as f64));
    let fill = |slot| {
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        let taken = taken.take_while(|&output| output < outputs);
        taken.map(|output| grower.grow(slot, output, seed, progress)).collect()
    };
    let grown: Result<Vec<Vec<Member>>, _> = (0..slots).into_par_iter().map(fill).collect();
    let mut members = Vec::from_iter(grown?.into_iter().flatten());
    members.sort_unstable_by_key(|member| member.first_output);
    Ok(members)
}

/// The mean loss of training and of held-out rows, before the first round and after each.
#[derive(Default)]
struct Curve {
    losses: [Vec<f64>; 2],
    /// Which of the two decides when to stop.
    judge: usize,
    /// The latest round in which that fell enough below the previous such round.
    last_fall: usize,
}

impl Curve {
    fn rounds(&self) -> usize {
        self.losses[0].len() - 1
    }

    fn extend(&mut self, grower: &Grower<'_, impl Rows>) -> Result<(), FitError> {
        let Grower { boost, setup, rows, .. } = grower;
        let sums = rows.ask(Question::Loss)?.sums;
        for (part, sum) in sums[..=self.judge].iter().enumerate() {
            self.losses[part].push(sum.value() / setup.weights[part]);
        }
        if self.losses[0][self.rounds()] > 1e100 {
            return Err(build_divergence_error(boost));
        }
        let losses = &self.losses[self.judge];
        if losses[self.rounds()] < losses[self.last_fall] - boost.tol * losses[0] {
            self.last_fall = self.rounds();
        }
        Ok(())
    }

    /// The first round with the least loss. A model has at least one.
    fn best(&self) -> usize {
        let losses = &self.losses[self.judge];
        (1..losses.len()).min_by(|&a, &b| losses[a].total_cmp(&losses[b])).unwrap_or(1)
    }

    fn notes(&self, setup: &Setup, kept: usize) -> Notes {
        let restore = |losses: &Vec<f64>| losses.iter().map(|&x| setup.restore_loss(x)).collect();
        let numbers = ("round", (0..=self.rounds()).map(|round| round as f64).collect());
        let losses =
            ["training_loss", "validation_loss"].into_iter().zip(self.losses.iter().map(restore));
        Notes::default()
            .with_text("loss", setup.loss.text())
            .with_score("rounds", kept as f64)
            .with_table("rounds", [numbers].into_iter().chain(losses.take(1 + self.judge)))
    }
}
