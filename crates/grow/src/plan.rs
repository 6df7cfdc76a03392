//! The limits and choices that shape one tree.

use bosket_data::Column;
use bosket_data::bins::{compute_observed_threshold, margin, midpoint};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// How to grow a tree. The default sets no limit. Any values are safe, if not useful.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The most splits on a path.
    pub max_depth: usize,
    /// The most leaves. With a limit, the node that gains most is split first. A node whose multiway
    /// split would exceed the limit stays a leaf.
    pub max_leaves: Option<usize>,
    /// How many features each node draws. Those that are constant in it do not count, and more are
    /// drawn while none offers a cut.
    pub max_features: usize,
    /// A node with fewer rows is a leaf.
    pub min_rows_to_split: usize,
    /// The fewest rows in a leaf.
    pub min_leaf_rows: usize,
    /// The least share of all weight in a leaf.
    pub min_leaf_share: f64,
    /// A split that gains less is not made. At zero, every split is.
    pub min_gain: f64,
    /// A node with less impurity is a leaf.
    pub min_impurity: f64,
    /// What the two limits above measure.
    pub impurity_scale: ImpurityScale,
    /// Where a threshold lies between two values.
    pub threshold: Threshold,
    /// Which sets of levels may be split off.
    pub categorical_split: CategoricalSplit,
    /// Whether a split on many categories competes by its estimated gain on new rows, and not by its
    /// gain on the training rows.
    pub category_smoothing: bool,
    /// Decides the draws of features.
    pub seed: Seed,
    /// The least work, in cells, that is handed to another thread. It does not change the tree.
    #[doc(hidden)]
    pub grain: usize,
    /// An exact store compares the rows of a node pairwise, in place of keeping them sorted, up to
    /// this many, or more where that is quicker. It does not change the tree.
    #[doc(hidden)]
    pub pairwise_rows: usize,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            max_depth: usize::MAX,
            max_leaves: None,
            max_features: usize::MAX,
            min_rows_to_split: 2,
            min_leaf_rows: 1,
            min_leaf_share: 0.0,
            min_gain: 0.0,
            min_impurity: 0.0,
            impurity_scale: ImpurityScale::Share,
            threshold: Threshold::Midpoint,
            categorical_split: CategoricalSplit::Subset,
            category_smoothing: true,
            seed: Seed(0),
            grain: 4096,
            pairwise_rows: 24,
        }
    }
}

/// What an impurity is multiplied by before it is compared with a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImpurityScale {
    /// The node's share of all weight.
    Share,
    /// Nothing.
    Node,
    /// The node's weight, which turns a variance into a sum of squared errors.
    Total,
}

/// Where a threshold lies between the two training values that it separates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Threshold {
    /// Halfway.
    Midpoint,
    /// On the lower one.
    Observed,
}

impl Threshold {
    /// The test that sends the value `low` of a column left, and `high` right.
    #[inline]
    pub(crate) fn between(self, column: &Column<'_>, low: f64, high: f64) -> bosket_model::Test {
        let threshold = match (self, column) {
            (Self::Midpoint, _) => midpoint(low, high),
            (Self::Observed, Column::F32(_)) => compute_observed_threshold(low as f32),
            (Self::Observed, _) => low,
        };
        let margin = margin(low, threshold, high);
        // Adding zero turns -0 into 0.
        bosket_model::Test::AtMost { threshold: threshold + 0.0, margin }
    }
}

/// Which sets of levels a categorical split may choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CategoricalSplit {
    /// Any.
    Subset,
    /// Single levels.
    OneVsRest,
}

/// A source of random numbers. Parts of a job derive theirs from their position, so that threads
/// cannot change a model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seed(pub u64);

impl Seed {
    /// The seed of the part at `index`.
    #[inline]
    pub fn child(self, index: usize) -> Self {
        Self(self.rng().next_u64().wrapping_add(index as u64))
    }

    /// A generator that gives the same numbers on every platform.
    #[inline]
    #[doc(hidden)]
    pub fn rng(self) -> impl Rng {
        Xoshiro256PlusPlus::seed_from_u64(self.0)
    }
}
