//! One tree of one round: its splits from histograms, and its values from the true slopes.

use std::sync::Arc;

use bosket_data::DataError;
use bosket_grow::binned::{Binned, Scale, Slope};
use bosket_grow::{GrowError, Plan, Progress, Seed};
use bosket_learn::FitError;
use bosket_model::{Member, Missing, Tree};

use super::rows::Rows;
use super::setup::Setup;
use super::{Boost, Objective, Order, Question, quantile};

/// The most that one tree changes a logarithm. Newton's step is far too long where the Hessian is
/// near zero, and would throw a leaf to certainty.
const MAX_LOG_STEP: f64 = 2.0;

/// What all trees of a fit share.
pub(super) struct Grower<'a, R> {
    pub boost: &'a Boost,
    pub setup: &'a Setup,
    pub rows: &'a R,
    pub binned: Binned<'a>,
    pub plan: Plan,
}

/// Sums over the rows of a node.
#[derive(Clone, Copy, Default)]
struct Totals {
    weight: f64,
    gradient: f64,
    squares: f64,
    /// For an inner node, the mean of its leaves' steps.
    step: f64,
}

impl<R: Rows> Grower<'_, R> {
    /// Grows a tree for one output, and adds it to the rows' scores.
    pub fn grow(
        &self,
        slot: usize,
        output: usize,
        round: Seed,
        progress: Progress<'_>,
    ) -> Result<Member, FitError> {
        let Self { boost, setup, rows, .. } = *self;
        let draw = (boost.subsample < 1.0).then_some((round.child(0).0, boost.subsample));
        let root = rows.ask(Question::Slopes { slot, output, draw })?;
        let peak = Slope { gradient: root.peaks[0], hessian: root.peaks[1] };
        let scale = Scale { rows: root.counts[0] as u32, peak };
        let plan = Plan { seed: round.child(1 + output), ..self.plan };
        // The tree may have no rows, so its own shares of progress mean nothing.
        let shape = rows
            .lend(slot, scale, |rows| self.binned.grow(rows, scale, &plan, progress.part(0.0)))?;
        let numbers = Vec::from_iter(shape.values().iter().map(|&number| number as u32));
        let totals = self.totals(slot, &shape, &numbers)?;

        let tree = Arc::new(self.describe(shape, &totals)?);
        let steps = totals.iter().map(|node| boost.learning_rate * node.step);
        let steps = numbers.into_iter().zip(steps).collect();
        rows.tell(Order::Finish { slot, tree: tree.clone(), steps });
        progress.advance(1.0)?;
        let first_output = output + usize::from(setup.objective == Objective::Logistic);
        Ok(Member { tree: Arc::unwrap_or_clone(tree), weight: boost.learning_rate, first_output })
    }

    fn totals(&self, slot: usize, shape: &Tree, numbers: &[u32]) -> Result<Vec<Totals>, GrowError> {
        let nodes = shape.nodes();
        let places = Vec::from_iter((0..nodes.len()).filter(|&node| nodes[node].split.is_none()));
        let leaves = Vec::from_iter(places.iter().map(|&node| numbers[node]));
        let mut totals = vec![Totals::default(); nodes.len()];
        let sums = self.rows.ask(Question::Leaves { slot, leaves: leaves.clone() })?.sums;
        for (&node, sums) in places.iter().zip(sums.as_chunks().0) {
            let [weight, gradient, hessian, squares] = sums.map(super::Sum::value);
            totals[node] = Totals { weight, gradient, squares, step: self.step(gradient, hessian) };
        }
        if let Objective::Pinball(share) = self.setup.objective {
            // This loss has no curvature, so each leaf goes straight to its best value.
            let best = quantile::find(self.rows, slot, &leaves, share, (quantile::ALL, false))?;
            places.iter().zip(best).for_each(|(&node, step)| totals[node].step = step);
        }
        for node in (0..nodes.len()).rev() {
            let &[left, right] = &totals[nodes[node].children()] else { continue };
            let weight = left.weight + right.weight;
            totals[node] = Totals {
                weight,
                gradient: left.gradient + right.gradient,
                squares: left.squares + right.squares,
                step: left.step + (right.step - left.step) * (right.weight / weight),
            };
        }
        Ok(totals)
    }

    /// Newton's step.
    fn step(&self, gradient: f64, hessian: f64) -> f64 {
        let l2 = self.boost.l2_regularization * self.setup.hessian_unit;
        let step = if gradient == 0.0 { 0.0 } else { -gradient / (hessian + l2) };
        let most = (MAX_LOG_STEP / self.boost.learning_rate).min(1e100);
        if self.is_logarithmic() { step.clamp(-most, most) } else { step }
    }

    fn is_logarithmic(&self) -> bool {
        matches!(
            self.setup.objective,
            Objective::Poisson | Objective::Logistic | Objective::Softmax
        )
    }

    /// Gives each node its weight, its step as value, and the variance of its gradients as
    /// impurity, all in the units of the data.
    fn describe(&self, shape: Tree, totals: &[Totals]) -> Result<Tree, FitError> {
        let Setup { objective, target_unit, weight_unit, .. } = *self.setup;
        let unit = if let Objective::Pinball(_) = objective { 1.0 } else { target_unit };
        let mut nodes = shape.into_nodes();
        for (node, own) in nodes.iter_mut().zip(totals) {
            let variance = own.squares / own.weight - (own.gradient / own.weight).powi(2);
            node.impurity = variance.max(0.0) * unit * unit;
            node.weight = own.weight * weight_unit;
            let children = &totals[node.children()];
            let missing = node.split.as_mut().map(|split| &mut split.rule.missing);
            if let Some(Missing::Heavier(branch)) = missing {
                *branch = u32::from(children[1].weight > children[0].weight * (1.0 + 1e-10));
            }
        }
        let unit = if self.is_logarithmic() { 1.0 } else { target_unit };
        let values = Vec::from_iter(totals.iter().map(|node| node.step * unit));
        if values.iter().any(|value| value.is_infinite()) {
            return Err(DataError::TargetOverflow.into());
        }
        Ok(Tree::new(nodes, values)?)
    }
}
