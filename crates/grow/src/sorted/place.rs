//! Where a cut lies in a list, and the rule that makes the same cut from values.

use std::ops::Range;
use std::sync::Arc;

use bosket_data::order::{Entry, Unlisted};
use bosket_model::{Missing, Route, Rule, Test};

use super::Source;
use super::buckets::BucketCut;
use super::list::List;
use super::partition::{Move, RIGHT};
use crate::contest::TIE;
use crate::{CategoricalSplit, Plan};

#[derive(Clone, Debug)]
pub(super) struct Place {
    pub feature: u32,
    pub spot: Spot,
}

#[derive(Clone, Debug)]
pub(super) enum Spot {
    Listed(ListSpot),
    /// A threshold on a feature that is kept as buckets.
    Bucket(BucketCut),
    /// A threshold in a small node without gaps: a bit for each row that goes right, and the
    /// values on either side.
    Pairwise(u64, [f64; 2]),
}

#[derive(Clone, Debug)]
pub(super) enum ListSpot {
    /// The first `lefts` entries go left.
    Threshold { lefts: usize, unlisted_left: bool },
    /// These runs go one way, and the other runs and the unlisted rows the other way.
    Levels(Groups),
}

/// A threshold that was worked out without a list.
pub(super) struct Gap {
    pub lefts: usize,
    /// The values on either side, unless only the missing go right.
    pub values: Option<[f64; 2]>,
    /// `None` if no value is missing.
    pub missing_left: Option<bool>,
}

impl Gap {
    #[inline]
    pub fn rule(&self, feature: u32, source: &Source<'_>, plan: &Plan) -> Rule {
        let between = |values| source.between(feature, values, plan.threshold);
        let learned = |is_left: bool| Missing::Learned(u32::from(!is_left));
        let missing = self.missing_left.map_or(Missing::Heavier(0), learned);
        Rule { feature, test: self.values.map_or(Test::Present, between), missing }
    }
}

/// Some of the runs of a list, by their place in it.
#[derive(Clone, Debug)]
pub(super) enum Groups {
    One(usize),
    AllBut(usize),
    All,
    Mask(u32),
    Stretch(Arc<[u32]>, Range<u32>),
    /// A range of an order. Runs that are not in the order count as missing values.
    Smoothed {
        order: Box<[u32]>,
        moved: Range<usize>,
        routes_unseen: bool,
    },
}

impl Groups {
    fn members(&self, count: usize) -> Vec<bool> {
        let by = |is_member: &dyn Fn(usize) -> bool| (0..count).map(is_member).collect();
        match self {
            Self::One(one) => by(&|group| group == *one),
            Self::AllBut(one) => by(&|group| group != *one),
            Self::All => vec![true; count],
            Self::Mask(mask) => by(&|group| mask >> group & 1 == 1),
            Self::Stretch(order, range) => {
                mark_indices(&order[range.start as usize..range.end as usize], count)
            }
            Self::Smoothed { order, moved, .. } => mark_indices(&order[moved.clone()], count),
        }
    }
}

fn mark_indices(indices: &[u32], count: usize) -> Vec<bool> {
    let mut is_marked = vec![false; count];
    indices.iter().for_each(|&index| is_marked[index as usize] = true);
    is_marked
}

/// A cut worked out against its list.
pub(super) struct Division<'a> {
    list: List<'a>,
    sides: Sides,
    unlisted_left: bool,
    /// Whether the rule names each run, if it sends unseen categories with the unlisted rows.
    is_routed: Option<Vec<bool>>,
}

enum Sides {
    /// How many entries go left.
    First(usize),
    /// Whether each run goes left.
    Runs(Vec<bool>),
}

impl Place {
    /// How many entries go left, if this is a threshold on the given feature.
    #[inline]
    pub fn lefts_in(&self, feature: u32) -> Option<usize> {
        match self.spot {
            Spot::Listed(ListSpot::Threshold { lefts, .. }) if self.feature == feature => {
                Some(lefts)
            }
            _ => None,
        }
    }
}

