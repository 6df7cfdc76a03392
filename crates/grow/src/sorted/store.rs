//! The store itself: hands a node to the search, and divides it.

use bosket_criteria::search::{Job, NodeSpace, Sample, Subject, Summary, Weights};
use bosket_criteria::{Objective, Shape};

use bosket_model::Rule;
use rayon::prelude::*;

use super::Source;
use super::best_cut::{BestCut, Node};
use super::buckets::{self, Scale};
use super::examine::FeatureSpace;
use super::list::{Columns, Form, Rows, Stretch};
use super::marking::Parent;
use super::pair;
use super::partition::{self, Move};
use super::place::{Place, follow_weight};
use super::rescale::Rescale;
use super::unsorted::keeps_lists;
use crate::shelf::Shelf;
use crate::{Cut, Nursery, Plan, Search, Store};

pub(super) struct SortedStore<'a, O> {
    pub objective: O,
    pub source: &'a Source<'a>,
    pub rescale: Rescale,
    /// In the units of the samples.
    pub plan: Plan,
    pub weights: Weights,
    /// Whether nodes search only some of the features.
    pub draws: bool,
    /// Whether any two rows that differ in a feature can be parted, for a gain of all their impurity.
    parts_pairs: bool,
    spares: Shelf<Vec<u32>>,
}

/// Memory that serves one node after another, so that small nodes allocate nothing.
#[derive(Default)]
pub(super) struct Space<'a> {
    node: NodeSpace,
    feature: FeatureSpace,
    moves: Vec<Move>,
    rights: Vec<u64>,
    rows: Vec<(Sample, u32)>,
    entries: Vec<u32>,
    stretches: Vec<Vec<Stretch<'a>>>,
    features: Vec<Vec<u32>>,
}

impl<'a> Space<'a> {
    #[inline]
    fn unsorted(&mut self, features: impl Iterator<Item = u32>) -> Columns<'a> {
        let mut list = self.features.pop().unwrap_or_default();
        list.extend(features);
        Columns::Unsorted(list)
    }

    #[inline]
    fn recycle(&mut self, columns: Columns<'a>) {
        match columns {
            Columns::Sorted(mut stretches) => {
                stretches.clear();
                self.stretches.push(stretches);
            }
            Columns::Unsorted(mut features) => {
                features.clear();
                self.features.push(features);
            }
        }
    }
}

impl<'a, O: Objective> SortedStore<'a, O> {
    pub fn new(
        objective: O,
        source: &'a Source<'a>,
        rescale: Rescale,
        plan: &Plan,
        weights: Weights,
    ) -> Self {
        Self {
            objective,
            source,
            rescale,
            plan: rescale.plan(plan),
            parts_pairs: O::SHAPE == Shape::Quadratic
                && plan.min_leaf_share <= 0.0
                && source.is_all_numbers,
            draws: plan.max_features < source.frame().columns().len(),
            weights,
            spares: Shelf::default(),
        }
    }

    #[inline]
    pub fn score<J: Job>(
        &self,
        samples: &[Sample],
        search: &Search<'_>,
        space: &mut NodeSpace,
        job: J,
    ) -> J::Output {
        let Search { summary, value, .. } = *search;
        self.objective.score(Subject { samples, weights: self.weights, summary, value }, space, job)
    }

    /// The columns of the children that `sizes` gives a number of rows.
    #[inline]
    fn hand_down(
        &self,
        columns: Columns<'a>,
        sizes: [Option<usize>; 2],
        space: &mut Space<'a>,
    ) -> [Option<Columns<'a>>; 2] {
        let mut stretches = match columns {
            Columns::Unsorted(ref features) => {
                return match sizes {
                    [Some(_), Some(_)] => {
                        [Some(space.unsorted(features.iter().copied())), Some(columns)]
                    }
                    [Some(_), None] => [Some(columns), None],
                    [None, _] => [None, Some(columns)],
                };
            }
            Columns::Sorted(stretches) => stretches,
        };
        let features = stretches.len();
        let keeps = |rows: &usize| keeps_lists(*rows, features, &self.plan);
        let children = if sizes.iter().flatten().any(keeps) {
            let mut parts = self.divide_all(&mut stretches, sizes, space).into_iter();
            sizes.map(|rows| match (parts.next()?, rows?) {
                (own, rows) if keeps(&rows) => Some(Columns::Sorted(own)),
                (own, _) => {
                    let features = space.unsorted(own.iter().map(|stretch| stretch.feature));
                    space.recycle(Columns::Sorted(own));
                    Some(features)
                }
            })
        } else {
            sizes.map(|rows| {
                rows.map(|_| space.unsorted(stretches.iter().map(|stretch| stretch.feature)))
            })
        };
        space.recycle(Columns::Sorted(stretches));
        children
    }

