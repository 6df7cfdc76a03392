//! Binned rows, kept by column for dividing nodes and by row for building histograms.

mod band;
mod categories;
mod lanes;
mod partition;
mod sparse;

use std::ops::Range;
use std::sync::Arc;

use bosket_data::Frame;
use bosket_data::bins::{Bins, Edges};
use rayon::prelude::*;

use super::fixed::Units;
use super::histogram::Part;
use super::{CategorySums, Histogram, Layout, Scale, Slope};
use band::{Band, Lanes};
use categories::CategoryColumns;
pub use partition::{Members, Partition};

/// The most rows in a stripe, whose slopes and scores must fit the second-level cache.
const STRIPE: usize = 1 << 15;

/// Waking a thread takes as long as partitioning about this many rows.
const ROWS_PER_THREAD: usize = 4096;

/// Waking a thread takes as long as adding about this many cells to a histogram.
pub(super) const CELLS_PER_THREAD: usize = 1 << 15;

/// Rows to learn from, followed by rows that only follow the splits.
#[derive(Debug)]
pub struct Table {
    edges: Arc<[Edges]>,
    layout: Layout,
    bins: Bins,
    category_columns: CategoryColumns,
    bands: Vec<Band>,
    /// The time to add a row to a histogram, in that of adding one byte.
    cost: usize,
    stripes: Vec<Range<usize>>,
}

impl Table {
    /// Bins the listed rows of two frames, which have the columns that `edges` were chosen for.
    pub fn new(
        edges: &Arc<[Edges]>,
        training: (&Frame<'_>, &[u32]),
        held_out: (&Frame<'_>, &[u32]),
    ) -> Self {
        let bins = Bins::new(edges, &[training, held_out]);
        let (rows, layout) = (training.1.len(), Layout::new(edges));
        let band = |band| {
            let columns = layout.band(band).map(|feature| &bins.column(feature)[..rows]);
            Band::new(&Vec::from_iter(columns), &edges[layout.band(band)])
        };
        let bands: Vec<_> = (0..layout.bands()).into_par_iter().map(band).collect();
        let stripes = stripes(0..rows).chain(stripes(rows..bins.rows())).collect();
        let cost = bands.iter().map(Band::cost).sum();
        let category_columns = CategoryColumns::new(edges, &[training, held_out]);
        Self { edges: edges.clone(), layout, bins, category_columns, bands, cost, stripes }
    }

    /// Stretches of rows that threads can work on apart. None has both kinds of row.
    pub fn stripes(&self) -> &[Range<usize>] {
        &self.stripes
    }

    /// The histogram and the category sums of some training rows, given the slope of every training row.
    ///
    /// # Panics
    /// If a row is held out or has no slope.
    pub fn histogram(
        &self,
        members: &Members,
        slopes: &[Slope],
        scale: Scale,
    ) -> (Histogram, CategorySums) {
        let units = scale.units();
        (
            self.terms(members, slopes, units).histogram(),
            self.sum_categories(members, slopes, units),
        )
    }

    pub(super) fn sum_categories(
        &self,
        members: &Members,
        slopes: &[Slope],
        units: Units,
    ) -> CategorySums {
        self.category_columns.compute_sums(members, slopes, units)
    }

    pub(super) fn terms<'a>(
        &'a self,
        members: &'a Members,
        slopes: &'a [Slope],
        units: Units,
    ) -> Terms<'a> {
        let (batches, cells) = (members.batches(band::BATCH).collect(), members.rows() * self.cost);
        Terms { table: self, batches, cells, slopes: (slopes, units) }
    }
}

/// The slopes of some rows, ready to be added up.
pub(super) struct Terms<'a> {
    table: &'a Table,
    batches: Vec<&'a [u32]>,
    pub cells: usize,
    slopes: (&'a [Slope], Units),
}

impl Terms<'_> {
    /// Has `read` empty the tally of one band.
    pub fn tally<R>(&self, band: usize, read: impl FnOnce(&mut Lanes<'_>) -> R) -> R {
        self.table.bands[band].tally(&self.batches, self.slopes, read)
    }

    /// Among how many threads the rows should be shared, if there are too few bands to share. Each
    /// must then fill and merge a histogram.
    pub fn shares(&self) -> Option<usize> {
        let worth = self.cells / (CELLS_PER_THREAD + 2 * self.table.layout.len());
        let shares = worth.min(rayon::current_num_threads());
        (shares > self.table.bands.len()).then_some(shares)
    }

    pub fn histogram(&self) -> Histogram {
        let merge = |mut all: Histogram, part| {
            all.merge(&part);
            all
        };
        let Some(shares) = self.shares() else { return self.sum(&self.batches) };
        let shares = self.batches.par_chunks(self.batches.len().div_ceil(shares));
        shares.map(|batches| self.sum(batches)).reduce_with(merge).unwrap_or_default()
    }

    fn sum(&self, batches: &[&[u32]]) -> Histogram {
        let mut histogram = Histogram::empty(&self.table.layout);
        let (parts, total) = histogram.bands(&self.table.layout);
        let fill = |(band, mut part): (&Band, Part<'_>)| {
            band.tally(batches, self.slopes, |tally| part.fill(tally))
        };
        let least = if self.cells >= 2 * CELLS_PER_THREAD { 1 } else { usize::MAX };
        let totals = self.table.bands.par_iter().zip(parts).with_min_len(least).map(fill);
        // Every band finds the same total.
        *total = totals.reduce_with(|total, _| total).unwrap_or_default();
        histogram
    }
}

/// Divides rows evenly, among all threads where there is enough for each.
fn stripes(rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let threads = (rows.len() / ROWS_PER_THREAD).clamp(1, rayon::current_num_threads());
    let count = rows.len().div_ceil(STRIPE).next_multiple_of(threads);
    let start = move |stripe| rows.start + rows.len() * stripe / count;
    (0..count).map(move |stripe| start(stripe)..start(stripe + 1))
}
