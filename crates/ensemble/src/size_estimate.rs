//! Extrapolates the memory of a forest from the trees that it has so far.

use std::sync::{Mutex, PoisonError};

use bosket_data::OutOfMemory;
use bosket_data::memory::{check_available, check_growth};
use bosket_learn::FitError;
use bosket_model::{Member, Tree};

/// The number of trees after which a forest that clearly cannot fit is rejected.
const SAMPLE_SIZE: usize = 8;

pub(crate) struct SizeEstimate {
    tree_count: usize,
    /// The number of grown trees, and their total bytes.
    grown: Mutex<(usize, u128)>,
}

impl SizeEstimate {
    pub fn new(tree_count: usize) -> Self {
        Self { tree_count, grown: Mutex::default() }
    }

    /// Counts a tree. Fails early, before memory fills, if the remaining trees will not fit.
    pub fn add_tree(&self, tree: &Tree) -> Result<(), OutOfMemory> {
        // The lists that collect the trees hold up to this many copies of each entry.
        check_growth(4 * size_of::<Member>())?;
        let tree_bytes = size_of::<Member>() + tree.size_in_bytes();
        let mut grown = self.grown.lock().unwrap_or_else(PoisonError::into_inner);
        *grown = (grown.0 + 1, grown.1 + tree_bytes as u128);
        if grown.0 != SAMPLE_SIZE {
            return Ok(());
        }
        let remaining_bytes = grown.1 / SAMPLE_SIZE as u128 * (self.tree_count - grown.0) as u128;
        // Half, because the sample may overestimate.
        check_available(remaining_bytes / 2)
    }

    /// Makes an out-of-memory error state the size of the whole forest, not of one allocation.
    pub fn report_total(&self, error: FitError) -> FitError {
        let FitError::OutOfMemory(error) = error else { return error };
        let (count, bytes) = *self.grown.lock().unwrap_or_else(PoisonError::into_inner);
        let tree_bytes = bytes.checked_div(count as u128).unwrap_or(0);
        OutOfMemory::new(error.bytes.max(tree_bytes * self.tree_count as u128)).into()
    }
}
