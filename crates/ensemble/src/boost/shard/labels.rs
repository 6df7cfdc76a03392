//! The target, weight and scores of each row: training rows first, then held-out ones.

use std::ops::Range;
use std::sync::RwLock;

use bosket_data::Dataset;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::{BLOCK, blocks, read, striped};
use crate::boost::objective::{self, Block};
use crate::boost::{Answer, Objective, Sum};

/// Keeps a weight above zero, however far it is below the greatest.
const LEAST_WEIGHT: f64 = 1e-150;

pub(super) struct Labels {
    pub training: usize,
    /// Where the first row stands among the training rows of all shards.
    pub position: usize,
    pub targets: Vec<f64>,
    /// `None` while all are 1.
    pub weights: Option<Vec<f64>>,
    pub objective: Objective,
    /// For each output. Trees of different outputs add to theirs at the same time.
    pub scores: Vec<RwLock<Vec<f64>>>,
    memos: Vec<f64>,
}

impl Labels {
    pub fn new(parts: [(&Dataset<'_>, &[u32]); 2], position: usize) -> Self {
        let list = |value: fn(&Dataset<'_>, usize) -> f64| {
            let mut values = Vec::with_capacity(parts[0].1.len() + parts[1].1.len());
            for (data, rows) in parts {
                values.extend(rows.iter().map(|&row| value(data, row as usize)));
            }
            values
        };
        let targets = list(|data, row| data.target().value(row));
        let is_weighted = parts.iter().any(|part| part.0.weights().is_some());
        Self {
            training: parts[0].1.len(),
            position,
            weights: is_weighted.then(|| list(|data, row| data.weight(row))),
            objective: Objective::default(),
            scores: Vec::new(),
            memos: vec![0.0; targets.len()],
            targets,
        }
    }

    fn parts(&self) -> [Range<usize>; 2] {
        [0..self.training, self.training..self.targets.len()]
    }

    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    pub fn block(&self, rows: Range<usize>) -> Block<'_, &[f64]> {
        let weights = self.weights.as_ref().map(|weights| &weights[rows.clone()]);
        let memos = self.memos.get(rows.clone()).unwrap_or_default();
        Block { targets: &self.targets[rows], weights, memos }
    }

    pub fn extremes(&self) -> Answer {
        let weights = self.parts().map(|rows| rows.map(|row| self.weight(row)).fold(0.0, f64::max));
        let targets =
            [1.0, -1.0].map(|sign| self.targets.iter().fold(0.0, |top, y| (sign * y).max(top)));
        let counts = self.parts().map(|rows| rows.len() as u64).into();
        Answer { counts, peaks: [weights, targets].concat(), ..Answer::default() }
    }

    pub fn rescale(&mut self, target_unit: f64, weight_units: [f64; 2]) {
        self.targets.iter_mut().for_each(|target| *target /= target_unit);
        if self.weights.is_none() && weight_units.iter().all(|&unit| unit <= 1.0) {
            return;
        }
        let (mut weights, mut is_weighted) = (Vec::new(), false);
        for (rows, unit) in self.parts().into_iter().zip(weight_units) {
            is_weighted |= rows.clone().any(|row| self.weight(row) != unit);
            weights.extend(rows.map(|row| (self.weight(row) / unit).max(LEAST_WEIGHT)));
        }
        self.weights = is_weighted.then_some(weights);
    }

    pub fn totals(&self, classes: Option<usize>) -> Answer {
        let mut terms = vec![Vec::new(); 2 + classes.unwrap_or(1)];
        let mut sums = vec![Sum::default(); terms.len()];
        let mut add = |place: usize, term: f64| {
            terms[place].push(term);
            if terms[place].len() == BLOCK {
                sums[place].add(&terms[place]);
                terms[place].clear();
            }
        };
        for (row, &target) in self.targets.iter().enumerate() {
            let (weight, is_held_out) = (self.weight(row), row >= self.training);
            add(is_held_out.into(), weight);
            match classes {
                _ if is_held_out => {}
                Some(_) => add(2 + target as usize, weight),
                None => add(2, weight * target),
            }
        }
        sums.iter_mut().zip(terms).for_each(|(sum, terms)| sum.add(&terms));
        Answer { sums, ..Answer::default() }
    }

    pub fn start(&mut self, objective: Objective, scores: &[f64]) {
        self.objective = objective;
        self.scores = scores.iter().map(|&score| vec![score; self.targets.len()].into()).collect();
    }

    pub fn loss(&mut self, stripes: &[Range<usize>]) -> Answer {
        let mut memos = std::mem::take(&mut self.memos);
        let guards = Vec::from_iter(self.scores.iter().map(read));
        let of_stripe = |(first, memos): (usize, &mut [f64])| {
            let (mut sums, mut losses, mut scores) =
                (vec![Sum::default(); 2], [0.0; BLOCK], Vec::new());
            for (rows, memos) in blocks(first, memos) {
                let losses = &mut losses[..rows.len()];
                scores.clear();
                scores.extend(guards.iter().map(|scores| &scores[rows.clone()]));
                let Block { targets, weights, .. } = self.block(rows);
                let (objective, block) = (self.objective, Block { targets, weights, memos });
                dispatch!(Level::new(), _ => objective::losses(objective, block, &scores, losses));
                sums[usize::from(first >= self.training)].add(losses);
            }
            Answer { sums, ..Answer::default() }
        };
        let answers = striped(stripes, &mut memos).into_par_iter().map(of_stripe);
        let answer = answers.reduce_with(Answer::merge).unwrap_or_else(|| of_stripe((0, &mut [])));
        self.memos = memos;
        answer
    }
}
