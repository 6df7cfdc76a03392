//! Searching and dividing a node of fractional rows.

use std::sync::Arc;

use bosket_criteria::search::Summary;
use bosket_criteria::{ClassCriterion, Entropy};
use bosket_model::{Missing, Rule, Test};
use rayon::prelude::*;

use super::choice::Choice;
use super::information::Terms;
use super::ladder::Ladder;
use super::rows::{Group, List, Rows};
use super::trial::{Offer, Trial, TrialSpace};
use crate::contest::TIE;
use crate::{Cut, Nursery, Plan, Search, Store};

/// A column with this many levels for each case gains much by chance, so it is left out of the
/// average gain.
const CROWDED: f64 = 0.3;

pub(super) struct FractionalStore<'a> {
    ladders: &'a [Ladder<'a>],
    classes: usize,
    choice: Choice,
    plan: &'a Plan,
    /// For each feature, whether it counts towards the average gain.
    sets_average: Vec<bool>,
}

#[derive(Default)]
pub(super) struct Space {
    trial: TrialSpace,
    offers: Vec<Offer>,
    /// For each case: its branch, and its number there.
    homes: Vec<u32>,
    places: Vec<u32>,
}

impl<'a> FractionalStore<'a> {
    pub fn new(
        ladders: &'a [Ladder<'a>],
        classes: usize,
        root: &Group,
        choice: Choice,
        plan: &'a Plan,
    ) -> Self {
        let cases: f64 = root.cases.iter().map(|case| case.weight).sum();
        let is_crowded = |ladder: &Ladder<'_>| {
            ladder.levels.is_some_and(|levels| levels as f64 >= CROWDED * cases * (1.0 - TIE))
        };
        let are_all_crowded = ladders.iter().all(is_crowded);
        let sets_average = ladders.iter().map(|l| are_all_crowded || !is_crowded(l)).collect();
        Self { ladders, classes, choice, plan, sets_average }
    }

    fn tally(&self, group: &Group) -> Vec<f64> {
        let mut weights = vec![0.0; self.classes];
        group.tally(&mut weights);
        weights
    }

    fn can_split(&self, weight: f64, has_fractions: bool) -> bool {
        weight >= 2.0 * self.choice.min_cases(has_fractions) * (1.0 - TIE)
    }

    fn varies(&self, list: &List, cases: usize) -> bool {
        let (Some(first), Some(last)) = (list.items.first(), list.items.last()) else {
            return false;
        };
        first.rank < last.rank
            || (self.ladders[list.feature].omits_lowest && list.items.len() < cases)
    }

    /// The sorted rows of `feature`, and whether they omit rows that have its lowest value.
    fn get_list<'g>(&self, group: &'g Group, feature: usize) -> (&'g List, bool) {
        let list = &group.lists[group.lists.partition_point(|list| list.feature < feature)];
        (list, self.ladders[feature].omits_lowest && list.items.len() < group.cases.len())
    }

    /// The test of a split, and its number of branches.
    fn build_test(&self, group: &Group, offer: &Offer) -> (Test, usize) {
        let ladder = &self.ladders[offer.feature];
        let (list, has_lowest) = self.get_list(group, offer.feature);
        match offer.cut {
            Some((low, high)) => (ladder.cut(low, high), 2),
            None => {
                let ranks = list.runs().map(|run| run[0].rank);
                ladder.fan(&Vec::from_iter(has_lowest.then_some(0).into_iter().chain(ranks)))
            }
        }
    }

    /// Makes the rule and returns its number of branches, which is also the home of cases without
    /// a value.
    fn route(&self, group: &Group, offer: Offer, homes: &mut Vec<u32>) -> (Rule, usize) {
        let ladder = &self.ladders[offer.feature];
        let (list, has_lowest) = self.get_list(group, offer.feature);
        let (test, branches) = self.build_test(group, &offer);
        let rule = Rule { feature: offer.feature as u32, test, missing: Missing::Blend };
        homes.clear();
        homes.resize(group.cases.len(), if has_lowest { 0 } else { branches as u32 });
        for run in list.runs() {
            let home = match offer.cut {
                Some((low, _)) => u32::from(run[0].rank > low),
                None => rule.branch(ladder.value(run[0].rank)).unwrap_or(branches as u32),
            };
            run.iter().for_each(|item| homes[item.case as usize] = home);
        }
        (rule, branches)
    }
}