impl ListSpot {
    #[inline]
    pub fn in_list<'a>(&self, list: List<'a>, plan: &Plan) -> Division<'a> {
        match self {
            &Self::Threshold { lefts, unlisted_left } => {
                Division { list, sides: Sides::First(lefts), unlisted_left, is_routed: None }
            }
            Self::Levels(groups) => {
                let mut runs = groups.members(list.runs().count());
                // The side with fewer levels goes left, where a single level must be.
                let moved = runs.iter().filter(|&&is_moved| is_moved).count();
                let (routed_count, is_routed) = match groups {
                    Groups::Smoothed { order, routes_unseen: true, .. } => {
                        (order.len(), Some(mark_indices(order, runs.len())))
                    }
                    _ => (runs.len(), None),
                };
                let others = routed_count - moved;
                let is_single = plan.categorical_split == CategoricalSplit::OneVsRest;
                let is_mirrored = others > 0
                    && (others < moved || is_single && !matches!(groups, Groups::One(_)));
                runs.iter_mut().for_each(|is_left| *is_left ^= is_mirrored);
                Division { list, sides: Sides::Runs(runs), unlisted_left: is_mirrored, is_routed }
            }
        }
    }
}

impl Division<'_> {
    /// Writes [`RIGHT`] for each row that goes right, and 0 for the others.
    #[inline]
    pub fn mark(&self, moves: &mut [Move]) {
        let side = |is_left| if is_left { 0 } else { RIGHT };
        moves.fill(side(self.unlisted_left));
        let mut mark = |run: &[Entry]| {
            run.iter().for_each(|entry| moves[entry.row()] = side(!self.unlisted_left))
        };
        match &self.sides {
            Sides::First(lefts) if self.unlisted_left => mark(&self.list.entries[*lefts..]),
            Sides::First(lefts) => mark(&self.list.entries[..*lefts]),
            Sides::Runs(sides) => (self.list.runs().zip(sides))
                .filter(|&(_, &is_left)| is_left != self.unlisted_left)
                .for_each(|(run, _)| mark(run)),
        }
    }

    #[inline]
    pub fn left_rows(&self, rows: usize) -> usize {
        let listed = match &self.sides {
            Sides::First(lefts) => *lefts,
            Sides::Runs(sides) => {
                self.list.runs().zip(sides).filter(|pair| *pair.1).map(|(run, _)| run.len()).sum()
            }
        };
        listed + if self.unlisted_left { rows - self.list.entries.len() } else { 0 }
    }

    /// The rule, with missing values on the left if the node has none. `ids` names the node's rows.
    #[inline]
    pub fn rule(&self, source: &Source<'_>, ids: &[u32], plan: &Plan) -> Rule {
        let List { entries, feature, unlisted, .. } = self.list;
        let column = &source.frame().columns()[feature as usize];
        let value = |entry: &Entry| column.value(ids[entry.row()] as usize);
        let has_unlisted = entries.len() < ids.len();
        let hidden = match unlisted {
            Unlisted::Lowest(row) if has_unlisted => Some(row as usize),
            _ => None,
        };
        let unlisted_branch = u32::from(!self.unlisted_left);
        let test = match &self.sides {
            Sides::First(lefts) => {
                let low = entries[..*lefts]
                    .last()
                    .map(value)
                    .or_else(|| hidden.map(|row| column.value(row)));
                let pair = low.zip(entries.get(*lefts).map(value));
                pair.map_or(Test::Present, |(low, high)| {
                    source.between(feature, [low, high], plan.threshold)
                })
            }
            Sides::Runs(sides) => {
                let route = |(run, &is_left): (&[Entry], &bool)| Route {
                    level: value(&run[0]) as u32,
                    branch: u32::from(!is_left),
                };
                let routes = self.list.runs().zip(sides).map(route).enumerate();
                let is_routed = |run: usize| self.is_routed.as_ref().is_none_or(|flags| flags[run]);
                level_test(routes.filter(|run| is_routed(run.0)).map(|run| run.1).collect(), plan)
            }
        };
        let has_gaps = has_unlisted && hidden.is_none() || self.is_routed.is_some();
        let missing =
            if has_gaps { Missing::Learned(unlisted_branch) } else { Missing::Heavier(0) };
        Rule { feature, test, missing }
    }
}

fn level_test(routes: Vec<Route>, plan: &Plan) -> Test {
    let mut lefts = routes.iter().filter(|route| route.branch == 0);
    match (plan.categorical_split, lefts.next(), lefts.next()) {
        (CategoricalSplit::OneVsRest, Some(only), None) if routes.len() > 1 => {
            Test::Equals(only.level)
        }
        _ => Test::Levels(routes.into()),
    }
}

/// Points a rule that saw no missing value at the heavier child, or the left one of equals.
#[inline]
pub(super) fn follow_weight(rule: &mut Rule, [left, right]: [f64; 2]) {
    if let Missing::Heavier(branch) = &mut rule.missing {
        *branch = u32::from(right > left * (1.0 + TIE));
    }
}
