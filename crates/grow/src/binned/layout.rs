//! How features are grouped, and where their cells are in a histogram.

use std::ops::Range;

use bosket_data::bins::Edges;

/// The most features in a band, whose cells must fit the second-level cache.
pub(super) const BAND: usize = 64;

/// Adjacent features form bands, which threads can work on apart.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    starts: Vec<usize>,
    pub is_categorical: Vec<bool>,
    /// The high-cardinality features, ascending. They have no cells.
    pub unbinned_features: Vec<u32>,
    /// The features of every band but the last.
    pub width: usize,
}

impl Layout {
    pub fn new(edges: &[Edges]) -> Self {
        let mut starts = vec![0];
        for (feature, edges) in edges.iter().enumerate() {
            starts.push(starts[feature] + edges.bins());
        }
        let is_categorical = edges.iter().map(|edges| edges.levels().is_some()).collect();
        let width = edges.len().div_ceil(edges.len().div_ceil(BAND).max(1)).max(1);
        let is_unbinned =
            |&feature: &u32| edges[feature as usize].unbinned_category_count().is_some();
        let unbinned_features = (0..edges.len() as u32).filter(is_unbinned).collect();
        Self { starts, is_categorical, unbinned_features, width }
    }

    pub fn features(&self) -> usize {
        self.is_categorical.len()
    }

    pub fn bands(&self) -> usize {
        self.features().div_ceil(self.width)
    }

    /// The features of a band.
    pub fn band(&self, band: usize) -> Range<usize> {
        band * self.width..self.features().min((band + 1) * self.width)
    }

    /// The cells of some features.
    #[inline]
    pub fn of(&self, features: Range<usize>) -> Range<usize> {
        self.starts[features.start]..self.starts[features.end]
    }

    /// All bins of a feature, in order.
    #[inline]
    pub fn bins(&self, feature: usize) -> &'static [u8] {
        static ALL: [u8; 256] = {
            let (mut all, mut bin) = ([0; 256], 0);
            while bin < all.len() {
                (all[bin], bin) = (bin as u8, bin + 1);
            }
            all
        };
        &ALL[..self.of(feature..feature + 1).len()]
    }

    /// The cells of a histogram: those of all features, and then the node's total.
    pub fn len(&self) -> usize {
        self.starts[self.features()] + 1
    }
}
