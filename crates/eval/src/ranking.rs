//! The area under the ROC curve of each class against the rest, in O(rows) memory.
//!
//! Each class keeps the sorted probabilities that its own rows (its positives) were given. A pass
//! over all probabilities then looks up, for each other row, the fraction of positives that rank
//! above it. The area is the weighted mean of those fractions.

use rayon::prelude::*;

use crate::EvalError;
use crate::evaluation::Row;

/// The pass over a block is parallel from this many probabilities on.
const MIN_PARALLEL_VALUES: usize = 1 << 14;

pub(crate) struct RocAccumulator {
    /// One for each class that occurs, or only for the second class of two.
    curves: Vec<ClassCurve>,
}

struct ClassCurve {
    class: usize,
    /// The distinct probabilities of the positives, in ascending order.
    thresholds: Vec<f64>,
    /// The fraction of the positives' weight at or above each threshold, followed by 0.
    recalls: Vec<f64>,
    /// The weight of the negatives so far, each times the fraction of positives above it.
    ordered_weight: f64,
    negative_weight: f64,
}

impl RocAccumulator {
    /// `output_count` is the number of classes that have probabilities, of `class_count`.
    pub fn new(rows: &[Row], class_count: usize, output_count: usize) -> Result<Self, EvalError> {
        let mut positives = vec![Vec::new(); class_count];
        for row in rows {
            positives[row.target as usize].push((row.target_probability, row.weight));
        }
        let mut classes = Vec::from_iter(positives.into_iter().enumerate());
        classes.retain(|(_, positives)| !positives.is_empty());
        if classes.len() < 2 {
            return Err(EvalError::OneClass);
        }
        if class_count == 2 && output_count == 2 {
            // Both classes rank the rows alike.
            classes.remove(0);
        }
        let curves = classes.into_par_iter().map(|(class, rows)| ClassCurve::new(class, rows));
        Ok(Self { curves: curves.collect() })
    }

    /// Adds consecutive rows, given equally many probabilities for each.
    pub fn add_rows(&mut self, rows: &[Row], probabilities: &[f64]) {
        let task_count = match probabilities.len() < MIN_PARALLEL_VALUES {
            true => 1,
            false => rayon::current_num_threads(),
        };
        let (output_count, chunk_size) =
            (probabilities.len() / rows.len(), self.curves.len().div_ceil(task_count));
        self.curves.par_chunks_mut(chunk_size).for_each(|curves| {
            for (row, probabilities) in rows.iter().zip(probabilities.chunks_exact(output_count)) {
                for curve in curves.iter_mut().filter(|curve| curve.class != row.target as usize) {
                    let probability = probabilities.get(curve.class).copied().unwrap_or(0.0);
                    curve.add_negative(probability, row.weight);
                }
            }
        });
    }

    /// The mean of the classes' areas, once every row has been added.
    pub fn compute_area(&self) -> f64 {
        let areas = self.curves.iter().map(|curve| curve.ordered_weight / curve.negative_weight);
        areas.sum::<f64>() / self.curves.len() as f64
    }
}

impl ClassCurve {
    fn new(class: usize, mut positives: Vec<(f64, f64)>) -> Self {
        positives.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let (mut thresholds, mut recalls, mut total_weight) = (Vec::new(), vec![0.0], 0.0);
        for ties in positives.chunk_by(|a, b| a.0 == b.0) {
            total_weight += ties.iter().map(|&(_, weight)| weight).sum::<f64>();
            thresholds.push(ties[0].0);
            recalls.push(total_weight);
        }
        thresholds.reverse();
        recalls.reverse();
        recalls.iter_mut().for_each(|weight| *weight /= total_weight);
        Self { class, thresholds, recalls, ordered_weight: 0.0, negative_weight: 0.0 }
    }

    /// A tie with a positive counts half.
    #[inline]
    fn add_negative(&mut self, probability: f64, weight: f64) {
        self.negative_weight += weight;
        // With many classes, most negatives are below every positive.
        if probability < self.thresholds[0] {
            self.ordered_weight += weight;
            return;
        }
        let above = self.thresholds.partition_point(|&threshold| threshold <= probability);
        let at_or_above = above - usize::from(self.thresholds[above - 1] == probability);
        self.ordered_weight += weight * self.recalls[above].midpoint(self.recalls[at_or_above]);
    }
}
