//! What a node needs besides its histogram to split on categories.

use serde::{Deserialize, Serialize};

use super::fixed::Cell;

/// Sums over the rows of one node, in the integer units of a histogram.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CategorySums {
    /// The squared gradients of all rows.
    pub(super) squares: i64,
    /// For each high-cardinality feature in turn, its categories that have rows, by ascending code.
    pub(super) features: Vec<Vec<CategorySum>>,
}

/// Sums over the rows of one category.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct CategorySum {
    pub code: u32,
    pub cell: Cell,
    pub squares: i64,
}

impl CategorySum {
    #[inline(always)]
    pub fn add(&mut self, cell: Cell, squares: i64) {
        self.cell += cell;
        self.squares = self.squares.wrapping_add(squares);
    }
}

impl CategorySums {
    /// Adds the sums of other rows, which have the same edges and scale.
    pub fn merge(&mut self, other: Self) {
        self.squares = self.squares.wrapping_add(other.squares);
        for (sums, other_sums) in self.features.iter_mut().zip(other.features) {
            sums.extend(other_sums);
            merge_equal_codes(sums);
        }
    }

    /// Removes the sums of a subset of the rows.
    pub(super) fn subtract(&mut self, subset: &Self) {
        self.squares = self.squares.wrapping_sub(subset.squares);
        for (sums, subset) in self.features.iter_mut().zip(&subset.features) {
            let (mut next, mut length) = (0, 0);
            // Whether a category is in the subset is unpredictable, so this loop has no branch.
            for index in 0..sums.len() {
                let (mut sum, other) = (sums[index], subset.get(next).copied().unwrap_or_default());
                let is_shared = other.code == sum.code;
                let other =
                    std::hint::select_unpredictable(is_shared, other, CategorySum::default());
                sum.add(Cell::default() - other.cell, other.squares.wrapping_neg());
                sums[length] = sum;
                next += usize::from(is_shared);
                length += usize::from(sum.cell.mass != 0);
            }
            sums.truncate(length);
        }
    }
}

/// Sorts by code and adds up the entries of each.
pub(super) fn merge_equal_codes(sums: &mut Vec<CategorySum>) {
    sums.sort_by_key(|sum| sum.code);
    sums.dedup_by(|later, first| {
        let is_same = later.code == first.code;
        if is_same {
            first.add(later.cell, later.squares);
        }
        is_same
    });
}
