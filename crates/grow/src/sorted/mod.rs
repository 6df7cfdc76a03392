//! The store for exact trees: every column is put in order once, as a sorted list or as buckets.
//!
//! A node owns a stretch of each column. Splitting it partitions each stretch in place and
//! renumbers the rows to their place in the child, so that look-ups grow more local with depth.
//! Small nodes, and nodes that draw few of many features, read the columns afresh instead.

mod across;
mod best_cut;
mod buckets;
mod candidates;
mod coarse;
mod examine;
mod levels;
mod lineup;
mod list;
mod many;
mod marking;
mod pair;
mod pairwise;
mod partition;
mod peaks;
mod place;
mod rescale;
mod sides;
mod smoothed_categories;
mod store;
mod thresholds;
mod unsorted;

use std::sync::Arc;

use bosket_criteria::search::{Sample, Weights};
use bosket_criteria::{Objective, Shape};
use bosket_data::order;
use bosket_data::{Column, Dataset, Frame};
use bosket_model::{Test, Tree};

pub use candidates::Candidate;
use coarse::Coarse;
use lineup::{Demand, Lineup, Master, line_up};
use list::{Columns, Rows, Stretch};
pub use many::Grower;
use rescale::Rescale;
use store::SortedStore;

use crate::categories::Cardinality;
use crate::{GrowError, Plan, Progress, Threshold, grow, route_ordered_categories};

/// A dataset with its columns sorted. Growing one tree uses it up, and a [`Grower`] grows many.
#[derive(Debug)]
pub struct Sorted<'a> {
    source: Source<'a>,
    masters: Vec<Master>,
}

/// The rows to grow on, and the values that stand for their features.
#[derive(Debug)]
struct Source<'a> {
    /// Ordered categories are replaced by their ranks.
    data: Dataset<'a>,
    original_columns: &'a [Column<'a>],
    /// For each feature.
    cardinalities: Arc<[Cardinality]>,
    coarse: Option<Arc<Coarse>>,
    /// Whether there are neither categories nor gaps.
    is_all_numbers: bool,
}

/// The samples and the ids of the rows that have weight.
type Present = (Vec<Sample>, Vec<u32>);

impl<'a> Sorted<'a> {
    /// Sorts the columns, in the current rayon pool.
    pub fn new(data: &'a Dataset<'_>) -> Self {
        Self::of(data, None)
    }

    /// Like [`Self::new`], but a numeric column is only ever cut between so many bins.
    pub fn binned(data: &'a Dataset<'_>, max_bins: u8) -> Result<Self, GrowError> {
        Ok(Self::of(data, Some(Coarse::new(&data.to_ranked(), max_bins)?.into())))
    }

    fn of(data: &'a Dataset<'_>, coarse: Option<Arc<Coarse>>) -> Self {
        let (original_columns, data) = (data.frame().columns(), data.to_ranked());
        let columns = data.frame().columns().iter();
        let cardinalities = columns.map(|column| Cardinality::measure(column, &data)).collect();
        let mut source =
            Source { data, original_columns, cardinalities, coarse, is_all_numbers: false };
        let has_many_classes = source.data.target().task().outputs() > 2;
        let masters =
            order::map_keyed(source.frame(), |keyed| Master::new(keyed, has_many_classes));
        source.is_all_numbers = masters.iter().all(Master::is_all_numbers);
        Self { source, masters }
    }

    /// Grows the tree that takes the best of all cuts at every node.
    pub fn grow(
        self,
        objective: impl Objective,
        plan: &Plan,
        progress: Progress<'_>,
    ) -> Result<Tree, GrowError> {
        let rows = self.source.data.rows();
        let masters = self.masters.into_iter().zip(self.source.frame().columns()).collect();
        let fill = |ids: &[u32], demand, lineups: &mut _| {
            line_up((lineups, masters), (ids, rows), plan, |(master, column): (Master, _), own| {
                *own = master.into_lineup(column, demand)
            })
        };
        self.source.grow(objective, plan, progress, (&mut Vec::new(), fill))
    }
}

