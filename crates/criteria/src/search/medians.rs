//! Absolute error, which is not a function of sums and so has a scorer of its own.
//!
//! Targets are measured as distances from the node's median, below it or above it. If a side of
//! weight `W` has its own median at distance `t`, predicting that median lowers its error by
//!
//! ```text
//! 2 Σ w d + t (2 B - W)
//! ```
//!
//! where the sum is over the side's rows at distances `d < t` in that direction, and `B` is the
//! weight of those at `t` or beyond. Both terms are nonnegative and neither reads a target beyond
//! `t`, so an outlier of any magnitude costs the other rows no precision.
//!
//! For each direction, a Fenwick tree over the distinct distances holds `w` and `w d` of the moved
//! rows. One descent finds `t` in logarithmic time. Rows at the node's median are in neither tree.

use std::array;
use std::ops::Range;

use super::grid::{Grid, WeightScale};
use super::{
    GainRange, Job, NodeSpace, Objective, Pool, Sample, Scorer, Sides, Subject, Summary, Sweep,
    SweepSpace, refilled, zeroed,
};
use crate::CriterionError;

/// Weights that differ by less than this fraction of a side's weight differ only by rounding.
const WEIGHT_TOLERANCE: f64 = 1e-9;

/// The rank of a row whose target is the node's median.
const NO_RANK: u32 = u32::MAX;

/// The objective of a tree that predicts medians: the mean distance of the targets from theirs.
#[derive(Clone, Copy, Debug, Default)]
pub struct AbsoluteError;

/// The target with half the weight on either side, or the middle between two such. NaN for no
/// samples. Sorts the samples.
pub fn weighted_median(samples: &mut [Sample]) -> f64 {
    samples.sort_by(|a, b| a.target.total_cmp(&b.target));
    let half = samples.iter().map(|sample| sample.weight).sum::<f64>() / 2.0;
    let first_past = |goal: f64| {
        let mut weight = 0.0;
        let found = samples.iter().find(|sample| {
            weight += sample.weight;
            weight > goal
        });
        found.or(samples.last()).map_or(f64::NAN, |sample| sample.target)
    };
    // Sums of weights that are equal on paper can differ in their last digits.
    first_past(half * (1.0 - 1e-12)).midpoint(first_past(half * (1.0 + 1e-12)))
}

impl Objective for AbsoluteError {
    const DEGREE: Option<i32> = Some(1);

    fn prepare(&mut self, _: &[Sample], are_classes: bool) -> Result<(), CriterionError> {
        if are_classes { Err(CriterionError::NeedsNumbers) } else { Ok(()) }
    }

    fn summarize(&self, samples: &[Sample], value: &mut [f64]) -> Summary {
        let median = weighted_median(&mut samples.to_vec());
        let weight: f64 = samples.iter().map(|sample| sample.weight).sum();
        let impurity = samples.iter().map(|s| s.weight / weight * (s.target - median).abs()).sum();
        let is_pure = samples.iter().all(|sample| sample.target == median);
        value[0] = median;
        Summary { rows: samples.len(), weight, impurity, is_pure, remainder: 0.0 }
    }

    fn score<J: Job>(&self, node: Subject<'_>, space: &mut NodeSpace, job: J) -> J::Output {
        job.run(&Medians::new(node, space))
    }
}

/// The indices of the Fenwick cells that cover `index`, in a tree of `length` cells.
#[inline]
fn find_covering_cells(index: usize, length: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(index), |cell| Some(cell | (cell + 1)))
        .take_while(move |&cell| cell < length)
}

/// Sums over some of the rows of a node.
struct RankSums<'a> {
    /// Weight and weighted distance: the Fenwick tree below the median, then the one above it.
    cells: &'a mut [[f64; 2]],
    /// The weight below, above and at the node's median.
    weights: [f64; 3],
}

impl<'a> RankSums<'a> {
    fn new(buffer: &'a mut Vec<f64>, rank_count: usize) -> Self {
        Self { cells: zeroed(buffer, 2 * rank_count).as_chunks_mut().0, weights: [0.0; 3] }
    }

