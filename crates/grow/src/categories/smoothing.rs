//! Estimates how much of the variation between a node's categories would recur in new rows.
//!
//! The best subset of many categories fits noise, so its training gain overstates its value. Let
//! `r` be a row's target minus the node's mean and `w` its weight. In a category of weight `W`, the
//! square of `S = Σ w r` consists of each row's own square, `Q = Σ (w r)²`, and of products of two
//! different rows. Only the products test one row on another, as in leave-one-out validation, so
//! `Σ (S² - Q) / W` over the categories has a mean of zero for a random column.
//!
//! That sum, less a margin for its standard error, gives the variance `τ²` of the true category means. A
//! category's mean is then shrunk towards the node's by the factor `W / (W + λ)`, where `λ` is the
//! noise variance over `τ²`: the best linear predictor of a random-effects model. Classes are
//! indicator vectors. The cost is one pass over the node's rows.

use bosket_criteria::search::Sample;

/// Sums over the rows of one category in one node, in the notation above.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CategoryMoments {
    pub row_count: usize,
    /// `W`.
    pub weight: f64,
    /// `Σ w²`.
    pub squared_weights: f64,
    /// `S²`.
    pub squared_sum: f64,
    /// `Q`.
    pub squares: f64,
    /// `Σ (w r)⁴`.
    pub fourth_powers: f64,
}

/// Accumulates the leave-one-out statistic over the categories of a node.
#[derive(Default)]
pub(crate) struct SignalEstimator {
    signal: f64,
    /// The variance of `signal` for a random column.
    null_variance: f64,
    /// The expectation of `signal` divided by `τ²`.
    pair_weight: f64,
    weight: f64,
    squared_weights: f64,
    squares: f64,
}

impl SignalEstimator {
    #[inline]
    pub fn add_category(&mut self, moments: CategoryMoments) {
        let CategoryMoments { weight, squared_weights, squares, .. } = moments;
        self.weight += weight;
        self.squared_weights += squared_weights;
        self.squares += squares;
        if moments.row_count > 1 && weight > 0.0 {
            let reciprocal = weight.recip();
            self.signal += (moments.squared_sum - squares) * reciprocal;
            self.pair_weight += weight - squared_weights * reciprocal;
            let products = (squares * squares - moments.fourth_powers).max(0.0);
            self.null_variance += 2.0 * products * reciprocal * reciprocal;
        }
    }

    /// `None` if the categories are indistinguishable from noise. `dimensions` is the effective
    /// number of independent components of a residual, and `standard_errors` how many of those are
    /// subtracted from the signal.
    pub fn estimate_smoothing(&self, dimensions: f64, standard_errors: f64) -> Option<Smoothing> {
        let standard_error = (self.null_variance / dimensions).sqrt();
        let signal_variance = (self.signal - standard_errors * standard_error) / self.pair_weight;
        let noise_variance = (self.squares - signal_variance * self.squared_weights) / self.weight;
        let prior_weight = noise_variance.max(0.0) / signal_variance;
        (standard_error > 0.0 && signal_variance > 0.0).then_some(Smoothing { prior_weight })
    }
}

/// Shrinks the means of categories towards that of their node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Smoothing {
    /// `λ`.
    prior_weight: f64,
}

impl Smoothing {
    /// The expected fraction of a category's deviation from the node's mean that is real.
    #[inline]
    pub fn compute_reliability(self, weight: f64) -> f64 {
        weight / (weight + self.prior_weight).max(f64::MIN_POSITIVE)
    }

    /// Whether a category counts as unseen: it has one row, whose target is mostly noise.
    #[inline]
    pub fn is_pooled(self, row_count: usize, weight: f64) -> bool {
        row_count == 1 && weight < self.prior_weight
    }

    /// What remains of one category's `observed` deviation.
    #[inline]
    pub fn smooth_deviation(self, observed: f64, row_count: usize, weight: f64) -> Deviation {
        let is_pooled = self.is_pooled(row_count, weight);
        let smoothed = if is_pooled { 0.0 } else { observed * self.compute_reliability(weight) };
        Deviation { observed, smoothed, held_out: if row_count > 1 { smoothed } else { 0.0 } }
    }
}

