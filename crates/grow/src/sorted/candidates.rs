//! Lists the splits that the search of a root considers.
//!
//! A subset split stores every category of its feature, and the search considers about as many
//! subsets as there are categories. To stay linear, only the best subsets of a large feature are listed.

use bosket_criteria::Objective;
use bosket_criteria::search::{Job, Scorer};
use bosket_model::{Missing, Route, Rule, Test};

use super::Sorted;
use super::best_cut::Node;
use super::examine::FeatureSpace;
use super::list::List;
use super::partition::Part;
use super::place::{Groups, ListSpot, Place, Spot, follow_weight};
use super::unsorted::Afresh;
use crate::{Contest, Cut, GrowError, Plan, Search, Store};

/// A feature with more categories lists only its [`BEST_SUBSET_COUNT`] best subsets.
const MAX_CATEGORIES_FOR_ALL_SUBSETS: usize = 256;
const BEST_SUBSET_COUNT: usize = 10;

/// A split of all rows, with its score.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The split, as a fitted tree would hold it.
    pub rule: Rule,
    /// How many rows go left.
    pub left_rows: usize,
    /// How many rows go right.
    pub right_rows: usize,
    /// The drop in impurity, per unit of weight.
    pub gain: f64,
    /// The impurity that remains, per unit of weight.
    pub impurity: f64,
    /// The impurity that remains, times the weight: for squared error, the sum of squared errors.
    pub total: f64,
    /// How many splits of this feature were considered but are not listed.
    pub omitted_count: usize,
}

impl Sorted<'_> {
    /// The splits of the root that the plan's limits on leaves allow, by feature and threshold.
    /// There is no split if all targets are equal.
    ///
    /// A high-cardinality feature has at most one, whose gain and impurity are estimates for new rows.
    /// Without [`Plan::category_smoothing`], a feature with over 256 categories has its 10 best.
    pub fn candidates(
        &self,
        objective: impl Objective,
        plan: &Plan,
    ) -> Result<Vec<Candidate>, GrowError> {
        let (store, (samples, ids)) = self.source.open(objective, plan)?;
        let rescale = store.rescale;
        let mut value = vec![0.0; store.width()];
        let summary = store.objective.summarize(&samples, &mut value);
        if summary.is_pure {
            return Ok(Vec::new());
        }
        let search = Search::new(&store.plan, &summary, &value, summary.weight, plan.seed);
        let (frame, mut afresh) = (self.source.frame(), Afresh::default());
        let node =
            Node { source: &self.source, frame, samples: &samples, ids: &ids, search: &search };
        let mut splits = store.score(&samples, &search, &mut Default::default(), AllCuts(node));
        splits.sort_by_key(|Cut { place, .. }| (place.feature, place.lefts_in(place.feature)));

        let mut candidates = Vec::new();
        for splits in splits.chunk_by(|a, b| a.place.feature == b.place.feature) {
            let builder = RuleBuilder::new(node, afresh.list(frame, splits[0].place.feature, &ids));
            let listed = builder.select_splits(splits);
            for &(gain, spot) in &listed {
                let (rule, left_rows) = builder.build_rule(spot, plan);
                let impurity = rescale.impurity((summary.impurity - gain).max(0.0));
                candidates.push(Candidate {
                    rule,
                    left_rows,
                    right_rows: summary.rows - left_rows,
                    gain: rescale.impurity(gain),
                    impurity,
                    total: impurity * rescale.weight(summary.weight),
                    omitted_count: splits.len() - listed.len(),
                });
            }
        }
        Ok(candidates)
    }
}

/// The rows that have one value of a feature.
struct Run {
    value: f64,
    row_count: usize,
    weight: f64,
}

/// Turns the splits of one feature into rules.
struct RuleBuilder<'a> {
    node: Node<'a>,
    list: List<'a>,
    /// Empty unless the feature has unordered categories.
    runs: Vec<Run>,
    /// The rank of each category, if they are ordered.
    ranks: Option<&'a [u32]>,
    /// The weight of the list's entries from each index on.
    suffix_weights: Vec<f64>,
}

