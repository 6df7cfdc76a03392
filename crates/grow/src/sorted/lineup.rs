//! Whether a tree keeps a column as a list or as buckets, and its own copy of that.

use std::sync::{Arc, OnceLock};

use bosket_data::Column;
use bosket_data::order::{Entry, Keyed, Order, Unlisted, sort_one};
use rayon::prelude::*;

use super::buckets::{self, MISSING, Scale};
use super::partition::{self, Move, RIGHT};
use crate::Plan;

/// With more values than this, small nodes do better to join buckets than to rate them all.
const FEW_VALUES: usize = 96;

const SMALL_NODE: f64 = 150.0;
const CACHED_ROWS: usize = 150_000;

/// On fewer rows, counting the cells of a column costs more than sorting it.
const ROWS_TO_COUNT: usize = 1 << 13;

/// A column from which any number of trees take theirs. It starts in one form, and gets the other
/// when a tree wants it.
#[derive(Debug)]
pub(super) struct Master {
    census: Census,
    order: OnceLock<Order>,
    buckets: OnceLock<(Arc<Scale>, Vec<u8>)>,
}

/// What the cost of each form depends on.
#[derive(Clone, Copy, Debug)]
struct Census {
    rows: usize,
    listed: usize,
    /// How many rows have the commonest value, or none. Only right where they are most of all.
    commonest: usize,
    /// The number of values, if each can have a bucket.
    values: Option<usize>,
    is_numeric: bool,
    has_gaps: bool,
}

/// One tree's column, which its nodes divide among themselves.
#[derive(Debug)]
pub(super) enum Lineup {
    List(Order),
    Buckets(Arc<Scale>, Vec<u8>),
}

/// What a tree will ask of its columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Demand {
    pub max_depth: usize,
    /// The share of the features that a node searches.
    pub drawn: f64,
    /// Whether the sums of buckets give the gains between them.
    pub sums_rate: bool,
    pub outputs: usize,
}

impl Census {
    fn of(order: &Order, rows: usize, is_numeric: bool, has_many_classes: bool) -> Self {
        let runs: u32 = order.entries.iter().map(|entry| u32::from(!entry.is_tied())).sum();
        let values = runs as usize + usize::from(order.unlisted != Unlisted::Missing);
        let most = if is_numeric && !has_many_classes { FEW_VALUES } else { Scale::MOST_EXACT };
        let listed = order.entries.len();
        let (before, after) = order.entries.split_at(listed / 2);
        let is_tied = |entry: &&Entry| entry.is_tied();
        let ties = before.iter().rev().take_while(is_tied).count()
            + after.iter().take_while(is_tied).count();
        let values = Some(values).filter(|&values| values <= most);
        Self {
            rows,
            listed,
            commonest: ties.max(rows - listed),
            values,
            is_numeric,
            has_gaps: listed < rows && order.unlisted == Unlisted::Missing,
        }
    }

    /// Weighs the nanoseconds that a row costs at each depth, as fitted to profiles.
    fn suits_buckets(&self, demand: Demand) -> bool {
        let divided = 1.0 - 1.0 / demand.max_depth.max(1) as f64;
        let share = |rows: usize| rows as f64 / self.rows as f64;
        // A list's look-ups are at random, and miss the cache more the longer it is.
        let misses = 1.0 + 0.3 * f64::from((self.rows / CACHED_ROWS).max(1).ilog2());
        let list = (0.1 + 0.9 * share(self.listed) * misses) * (divided + demand.drawn);
        // Buckets have a cost for each node too, which tells where nodes get small.
        let deepest = self.rows >> (demand.max_depth.max(1) - 1).min(31);
        let each_node = (SMALL_NODE / deepest as f64).min(1.0);
        let summing = share(self.rows - self.commonest).min(0.5);
        let search = match (self.values, self.is_numeric && demand.sums_rate) {
            (Some(values), true) => {
                summing + each_node * (0.5 + (values * demand.outputs) as f64 / 1000.0)
            }
            (None, true) if demand.outputs <= 2 => {
                summing + 0.3 + each_node * if self.rows < ROWS_TO_COUNT { 1.4 } else { 1.0 }
            }
            (Some(_), _) => 2.5,
            (None, _) => return false,
        };
        0.15 * divided + demand.drawn * search < list
    }

