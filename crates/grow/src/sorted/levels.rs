//! Offers the cuts of a categorical feature.
//!
//! Each run of a list is a group. The rows without a value are one more, which is never moved: a cut and
//! its mirror image are the same, so nothing is lost.

use std::sync::Arc;

use bosket_criteria::search::Pool;

use super::list::List;
use super::place::{Groups, ListSpot, Place, Spot};
use crate::{CategoricalSplit, Contest, Search};

/// Up to this many levels, all subsets are tried when ordering them is not sure to find the best.
const FEW_LEVELS: usize = 10;

/// Memory that serves one feature after another.
#[derive(Default)]
pub(super) struct LevelSpace {
    sizes: Vec<usize>,
    keys: Vec<f64>,
    order: Vec<u32>,
}

pub(super) fn offer(
    list: List<'_>,
    mut pool: impl Pool,
    search: &Search<'_>,
    contest: &mut Contest<Place>,
    space: &mut LevelSpace,
) {
    let LevelSpace { sizes, keys, order } = space;
    sizes.clear();
    for run in list.runs() {
        sizes.push(run.len());
        pool.gather(run.iter().map(|entry| entry.row()));
    }
    let has_gaps = list.entries.len() < search.summary.rows;
    let is_few = sizes.len() <= FEW_LEVELS;
    let mut trial = Trial {
        pool,
        search,
        contest,
        sizes,
        has_gaps,
        feature: list.feature,
        moved: 0,
        was_refused: false,
    };
    if search.plan.categorical_split == CategoricalSplit::OneVsRest {
        return trial.single_levels();
    }
    // With up to three groups there are no more subsets than places in an order.
    let is_trivial = sizes.len() + usize::from(has_gaps) <= 3;
    if !is_trivial && (trial.pool.order_is_exact() || !is_few) {
        trial.ends_of_order(keys, order);
        if !(is_few && trial.was_refused) {
            return;
        }
    }
    trial.all_subsets();
}

struct Trial<'a, P> {
    pool: P,
    search: &'a Search<'a>,
    contest: &'a mut Contest<Place>,
    sizes: &'a [usize],
    has_gaps: bool,
    feature: u32,
    /// How many rows are moved.
    moved: usize,
    /// Whether a cut that might have led was not allowed. The best allowed one can then be a
    /// subset that is no end of the order.
    was_refused: bool,
}

impl<P: Pool> Trial<'_, P> {
    #[inline]
    fn shift(&mut self, group: usize, back: bool) {
        self.pool.shift(group, back);
        self.moved =
            if back { self.moved - self.sizes[group] } else { self.moved + self.sizes[group] };
    }

    fn clear(&mut self) {
        self.pool.clear();
        self.moved = 0;
    }

    #[inline]
    fn offer(&mut self, groups: impl FnOnce() -> Groups) {
        let gain = self.pool.gain();
        if gain <= self.contest.bar() {
            return;
        }
        if !gain.is_nan()
            && self.search.side_rows().contains(&self.moved)
            && self.search.is_balanced(&self.pool)
        {
            self.contest.admit(
                gain,
                Place { feature: self.feature, spot: Spot::Listed(ListSpot::Levels(groups())) },
            );
        } else {
            self.was_refused = true;
        }
    }

    /// Each level against the rest, with the missing on either side, and then the missing alone.
    fn single_levels(&mut self) {
        let count = self.sizes.len();
        for group in 0..count {
            self.shift(group, false);
            self.offer(|| Groups::One(group));
            self.shift(group, true);
        }
        if !self.has_gaps || count == 1 {
            return;
        }
        (0..count).for_each(|group| self.shift(group, false));
        for group in 0..count {
            self.shift(group, true);
            self.offer(|| Groups::AllBut(group));
            self.shift(group, false);
        }
        self.offer(|| Groups::All);
    }

    /// Walks a Gray code, in which each subset differs from the one before by one group.
    fn all_subsets(&mut self) {
        self.clear();
        let free = self.sizes.len() - usize::from(!self.has_gaps);
        let mut mask = 0_u32;
        for step in 1..1_u32 << free {
            let bit = step.trailing_zeros();
            mask ^= 1 << bit;
            self.shift(bit as usize, mask >> bit & 1 == 0);
            self.offer(|| Groups::Mask(mask));
        }
    }

    /// Orders the groups by their keys and cuts at each place, with the missing on either side.
    fn ends_of_order(&mut self, keys: &mut Vec<f64>, order: &mut Vec<u32>) {
        keys.clear();
        self.pool.keys(keys);
        order.clear();
        order.extend(0..keys.len() as u32);
        order.sort_by(|&a, &b| keys[a as usize].total_cmp(&keys[b as usize]));
        let (count, mut shared) = (order.len(), None::<Arc<[u32]>>);
        let mut stretch = |range| {
            Groups::Stretch(shared.get_or_insert_with(|| Arc::from(&order[..])).clone(), range)
        };
        for end in 1..count + usize::from(self.has_gaps) {
            self.shift(order[end - 1] as usize, false);
            self.offer(|| stretch(0..end as u32));
        }
        if self.has_gaps {
            for start in 1..count {
                self.shift(order[start - 1] as usize, true);
                self.offer(|| stretch(start as u32..count as u32));
            }
        }
    }
}