/// Turns the weights of the classes into their shares, and describes the node.
fn describe(rows: usize, value: &mut [f64]) -> Summary {
    let weight: f64 = value.iter().sum();
    let is_pure = value.iter().filter(|&&class| class > 0.0).count() <= 1;
    let impurity = Entropy.impurity(value);
    value.iter_mut().for_each(|class| *class /= weight);
    Summary { rows, weight, impurity, is_pure, remainder: 0.0 }
}

impl Store for FractionalStore<'_> {
    type Rows = Rows;
    type Place = Offer;
    type Space = Space;

    fn width(&self) -> usize {
        self.classes
    }

    fn summarize(&self, root: &Rows, value: &mut [f64]) -> Summary {
        root.own.tally(value);
        describe(root.own.cases.len(), value)
    }

    fn cells(&self, rows: &Rows) -> usize {
        rows.own.cells() + rows.shared.as_ref().map_or(0, |(shared, _)| shared.cells())
    }

    fn search(
        &self,
        rows: &mut Rows,
        search: &Search<'_>,
        space: &mut Space,
    ) -> Option<Cut<Offer>> {
        if !self.can_split(search.summary.weight, rows.has_fractions) {
            return None;
        }
        rows.gather();
        let group = &mut rows.own;
        group.lists.retain(|list| self.varies(list, group.cases.len()));
        let classes = self.tally(group);
        let trial = Trial {
            cases: &group.cases,
            classes: &classes,
            weight: classes.iter().sum(),
            choice: self.choice,
            min_cases: self.choice.min_cases(rows.has_fractions),
            terms: Terms::new(),
            category_smoothing: self.plan.category_smoothing,
        };
        let offer =
            |space: &mut _, list: &List| trial.offer(list, &self.ladders[list.feature], space);
        let Space { offers, trial: space, .. } = space;
        offers.clear();
        if self.plan.is_worth_sharing(group.cells()) {
            offers.par_extend(group.lists.par_iter().map_init(Default::default, offer).flatten());
        } else {
            offers.extend(group.lists.iter().filter_map(|list| offer(space, list)));
        }
        let best = self.choice.pick(offers, |offer| self.sets_average[offer.feature])?;
        Some(Cut { gain: best.gain.max(0.0), place: best })
    }

    fn count_children(&self, rows: &Rows, offer: &Offer) -> usize {
        if offer.cut.is_some() { 2 } else { self.build_test(&rows.own, offer).1 }
    }

    fn split(
        &self,
        rows: Rows,
        offer: Offer,
        nursery: &mut impl Nursery<Rows>,
        Space { homes, places, .. }: &mut Space,
    ) -> Rule {
        let mut parent = rows.own;
        let (rule, branches) = self.route(&parent, offer, homes);
        let mut groups = parent.deal_cases(homes, branches + 1, places);
        let weight_of = |group: &Group| group.cases.iter().map(|case| case.weight).sum::<f64>();
        let mut shares = Vec::from_iter(groups[..branches].iter().map(weight_of));
        let known: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= known);
        let (gap_rows, gap_classes) = (groups[branches].cases.len(), self.tally(&groups[branches]));
        let has_fractions = rows.has_fractions || gap_rows > 0;

        let (mut open, mut empty, mut is_any_split) = (Vec::new(), None, false);
        for (branch, (group, &share)) in groups.iter_mut().zip(&shares).enumerate() {
            let (child, is_open) = nursery.record(|value| {
                if share > 0.0 {
                    group.tally(value);
                    value.iter_mut().zip(&gap_classes).for_each(|(own, gap)| *own += share * gap);
                    return describe(group.cases.len() + gap_rows, value);
                }
                value.copy_from_slice(empty.get_or_insert_with(|| self.tally(&parent)));
                Summary { rows: 0, weight: 0.0, impurity: 0.0, is_pure: true, ..describe(0, value) }
            });
            open.extend(is_open.then_some(branch));
            if is_open && self.can_split(child.weight, has_fractions) {
                is_any_split = true;
            } else {
                group.cases = Vec::new();
            }
        }

        if is_any_split {
            parent.lists.retain(|list| offer.cut.is_some() || list.feature != offer.feature);
            let in_parallel = self.plan.is_worth_sharing(parent.cells());
            parent.deal_lists(homes, places, &mut groups, in_parallel);
        }
        let gaps = groups.pop().filter(|_| gap_rows > 0).map(Arc::new);
        for branch in open {
            let own = std::mem::take(&mut groups[branch]);
            let shared = gaps.clone().map(|gaps| (gaps, shares[branch]));
            nursery.adopt(Rows { own, shared, has_fractions });
        }
        rule
    }
}
