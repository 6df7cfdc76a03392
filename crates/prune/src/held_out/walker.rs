//! A row goes down the tree once. Each node on its path answers for it over a range of steps: from
//! the one that cuts the node to the one that cuts its parent.

use std::ops::Range;

use bosket_data::Dataset;
use bosket_model::best_class;

use super::{HeldOut, Sums};
use crate::Sequence;

/// Gathers in `totals.sums` how each step's sums differ from those of the step before.
pub(super) struct Walker<'s, L> {
    sequence: &'s Sequence<'s>,
    /// What each node predicts.
    answers: Vec<f64>,
    are_classes: bool,
    loss: L,
    totals: HeldOut,
}

impl<'s, L: Fn(f64, f64) -> f64> Walker<'s, L> {
    pub fn new(sequence: &'s Sequence<'s>, data: &Dataset<'_>, loss: L) -> Self {
        let (tree, are_classes) = (sequence.tree, data.target().task().classes().is_some());
        let values = tree.values().chunks_exact(tree.width());
        let answers = values.map(|value| answer(value, are_classes)).collect();
        Self { sequence, answers, are_classes, loss, totals: HeldOut::empty(sequence, data) }
    }

    #[inline]
    pub fn add(&mut self, value_of: impl Fn(usize) -> f64, target: f64, weight: f64) {
        if weight == 0.0 {
            return;
        }
        let weight = weight / self.totals.weight_unit;
        self.totals.weights[0] += weight;
        self.totals.weights[1] += weight * weight;
        let Sequence { tree, cut_at, .. } = self.sequence;
        // A run of nodes with one answer, as is common for classes, is charged once.
        let (mut index, mut end) = (0, self.totals.sums.len());
        loop {
            let (start, answer) = (cut_at[index] as usize, self.answers[index]);
            let Some(split) = tree.nodes()[index].split.as_ref().filter(|_| start > 0) else {
                return self.charge(0..end, target, answer, weight);
            };
            let branch = split.rule.branch(value_of(split.rule.feature as usize));
            let child = branch.filter(|&b| b < split.children).map(|b| split.first_child + b);
            if child.is_none_or(|child| self.answers[child as usize] != answer) {
                self.charge(start..end, target, answer, weight);
                end = start;
            }
            match child {
                Some(child) => index = child as usize,
                None => return self.blend(index, value_of, target, weight),
            }
        }
    }

    /// Charges the steps in which a node that blends the row is split. The row's answer there is a
    /// mean over several leaves, which changes whenever one of them is cut away.
    #[cold]
    fn blend(&mut self, top: usize, value_of: impl Fn(usize) -> f64, target: f64, weight: f64) {
        let Sequence { tree, cut_at, .. } = self.sequence;
        // The step from which a node's values count, by how much, and the node.
        let mut changes = Vec::new();
        let mut waiting = vec![(top, 1.0)];
        while let Some((index, share)) = waiting.pop() {
            changes.push((cut_at[index] as usize, share, index));
            for (child, part) in tree.branches(index, &value_of) {
                changes.push((cut_at[index] as usize, -share * part, child));
                waiting.push((child, share * part));
            }
        }
        changes.sort_by_key(|change| change.0);
        let (mut value, mut start) = (vec![0.0; tree.width()], 0);
        for (step, share, index) in changes {
            self.charge(start..step, target, answer(&value, self.are_classes), weight);
            value.iter_mut().zip(tree.value(index)).for_each(|(sum, own)| *sum += share * own);
            start = step;
        }
    }

    #[inline]
    fn charge(&mut self, steps: Range<usize>, target: f64, answer: f64, weight: f64) {
        if steps.is_empty() {
            return;
        }
        let cost = weight * ((self.loss)(target, answer) / self.totals.loss_unit);
        let terms = [cost, weight * cost, cost * cost];
        for (step, sign) in [(steps.start, 1.0), (steps.end, -1.0)] {
            if let Some(sums) = self.totals.sums.get_mut(step) {
                (0..3).for_each(|term| sums[term] += sign * terms[term]);
            }
        }
    }

    pub fn finish(mut self) -> HeldOut {
        let mut running = Sums::default();
        for sums in &mut self.totals.sums {
            running = std::array::from_fn(|term| running[term] + sums[term]);
            *sums = running;
        }
        self.totals
    }
}

fn answer(value: &[f64], are_classes: bool) -> f64 {
    if are_classes { best_class(value).into() } else { value[0] }
}
