//! The weight of each class in each group of rows.
//!
//! The table is sparse, so its size is bounded by the row count and not by categories times classes.

/// A class and its weight, which is above zero.
pub(super) type ClassEntry = (usize, f64);

#[derive(Debug, Default)]
pub(super) struct ClassGroups {
    entries: Vec<ClassEntry>,
    /// Where each group starts among `entries`, then where the last one ends.
    bounds: Vec<usize>,
    /// The dense weights of the group that is being added. All zero between groups.
    scratch: Vec<f64>,
}

impl ClassGroups {
    /// Removes all groups.
    pub fn reset(&mut self, class_count: usize) {
        self.entries.clear();
        super::zeroed(&mut self.bounds, 1);
        super::zeroed(&mut self.scratch, class_count);
    }

    pub fn class_count(&self) -> usize {
        self.scratch.len()
    }

    /// Adds a group from the class and weight of each of its rows.
    #[inline]
    pub fn push(&mut self, rows: impl Iterator<Item = ClassEntry>) {
        rows.for_each(|(class, weight)| self.scratch[class] += weight);
        let totals = self.scratch.iter_mut().map(std::mem::take).enumerate();
        self.entries.extend(totals.filter(|&(_, weight)| weight > 0.0));
        self.bounds.push(self.entries.len());
    }

    /// The classes of a group, in ascending order.
    #[inline]
    pub fn get(&self, group: usize) -> &[ClassEntry] {
        &self.entries[self.bounds[group]..self.bounds[group + 1]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[ClassEntry]> {
        self.bounds.array_windows().map(|&[start, end]| &self.entries[start..end])
    }
}