    fn bucket(&self, order: &Order) -> (Arc<Scale>, Vec<u8>) {
        let (scale, bytes) = Scale::of_order(order, self.rows, self.values.is_some());
        (scale.into(), bytes)
    }
}

impl Master {
    pub fn new(keyed: Keyed<'_>, has_many_classes: bool) -> Self {
        let (rows, is_numeric) = (keyed.keys().len(), keyed.is_numeric());
        let may_count = is_numeric && !has_many_classes && rows >= ROWS_TO_COUNT;
        if let Some((scale, bytes)) = may_count.then(|| Scale::of_keys(keyed.keys())).flatten() {
            let has_gaps = bytes.contains(&MISSING);
            let census =
                Census { rows, listed: rows, commonest: 0, values: None, is_numeric, has_gaps };
            return Self { census, order: OnceLock::new(), buckets: (scale.into(), bytes).into() };
        }
        let order = keyed.sort();
        let census = Census::of(&order, rows, is_numeric, has_many_classes);
        Self { census, order: order.into(), buckets: OnceLock::new() }
    }

    pub fn is_all_numbers(&self) -> bool {
        self.census.is_numeric && !self.census.has_gaps
    }

    pub fn into_lineup(mut self, column: &Column<'_>, demand: Demand) -> Lineup {
        let mut order = || self.order.take().unwrap_or_else(|| sort_one(column));
        if !self.census.suits_buckets(demand) {
            return Lineup::List(order());
        }
        let (scale, bytes) = self.buckets.take().unwrap_or_else(|| self.census.bucket(&order()));
        Lineup::Buckets(scale, bytes)
    }

    /// Overwrites a lineup, in its own memory if it can.
    pub fn copy_into(&self, lineup: &mut Lineup, column: &Column<'_>, demand: Demand) {
        let order = || self.order.get_or_init(|| sort_one(column));
        let buckets = || self.buckets.get_or_init(|| self.census.bucket(order()));
        match (self.census.suits_buckets(demand), &mut *lineup) {
            (true, Lineup::Buckets(_, own)) => own.clone_from(&buckets().1),
            (true, _) => *lineup = Lineup::Buckets(buckets().0.clone(), buckets().1.clone()),
            (false, Lineup::List(own)) => {
                own.entries.clone_from(&order().entries);
                own.unlisted = order().unlisted;
            }
            (false, _) => *lineup = Lineup::List(order().clone()),
        }
    }
}

impl Default for Lineup {
    fn default() -> Self {
        Self::List(Order { entries: Vec::new(), unlisted: Unlisted::Missing })
    }
}

/// Has `fill` write each lineup from its source, and then keeps the `kept` ones of all `rows`,
/// numbered from 0.
pub(super) fn line_up<T: Send>(
    (lineups, sources): (&mut Vec<Lineup>, Vec<T>),
    (kept, rows): (&[u32], usize),
    plan: &Plan,
    fill: impl Fn(T, &mut Lineup) + Sync,
) {
    let (mut moves, mut rights) = (Vec::<Move>::new(), Vec::new());
    if kept.len() < rows {
        moves.resize(rows, RIGHT);
        (0..).zip(kept).for_each(|(place, &row)| moves[row as usize] = place);
        buckets::side_bits(&moves, &mut rights);
    }
    let keep = |spare: &mut Vec<u32>, (lineup, source): (&mut Lineup, T)| {
        fill(source, lineup);
        match lineup {
            _ if kept.len() == rows => {}
            Lineup::List(Order { entries, .. }) => {
                let [left, _] = partition::divide(entries, &moves, spare);
                entries.truncate(left.entries);
            }
            Lineup::Buckets(_, bytes) => {
                let lefts = buckets::divide(bytes, &rights, spare);
                bytes.truncate(lefts);
            }
        }
    };
    lineups.resize_with(sources.len(), Lineup::default);
    if plan.is_worth_sharing(rows * lineups.len()) {
        lineups.par_iter_mut().zip(sources).for_each_init(Vec::new, keep);
    } else {
        let mut spare = Vec::new();
        lineups.iter_mut().zip(sources).for_each(|pair| keep(&mut spare, pair));
    }
}
