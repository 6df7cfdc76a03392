//! Which values of a column share a bin.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use serde::{Deserialize, Serialize};

use super::{margin, midpoint};

/// The thresholds that a value is compared with at once. Two such steps find any bin.
const RUNG: usize = 16;

/// The bins of one column: at most 255, and one more for missing values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edges {
    /// The greatest value of each bin but the last, and then infinities up to a multiple of `RUNG`.
    ladder: Vec<f64>,
    margins: Vec<f64>,
    /// For a categorical column, the level of each bin.
    levels: Option<Vec<u32>>,
    bin_of_level: Vec<u8>,
    unbinned_category_count: Option<usize>,
    ranks: Option<Vec<u32>>,
}

impl Edges {
    /// The bin of a missing value, and of a category without a bin.
    pub const MISSING: u8 = u8::MAX;

    /// Edges in the gaps between pairs of values. `is_clear` says that no row lies in a gap.
    pub(super) fn in_gaps(gaps: &[(f64, f64)], is_clear: bool) -> Self {
        let edge = |&(low, high)| {
            let threshold = midpoint(low, high) + 0.0;
            (threshold, if is_clear { margin(low, threshold, high) } else { 0.0 })
        };
        let mut ladder = vec![f64::INFINITY; (gaps.len() + 1).next_multiple_of(RUNG)];
        let mut margins = vec![0.0; gaps.len()];
        for (index, gap) in gaps.iter().enumerate() {
            (ladder[index], margins[index]) = edge(gap);
        }
        Self { ladder, margins, ..Self::default() }
    }

    /// A bin for each of these ascending codes.
    pub(super) fn of_levels(levels: Vec<u32>) -> Self {
        let mut bin_of_level = vec![Self::MISSING; levels.last().map_or(0, |&l| l as usize + 1)];
        for (bin, &level) in levels.iter().enumerate() {
            bin_of_level[level as usize] = bin as u8;
        }
        Self { levels: Some(levels), bin_of_level, ..Self::default() }
    }

    /// No bins, for a high-cardinality column.
    pub(super) fn unbinned(category_count: usize) -> Self {
        Self { unbinned_category_count: Some(category_count), ..Self::of_levels(Vec::new()) }
    }

    pub(super) fn with_ranks(self, ranks: Option<Vec<u32>>) -> Self {
        Self { ranks, ..self }
    }

    /// For a high-cardinality column, which has no bins and is read by its codes, how many codes
    /// there are.
    pub fn unbinned_category_count(&self) -> Option<usize> {
        self.unbinned_category_count
    }

    /// For ordered categories, the rank of each code. The column is binned as those numbers.
    pub fn ranks(&self) -> Option<&[u32]> {
        self.ranks.as_deref()
    }

    /// The number of bins, not counting [`Self::MISSING`].
    pub fn bins(&self) -> usize {
        self.levels.as_ref().map_or(self.margins.len() + 1, Vec::len)
    }

    /// For a numeric column, the greatest value of each bin but the last.
    pub fn thresholds(&self) -> &[f64] {
        &self.ladder[..self.margins.len()]
    }

    /// How near each threshold the nearest training value is, or zero if that is not known.
    pub fn margins(&self) -> &[f64] {
        &self.margins
    }

    /// For a categorical column, the code of the level in each bin, ascending.
    pub fn levels(&self) -> Option<&[u32]> {
        self.levels.as_deref()
    }

    /// Writes the bin of each number or category code.
    pub(super) fn apply(&self, values: &mut [f64], bins: &mut [u8]) {
        if let Some(ranks) = &self.ranks {
            for code in values.iter_mut().filter(|code| !code.is_nan()) {
                *code = ranks.get(*code as usize).map_or(f64::NAN, |&rank| rank.into());
            }
        }
        if self.levels.is_some() {
            for (bin, &code) in bins.iter_mut().zip(&*values) {
                let known = self.bin_of_level.get(code as usize).filter(|_| !code.is_nan());
                *bin = known.copied().unwrap_or(Self::MISSING);
            }
            return;
        }
        dispatch!(Level::new(), simd => self.search(simd, values, bins));
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, values: &[f64], bins: &mut [u8]) {
        let rungs = self.ladder.as_chunks::<RUNG>().0;
        let tops =
            std::array::from_fn(|rung| rungs.get(rung).map_or(f64::INFINITY, |r| r[RUNG - 1]));
        for (bin, &value) in bins.iter_mut().zip(values) {
            let rung = count_below(simd, &tops, value);
            let found = rung * RUNG + count_below(simd, &rungs[rung], value);
            *bin = std::hint::select_unpredictable(value.is_nan(), Self::MISSING, found as u8);
        }
    }
}

#[inline(always)]
fn count_below<S: Simd>(simd: S, thresholds: &[f64; RUNG], value: f64) -> usize {
    let (low, high) = thresholds.split_at(RUNG / 2);
    let low = f64x8::from_slice(simd, low).simd_lt(value).to_bitmask();
    (low | f64x8::from_slice(simd, high).simd_lt(value).to_bitmask() << 8).count_ones() as usize
}