/// The weighted sum of the residuals of some categories.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Deviation {
    pub observed: f64,
    /// The part that is expected to be real.
    pub smoothed: f64,
    /// The same without the categories of one row. Without that row they would be unseen, so they
    /// stand for the new rows that gain nothing.
    pub held_out: f64,
}

impl Deviation {
    #[inline]
    pub fn add_multiple(self, factor: f64, other: Self) -> Self {
        Self {
            observed: self.observed + factor * other.observed,
            smoothed: self.smoothed + factor * other.smoothed,
            held_out: self.held_out + factor * other.held_out,
        }
    }

    pub fn sum_all(deviations: &[Self]) -> Self {
        deviations.iter().fold(Self::default(), |total, &own| total.add_multiple(1.0, own))
    }

    /// The fractions of the training gain that remain when these categories are split from the
    /// others in `total`. The first selects among a feature's splits, and the second among features.
    #[inline]
    pub fn compute_retained_gain(self, total: Self) -> [f64; 2] {
        let Self { smoothed, held_out, .. } = self.add_multiple(-0.5, total);
        let scale = self.observed.recip();
        [smoothed * scale, held_out * scale].map(|ratio| match ratio > 0.0 {
            true => (ratio * ratio).min(1.0),
            false => 0.0,
        })
    }
}

/// Reusable memory for [`Self::estimate_smoothing`].
#[derive(Default)]
pub(crate) struct SmoothingBuffers {
    /// The moments of each category, with weights that sum to 1.
    pub moments: Vec<CategoryMoments>,
    class_fractions: Vec<f64>,
    class_weights: Vec<f64>,
}

impl SmoothingBuffers {
    /// Fills [`Self::moments`] from the rows of each category. `class_count` is `None` for regression.
    pub fn estimate_smoothing<C: Iterator<Item = Sample> + Clone>(
        &mut self,
        categories: impl Iterator<Item = C> + Clone,
        class_count: Option<usize>,
        standard_errors: f64,
    ) -> Option<Smoothing> {
        let total_weight: f64 = categories.clone().flatten().map(|sample| sample.weight).sum();
        let weight_scale = total_weight.recip();
        let normalize =
            move |sample: Sample| Sample { weight: sample.weight * weight_scale, ..sample };
        let categories = categories.map(move |samples| samples.map(normalize));
        self.moments.clear();
        let dimensions = match class_count {
            Some(class_count) => self.add_class_moments(categories, class_count),
            None => self.add_regression_moments(categories),
        };
        let mut estimator = SignalEstimator::default();
        self.moments.iter().for_each(|&moments| estimator.add_category(moments));
        estimator.estimate_smoothing(dimensions, standard_errors)
    }

    fn add_regression_moments<C: Iterator<Item = Sample> + Clone>(
        &mut self,
        categories: impl Iterator<Item = C> + Clone,
    ) -> f64 {
        // Offsets from one target keep their digits when all targets share a large constant.
        let origin = categories.clone().flatten().next().map_or(0.0, |sample| sample.target);
        let (mut mean, mut spread) = (0.0, f64::MIN_POSITIVE);
        for sample in categories.clone().flatten() {
            mean += sample.weight * (sample.target - origin);
            spread = spread.max((sample.target - origin).abs());
        }
        let scale = spread.recip();
        self.moments.extend(categories.map(|samples| {
            let (mut moments, mut sum) = (CategoryMoments::default(), 0.0);
            for sample in samples {
                let residual = (sample.target - origin - mean) * scale;
                sum += sample.weight * residual;
                moments.add_row(sample.weight, residual * residual);
            }
            CategoryMoments { squared_sum: sum * sum, ..moments }
        }));
        1.0
    }