impl<'a> RuleBuilder<'a> {
    fn new(node: Node<'a>, list: List<'a>) -> Self {
        let column = &node.frame.columns()[list.feature as usize];
        let runs = list.runs().take_while(|_| !column.is_numeric()).map(|run| Run {
            value: column.value(node.ids[run[0].row()] as usize),
            row_count: run.len(),
            weight: run.iter().map(|entry| node.samples[entry.row()].weight).sum(),
        });
        let mut suffix_weights = vec![0.0; list.entries.len() + 1];
        for (index, entry) in list.entries.iter().enumerate().rev() {
            suffix_weights[index] = suffix_weights[index + 1] + node.samples[entry.row()].weight;
        }
        let ranks = node.source.original_columns[list.feature as usize].ranks();
        Self { node, list, runs: runs.collect(), ranks, suffix_weights }
    }

    fn has_many_categories(&self) -> bool {
        self.ranks.map_or(self.runs.len(), <[_]>::len) > MAX_CATEGORIES_FOR_ALL_SUBSETS
    }

    /// The gain and position of each split to list, in their original order.
    fn select_splits<'s>(&self, splits: &'s [Cut<Place>]) -> Vec<(f64, &'s ListSpot)> {
        let splits = Vec::from_iter(splits.iter().filter_map(|split| match &split.place.spot {
            Spot::Listed(spot) => Some((split.gain, spot)),
            _ => None,
        }));
        let is_subset = |&index: &usize| {
            !matches!(splits[index].1, ListSpot::Levels(Groups::One(_) | Groups::AllBut(_)))
        };
        let mut is_listed = vec![true; splits.len()];
        if self.has_many_categories() {
            let mut subsets = Vec::from_iter((0..splits.len()).filter(is_subset));
            subsets.sort_by(|&a, &b| splits[b].0.total_cmp(&splits[a].0));
            subsets.into_iter().skip(BEST_SUBSET_COUNT).for_each(|index| is_listed[index] = false);
        }
        splits.into_iter().zip(is_listed).filter(|pair| pair.1).map(|pair| pair.0).collect()
    }

    /// The rule, and the number of rows that it sends left.
    fn build_rule(&self, spot: &ListSpot, plan: &Plan) -> (Rule, usize) {
        let (row_count, feature) = (self.node.ids.len(), self.list.feature);
        let total_weight = self.node.search.summary.weight;
        let (mut rule, left_rows, left_weight) = match spot {
            // The general case would visit every category for each of them.
            ListSpot::Levels(groups @ (Groups::One(run) | Groups::AllBut(run)))
                if self.has_many_categories() =>
            {
                let (run, missing_count) = (&self.runs[*run], row_count - self.list.entries.len());
                let (missing, left_missing_count) = match groups {
                    _ if missing_count == 0 => (Missing::Heavier(0), 0),
                    Groups::One(_) => (Missing::Learned(1), 0),
                    _ => (Missing::Learned(0), missing_count),
                };
                let rule = Rule { feature, test: Test::Equals(run.value as u32), missing };
                (rule, run.row_count + left_missing_count, run.weight)
            }
            _ => {
                let division = spot.in_list(self.list, plan);
                let rule = division.rule(self.node.source, self.node.ids, plan);
                let left_runs = self.runs.iter().filter(|run| rule.branch(run.value) == Some(0));
                let left_weight = match *spot {
                    ListSpot::Threshold { lefts, .. } => total_weight - self.suffix_weights[lefts],
                    ListSpot::Levels(_) => left_runs.map(|run| run.weight).sum(),
                };
                (rule, division.left_rows(row_count), left_weight)
            }
        };
        // The weights matter only if no value is missing, so `left_weight` ignores those rows.
        follow_weight(&mut rule, [left_weight, total_weight - left_weight]);
        if let Some(ranks) = self.ranks {
            let route = |(level, &rank): (u32, &u32)| {
                Some(Route { level, branch: rule.branch(rank.into())? })
            };
            rule.test = Test::Levels((0..).zip(ranks).filter_map(route).collect());
        }
        (rule, left_rows)
    }
}

struct AllCuts<'a>(Node<'a>);

impl Job for AllCuts<'_> {
    type Output = Vec<Cut<Place>>;

    fn run(self, scorer: &impl Scorer) -> Self::Output {
        let (node, mut space) = (self.0, FeatureSpace::default());
        let mut contest = Contest::listing(scorer.gains());
        for feature in 0..node.frame.columns().len() as u32 {
            let list = space.afresh.list(node.frame, feature, node.ids);
            if Part::of(list.entries).varies(node.ids.len()) {
                node.scan(list, scorer, &mut contest, &mut space.scan);
            }
        }
        contest.into_listing()
    }
}
