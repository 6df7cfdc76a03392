//! The scorer for many classes without weights.
//!
//! Gini and entropy both depend on a side only through its size and the sum of one term for each
//! class, `c²` or `c log c`. A row changes one term on each side, however many classes there are.

use super::class_pool::ClassNode;
use super::{GainRange, Pool, Scorer, Sides, Spread, Sweep, SweepSpace, refilled, zeroed};
use crate::{ClassCriterion, Shape};

pub(super) struct ClassCounts<'a, C> {
    node: ClassNode<'a, C>,
    totals: &'a [u32],
    logs: &'a [f64],
    /// The sum of the terms of the whole node.
    terms: f64,
}

impl<'a, C: ClassCriterion> ClassCounts<'a, C> {
    pub fn new(node: ClassNode<'a, C>, logs: &'a [f64], buffer: &'a mut Vec<u32>) -> Self {
        let totals = &*refilled(buffer, node.totals.iter().map(|&total| total as u32));
        let terms = match C::SHAPE {
            Shape::Logarithmic => totals.iter().map(|&count| logs[count as usize]).sum(),
            _ => node.totals.iter().map(|total| total * total).sum(),
        };
        Self { node, totals, logs, terms }
    }
}

impl<C: ClassCriterion> Scorer for ClassCounts<'_, C> {
    fn gains(&self) -> GainRange {
        self.node.gains
    }

    fn spread(&self) -> Option<Spread<'_>> {
        self.node.spread
    }

    #[inline]
    fn sweep<'a>(&'a self, space: &'a mut SweepSpace) -> impl Sweep {
        Counting {
            scorer: self,
            counts: zeroed(&mut space.counts, self.totals.len()),
            moved: 0,
            squares: [0, self.terms as i64],
            logs: self.terms,
            bar: f64::NEG_INFINITY,
        }
    }

    fn pool<'a>(&'a self, space: &'a mut SweepSpace) -> impl Pool {
        self.node.pool(space)
    }
}

struct Counting<'a, C> {
    scorer: &'a ClassCounts<'a, C>,
    counts: &'a mut [u32],
    moved: u32,
    /// For Gini, each side's sum of `c²`.
    squares: [i64; 2],
    /// For entropy, both sides' sum of `c log c`.
    logs: f64,
    /// What [`Self::purity`] must reach.
    bar: f64,
}

impl<C: ClassCriterion> Counting<'_, C> {
    /// The negated cost of the two sides, up to a constant, as a fraction.
    #[inline]
    fn purity(&self, logs: f64) -> (f64, f64) {
        let (moved, rows) = (self.moved as usize, self.scorer.node.classes.len());
        if C::SHAPE == Shape::Logarithmic {
            return (logs - (self.scorer.logs[moved] + self.scorer.logs[rows - moved]), 1.0);
        }
        let (moved, [left, right]) = (f64::from(self.moved), self.squares);
        let rest = self.scorer.node.weight - moved;
        (left as f64 * rest + right as f64 * moved, moved * rest)
    }

    /// The same for the uncut node.
    #[inline]
    fn node_purity(&self) -> f64 {
        let ClassCounts { node, logs, terms, .. } = self.scorer;
        match C::SHAPE {
            Shape::Logarithmic => terms - logs[node.classes.len()],
            _ => terms / node.weight,
        }
    }
}

impl<C: ClassCriterion> Sides for Counting<'_, C> {
    #[inline]
    fn share(&self) -> f64 {
        f64::from(self.moved) / self.scorer.node.weight
    }

    #[inline]
    fn gain(&mut self) -> f64 {
        let ClassCounts { node, totals, logs, .. } = self.scorer;
        // The running sum of logarithms drifts, so it is only good for the quick test.
        let both =
            |(&count, total): (&u32, &u32)| logs[count as usize] + logs[(total - count) as usize];
        let exact = match C::SHAPE {
            Shape::Logarithmic => self.counts.iter().zip(*totals).map(both).sum(),
            _ => 0.0,
        };
        let (purity, divisor) = self.purity(exact);
        (purity / divisor - self.node_purity()) / node.weight
    }
}

impl<C: ClassCriterion> Sweep for Counting<'_, C> {
    #[inline]
    fn add(&mut self, row: usize) {
        let ClassCounts { node, totals, logs, .. } = self.scorer;
        let class = usize::from(node.classes[row]);
        let (left, right) = (self.counts[class], totals[class] - self.counts[class]);
        self.counts[class] = left + 1;
        self.moved += 1;
        if C::SHAPE == Shape::Logarithmic {
            let step = |count: u32| logs[count as usize + 1] - logs[count as usize];
            self.logs += step(left) - step(right - 1);
        } else {
            self.squares[0] += 2 * i64::from(left) + 1;
            self.squares[1] -= 2 * i64::from(right) - 1;
        }
    }

    #[inline]
    fn set_bar(&mut self, bar: f64) {
        self.bar = self.node_purity() + bar * self.scorer.node.weight;
    }

    #[inline]
    fn may_pass(&self) -> bool {
        let (purity, divisor) = self.purity(self.logs);
        purity >= self.bar * divisor
    }
}
