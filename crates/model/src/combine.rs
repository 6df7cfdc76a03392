//! Turns the nodes at which a row stopped into its scores.

use smallvec::SmallVec;

use crate::layout::LANES;
use crate::{Model, TIE};

/// One row walks this many trees before their leaves are read.
const TREES_AT_ONCE: usize = 16 * LANES;

impl Model {
    /// Adds the parts of all trees for one row.
    #[inline]
    pub(crate) fn add_trees(&self, value_of: impl Fn(usize) -> f64 + Copy, scores: &mut [f64]) {
        let steps = &self.layout.steps;
        let mut stops = [[0; LANES]; TREES_AT_ONCE / LANES];
        for (members, first) in
            self.members().chunks(TREES_AT_ONCE).zip((0..).step_by(TREES_AT_ONCE))
        {
            for (stops, lane) in stops.iter_mut().zip((0..members.len()).step_by(LANES)) {
                *stops = steps.descend_trees(first + lane, value_of);
            }
            let stops = stops.as_flattened().iter().map(|&stop| stop as usize);
            let Some(output) = self.layout.sole_output else {
                (first..first + members.len())
                    .zip(stops)
                    .for_each(|(tree, stop)| self.add_stop(tree, stop, value_of, scores));
                continue;
            };
            // A sum in a register, unlike one in memory, does not wait for the last store.
            let add = |sum, (member, stop): (&crate::Member, usize)| {
                sum + member.weight * member.tree.values()[stop]
            };
            scores[output] = members.iter().zip(stops).fold(scores[output], add);
        }
    }

    /// Adds the part of one tree.
    #[inline(always)]
    pub(crate) fn add_stop(
        &self,
        tree: usize,
        stop: usize,
        value_of: impl Fn(usize) -> f64,
        scores: &mut [f64],
    ) {
        let (member, steps) = (&self.members()[tree], &self.layout.steps);
        if steps.blends(tree) {
            return member.tree.walk(value_of, |leaf, share| member.add(leaf, share, scores));
        }
        let scores = &mut scores[member.first_output..];
        match member.tree.width() {
            1 => scores[0] += member.weight * member.tree.values()[stop],
            2 => {
                let values = &member.tree.values()[2 * stop..][..2];
                scores[0] += member.weight * values[0];
                scores[1] += member.weight * values[1];
            }
            // A pure leaf saves reading a share for every class.
            _ => match steps.class(tree, stop) {
                (class, true) => scores[class] += member.weight,
                _ => scores
                    .iter_mut()
                    .zip(member.tree.value(stop))
                    .for_each(|(score, value)| *score += member.weight * value),
            },
        }
    }

    /// The least of the trees' answers at or below which lies half of their weight.
    pub(crate) fn median(&self, stops: impl Iterator<Item = usize>) -> f64 {
        let answer =
            |(member, stop): (&crate::Member, usize)| (member.tree.values()[stop], member.weight);
        let mut answers =
            SmallVec::<_, 256>::from_iter(self.members().iter().zip(stops).map(answer));
        let mut lacking = answers.iter().map(|answer| answer.1).sum::<f64>() * (0.5 - TIE);
        answers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let median = answers.iter().find(|(_, weight)| {
            lacking -= weight;
            lacking <= 0.0
        });
        median.or(answers.last()).map_or(f64::NAN, |answer| answer.0)
    }
}
