//! Draws of rows with replacement, as a count for each row.

use bosket_data::Dataset;
use bosket_grow::Seed;
use rand::RngExt;

/// Draws rows independently, each with a probability proportional to its weight.
pub(crate) struct Bootstrap {
    row_count: usize,
    /// The rows whose weight is above zero.
    candidates: Vec<u32>,
    /// `None` if all candidates have the same weight.
    distribution: Option<InverseCdf>,
}

impl Bootstrap {
    pub fn new(data: &Dataset<'_>) -> Self {
        let candidates = Vec::from_iter(data.present_rows().map(|row| row as u32));
        let weights = candidates.iter().map(|&row| data.weight(row as usize));
        let first_weight = weights.clone().next();
        let is_uniform = weights.clone().all(|weight| Some(weight) == first_weight);
        let distribution = (!is_uniform).then(|| InverseCdf::new(weights));
        Self { row_count: data.rows(), candidates, distribution }
    }

    /// The number of rows that can be drawn.
    pub fn candidate_count(&self) -> usize {
        self.candidates.len()
    }

    /// How often each row occurs in `draw_count` draws.
    pub fn draw_counts(&self, draw_count: usize, seed: Seed) -> Vec<u32> {
        let (mut counts, mut rng) = (vec![0; self.row_count], seed.rng());
        for _ in 0..draw_count {
            let index = match &self.distribution {
                None => rng.random_range(0..self.candidates.len() as u32) as usize,
                Some(distribution) => distribution.find_index(rng.random()),
            };
            counts[self.candidates[index] as usize] += 1;
        }
        counts
    }
}

/// Inverts a discrete distribution in constant expected time with a guide table. An alias table is
/// as fast, but the rounding of rescaled weights could rearrange it and change the draws.
struct InverseCdf {
    /// Cumulative probabilities. The last is exactly 1.
    cumulative: Vec<f64>,
    /// For each of a power-of-two number of equal intervals of [0, 1), the index of its lower end.
    guide: Vec<u32>,
}

impl InverseCdf {
    fn new(weights: impl Iterator<Item = f64>) -> Self {
        let mut total = 0.0;
        let mut cumulative = Vec::from_iter(weights.map(|weight| {
            total += weight;
            total
        }));
        cumulative.iter_mut().for_each(|sum| *sum /= total);
        let (interval_count, mut index) = (cumulative.len().next_power_of_two(), 0);
        let guide = Vec::from_iter((0..interval_count).map(|interval| {
            index = Self::scan_from(&cumulative, index, interval as f64 / interval_count as f64);
            index as u32
        }));
        Self { cumulative, guide }
    }

    /// The first index whose cumulative probability exceeds `quantile`, which is in [0, 1).
    #[inline]
    fn find_index(&self, quantile: f64) -> usize {
        let start = self.guide[(quantile * self.guide.len() as f64) as usize];
        Self::scan_from(&self.cumulative, start as usize, quantile)
    }

    #[inline]
    fn scan_from(cumulative: &[f64], start: usize, quantile: f64) -> usize {
        start + cumulative[start..].iter().take_while(|&&sum| sum <= quantile).count()
    }
}

/// Draws in proportion to weights, one draw from each of `draws` equal stretches of their sum.
pub(crate) fn in_proportion(weights: &[f64], draws: usize, seed: Seed) -> Vec<f64> {
    let scale = draws as f64 / weights.iter().sum::<f64>();
    let mut rng = seed.rng();
    let offsets = Vec::from_iter((0..draws).map(|_| rng.random::<f32>()));
    let (mut reach, mut drawn) = (0.0, 0);
    Vec::from_iter(weights.iter().map(|weight| {
        reach += weight * scale;
        let whole = (reach as usize).min(draws);
        let is_past =
            offsets.get(whole).is_some_and(|&offset| f64::from(offset) < reach - whole as f64);
        let before = std::mem::replace(&mut drawn, whole + usize::from(is_past));
        (drawn - before) as f64
    }))
}

/// The rows that a tree drew, one bit each.
pub(crate) struct Bag(Vec<u64>);

impl Bag {
    pub fn from_weights(weights: &[f64]) -> Self {
        let pack_bits = |weights: &[f64]| {
            (0..).zip(weights).map(|(bit, &weight)| u64::from(weight > 0.0) << bit).sum()
        };
        Self(weights.chunks(64).map(pack_bits).collect())
    }

    pub fn contains(&self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 == 1
    }
}