impl Source<'_> {
    fn frame(&self) -> &Frame<'_> {
        self.coarse.as_ref().map_or(self.data.frame(), |coarse| &coarse.frame)
    }

    /// The test that parts two values of [`Self::frame`].
    #[inline]
    fn between(&self, feature: u32, [low, high]: [f64; 2], threshold: Threshold) -> Test {
        let [low, high] =
            self.coarse.as_ref().map_or([low, high], |coarse| coarse.gap(feature, low, high));
        threshold.between(&self.data.frame().columns()[feature as usize], low, high)
    }

    /// Expresses a tree's splits on ranks as splits on the original ordered categories.
    fn restore_categories(&self, tree: Tree) -> Result<Tree, GrowError> {
        Ok(route_ordered_categories(tree, self.original_columns.iter().map(Column::ranks))?)
    }

    /// `fill` makes the lineups those of the rows that it is given.
    fn grow<O: Objective>(
        &self,
        objective: O,
        plan: &Plan,
        progress: Progress<'_>,
        (lineups, fill): (&mut Vec<Lineup>, impl FnOnce(&[u32], Demand, &mut Vec<Lineup>)),
    ) -> Result<Tree, GrowError> {
        let (mut store, (mut samples, mut ids)) = self.open(objective, plan)?;
        let features = self.frame().columns().len();
        let columns = if unsorted::keeps_lists(ids.len(), features, plan) {
            let outputs = self.data.target().task().outputs();
            let sums_rate = O::SHAPE == Shape::Quadratic
                && (store.weights == Weights::Ones || plan.min_leaf_rows <= 1)
                && (store.weights != Weights::Any || outputs <= 2);
            let drawn = plan.max_features.min(features) as f64 / features as f64;
            fill(&ids, Demand { max_depth: plan.max_depth, drawn, sums_rate, outputs }, lineups);
            // Buckets cost more than lists in small nodes, so they give way sooner.
            if 2 * lineups.iter().filter(|own| matches!(own, Lineup::Buckets(..))).count()
                > features
            {
                store.plan.pairwise_rows =
                    store.plan.pairwise_rows.saturating_mul(if outputs <= 2 { 3 } else { 1 });
            }
            let root = |(feature, lineup)| Stretch::root(feature, lineup, ids.len());
            Columns::Sorted(
                (0..).zip(lineups).map(root).filter(|s| s.is_wanted(store.draws)).collect(),
            )
        } else {
            Columns::Unsorted((0..features as u32).collect())
        };
        let root = Rows { samples: &mut samples, ids: &mut ids, columns, crowded: Vec::new() };
        self.restore_categories(store.rescale.restore(grow(
            &store,
            root,
            &store.plan,
            progress,
        )?)?)
    }

    /// The store, and the rows of the root.
    fn open<O: Objective>(
        &self,
        mut objective: O,
        plan: &Plan,
    ) -> Result<(SortedStore<'_, O>, Present), GrowError> {
        let data = &self.data;
        let mut ids = vec![0; data.rows()];
        let mut count = 0;
        for row in 0..data.rows() {
            // Without a branch, since in a bootstrap sample none could be predicted.
            ids[count] = row as u32;
            count += usize::from(data.weight(row) > 0.0);
        }
        ids.truncate(count);
        let sample = |&row: &u32| Sample {
            target: data.target().value(row as usize),
            weight: data.weight(row as usize),
        };
        let mut samples = Vec::from_iter(ids.iter().map(sample));
        objective.prepare(&samples, data.target().task().classes().is_some())?;
        let rescale = Rescale::apply(&mut samples, O::DEGREE);

        Ok((
            SortedStore::new(objective, self, rescale, plan, Weights::of(&samples)),
            (samples, ids),
        ))
    }
}
