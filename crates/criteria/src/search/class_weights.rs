//! The scorer for many classes with weights, or with a criterion of unknown shape.
//!
//! With `l` the moved weight of a class, `p` its share of the node and `w` the moved part of the
//! weight `W`, a cut gains `Σ a (l - w p)² / (w (W - w))`: exactly so for Gini with `a = 1`, and at
//! most so for entropy with `a = 1 / (p ln 2)`. A row changes that sum in constant time.

use std::f64::consts::LN_2;

use super::class_pool::ClassNode;
use super::{GainRange, Pool, Scorer, Sides, Spread, Sweep, SweepSpace, refilled, zeroed};
use crate::{ClassCriterion, Shape};

pub(super) struct ClassWeights<'a, C> {
    node: ClassNode<'a, C>,
    /// `a` and `2 a p` for each class.
    scales: &'a [[f64; 2]],
    /// `Σ a p²`.
    squared_shares: f64,
}

impl<'a, C: ClassCriterion> ClassWeights<'a, C> {
    pub fn new(node: ClassNode<'a, C>, buffer: &'a mut Vec<f64>) -> Self {
        let shares = node.totals.iter().map(|total| total / node.weight);
        let scale = |p: f64| if C::SHAPE == Shape::Logarithmic { 1.0 / (p * LN_2) } else { 1.0 };
        let squared_shares = shares.clone().map(|p| scale(p) * p * p).sum();
        let scales = refilled(buffer, shares.flat_map(|p| [scale(p), 2.0 * scale(p) * p]));
        Self { node, scales: scales.as_chunks().0, squared_shares }
    }
}

impl<C: ClassCriterion> Scorer for ClassWeights<'_, C> {
    fn gains(&self) -> GainRange {
        self.node.gains
    }

    fn spread(&self) -> Option<Spread<'_>> {
        self.node.spread
    }

    #[inline]
    fn sweep<'a>(&'a self, space: &'a mut SweepSpace) -> impl Sweep {
        Weighing {
            scorer: self,
            classes: self.node.classes,
            scales: self.scales,
            weights: self.node.weights.unwrap_or_default(),
            moved: zeroed(&mut space.left, self.scales.len()),
            rest: zeroed(&mut space.right, self.scales.len()),
            weight: 0.0,
            squares: 0.0,
            products: 0.0,
            bar: f64::NEG_INFINITY,
        }
    }

    fn pool<'a>(&'a self, space: &'a mut SweepSpace) -> impl Pool {
        self.node.pool(space)
    }
}

struct Weighing<'a, C> {
    scorer: &'a ClassWeights<'a, C>,
    // Copies of the scorer's slices, which can stay in registers.
    classes: &'a [u16],
    scales: &'a [[f64; 2]],
    weights: &'a [f64],
    moved: &'a mut [f64],
    rest: &'a mut [f64],
    weight: f64,
    /// `Σ a l²`.
    squares: f64,
    /// `Σ 2 a p l`.
    products: f64,
    bar: f64,
}

impl<C: ClassCriterion> Sides for Weighing<'_, C> {
    #[inline]
    fn share(&self) -> f64 {
        self.weight / self.scorer.node.weight
    }

    #[inline]
    fn gain(&mut self) -> f64 {
        self.scorer.node.gain(self.moved, self.rest)
    }
}

impl<C: ClassCriterion> Sweep for Weighing<'_, C> {
    #[inline]
    fn add(&mut self, row: usize) {
        let (class, weight) = (usize::from(self.classes[row]), self.weights[row]);
        let (before, [scale, scaled_share]) = (self.moved[class], self.scales[class]);
        self.moved[class] = before + weight;
        self.weight += weight;
        self.squares += scale * weight * (2.0 * before + weight);
        self.products += scaled_share * weight;
    }

    #[inline]
    fn set_bar(&mut self, bar: f64) {
        self.bar = bar;
    }

    #[inline]
    fn may_pass(&self) -> bool {
        // The three terms nearly cancel, so the first is given the benefit of its rounding.
        let linear = self.products - self.weight * self.scorer.squared_shares;
        let spread = self.squares * (1.0 + 1e-11) - self.weight * linear;
        C::SHAPE == Shape::Free
            || spread >= self.bar * self.weight * (self.scorer.node.weight - self.weight)
    }
}
