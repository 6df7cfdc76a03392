//! The rows of a node, as weighted cases and a sorted list of them for each feature.

use std::sync::Arc;

use rayon::prelude::*;

use super::information::Tally;

/// A row, or the fraction of it that came to a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Case {
    pub class: u32,
    pub weight: f64,
}

/// A case, and the place of its value among the distinct values of the column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub rank: u32,
    pub case: u32,
}

/// Cases by ascending rank, without those that the column's order leaves out.
#[derive(Clone, Debug)]
pub(super) struct List {
    pub feature: usize,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Group {
    pub cases: Vec<Case>,
    pub lists: Vec<List>,
}

pub(super) struct Rows {
    pub own: Group,
    /// The cases that had no value at the parent, and this node's share of them. Siblings hold one
    /// copy between them while they wait, so memory does not grow with the number of branches.
    pub shared: Option<(Arc<Group>, f64)>,
    /// Whether some split above shared cases out.
    pub has_fractions: bool,
}

impl List {
    /// The items of each rank.
    #[inline]
    pub fn runs(&self) -> impl Iterator<Item = &[Item]> + Clone {
        let mut rest = &self.items[..];
        std::iter::from_fn(move || {
            let rank = rest.first()?.rank;
            // Most runs are long, so their ends are found by doubling and halving.
            let mut reach = 8;
            while rest.get(reach).is_some_and(|item| item.rank == rank) {
                reach *= 2;
            }
            let length = rest[..reach.min(rest.len())].partition_point(|item| item.rank == rank);
            rest.split_off(..length)
        })
    }

    /// Adds the items of another list, whose cases are now numbered from `offset`.
    fn merge(&mut self, other: &Self, offset: u32) {
        let mut merged = Vec::with_capacity(self.items.len() + other.items.len());
        let mut own = self.items.iter().peekable();
        for item in &other.items {
            while let Some(&earlier) = own.next_if(|own| own.rank <= item.rank) {
                merged.push(earlier);
            }
            merged.push(Item { case: item.case + offset, ..*item });
        }
        merged.extend(own);
        self.items = merged;
    }
}

impl Group {
    pub fn cells(&self) -> usize {
        self.cases.len() * self.lists.len()
    }

    /// Writes the weight of each class.
    pub fn tally(&self, weights: &mut [f64]) {
        weights.fill(0.0);
        Tally::new(weights).add_all(self.cases.iter().copied());
    }

    /// Deals each case to the group that `homes` names, and returns `count` groups without lists.
    /// `places` receives each case's number in its group.
    pub fn deal_cases(&self, homes: &[u32], count: usize, places: &mut Vec<u32>) -> Vec<Self> {
        let mut groups = vec![Self::default(); count];
        places.clear();
        places.extend(self.cases.iter().zip(homes).map(|(&case, &home)| {
            let cases = &mut groups[home as usize].cases;
            cases.push(case);
            cases.len() as u32 - 1
        }));
        groups
    }

    /// Deals the lists likewise, to those groups that still have cases.
    pub fn deal_lists(self, homes: &[u32], places: &[u32], groups: &mut [Self], in_parallel: bool) {
        let sizes = Vec::from_iter(groups.iter().map(|group| group.cases.len()));
        let deal = |List { feature, mut items }| {
            // Dropping the items of finished groups first takes no branch that could be mispredicted.
            let mut kept = 0;
            for index in 0..items.len() {
                items[kept] = items[index];
                kept += usize::from(sizes[homes[items[index].case as usize] as usize] > 0);
            }
            items.truncate(kept);
            let room = |&size: &usize| Vec::with_capacity(size.min(items.len()));
            let mut parts = Vec::from_iter(sizes.iter().map(room));
            for Item { rank, case } in items {
                let home = homes[case as usize] as usize;
                parts[home].push(Item { rank, case: places[case as usize] });
            }
            (feature, parts)
        };
        let count = self.lists.len();
        let receive = |(feature, parts): (usize, Vec<Vec<Item>>)| {
            for (group, items) in groups.iter_mut().zip(parts) {
                if !group.cases.is_empty() {
                    group.lists.reserve_exact(count - group.lists.len());
                    group.lists.push(List { feature, items });
                }
            }
        };
        if in_parallel {
            self.lists.into_par_iter().map(deal).collect::<Vec<_>>().into_iter().for_each(receive);
        } else {
            self.lists.into_iter().map(deal).for_each(receive);
        }
    }
}

impl Rows {
    pub fn new(own: Group) -> Self {
        Self { own, shared: None, has_fractions: false }
    }

    /// Makes the node's share of the shared cases its own.
    pub fn gather(&mut self) {
        let Some((shared, share)) = self.shared.take() else { return };
        let offset = self.own.cases.len() as u32;
        let fraction = |case: &Case| Case { weight: case.weight * share, ..*case };
        self.own.cases.extend(shared.cases.iter().map(fraction));
        for (list, other) in self.own.lists.iter_mut().zip(&shared.lists) {
            list.merge(other, offset);
        }
    }
}
