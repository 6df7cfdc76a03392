//! The rows of each column in ascending order, in four bytes a row.
//!
//! An order leaves out one group of rows, whose sums a reader gets by subtraction: those with no
//! value or, in a column without gaps, those with a very common lowest value. So a column that is
//! mostly missing or mostly zero costs only what it holds.

mod keys;
mod radix;

use rayon::prelude::*;

use crate::{Column, Frame};
use keys::Keys;
use radix::Sorter;

/// A row, and whether its value equals that of the entry before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Entry(pub u32);

impl Entry {
    /// The bit that marks a tie. The bits below it are the row.
    pub const TIED: u32 = 1 << 31;

    /// An entry for a row below [`MAX_ROWS`](crate::MAX_ROWS).
    #[inline]
    pub fn new(row: u32, tied: bool) -> Self {
        Self(row | u32::from(tied) << 31)
    }

    /// The row.
    #[inline]
    pub fn row(self) -> usize {
        (self.0 & !Self::TIED) as usize
    }

    /// Whether the value equals the one before it, so that no threshold can come between.
    #[inline]
    pub fn is_tied(self) -> bool {
        self.0 & Self::TIED != 0
    }
}

/// The rows that an [`Order`] leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unlisted {
    /// Those without a value, if there are any.
    Missing,
    /// Those with the lowest value of a numeric column, which this row has.
    Lowest(u32),
}

/// One column's rows by ascending value, and by row within a tie.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    /// The listed rows.
    pub entries: Vec<Entry>,
    /// What all other rows have in common.
    pub unlisted: Unlisted,
}

/// Columns that share a cache line in a row-major `f32` matrix are read together.
const BAND: usize = 16;

/// Waking a thread takes as long as sorting about this many cells.
const CELLS_PER_THREAD: usize = 1 << 13;

/// The key of a row without a value, which is above all others.
pub const MISSING_KEY: u32 = Keys::MISSING;

/// A column whose values have been read as keys, but not yet sorted.
#[derive(Debug)]
pub struct Keyed<'a> {
    column: &'a Column<'a>,
    keys: Keys,
    sorter: &'a mut Sorter,
}

impl Keyed<'_> {
    /// Whether the column holds numbers.
    pub fn is_numeric(&self) -> bool {
        self.column.is_numeric()
    }

    /// A key for each row. A greater value never has a lesser key, but close ones may share one.
    pub fn keys(&self) -> &[u32] {
        &self.keys.keys
    }

    /// Sorts the rows.
    pub fn sort(self) -> Order {
        sort_column(self.column, self.keys, self.column.is_numeric(), self.sorter)
    }
}

/// Sorts every column, in the current rayon pool.
pub fn sort(frame: &Frame<'_>) -> Vec<Order> {
    map_keyed(frame, |keyed| keyed.sort())
}

/// Sorts one column, on this thread.
pub fn sort_one(column: &Column<'_>) -> Order {
    map_bands(std::slice::from_ref(column), |keyed| keyed.sort()).swap_remove(0)
}

/// Reads every column as keys and hands it to `make`, in the current rayon pool.
pub fn map_keyed<T: Send>(frame: &Frame<'_>, make: impl Fn(Keyed<'_>) -> T + Sync) -> Vec<T> {
    let columns = frame.columns();
    let tasks = (frame.rows() * columns.len() / CELLS_PER_THREAD).min(rayon::current_num_threads());
    if tasks <= 1 {
        return map_bands(columns, make);
    }
    let shares = columns.par_chunks(columns.len().div_ceil(tasks).min(4 * BAND));
    shares.flat_map_iter(|share| map_bands(share, &make)).collect()
}

/// Sorts a few rows of one column after another.
#[derive(Debug, Default)]
pub struct RowSorter {
    sorter: Sorter,
    values: Vec<f64>,
}

impl RowSorter {
    /// The order of the given rows. Its entries name places in `rows`.
    pub fn sort(&mut self, column: &Column<'_>, rows: &[u32]) -> Order {
        self.values.resize(rows.len(), 0.0);
        column.gather(rows, &mut self.values);
        let values = Column::from(&self.values[..]);
        let keys = Keys::of_numbers(&self.values);

        let mut order = sort_column(&values, keys, column.is_numeric(), &mut self.sorter);
        if let Unlisted::Lowest(place) = &mut order.unlisted {
            *place = rows[*place as usize];
        }
        order
    }
}

fn map_bands<T>(columns: &[Column<'_>], make: impl Fn(Keyed<'_>) -> T) -> Vec<T> {
    let mut sorter = Sorter::default();
    (columns.chunks(BAND))
        .flat_map(|band| band.iter().zip(Keys::of_band(band)))
        .map(|(column, keys)| make(Keyed { column, keys, sorter: &mut sorter }))
        .collect()
}

fn sort_column(column: &Column<'_>, keys: Keys, is_numeric: bool, sorter: &mut Sorter) -> Order {
    // No level is left out, or the choice of it would decide ties between subsets.
    let (skipped, unlisted) = match keys.common_lowest(column).filter(|_| is_numeric) {
        Some(row) => (keys.keys[row], Unlisted::Lowest(row as u32)),
        None => (Keys::MISSING, Unlisted::Missing),
    };
    let sorted = sorter.sort(&keys.keys, skipped);

    // Collecting into the keys' own buffer saves the page faults of a fresh one.
    let mut entries: Vec<Entry> = keys.keys.into_iter().map(Entry).collect();
    entries.truncate(sorted.len());
    entries.shrink_to_fit();
    let mut previous = Keys::MISSING;
    for (entry, item) in entries.iter_mut().zip(sorted) {
        *entry = Entry::new(item.row(), item.key() == previous);
        previous = item.key();
    }
    if !keys.exact {
        settle_close_values(column, &mut entries);
    }
    Order { entries, unlisted }
}

/// Orders the doubles that differ only beyond the precision of their keys.
fn settle_close_values(column: &Column<'_>, entries: &mut [Entry]) {
    let mut close = Vec::new();
    for run in entries.chunk_by_mut(|_, next| next.is_tied()) {
        let value = |entry: &Entry| column.value(entry.row());
        if run.len() == 1 || run[1..].iter().all(|entry| value(entry) == value(&run[0])) {
            continue;
        }
        close.clear();
        // Adding zero turns -0 into 0, which `total_cmp` would tell apart.
        close.extend(run.iter().map(|e| (value(e) + 0.0, e.row() as u32)));
        close.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut previous = f64::NAN;
        for (entry, &(value, row)) in run.iter_mut().zip(&close) {
            *entry = Entry::new(row, value == previous);
            previous = value;
        }
    }
}
