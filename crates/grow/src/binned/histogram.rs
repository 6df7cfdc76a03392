//! The sums of one node, for every bin of every feature.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

use super::Layout;
use super::fixed::Cell;

/// The sums of some rows in each bin of one band's features, to be read once.
pub(super) trait Tally {
    /// The sums of all the rows.
    fn total(&self) -> Cell;

    /// The cells of the band's `index`th feature, of which only those of `bins` can have rows. The
    /// caller must ask for every feature, and empty those cells.
    fn cells(&mut self, index: usize, bins: &[u8]) -> &mut [Cell];
}

/// Two integers for each bin of each feature, and two for the node's total. Missing values are in
/// no bin.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Histogram(pub Vec<i64>);

impl Histogram {
    /// Adds the histogram of other rows, which has the same edges and scale.
    pub fn merge(&mut self, other: &Self) {
        let pairs = self.0.iter_mut().zip(&other.0);
        dispatch!(Level::new(), _ => pairs.for_each(|(sum, &more)| *sum = sum.wrapping_add(more)));
    }

    pub(super) fn empty(layout: &Layout) -> Self {
        Self(vec![0; 2 * layout.len()])
    }

    pub(super) fn fits(&self, layout: &Layout) -> bool {
        self.0.len() == 2 * layout.len()
    }

    /// The part of each band, and the total.
    pub(super) fn bands<'a>(&'a mut self, layout: &'a Layout) -> (Vec<Part<'a>>, &'a mut Cell) {
        let cells: &mut [Cell] = bytemuck::cast_slice_mut(&mut self.0);
        let (mut rest, total) = cells.split_at_mut(layout.len() - 1);
        let part = |features: Range<usize>| {
            let cells = rest.split_off_mut(..layout.of(features.clone()).len()).unwrap_or_default();
            Part { layout, features, cells, total: total[0] }
        };
        ((0..layout.bands()).map(|band| layout.band(band)).map(part).collect(), &mut total[0])
    }
}

/// One band of a histogram.
pub(super) struct Part<'a> {
    layout: &'a Layout,
    features: Range<usize>,
    cells: &'a mut [Cell],
    total: Cell,
}

impl Part<'_> {
    /// Moves a tally here, and returns its total.
    pub fn fill(&mut self, tally: &mut impl Tally) -> Cell {
        for (index, feature) in self.features.clone().enumerate() {
            let bins = self.layout.bins(feature);
            self.cells(index, bins).swap_with_slice(&mut tally.cells(index, bins)[..bins.len()]);
        }
        tally.total()
    }
}

impl Tally for Part<'_> {
    fn total(&self) -> Cell {
        self.total
    }

    #[inline]
    fn cells(&mut self, index: usize, _: &[u8]) -> &mut [Cell] {
        let (first, feature) = (self.features.start, self.features.start + index);
        let [start, end] = [feature, feature + 1].map(|end| self.layout.of(first..end).len());
        &mut self.cells[start..end]
    }
}
