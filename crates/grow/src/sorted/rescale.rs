//! Changes the units of targets and weights for the time of the growth.

use bosket_criteria::search::Sample;
use bosket_model::Tree;

use crate::{GrowError, ImpurityScale, Plan};

/// Targets up to this power of two, or down to its inverse, can be squared and summed.
const SAFE_EXPONENT: u32 = 200;

/// The units of the samples, in the user's.
#[derive(Clone, Copy)]
pub(super) struct Rescale {
    target: f64,
    degree: i32,
    weight: f64,
}

impl Rescale {
    /// Brings extreme targets near 1, and weights that are all equal to 1, which is faster.
    pub fn apply(samples: &mut [Sample], degree: Option<i32>) -> Self {
        let largest = samples.iter().map(|sample| sample.target.abs()).fold(0.0, f64::max);
        let exponent = libm::ilogb(largest);
        let is_extreme =
            degree.is_some() && largest > 0.0 && exponent.unsigned_abs() > SAFE_EXPONENT;
        let target = if is_extreme { libm::scalbn(1.0, exponent) } else { 1.0 };
        let first = samples[0].weight;
        let weight = if samples.iter().all(|sample| sample.weight == first) { first } else { 1.0 };
        if (target, weight) != (1.0, 1.0) {
            for sample in samples {
                *sample = Sample { target: sample.target / target, weight: sample.weight / weight };
            }
        }
        Self { target, degree: degree.unwrap_or(0), weight }
    }

    pub fn plan(self, plan: &Plan) -> Plan {
        let weight = if plan.impurity_scale == ImpurityScale::Total { self.weight } else { 1.0 };
        let limit =
            |limit: f64| (0..self.degree).fold(limit / weight, |limit, _| limit / self.target);
        Plan {
            min_gain: limit(plan.min_gain),
            min_impurity: limit(plan.min_impurity),
            ..plan.clone()
        }
    }

    /// An impurity in the user's units, where it may overflow to infinity or underflow to zero.
    pub fn impurity(self, impurity: f64) -> f64 {
        (0..self.degree).fold(impurity, |impurity, _| impurity * self.target)
    }

    pub fn weight(self, weight: f64) -> f64 {
        weight * self.weight
    }

    pub fn restore(self, tree: Tree) -> Result<Tree, GrowError> {
        if (self.target, self.weight) == (1.0, 1.0) {
            return Ok(tree);
        }
        let (mut nodes, mut values) = tree.into_parts();
        for node in &mut nodes {
            (node.weight, node.impurity) = (self.weight(node.weight), self.impurity(node.impurity));
        }
        values.iter_mut().for_each(|value| *value *= self.target);
        Ok(Tree::new(nodes, values)?)
    }
}
