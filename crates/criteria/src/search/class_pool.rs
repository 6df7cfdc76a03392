//! What the scorers for many classes share: the node's classes, and the moving of groups.

use super::axis::project_on_main_axis;
use super::class_groups::ClassGroups;
use super::{GainRange, Pool, Sides, Spread, SweepSpace, zeroed};
use crate::ClassCriterion;

/// A node whose classes have been numbered from 0.
pub(super) struct ClassNode<'a, C> {
    pub criterion: &'a C,
    pub classes: &'a [u16],
    /// `None` if all are 1.
    pub weights: Option<&'a [f64]>,
    pub totals: &'a [f64],
    pub weight: f64,
    pub gains: GainRange,
    pub spread: Option<Spread<'a>>,
}

impl<C: ClassCriterion> ClassNode<'_, C> {
    /// The gain of moving these class weights. `rest` is overwritten.
    #[inline]
    pub fn gain(&self, moved: &[f64], rest: &mut [f64]) -> f64 {
        for ((rest, total), moved) in rest.iter_mut().zip(self.totals).zip(moved) {
            *rest = total - moved;
        }
        self.criterion.gain(self.totals, moved, rest)
    }

    pub fn pool<'a>(&'a self, space: &'a mut SweepSpace) -> impl Pool {
        space.class_groups.reset(self.totals.len());
        let moved = zeroed(&mut space.left, self.totals.len());
        let rest = zeroed(&mut space.right, self.totals.len());
        ClassPool { node: self, groups: &mut space.class_groups, moved, rest }
    }
}

struct ClassPool<'a, C> {
    node: &'a ClassNode<'a, C>,
    groups: &'a mut ClassGroups,
    moved: &'a mut [f64],
    rest: &'a mut [f64],
}

impl<C: ClassCriterion> Sides for ClassPool<'_, C> {
    fn share(&self) -> f64 {
        self.moved.iter().sum::<f64>() / self.node.weight
    }

    #[inline]
    fn gain(&mut self) -> f64 {
        self.node.gain(self.moved, self.rest)
    }
}

impl<C: ClassCriterion> Pool for ClassPool<'_, C> {
    #[inline]
    fn gather(&mut self, rows: impl Iterator<Item = usize>) {
        let ClassNode { classes, weights, .. } = self.node;
        self.groups.push(rows.map(|row| (classes[row].into(), weights.map_or(1.0, |w| w[row]))));
    }

    #[inline]
    fn shift(&mut self, group: usize, back: bool) {
        let sign = if back { -1.0 } else { 1.0 };
        for &(class, weight) in self.groups.get(group) {
            self.moved[class] += sign * weight;
        }
    }

    fn clear(&mut self) {
        self.moved.fill(0.0);
    }

    fn keys(&mut self, keys: &mut Vec<f64>) {
        project_on_main_axis(self.groups, keys);
    }

    fn order_is_exact(&self) -> bool {
        false
    }
}
