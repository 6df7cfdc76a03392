//! Removes the rounding errors of summation from class probabilities.
//!
//! Afterwards each is within [0, 1], and the predicted class is their first argmax. Values that
//! already satisfy both are unchanged.

use crate::{Link, Model, best_class};

/// Raises the [`best_class`] to the maximum that it ties with, and clamps all values to [0, 1].
#[inline]
pub fn correct_probabilities(probabilities: &mut [f64]) {
    let max = probabilities.iter().fold(f64::MIN, |max, &next| if next > max { next } else { max });
    if let Some(best) = probabilities.get_mut(best_class(probabilities) as usize) {
        *best = max;
    }
    probabilities.iter_mut().for_each(|probability| *probability = probability.clamp(0.0, 1.0));
}

impl Model {
    /// Replaces one row's summed scores with its outputs: [`Link::apply`], and for classes
    /// [`correct_probabilities`].
    #[doc(hidden)]
    #[inline]
    pub fn apply_link(&self, scores: &mut [f64]) {
        self.link().apply(scores);
        if self.needs_correction {
            correct_probabilities(scores);
        }
    }

    /// [`Self::apply_link`] for the scores of consecutive rows.
    #[inline]
    pub(crate) fn apply_link_to_rows(&self, scores: &mut [f64]) {
        match self.base().len() {
            _ if self.link() == Link::Identity && !self.needs_correction => {}
            // A constant length lets the loops unroll.
            2 => scores.as_chunks_mut::<2>().0.iter_mut().for_each(|row| self.apply_link(row)),
            width => scores.chunks_exact_mut(width).for_each(|row| self.apply_link(row)),
        }
    }

    /// Whether [`correct_probabilities`] could change an output. A single tree usually has no such
    /// leaf, and predicts so fast that the correction would be a large part of its time.
    pub(crate) fn has_inexact_probabilities(&self) -> bool {
        let (steps, tree) = (&self.layout.steps, self.tree());
        let is_exact = |leaf: usize| {
            let ((best, is_pure), values) = (steps.class(0, leaf), tree.value(leaf));
            is_pure || values.iter().all(|value| (0.0..=values[best].min(1.0)).contains(value))
        };
        let mut leaves = (0..tree.nodes().len()).filter(|&node| tree.nodes()[node].split.is_none());
        self.schema().task().classes().is_some()
            && !(self.is_single_tree() && !steps.blends(0) && leaves.all(is_exact))
    }
}
