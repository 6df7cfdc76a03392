//! All that passes between the side that grows trees and the side that holds rows.
//!
//! Trees of several classes can grow at once, each in a `slot` of its own.

use bosket_grow::binned::{CategorySums, Histogram, Scale};
use bosket_model::{Rule, Tree};
use serde::{Deserialize, Serialize};

use super::{Objective, Sum};

/// One round trip: the orders since the last one, and a question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// To be carried out first, in this order.
    pub orders: Vec<Order>,
    /// To be answered then.
    pub question: Question,
}

/// A change to the rows, which needs no answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    /// Divide targets and weights by these units, so that no sum can overflow.
    Rescale {
        /// For all targets.
        target: f64,
        /// For the weights of training rows and of held-out rows.
        weights: [f64; 2],
    },
    /// Give every row the same scores.
    Start {
        /// The loss from now on.
        objective: Objective,
        /// One for each tree of a round.
        scores: Vec<f64>,
    },
    /// Divide a node between the nodes `first_child` and `first_child + 1`.
    Divide {
        /// The tree.
        slot: usize,
        /// The node's number.
        node: u32,
        /// Which rows go where.
        rule: Rule,
        /// The number of the left child.
        first_child: u32,
    },
    /// Add a finished tree to the scores of all rows.
    Finish {
        /// Where it grew.
        slot: usize,
        /// Its splits, for the rows that took no part.
        tree: std::sync::Arc<Tree>,
        /// For each of its nodes, the number that it had while growing, and what it adds.
        steps: Vec<(u32, f64)>,
    },
}

/// Something to work out. Each says what the lists of its [`Answer`] hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// Counts: training and held-out rows. Peaks: the weights of each, the target, and minus the
    /// target.
    Extremes,
    /// Sums: the weight of training and of held-out rows, and then the training weight of each
    /// class, or the weighted sum of training targets.
    Totals {
        /// How many classes there are, if any.
        classes: Option<usize>,
    },
    /// Sums: the weighted loss of training and of held-out rows. It comes before each round.
    Loss,
    /// Starts a tree. Counts: the rows of its root. Peaks: their gradients' size, and Hessians.
    Slopes {
        /// Where the tree grows.
        slot: usize,
        /// The score that it will add to.
        output: usize,
        /// A seed, and each row's chance to take part, unless all do.
        draw: Option<(u64, f64)>,
    },
    /// Histograms and category sums: one of each for each node.
    Histograms {
        /// The tree.
        slot: usize,
        /// The nodes' numbers.
        nodes: Vec<u32>,
        /// How slopes become integers.
        scale: Scale,
    },
    /// Sums, for each leaf: weights, gradients, Hessians and weighted squared gradients.
    Leaves {
        /// The tree.
        slot: usize,
        /// The leaves' numbers.
        leaves: Vec<u32>,
    },
    /// Sorts residuals into buckets. Counts: the weight in each. Peaks: its greatest residual,
    /// and minus its least.
    Residuals {
        /// The tree.
        slot: usize,
        /// For each leaf, its number and the least and greatest residual of interest.
        windows: Vec<(u32, [f64; 2])>,
        /// Whether to drop the residuals' signs.
        is_absolute: bool,
    },
}

/// What some rows say to a [`Question`]. Answers merge exactly, in any order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// These add up.
    pub counts: Vec<u64>,
    /// Of these, the greatest is kept.
    pub peaks: Vec<f64>,
    /// These add up.
    pub sums: Vec<Sum>,
    /// These add up.
    pub histograms: Vec<Histogram>,
    /// These add up.
    pub category_sums: Vec<CategorySums>,
}

impl Answer {
    /// The answer of the rows of both.
    #[must_use]
    pub fn merge(mut self, other: Self) -> Self {
        self.counts.iter_mut().zip(other.counts).for_each(|(a, b)| *a = a.wrapping_add(b));
        self.peaks.iter_mut().zip(other.peaks).for_each(|(a, b)| *a = a.max(b));
        self.sums.iter_mut().zip(other.sums).for_each(|(a, b)| a.merge(b));
        self.histograms.iter_mut().zip(&other.histograms).for_each(|(a, b)| a.merge(b));
        self.category_sums.iter_mut().zip(other.category_sums).for_each(|(a, b)| a.merge(b));
        self
    }

    /// Whether the lists are as long as the question calls for.
    pub(super) fn fits(&self, question: &Question) -> bool {
        let buckets = super::quantile::BUCKETS;
        let expected = match question {
            Question::Extremes => [2, 4, 0, 0],
            Question::Totals { classes } => [0, 0, 2 + classes.unwrap_or(1), 0],
            Question::Loss => [0, 0, 2, 0],
            Question::Slopes { .. } => [1, 2, 0, 0],
            Question::Histograms { nodes, .. } => [0, 0, 0, nodes.len()],
            Question::Leaves { leaves, .. } => [0, 0, 4 * leaves.len(), 0],
            Question::Residuals { windows, .. } => {
                [1, 2, 0, 0].map(|n| n * buckets * windows.len())
            }
        };
        [self.counts.len(), self.peaks.len(), self.sums.len(), self.histograms.len()] == expected
            && self.category_sums.len() == self.histograms.len()
    }
}
