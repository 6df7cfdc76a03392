//! The interface between a criterion and a search for cuts.
//!
//! For each node an [`Objective`] builds a [`Scorer`] suited to the node's targets. The search then
//! starts a [`Sweep`] for each ordered feature, or a [`Pool`] for each categorical one, and moves
//! rows to one side of the cut. All other rows of the node are on the other side.
//!
//! Rows are named by their place among the node's samples, and groups by the order in which they
//! were gathered. As with a slice, an index beyond those is a bug in the caller, and panics.

mod axis;
mod balance;
mod class_counts;
mod class_groups;
mod class_pool;
mod class_weights;
mod classes;
mod grid;
mod medians;
mod regression;
mod residuals;
mod spread;

pub use balance::ZeroGainBalance;
pub use classes::Classes;
pub use medians::{AbsoluteError, weighted_median};
pub use regression::Regression;
pub use spread::{Spread, Tally, Terms};

use crate::CriterionError;

/// One training row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    /// A number, or the code of a class.
    pub target: f64,
    /// Above zero.
    pub weight: f64,
}

/// What the weights of some samples have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weights {
    /// All are 1.
    Ones,
    /// All are whole and fit 16 bits, and their sum fits 31.
    Counts,
    /// Nothing.
    Any,
}

impl Weights {
    /// The narrowest kind that holds for these samples, and so for any part of them.
    pub fn of(samples: &[Sample]) -> Self {
        let weights = || samples.iter().map(|sample| sample.weight);
        if weights().all(|weight| weight == 1.0) {
            return Self::Ones;
        }
        let are_whole = weights().all(|weight| weight == f64::from(weight as u16));
        if are_whole && weights().sum::<f64>() < f64::from(i32::MAX) {
            Self::Counts
        } else {
            Self::Any
        }
    }
}

/// What is known about a node before it is searched.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Summary {
    /// The number of rows.
    pub rows: usize,
    /// Their total weight.
    pub weight: f64,
    /// Their impurity, per unit of weight.
    pub impurity: f64,
    /// Whether all targets are equal.
    pub is_pure: bool,
    /// What the mean loses by being rounded to one `f64`.
    pub remainder: f64,
}

/// A node that is about to be searched.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    /// Its rows: at least two, which differ in their targets.
    pub samples: &'a [Sample],
    /// What all their weights have in common.
    pub weights: Weights,
    /// What [`Objective::summarize`] returned for them.
    pub summary: &'a Summary,
    /// What [`Objective::summarize`] wrote for them.
    pub value: &'a [f64],
}

/// A criterion together with the way its sums are kept: [`Classes`], [`Regression`] or
/// [`AbsoluteError`].
pub trait Objective: Send + Sync {
    /// See [`RegressionCriterion::DEGREE`](crate::RegressionCriterion::DEGREE).
    const DEGREE: Option<i32>;

    /// What is known about the criterion's gains.
    const SHAPE: crate::Shape = crate::Shape::Free;

    /// Checks the targets of a whole tree, which are classes or numbers, and gets ready for them.
    fn prepare(&mut self, samples: &[Sample], are_classes: bool) -> Result<(), CriterionError>;

    /// Describes a node of at least one row, and writes what it predicts: the share of each class,
    /// or one number.
    fn summarize(&self, samples: &[Sample], value: &mut [f64]) -> Summary;

    /// Builds a scorer for a node and runs `job` with it.
    fn score<J: Job>(&self, node: Subject<'_>, space: &mut NodeSpace, job: J) -> J::Output;
}

/// Work to do with a scorer. It is a trait, not a closure, because the scorer's type varies.
pub trait Job {
    /// What the work yields.
    type Output;

    /// Does the work.
    fn run(self, scorer: &impl Scorer) -> Self::Output;
}

/// Scores the cuts of one node. Gains are per unit of the node's weight.
pub trait Scorer: Sync {
    /// What can be said of all gains in this node.
    fn gains(&self) -> GainRange;

    /// The rows in a form from which many gains can be bounded at once, if there is one.
    fn spread(&self) -> Option<Spread<'_>> {
        None
    }

    /// Starts moving single rows, with none moved.
    fn sweep<'a>(&'a self, space: &'a mut SweepSpace) -> impl Sweep;

    /// Starts moving groups of rows, with none gathered.
    fn pool<'a>(&'a self, space: &'a mut SweepSpace) -> impl Pool;
}

/// The scale of the gains in a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GainRange {
    /// Gains that differ by less than this differ only by rounding.
    pub noise: f64,
    /// No cut gains more.
    pub most: f64,
}

impl GainRange {
    fn new(impurity: f64, shape: crate::Shape) -> Self {
        let most = if shape == crate::Shape::Free { f64::INFINITY } else { impurity };
        Self { noise: 1e-13 * impurity.abs(), most }
    }
}

/// A cut between the rows that were moved and the rest.
pub trait Sides {
    /// The share of the node's weight that was moved.
    fn share(&self) -> f64;

    /// The gain of the cut, which must leave rows on both sides.
    fn gain(&mut self) -> f64;
}

/// Moves rows one at a time.
pub trait Sweep: Sides {
    /// Moves a row.
    fn add(&mut self, row: usize);

    /// Sets the gain that [`Self::may_pass`] asks about.
    fn set_bar(&mut self, bar: f64);

    /// A quick test that is true for every cut whose gain is clearly above the bar.
    fn may_pass(&self) -> bool;
}

/// Moves groups of rows, back and forth.
pub trait Pool: Sides {
    /// Adds a group, without moving it.
    fn gather(&mut self, rows: impl Iterator<Item = usize>);

    /// Moves a group, or moves it back.
    fn shift(&mut self, group: usize, back: bool);

    /// Moves all groups back.
    fn clear(&mut self);

    /// Appends a number for each group, such that groups with similar targets are near each other.
    fn keys(&mut self, keys: &mut Vec<f64>);

    /// Whether the best of all subsets of the groups is sure to be one end of their order by key.
    fn order_is_exact(&self) -> bool;
}

/// Memory that serves one scorer after another.
#[derive(Debug, Default)]
pub struct NodeSpace {
    numbers: Vec<f64>,
    totals: Vec<f64>,
    scaled: Vec<f64>,
    scales: Vec<f64>,
    classes: Vec<u16>,
    places: Vec<u32>,
    tallies: Vec<Tally>,
    grids: Vec<grid::Grid>,
}

/// Memory that serves one sweep or pool after another.
#[derive(Debug, Default)]
pub struct SweepSpace {
    left: Vec<f64>,
    right: Vec<f64>,
    groups: Vec<f64>,
    counts: Vec<u32>,
    members: Vec<u32>,
    class_groups: class_groups::ClassGroups,
}

/// Empties a buffer and fills it with zeros.
#[inline]
fn zeroed<T: Copy + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    buffer.clear();
    buffer.resize(length, T::default());
    buffer
}

/// Empties a buffer and fills it from an iterator.
#[inline]
fn refilled<T>(buffer: &mut Vec<T>, items: impl Iterator<Item = T>) -> &mut [T] {
    buffer.clear();
    buffer.extend(items);
    buffer
}