    /// Adds a row, or subtracts it if `sign` is -1.
    #[inline]
    fn add_row(&mut self, rows: &RankedRows<'_>, row: usize, sign: f64) {
        let (rank, weight) = (rows.ranks[row], rows.weights[row]);
        if rank == NO_RANK {
            self.weights[2] += sign * weight;
            return;
        }
        let rank = rank as usize;
        let direction = usize::from(rank >= rows.directions[1].start);
        self.weights[direction] += sign * weight;
        let range = rows.directions[direction].clone();
        let (cells, grids) = (&mut self.cells[range.clone()], &rows.grids[range.clone()]);
        let term = weight * rows.distances[rank];
        for index in find_covering_cells(rank - range.start, range.len()) {
            let [weight_sum, term_sum] = cells[index];
            cells[index] = [weight_sum + sign * weight, term_sum + sign * grids[index].snap(term)];
        }
    }

    #[inline]
    fn total_weight(&self) -> f64 {
        self.weights.iter().sum()
    }
}

/// The rows of a node, ranked by direction and then by distance from its median.
struct RankedRows<'a> {
    /// By row.
    ranks: &'a [u32],
    weights: &'a [f64],
    /// By rank.
    distances: &'a [f64],
    /// By Fenwick cell. Each depends only on the distances up to its own, unlike a shared grid,
    /// which an outlier would coarsen.
    grids: &'a [Grid],
    /// The ranks below the median, and those above it.
    directions: [Range<usize>; 2],
}

impl RankedRows<'_> {
    /// The error that a side avoids by predicting its own median in place of the node's.
    #[inline]
    fn compute_error_reduction(
        &self,
        [below, above, at_median]: [f64; 3],
        get_cell: impl Fn(usize) -> [f64; 2],
    ) -> f64 {
        let side_weight = below + above + at_median;
        let tolerance = WEIGHT_TOLERANCE * side_weight;
        let mut excess_weight = 2.0 * below.max(above) - side_weight;
        if excess_weight <= tolerance {
            return 0.0;
        }
        let range = &self.directions[usize::from(above > below)];
        let (mut index, mut nearer_sum) = (0, 0.0);
        for bit in (0..range.len().bit_width()).rev() {
            let next = index + (1 << bit);
            if next < range.len() {
                let [weight, sum] = get_cell(range.start + next - 1);
                let is_nearer = excess_weight - 2.0 * weight > tolerance;
                index += usize::from(is_nearer) << bit;
                excess_weight -= f64::from(is_nearer) * 2.0 * weight;
                nearer_sum += f64::from(is_nearer) * sum;
            }
        }
        2.0 * nearer_sum + self.distances[range.start + index] * excess_weight
    }
}

struct Medians<'a> {
    samples: &'a [Sample],
    rows: RankedRows<'a>,
    all: RankSums<'a>,
    gains: GainRange,
}

impl<'a> Medians<'a> {
    fn new(node: Subject<'a>, space: &'a mut NodeSpace) -> Self {
        let Subject { samples, summary, .. } = node;
        let scale = WeightScale::new(summary.weight);
        let weights = &*refilled(&mut space.numbers, samples.iter().map(|s| scale.snap(s.weight)));
        let ranks = refilled(&mut space.places, samples.iter().map(|_| NO_RANK));
        let (distances, grids) = (&mut space.scales, &mut space.grids);
        distances.clear();
        grids.clear();
        let mut order = Vec::new();
        let directions = [-1.0, 1.0].map(|sign| {
            let all = samples.iter().map(|s| sign * (s.target - node.value[0])).zip(0_usize..);
            let order = refilled(&mut order, all.filter(|&(distance, _)| distance > 0.0));
            // Positive floats sort like their bits.
            order.sort_unstable_by_key(|&(distance, row)| (distance.to_bits(), row));
            let (start, mut prefix_sum) = (distances.len(), 0.0);
            for tied in order.chunk_by(|a, b| a.0 == b.0) {
                for &(distance, row) in tied {
                    ranks[row] = distances.len() as u32;
                    prefix_sum += weights[row] * distance;
                }
                distances.push(tied[0].0);
                grids.push(Grid::new(prefix_sum));
            }
            start..distances.len()
        });

        // The impurity is no scale for rounding errors here, because an outlier dominates it.
        let min_distance = distances.iter().copied().fold(f64::INFINITY, f64::min);
        let noise = 1e-12 * min_distance.min(summary.impurity);
        let rows = RankedRows { ranks, weights, distances, grids, directions };
        let mut all = RankSums::new(&mut space.totals, rows.distances.len());
        (0..samples.len()).for_each(|row| all.add_row(&rows, row, 1.0));
        Self { samples, rows, all, gains: GainRange { noise, most: summary.impurity } }
    }

