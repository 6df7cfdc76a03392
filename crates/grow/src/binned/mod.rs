//! The store for boosting: it knows a node only by the histogram of its gradients.
//!
//! [`Binned`] grows a tree from the rows of one [`Table`], or from the [`Histograms`] of rows that
//! are elsewhere. Histograms are sums of integers, so those of several tables add up to exactly
//! that of all their rows, whatever the order.

mod category_sums;
mod fixed;
mod high_cardinality;
mod histogram;
mod layout;
mod levels;
mod newton;
mod running;
mod source;
mod store;
mod table;
mod thresholds;

use bosket_data::bins::Edges;
use bosket_model::Tree;

pub use category_sums::CategorySums;
pub use fixed::{Scale, Slope};
pub use histogram::Histogram;
use layout::Layout;
pub use source::{Histograms, Source};
use store::BinnedStore;
pub use table::{Members, Partition, Table};

use crate::{GrowError, Plan, Progress, grow};

/// Grows trees that take the cut with the best Newton gain, `G² / (H + l2)` summed over the sides.
#[derive(Clone, Debug)]
pub struct Binned<'a> {
    edges: &'a [Edges],
    layout: Layout,
    l2: f64,
    min_hessian: f64,
}

impl<'a> Binned<'a> {
    /// `l2` is added to each node's Hessian, which must reach `min_hessian` without it.
    pub fn new(edges: &'a [Edges], l2: f64, min_hessian: f64) -> Self {
        Self { edges, layout: Layout::new(edges), l2, min_hessian }
    }

    /// Grows the splits of one tree. Each node's value is its number among `rows`, and its weight
    /// is its count of rows: what a node should answer is for the caller to work out.
    pub fn grow(
        &self,
        rows: Source<'_>,
        scale: Scale,
        plan: &Plan,
        progress: Progress<'_>,
    ) -> Result<Tree, GrowError> {
        let store = BinnedStore::new(self, rows, scale);
        let tree = grow(&store, store.root(), plan, progress);
        store.into_failure().map_or(tree, Err)
    }
}
