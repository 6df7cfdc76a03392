//! A column's distinct values in ascending order, which turn ranks back into tests.

use bosket_data::order::{Order, Unlisted};
use bosket_data::{Column, HIGH_CARDINALITY_THRESHOLD, Kind};
use bosket_model::{Route, Test};

use super::rows::{Item, List};
use crate::Threshold;

/// A value this near the middle of a gap, as a share of the gap, is on it: 0.2 is halfway between
/// 0.1 and 0.3, however the three were rounded.
const ON_THE_MIDDLE: f64 = 1e-4;

/// A column with more levels than this gives branches only to those that reach the node, unless
/// most do. Otherwise a tree could grow with its number of splits times the number of levels.
pub(super) const FEW_LEVELS: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Ladder<'a> {
    column: Column<'a>,
    /// For each rank, a row that has it.
    rows: Vec<u32>,
    /// How many levels a categorical column has.
    pub levels: Option<usize>,
    /// Whether the cases that a list leaves out have rank 0. If not, they have no value.
    pub omits_lowest: bool,
}

impl<'a> Ladder<'a> {
    /// Ranks the rows that have a case, of which there are `cases`, and lists them.
    pub fn new(
        feature: usize,
        column: Column<'a>,
        order: &Order,
        case_of: &[Option<u32>],
        cases: usize,
    ) -> (Self, List) {
        let listed = || order.entries.iter().filter(|entry| case_of[entry.row()].is_some()).count();
        let mut rows = match order.unlisted {
            Unlisted::Lowest(row) if cases == case_of.len() || listed() < cases => vec![row],
            _ => Vec::new(),
        };
        let omits_lowest = !rows.is_empty();
        let mut items = Vec::with_capacity(order.entries.len());
        let mut is_new = false;
        for entry in &order.entries {
            is_new |= !entry.is_tied();
            let Some(case) = case_of[entry.row()] else { continue };
            if std::mem::take(&mut is_new) {
                rows.push(entry.row() as u32);
            }
            items.push(Item { rank: rows.len() as u32 - 1, case });
        }
        let levels = match column.kind() {
            Kind::Categorical(levels) => Some(levels.len()),
            Kind::Numeric => None,
        };
        (Self { column, rows, levels, omits_lowest }, List { feature, items })
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_high_cardinality(&self) -> bool {
        self.levels.is_some() && self.len() > HIGH_CARDINALITY_THRESHOLD
    }

    /// The number or level code of a rank.
    pub fn value(&self, rank: u32) -> f64 {
        // Adding zero turns -0 into 0.
        self.column.value(self.rows[rank as usize] as usize) + 0.0
    }

    /// Parts two ranks at the greatest value in the whole table that is not above their midpoint.
    pub fn cut(&self, low: u32, high: u32) -> Test {
        let (below, above) = (self.value(low), self.value(high));
        let middle = below.midpoint(above);
        let limit = middle + (middle - below) * (2.0 * ON_THE_MIDDLE);
        let between = &self.rows[low as usize + 1..high as usize];
        let passed = between.partition_point(|&row| self.column.value(row as usize) <= limit);
        let threshold = self.value(low + passed as u32);
        Threshold::Observed.between(&self.column, threshold, above)
    }

    /// Gives each of these ascending ranks a branch. Returns the test and its number of branches.
    pub fn fan(&self, ranks: &[u32]) -> (Test, usize) {
        match self.levels {
            Some(_) if let Some(order) = self.column.ranks() => {
                let positions = ranks.iter().map(|&rank| order[self.value(rank) as usize]);
                (route_to_nearest(order, positions.collect()), ranks.len())
            }
            Some(levels) if levels <= FEW_LEVELS.max(2 * ranks.len()) => (Test::EachLevel, levels),
            _ => (Test::Among(ranks.iter().map(|&r| self.value(r)).collect()), ranks.len() + 1),
        }
    }
}

/// Gives a branch to each of the `present` positions in an order of categories. Any other category
/// takes that of the nearest one, or of the lower of two.
fn route_to_nearest(order: &[u32], mut present: Vec<u32>) -> Test {
    present.sort_unstable();
    let boundaries = Vec::from_iter(present.array_windows().map(|&[low, high]| low.midpoint(high)));
    let route = |(level, &position): (u32, &u32)| Route {
        level,
        branch: boundaries.partition_point(|&boundary| boundary < position) as u32,
    };
    Test::Levels((0..).zip(order).map(route).collect())
}
