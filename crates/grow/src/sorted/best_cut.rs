//! Searching a node, whether or not it keeps its lists.

use bosket_criteria::search::{Job, Sample, Scorer, SweepSpace, ZeroGainBalance};
use bosket_data::Frame;

use super::buckets::Steepness;
use super::examine::{Examiner, FeatureSpace};
use super::levels::{self, LevelSpace};
use super::list::{Columns, Form, List, Stretch};
use super::peaks::Screen;
use super::place::Place;
use super::smoothed_categories::{self, SmoothedSearchBuffers};
use super::{Source, thresholds};
use crate::categories::Cardinality;
use crate::round::{BATCH, Features, Outlook};
use crate::{CategoricalSplit, Contest, Cut, Search};

pub(super) type ScanSpace = (SweepSpace, LevelSpace, SmoothedSearchBuffers);

/// A node that is being searched.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub source: &'a Source<'a>,
    pub frame: &'a Frame<'a>,
    pub samples: &'a [Sample],
    pub ids: &'a [u32],
    pub search: &'a Search<'a>,
}

impl Node<'_> {
    #[inline]
    pub fn is_categorical(&self, feature: u32) -> bool {
        !self.frame.columns()[feature as usize].is_numeric()
    }

    /// Offers all cuts of one feature.
    pub fn scan(
        &self,
        list: List<'_>,
        scorer: &impl Scorer,
        contest: &mut Contest<Place>,
        (sweeps, levels, smoothed): &mut ScanSpace,
    ) {
        match self.get_cardinality(list.feature) {
            Cardinality::Unique => {}
            Cardinality::High => {
                smoothed_categories::offer_split(self, list, scorer.pool(sweeps), contest, smoothed)
            }
            Cardinality::Low if self.is_categorical(list.feature) => {
                levels::offer(list, scorer.pool(sweeps), self.search, contest, levels)
            }
            Cardinality::Low => thresholds::offer(list, scorer, self.search, contest, sweeps),
        }
    }

    /// Low for every feature under a plan that does not smooth.
    #[inline]
    fn get_cardinality(&self, feature: u32) -> Cardinality {
        let plan = self.search.plan;
        match plan.category_smoothing && plan.categorical_split == CategoricalSplit::Subset {
            true => self.source.cardinalities[feature as usize],
            false => Cardinality::Low,
        }
    }

    /// Keeps a random column from using up a draw, which would dilute a forest's other features.
    #[inline]
    fn mark_noise(
        &self,
        feature: u32,
        stretch: Option<&Stretch<'_>>,
        outlook: &mut Outlook,
        space: &mut FeatureSpace,
    ) {
        let cardinality = self.get_cardinality(feature);
        if cardinality == Cardinality::Low || *outlook == Outlook::Constant {
            return;
        }
        let mut is_noise = || {
            let list = match stretch {
                Some(stretch) => space.afresh.list_of(self.frame, stretch, self.ids),
                None => space.afresh.list(self.frame, feature, self.ids),
            };
            space.scan.2.is_noise(self, list)
        };
        let samples_features = self.search.plan.max_features < self.frame.columns().len();
        if cardinality == Cardinality::Unique || samples_features && is_noise() {
            *outlook = Outlook::Noise;
        }
    }

    /// Among the zero-gain splits of `feature`, the one that divides the weight most evenly.
    #[cold]
    fn find_balanced_split(
        &self,
        feature: u32,
        columns: &Columns<'_>,
        scorer: &impl Scorer,
        space: &mut FeatureSpace,
    ) -> Option<Place> {
        let list = match columns {
            Columns::Sorted(stretches) => {
                let stretch = stretches.iter().find(|stretch| stretch.feature == feature)?;
                space.afresh.list_of(self.frame, stretch, self.ids)
            }
            Columns::Unsorted(_) => space.afresh.list(self.frame, feature, self.ids),
        };
        let scorer = ZeroGainBalance(scorer);
        let mut contest = Contest::new(scorer.gains());
        self.scan(list, &scorer, &mut contest, &mut space.scan);
        contest.winner().map(|split| split.place)
    }
}

pub(super) struct BestCut<'a, 'r> {
    pub node: Node<'a>,
    pub columns: &'a mut Columns<'r>,
    pub space: &'a mut FeatureSpace,
}

impl Job for BestCut<'_, '_> {
    type Output = Option<Cut<Place>>;

    fn run(self, scorer: &impl Scorer) -> Self::Output {
        let Self { node, columns, space } = self;

        let screen = scorer.spread().map(|spread| Screen::new(spread, node.search));
        let mut examiner = Examiner { node, scorer, screen };
        let cells = node.ids.len() * columns.len().min(node.search.plan.max_features);
        let gains = scorer.gains();
        let best = match columns {
            Columns::Sorted(stretches) => {
                let is_mixed = |stretch: &Stretch<'_>| match stretch.form {
                    Form::Buckets(_, scale) => !scale.is_exact(),
                    _ => false,
                };
                if let Some(screen) = &mut examiner.screen
                    && stretches.iter().any(is_mixed)
                {
                    screen.steepness = Steepness::of(&screen.spread);
                }
                let look = |stretches: &[Stretch<'_>], outlooks: &mut [Outlook], space: &mut _| {
                    outlooks[0] = examiner.look_at_stretch(&stretches[0], space);
                    node.mark_noise(
                        stretches[0].feature,
                        Some(&stretches[0]),
                        &mut outlooks[0],
                        space,
                    );
                };
                let scan = |stretch: &Stretch<'_>, contest: &mut _, space: &mut _| {
                    examiner.scan_stretch(stretch, contest, space)
                };
                let how = Features { gains, batch: 1, look, scan };
                node.search.run_and_prune(stretches, cells, &how, space)
            }
            Columns::Unsorted(features) => {
                let look = |features: &[u32], outlooks: &mut [Outlook], space: &mut _| {
                    examiner.look_at_unsorted(features, outlooks, space);
                    for (&feature, outlook) in features.iter().zip(outlooks) {
                        node.mark_noise(feature, None, outlook, space);
                    }
                };
                let scan = |&feature: &u32, contest: &mut _, space: &mut _| {
                    examiner.scan_unsorted(feature, contest, space)
                };
                // Two rows are parted by the first feature in which they differ.
                let batches = node.ids.len() > 2 && examiner.pairwise().is_some();
                let how = Features { gains, batch: if batches { BATCH } else { 1 }, look, scan };
                node.search.run_and_prune(features, cells, &how, space)
            }
        }?;
        if best.gain != 0.0 {
            return Some(best);
        }
        let balanced = node.find_balanced_split(best.place.feature, columns, scorer, space);
        Some(Cut { gain: 0.0, place: balanced.unwrap_or(best.place) })
    }
}
