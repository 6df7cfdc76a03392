//! Offers the best split of a high-cardinality feature, from its sums for each category.
//!
//! Gradients take the place of residuals, and Hessians that of weights. Categories are ordered by
//! their smoothed Newton steps, and a split's gain is discounted as in an exact tree.

use bosket_model::{Route, Test};

use super::category_sums::CategorySum;
use super::fixed::{Cell, Units};
use super::newton::Newton;
use super::store::{Offers, Spot};
use crate::categories::{CategoryMoments, Deviation, SignalEstimator, Smoothing, is_nearly_unique};

/// Late rounds have only small gains left, which noise would often beat with a narrower margin.
const STANDARD_ERRORS: f64 = 2.0;

/// Reusable memory for [`offer_split`].
#[derive(Default)]
pub(super) struct CategoryOrder {
    /// Each category that is not pooled with the missing values: its sort key and its index.
    entries: Vec<(i64, u32)>,
    /// For each category.
    deviations: Vec<Deviation>,
}

pub(super) fn offer_split(
    sums: &[CategorySum],
    newton: &Newton,
    offers: &mut Offers<'_>,
    order: &mut CategoryOrder,
) {
    let units = newton.units;
    if offers.has_smoothing && is_nearly_unique(sums.iter().map(|sum| units.rows(sum.cell))) {
        return;
    }
    let present = sums.iter().fold(Cell::default(), |total, sum| total + sum.cell);
    let mean_step = present.gradient as f64 / units.hessian(present);
    let smoothing = match offers.has_smoothing {
        true => estimate_smoothing(sums, mean_step, units),
        false => None,
    };
    let is_noise = offers.has_smoothing && smoothing.is_none();
    if sums.is_empty() || is_noise && present == newton.total {
        return;
    }
    order.fill(sums, mean_step, units, smoothing, is_noise);

    let CategoryOrder { entries, deviations } = order;
    let total_deviation = Deviation::sum_all(deviations);
    let ordered =
        entries.iter().fold(Cell::default(), |all, entry| all + sums[entry.1 as usize].cell);
    let unordered = newton.total - ordered;
    let (mut best, mut best_score) = (None, f64::NEG_INFINITY);
    // The first `count` entries go left, with the missing and pooled rows on either side.
    for missing_left in [false, true].into_iter().take(1 + usize::from(unordered.mass > 0)) {
        let mut left = if missing_left { unordered } else { Cell::default() };
        let mut left_deviation = Deviation::default();
        for (count, &(_, index)) in (1..).zip(&*entries) {
            left += sums[index as usize].cell;
            left_deviation = left_deviation.add_multiple(1.0, deviations[index as usize]);
            // Separating all categories from the missing values involves no choice among them.
            let [smoothed, held_out] = match count == entries.len() || !offers.has_smoothing {
                true => [1.0; 2],
                false => left_deviation.compute_retained_gain(total_deviation),
            };
            let Some(score) = newton.score_split(left).filter(|_| smoothed > 0.0) else { continue };
            if offers.discount_score(score, smoothed) > best_score {
                best_score = offers.discount_score(score, smoothed);
                best = Some((offers.discount_score(score, held_out), count, left, missing_left));
            }
        }
    }
    let Some((score, left_count, left, mut missing_left)) = best else { return };
    if offers.least_to_tie(score).is_none() {
        return;
    }

    // Unseen categories resemble those of one row.
    let [left_singletons, right_singletons] =
        [&entries[..left_count], &entries[left_count..]].map(|side| {
            side.iter().filter(|entry| units.rows(sums[entry.1 as usize].cell) == 1).count()
        });
    let mut has_missing = unordered.mass > 0;
    if !has_missing && smoothing.is_some() && left_singletons + right_singletons > 0 {
        (has_missing, missing_left) = (true, left_singletons > right_singletons);
    }

    // The side with fewer categories goes left, so that it is the one a reader is shown.
    let is_mirrored = (1..left_count).contains(&(entries.len() - left_count));
    let mut branches = vec![None; sums.len()];
    for (position, &(_, index)) in entries.iter().enumerate() {
        branches[index as usize] = Some(u32::from((position >= left_count) != is_mirrored));
    }
    let route = |(sum, branch): (&CategorySum, _)| Some(Route { level: sum.code, branch: branch? });
    let test = Test::Levels(sums.iter().zip(branches).filter_map(route).collect());
    let left = if is_mirrored { newton.total - left } else { left };
    let spot = Spot::Categories { test, has_missing };
    offers.admit(score, left, missing_left != is_mirrored, spot);
}

/// The rows of a category are taken to share its Hessian and its squared gradients equally.
fn estimate_smoothing(sums: &[CategorySum], mean_step: f64, units: Units) -> Option<Smoothing> {
    let mut estimator = SignalEstimator::default();
    for &CategorySum { cell, squares, .. } in sums {
        let (row_count, weight) = (units.rows(cell), units.hessian(cell));
        let (gradient, row_fraction) = (cell.gradient as f64, (row_count as f64).recip());
        let deviation = gradient - mean_step * weight;
        let within = (units.restore_squares(squares) - gradient * gradient * row_fraction).max(0.0);
        let squared_sum = deviation * deviation;
        let squares = within + squared_sum * row_fraction;
        estimator.add_category(CategoryMoments {
            row_count,
            weight,
            squared_weights: weight * weight * row_fraction,
            squared_sum,
            squares,
            fourth_powers: squares * squares * row_fraction,
        });
    }
    estimator.estimate_smoothing(1.0, STANDARD_ERRORS)
}

impl CategoryOrder {
    fn fill(
        &mut self,
        sums: &[CategorySum],
        mean_step: f64,
        units: Units,
        smoothing: Option<Smoothing>,
        is_noise: bool,
    ) {
        self.entries.clear();
        self.deviations.clear();
        for (index, &CategorySum { cell, .. }) in (0..).zip(sums) {
            let (row_count, weight) = (units.rows(cell), units.hessian(cell));
            let observed = cell.gradient as f64 - mean_step * weight;
            let (reliability, is_pooled) = match smoothing {
                Some(own) => (own.compute_reliability(weight), own.is_pooled(row_count, weight)),
                None => (1.0, is_noise && row_count == 1),
            };
            let smooth = |own: Smoothing| own.smooth_deviation(observed, row_count, weight);
            self.deviations.push(smoothing.map(smooth).unwrap_or_default());
            if !is_pooled {
                self.entries.push((Newton::to_sort_key(observed * reliability / weight), index));
            }
        }
        if !is_noise {
            self.entries.sort_unstable();
        }
    }
}
