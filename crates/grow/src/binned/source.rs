//! Where the sums of a growing tree's nodes come from.

use bosket_model::Rule;
use rayon::prelude::*;

use super::fixed::{Cell, Units};
use super::histogram::Tally;
use super::running::Sums;
use super::table::CELLS_PER_THREAD;
use super::{CategorySums, Histogram, Layout, Partition, Slope, Table};
use crate::GrowError;

/// The rows of a growing tree. Nodes go by numbers, and the root's is 0.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// Rows in this process.
    Local {
        /// Their bins.
        table: &'a Table,
        /// The rows of each node, so far only of the root.
        partition: &'a Partition,
        /// The slope of every training row.
        slopes: &'a [Slope],
    },
    /// Rows that are a round trip away.
    Remote(&'a dyn Histograms),
}

/// Rows that are asked about a whole level of a tree at once.
pub trait Histograms: Sync {
    /// Divides a node's rows between the nodes `first_child` and `first_child + 1`. The work may
    /// wait until something is asked about them.
    fn divide(&self, node: u32, rule: &Rule, first_child: u32);

    /// The histogram and the category sums of each of these nodes.
    fn histograms(&self, nodes: &[u32]) -> Result<Vec<(Histogram, CategorySums)>, GrowError>;
}

/// Two siblings, or the root alone.
pub(super) struct Family {
    /// The number of the one with fewer rows, and how many those are.
    pub smaller: u32,
    pub rows: usize,
    /// The sums of the smaller and of the larger, which start as those of the parent.
    pub sums: [Vec<Sums>; 2],
    /// Likewise.
    pub category_sums: [CategorySums; 2],
    /// The total of the smaller.
    pub total: Cell,
}

impl Source<'_> {
    pub(super) fn is_remote(self) -> bool {
        matches!(self, Self::Remote(_))
    }

    pub(super) fn divide(self, node: u32, rule: &Rule, first_child: u32) {
        match self {
            Self::Local { table, partition, .. } => {
                partition.divide(table, node, rule, first_child)
            }
            Self::Remote(rows) => rows.divide(node, rule, first_child),
        }
    }

    /// Works out the sums and totals of families.
    pub(super) fn sum(
        self,
        families: &mut [Family],
        layout: &Layout,
        units: Units,
    ) -> Result<(), GrowError> {
        match self {
            Self::Local { table, partition, slopes } => {
                for family in families {
                    let members = partition.members(family.smaller);
                    family.split_category_sums(table.sum_categories(&members, slopes, units));
                    let terms = table.terms(&members, slopes, units);
                    if terms.shares().is_some() {
                        family.read(terms.histogram(), layout);
                        continue;
                    }
                    let cells = terms.cells + layout.len().min(family.rows * layout.features());
                    let (rows, bands) = (family.rows, vec![(); layout.bands()]);
                    family.settle(bands, cells >= 2 * CELLS_PER_THREAD, |band, parent, ()| {
                        terms.tally(band, |tally| take(tally, (layout, band), parent, rows))
                    });
                }
            }
            Self::Remote(rows) => {
                let nodes = Vec::from_iter(families.iter().map(|family| family.smaller));
                let all = rows.histograms(&nodes)?;
                let matches_layout = |(histogram, sums): &(Histogram, CategorySums)| {
                    histogram.fits(layout) && sums.features.len() == layout.unbinned_features.len()
                };
                if all.len() != nodes.len() || !all.iter().all(matches_layout) {
                    let fault = "their histograms do not match the bins";
                    return Err(GrowError::Rows(fault.to_owned()));
                }
                for (family, (histogram, category_sums)) in families.iter_mut().zip(all) {
                    family.split_category_sums(category_sums);
                    family.read(histogram, layout);
                }
            }
        }
        Ok(())
    }
}

impl Family {
    fn split_category_sums(&mut self, smaller: CategorySums) {
        self.category_sums[1].subtract(&smaller);
        self.category_sums[0] = smaller;
    }

    fn read(&mut self, mut histogram: Histogram, layout: &Layout) {
        // Rows elsewhere can claim anything, so there is room for every bin.
        let (parts, is_shared) = (histogram.bands(layout).0, layout.len() >= CELLS_PER_THREAD);
        self.settle(parts, is_shared, |band, parent, mut part| {
            take(&mut part, (layout, band), parent, usize::MAX)
        });
    }

    /// Has `take` take the smaller one's sums out of each band of the parent.
    fn settle<T: Send>(
        &mut self,
        bands: Vec<T>,
        is_shared: bool,
        take: impl Fn(usize, Option<&mut Sums>, T) -> (Sums, Cell) + Sync,
    ) {
        let [smaller, larger] = &mut self.sums;
        let parents = larger.iter_mut().map(Some).chain(std::iter::repeat_with(|| None));
        let jobs = bands.into_iter().zip(parents).enumerate();
        let take = |(band, (item, parent))| take(band, parent, item);
        // Every band finds the same total.
        let keep = |(sums, total)| {
            smaller.push(sums);
            self.total = total;
        };
        if is_shared && jobs.size_hint().0 > 1 {
            let taken: Vec<_> = Vec::from_iter(jobs).into_par_iter().map(take).collect();
            taken.into_iter().for_each(keep);
        } else {
            jobs.map(take).for_each(keep);
        }
    }
}

fn take(
    tally: &mut impl Tally,
    (layout, band): (&Layout, usize),
    parent: Option<&mut Sums>,
    rows: usize,
) -> (Sums, Cell) {
    let sums = match parent {
        Some(parent) => parent.split_off(tally, layout.band(band).len(), rows),
        None => Sums::new(tally, layout, layout.band(band), rows),
    };
    (sums, tally.total())
}