    /// Divides every stretch, and keeps for each child those that vary in it.
    fn divide_all(
        &self,
        stretches: &mut Vec<Stretch<'a>>,
        sizes: [Option<usize>; 2],
        space: &mut Space<'a>,
    ) -> [Vec<Stretch<'a>>; 2] {
        buckets::side_bits(&space.moves, &mut space.rights);
        let (moves, rights) = (&space.moves[..], &space.rights[..]);
        let mut shared = Vec::new().into_iter();
        if self.plan.is_worth_sharing(moves.len() * stretches.len()) {
            let divide = |stretch: &mut Stretch<'_>| {
                self.spares.lend(|spare| stretch.divide(moves, rights, spare))
            };
            shared = stretches.par_iter_mut().map(divide).collect::<Vec<_>>().into_iter();
        }
        let mut children =
            sizes.map(|rows| rows.and_then(|_| space.stretches.pop()).unwrap_or_default());
        for mut stretch in stretches.drain(..) {
            let parts =
                shared.next().unwrap_or_else(|| stretch.divide(moves, rights, &mut space.entries));
            for (side, mut half) in stretch.split_at(parts[0].entries).into_iter().enumerate() {
                let Some(rows) = sizes[side] else { continue };
                if !parts[side].varies(rows) {
                    half.form = Form::Constant;
                }
                if half.is_wanted(self.draws) {
                    children[side].push(half);
                }
            }
        }
        children
    }
}

impl<'a, O: Objective> Store for SortedStore<'a, O> {
    type Rows = Rows<'a>;
    type Place = Place;
    type Space = Space<'a>;

    fn width(&self) -> usize {
        self.source.data.target().task().outputs()
    }

    fn summarize(&self, root: &Rows<'a>, value: &mut [f64]) -> Summary {
        self.objective.summarize(root.samples, value)
    }

    #[inline]
    fn cells(&self, rows: &Rows<'a>) -> usize {
        rows.samples.len() * rows.columns.len()
    }

    fn search(
        &self,
        rows: &mut Rows<'a>,
        search: &Search<'_>,
        space: &mut Space<'a>,
    ) -> Option<Cut<Place>> {
        if let (&mut [first, second], Columns::Unsorted(features), true) =
            (&mut *rows.ids, &mut rows.columns, self.parts_pairs)
        {
            return pair::part(self.source.frame(), [first, second], features, search);
        }
        let (source, samples) = (self.source, &*rows.samples);
        let node = Node { source, frame: source.frame(), samples, ids: rows.ids, search };
        let job = BestCut { node, columns: &mut rows.columns, space: &mut space.feature };
        let cut = self.score(samples, search, &mut space.node, job);
        if !space.feature.buckets.crowded.is_empty() {
            rows.crowded = std::mem::take(&mut space.feature.buckets.crowded);
        }
        cut
    }

    fn split(
        &self,
        rows: Rows<'a>,
        place: Place,
        nursery: &mut impl Nursery<Rows<'a>>,
        space: &mut Space<'a>,
    ) -> Rule {
        let Rows { samples, ids, mut columns, crowded } = rows;
        space.moves.resize(ids.len(), 0);
        let parent = Parent { source: self.source, plan: &self.plan, ids };
        let (mut rule, lefts) =
            parent.mark(&place, &columns, &mut space.moves, &mut space.feature.afresh);
        if let Columns::Sorted(stretches) = &mut columns {
            for feature in crowded {
                let stretch = stretches.iter_mut().find(|stretch| stretch.feature == feature);
                if let Some(Stretch { form: Form::Buckets(bytes, scale), .. }) = stretch {
                    *scale = Scale::spread_out(
                        space.feature.afresh.list(self.source.frame(), feature, ids),
                        bytes,
                    );
                }
            }
        }
        partition::arrange((samples, ids), &mut space.moves, lefts, &mut space.rows);

        let samples: [&mut [Sample]; 2] = samples.split_at_mut(lefts).into();
        let mut record = |samples| nursery.record(|value| self.objective.summarize(samples, value));
        let ((left, left_is_open), (right, right_is_open)) =
            (record(samples[0]), record(samples[1]));
        follow_weight(&mut rule, [left.weight, right.weight]);
        let sizes = [left_is_open.then_some(left.rows), right_is_open.then_some(right.rows)];
        if sizes == [None; 2] {
            space.recycle(columns);
            return rule;
        }

        let ids: [&mut [u32]; 2] = ids.split_at_mut(lefts).into();
        for ((samples, ids), columns) in
            samples.into_iter().zip(ids).zip(self.hand_down(columns, sizes, space))
        {
            if let Some(columns) = columns {
                nursery.adopt(Rows { samples, ids, columns, crowded: Vec::new() });
            }
        }
        rule
    }
}