    fn start<'s>(&'s self, space: &'s mut SweepSpace) -> Moving<'s> {
        space.members.clear();
        zeroed(&mut space.counts, 1);
        let moved = RankSums::new(&mut space.left, self.rows.distances.len());
        Moving { node: self, moved, members: &mut space.members, bounds: &mut space.counts }
    }
}

impl Scorer for Medians<'_> {
    fn gains(&self) -> GainRange {
        self.gains
    }

    fn sweep<'a>(&'a self, space: &'a mut SweepSpace) -> impl Sweep {
        self.start(space)
    }

    fn pool<'a>(&'a self, space: &'a mut SweepSpace) -> impl Pool {
        self.start(space)
    }
}

struct Moving<'a> {
    node: &'a Medians<'a>,
    moved: RankSums<'a>,
    /// The rows of all groups, and where each group starts and ends among them.
    members: &'a mut Vec<u32>,
    bounds: &'a mut Vec<u32>,
}

impl Sides for Moving<'_> {
    fn share(&self) -> f64 {
        self.moved.total_weight() / self.node.all.total_weight()
    }

    #[inline]
    fn gain(&mut self) -> f64 {
        let (Medians { rows, all, .. }, moved) = (self.node, &self.moved);
        let rest_weights = array::from_fn(|i| all.weights[i] - moved.weights[i]);
        let get_rest_cell =
            |index: usize| array::from_fn(|i| all.cells[index][i] - moved.cells[index][i]);
        let reduction = rows.compute_error_reduction(moved.weights, |index| moved.cells[index])
            + rows.compute_error_reduction(rest_weights, get_rest_cell);
        reduction / all.total_weight()
    }
}

impl Sweep for Moving<'_> {
    #[inline]
    fn add(&mut self, row: usize) {
        self.moved.add_row(&self.node.rows, row, 1.0);
    }

    fn set_bar(&mut self, _: f64) {}

    fn may_pass(&self) -> bool {
        true
    }
}

impl Pool for Moving<'_> {
    fn gather(&mut self, rows: impl Iterator<Item = usize>) {
        self.members.extend(rows.map(|row| row as u32));
        self.bounds.push(self.members.len() as u32);
    }

    fn shift(&mut self, group: usize, back: bool) {
        for member in self.bounds[group]..self.bounds[group + 1] {
            let row = self.members[member as usize] as usize;
            self.moved.add_row(&self.node.rows, row, if back { -1.0 } else { 1.0 });
        }
    }

    fn clear(&mut self) {
        self.moved.cells.fill([0.0; 2]);
        self.moved.weights = [0.0; 3];
    }

    fn keys(&mut self, keys: &mut Vec<f64>) {
        let mut samples = Vec::new();
        keys.extend(self.bounds.windows(2).map(|bounds| {
            let rows = self.members[bounds[0] as usize..bounds[1] as usize].iter();
            weighted_median(refilled(
                &mut samples,
                rows.map(|&row| self.node.samples[row as usize]),
            ))
        }));
    }

    fn order_is_exact(&self) -> bool {
        false
    }
}
