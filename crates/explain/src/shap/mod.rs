//! Exact Shapley values of a sum of trees, by quadrature.
//!
//! A known feature follows the row, and an unknown one follows every branch by its share of the
//! training weight. So for each feature on a leaf's path there is a share `known` of the row and a
//! share `cover` of the weight that pass its tests. A Shapley value is the mean marginal gain when
//! each other feature is known with chance `t`, integrated over `t` from 0 to 1. A leaf thus gives
//! each of its features
//!
//! ```text
//! value * ∫ reach(t) * (known - cover) / mix(t) dt,    mix(t) = t known + (1 - t) cover,
//! ```
//!
//! where `reach` is the product of all the path's mixes. The integrand is a polynomial, so a few
//! Gauss-Legendre points give it exactly. Every mix lies between 0 and 1, so unlike the
//! polynomial's coefficients nothing grows with the depth.

mod quadrature;
mod sweep;
mod tour;

use std::collections::BTreeMap;

use bosket_data::memory::try_zeroed_vec;
use bosket_model::{Bound, Input, Link, Model, PredictError};
use ndarray::Array3;
use rayon::prelude::*;

use crate::ExplainError;
use quadrature::Point;
use sweep::Sweep;
use tour::Tour;

/// Rows in a block, and in one of an input too short to give each thread some of those.
const LANES: usize = 32;
const FEW_LANES: usize = 8;

/// A model, prepared for computing SHAP values (path-dependent TreeSHAP).
///
/// The values explain the model's scores before its [`Link`]: the number or the probabilities of a
/// tree or forest, and logarithms where the link is [`Link::Exp`] or [`Link::Softmax`].
#[derive(Clone, Debug)]
pub struct Shap<'a> {
    model: &'a Model,
    tours: Vec<Tour<'a>>,
    /// The points of each size of quadrature that some tree needs.
    quadratures: BTreeMap<usize, Vec<Point>>,
    base: Vec<f64>,
}

impl<'a> Shap<'a> {
    /// Prepares a model, unless it is no sum of trees.
    pub fn new(model: &'a Model) -> Result<Self, ExplainError> {
        if model.link() == Link::Median {
            return Err(ExplainError::NotASum);
        }
        let used = model.used_features();
        let tour = |depths: &mut Vec<u32>, member| Tour::new(member, used, depths);
        let tours: Vec<_> =
            model.members().par_iter().map_init(|| vec![0; used.len()], tour).collect();
        let (mut base, mut quadratures) = (model.base().to_vec(), BTreeMap::new());
        for tour in &tours {
            let scores = base[tour.member.first_output..].iter_mut();
            scores.zip(&tour.mean).for_each(|(score, mean)| *score += mean);
            quadratures.entry(tour.points).or_insert_with(|| quadrature::points(tour.points));
        }
        Ok(Self { model, tours, quadratures, base })
    }

    /// The scores when no feature is known: one for each class, or one for regression.
    pub fn base(&self) -> &[f64] {
        &self.base
    }

    /// What each feature adds to [`Self::base`], indexed by row, feature and class. Regression has
    /// one class. Rows are shared out in the current rayon pool.
    pub fn values(&self, input: impl Input) -> Result<Array3<f64>, ExplainError> {
        self.values_until(input, &|| false)
    }

    /// Like [`Self::values`], but fails once `is_cancelled` returns `true`.
    #[doc(hidden)]
    pub fn values_until(
        &self,
        input: impl Input,
        is_cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Array3<f64>, ExplainError> {
        let input = input.bind(self.model)?;
        let shape = [input.rows(), self.model.schema().features().len(), self.base.len()];
        let mut values = try_zeroed_vec(&shape).map_err(PredictError::OutOfMemory)?;
        match input.rows() <= LANES / 2 * rayon::current_num_threads() {
            true => self.fill::<FEW_LANES>(&input, &mut values, is_cancelled)?,
            false => self.fill::<LANES>(&input, &mut values, is_cancelled)?,
        }
        Ok(Array3::from_shape_vec(shape, values).expect("`values` was allocated for `shape`"))
    }

    fn fill<const N: usize>(
        &self,
        input: &impl Bound,
        cells: &mut [f64],
        is_cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<(), PredictError> {
        let (used, outputs) = (self.model.used_features(), self.base.len());
        let width = self.model.schema().features().len() * outputs;
        let blocks = cells.par_chunks_mut(N * width);
        let start = || (Sweep::<N>::new(used.len(), outputs), Vec::new());
        blocks.enumerate().try_for_each_init(start, |(sweep, buffer), (index, out)| {
            let sweep = sweep.as_mut().map_err(|error| PredictError::OutOfMemory(*error))?;
            let rows = out.len() / width;
            let block = input.block(index * N..index * N + rows, buffer);
            // Spare lanes repeat the last row.
            sweep.load(|lane, slot| block.value(lane.min(rows - 1), used[slot]));
            for tour in &self.tours {
                if is_cancelled() {
                    return Err(PredictError::Cancelled);
                }
                sweep.add(tour, &self.quadratures[&tour.points]);
            }
            for (lane, row) in out.chunks_exact_mut(width).enumerate() {
                for (feature, credits) in used.iter().zip(sweep.credits()) {
                    let cells = row[feature * outputs..].iter_mut();
                    cells.zip(credits).for_each(|(cell, credit)| *cell = credit[lane]);
                }
            }
            Ok(())
        })
    }
}