    fn add_class_moments<C: Iterator<Item = Sample> + Clone>(
        &mut self,
        categories: impl Iterator<Item = C> + Clone,
        class_count: usize,
    ) -> f64 {
        let Self { moments, class_fractions: fractions, class_weights } = self;
        fractions.clear();
        fractions.resize(class_count, 0.0);
        class_weights.resize(class_count, 0.0);
        for sample in categories.clone().flatten() {
            fractions[sample.target as usize] += sample.weight;
        }
        let [squares, cubes] =
            fractions.iter().fold([0.0; 2], |[a, b], p| [a + p * p, b + p * p * p]);
        // The norms are expanded, so that a row costs the same however many classes there are.
        moments.extend(categories.map(|samples| {
            let (mut moments, mut class_squares, mut overlap) =
                (CategoryMoments::default(), 0.0, 0.0);
            for Sample { target, weight } in samples.clone() {
                let (fraction, seen) =
                    (fractions[target as usize], &mut class_weights[target as usize]);
                class_squares += weight * (2.0 * *seen + weight);
                *seen += weight;
                overlap += weight * fraction;
                moments.add_row(weight, (1.0 - 2.0 * fraction + squares).max(0.0));
            }
            samples.for_each(|sample| class_weights[sample.target as usize] = 0.0);
            let weight = moments.weight;
            let squared_sum = class_squares - weight * (2.0 * overlap - weight * squares);
            CategoryMoments { squared_sum: squared_sum.max(0.0), ..moments }
        }));
        // tr(C)² / tr(C²) for the covariance matrix C of the class indicators.
        let dimensions =
            (1.0 - squares) * (1.0 - squares) / (squares - 2.0 * cubes + squares * squares);
        dimensions.max(1.0).min(class_count as f64)
    }
}

impl CategoryMoments {
    #[inline]
    fn add_row(&mut self, weight: f64, squared_residual: f64) {
        let square = weight * weight * squared_residual;
        self.row_count += 1;
        self.weight += weight;
        self.squared_weights += weight * weight;
        self.squares += square;
        self.fourth_powers += square * square;
    }
}

#[cfg(test)]
mod tests {
    use bosket_data::bins::lot;

    use super::*;

    fn compute_moments(categories: &[Vec<Sample>], class_count: Option<usize>) -> Vec<[f64; 2]> {
        let mut buffers = SmoothingBuffers::default();
        buffers.estimate_smoothing(
            categories.iter().map(|rows| rows.iter().copied()),
            class_count,
            0.0,
        );
        buffers.moments.iter().map(|moments| [moments.squared_sum, moments.squares]).collect()
    }

    #[test]
    fn class_moments_are_the_sum_of_those_of_the_indicators() {
        let create_sample =
            |row| Sample { target: (lot(1, row) * 4.0).floor(), weight: 0.5 + lot(2, row) };
        let categories = Vec::from_iter(
            (1..12).map(|size| Vec::from_iter((size * 20..size * 21).map(create_sample))),
        );
        let mut expected = vec![[0.0; 2]; categories.len()];
        for class in 0..4 {
            let mut indicators = categories.clone();
            for sample in indicators.iter_mut().flatten() {
                sample.target = f64::from(sample.target == f64::from(class));
            }
            for (sum, moments) in expected.iter_mut().zip(compute_moments(&indicators, None)) {
                *sum = [sum[0] + moments[0], sum[1] + moments[1]];
            }
        }
        let actual = compute_moments(&categories, Some(4));
        for (actual, expected) in actual.as_flattened().iter().zip(expected.as_flattened()) {
            assert!((actual - expected).abs() < 1e-14, "{actual} != {expected}");
        }
    }

    #[test]
    fn prior_weight_recovers_the_ratio_of_noise_to_signal() {
        // Uniform noise of width 2 has four times the variance of uniform means of width 1.
        let categories = (0..4000).map(|category| {
            let create_sample = move |row| Sample {
                target: lot(3, category) + 2.0 * lot(4, category * 20 + row),
                weight: 1.0,
            };
            (0..10).map(create_sample)
        });
        let smoothing = SmoothingBuffers::default().estimate_smoothing(categories, None, 0.0);
        let prior_rows = smoothing.unwrap().prior_weight * 40_000.0;
        assert!((3.6..4.4).contains(&prior_rows), "{prior_rows}");
    }
}
