//! The nested subtrees that cutting the weakest links in turn leaves behind.

use bosket_data::memory::check_growth;
use bosket_model::{GAIN_TIE, Model, Tree};

use crate::rebuild::rebuild;
use crate::weakest_link::links;
use crate::{PruneError, Risk};

/// One subtree of a [`Sequence`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The least price of a leaf at which this is the smallest subtree of least
    /// `risk + alpha * leaves`. It stays so up to the next step's.
    pub alpha: f64,
    /// Its number of leaves.
    pub leaves: usize,
    /// Its risk on the training rows.
    pub risk: f64,
}

/// The subtrees of a tree that are best for some alpha, from the largest to the root alone.
///
/// The first has alpha 0, and lacks only the splits that lower no risk. Links that tie up to
/// rounding are cut in one step, so the alphas rise strictly.
#[derive(Clone, Debug)]
pub struct Sequence<'t> {
    pub(crate) tree: &'t Tree,
    steps: Vec<Step>,
    /// For each node, the first step in which it is not split. No child's is after its parent's.
    pub(crate) cut_at: Vec<u32>,
}

impl<'t> Sequence<'t> {
    /// The sequence of any tree, binary or not.
    ///
    /// # Errors
    /// If the risk counts classes and the tree predicts numbers, or if its impurities were too
    /// large or too small for an `f64`.
    pub fn new(tree: &'t Tree, risk: Risk) -> Result<Self, PruneError> {
        risk.check(tree)?;
        let (links, leaf_risk) = links(tree, risk)?;
        // Floats that are not negative sort like their bits.
        let whole = (0_u32..).zip(&links).filter(|(_, link)| link.leaves > 0);
        let mut order = Vec::from_iter(whole.map(|(index, link)| (link.alpha.to_bits(), index)));
        order.sort_unstable_by_key(|&(alpha, _)| alpha);

        let mut cut_at = vec![0; tree.nodes().len()];
        links.iter().for_each(|link| cut_at[link.node as usize] = u32::MAX);
        let leaves = tree.nodes().len() - links.len();
        let (mut step, mut noise) = (Step { alpha: 0.0, leaves, risk: leaf_risk }, 0.0);
        let mut steps = Vec::with_capacity(order.len() + 1);
        for link in order.iter().map(|&(_, index)| &links[index as usize]) {
            let is_tied = link.alpha - step.alpha <= link.noise().max(noise);
            if !is_tied {
                steps.push(step);
                (step.alpha, noise) = (link.alpha, link.noise());
            }
            step.leaves -= link.leaves as usize;
            step.risk += link.saving;
            cut_at[link.node as usize] = steps.len() as u32;
        }
        steps.push(step);

        // An absorbed split goes when its parent does.
        for (index, node) in tree.nodes().iter().enumerate() {
            let own = cut_at[index];
            cut_at[node.children()].iter_mut().for_each(|child| *child = own.min(*child));
        }
        Ok(Self { tree, steps, cut_at })
    }

    /// The sequence of a model that is a single tree.
    pub fn from_model(model: &'t Model, risk: Risk) -> Result<Self, PruneError> {
        if !model.is_single_tree() {
            return Err(PruneError::Ensemble);
        }
        if risk == Risk::Error && model.schema().task().classes().is_none() {
            return Err(PruneError::NeedsClasses);
        }
        Self::new(model.tree(), risk)
    }

    /// The subtrees: at least one.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The step that is best at an alpha. One that is negative or NaN counts as 0.
    pub fn step_at_alpha(&self, alpha: f64) -> usize {
        self.steps[1..].partition_point(|step| step.is_reached_by(alpha))
    }

    /// The largest step with at most so many leaves, or else the root alone.
    pub fn step_within_leaves(&self, leaves: usize) -> usize {
        self.steps.partition_point(|step| step.leaves > leaves.max(1))
    }

    /// An alpha that is typical of a step: the geometric mean of its own and the next one's, and
    /// infinity for the root alone.
    pub fn typical_alpha(&self, step: usize) -> f64 {
        typical_alpha(&self.steps, step)
    }

    /// The tree of a step. Beyond the last step, it is the root alone.
    pub fn subtree(&self, step: usize) -> Tree {
        rebuild(self.tree.nodes(), self.tree.values(), |index| self.cut_at[index] as usize > step)
    }

    /// Like [`Self::subtree`], but fails if the copy does not fit in memory.
    pub fn try_subtree(&self, step: usize) -> Result<Tree, PruneError> {
        let leaf_count = self.steps.get(step).map_or(1, |step| step.leaves);
        let node_count = self.tree.nodes().len();
        check_growth(self.tree.size_in_bytes() / node_count * node_count.min(2 * leaf_count))?;
        Ok(self.subtree(step))
    }
}

pub(crate) fn typical_alpha(steps: &[Step], step: usize) -> f64 {
    match steps.get(step..) {
        Some([own, next, ..]) => own.alpha.sqrt() * next.alpha.sqrt(),
        _ => f64::INFINITY,
    }
}

impl Step {
    /// An alpha that was printed and read back still reaches its step.
    #[inline]
    pub(crate) fn is_reached_by(&self, alpha: f64) -> bool {
        self.alpha * (1.0 - GAIN_TIE / 2.0) <= alpha
    }
}
