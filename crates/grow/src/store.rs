//! The seam between the growth loop and the ways of keeping rows.

use bosket_criteria::search::Summary;
use bosket_model::Rule;

use crate::{Cut, Search};

/// Owns the rows of nodes, finds their cuts and divides them.
pub trait Store: Sync {
    /// The rows of one node.
    type Rows: Send;
    /// Where a cut is.
    type Place: Send;
    /// Memory that serves one node after another on one thread.
    type Space: Default + Send;

    /// How many values a node has.
    fn width(&self) -> usize;

    /// Describes the root and writes its value.
    fn summarize(&self, root: &Self::Rows, value: &mut [f64]) -> Summary;

    /// About how many cells a search of these rows reads.
    fn cells(&self, rows: &Self::Rows) -> usize;

    /// Whether [`Self::prepare`] should get a whole level of the tree at once, as when each call
    /// is a round trip to other machines. It does not change the tree.
    fn wants_levels(&self) -> bool {
        false
    }

    /// Gets new nodes ready to be searched. They come in the order in which they were handed over,
    /// and siblings come in the same call.
    #[inline]
    fn prepare<'r>(&self, _nodes: impl Iterator<Item = &'r mut Self::Rows>)
    where
        Self::Rows: 'r,
    {
    }

    /// The best cut that the limits allow.
    fn search(
        &self,
        rows: &mut Self::Rows,
        search: &Search<'_>,
        space: &mut Self::Space,
    ) -> Option<Cut<Self::Place>>;

    /// The number of children that [`Self::split`] will record for this split.
    #[inline]
    fn count_children(&self, _rows: &Self::Rows, _place: &Self::Place) -> usize {
        2
    }

    /// Divides a node: records each child in the order of the branches, and hands over the rows of
    /// those that will be searched.
    fn split(
        &self,
        rows: Self::Rows,
        place: Self::Place,
        nursery: &mut impl Nursery<Self::Rows>,
        space: &mut Self::Space,
    ) -> Rule;
}

/// Receives the children of a node.
pub trait Nursery<R> {
    /// Records the next child, which `summarize` describes while it writes the child's value.
    /// Returns that summary, and whether the child will be searched.
    fn record(&mut self, summarize: impl FnOnce(&mut [f64]) -> Summary) -> (Summary, bool);

    /// Hands over the rows of the next child that will be searched.
    fn adopt(&mut self, rows: R);
}
