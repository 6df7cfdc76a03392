//! Looks at a node's features and scans them, each in the quickest way that its form allows.

use bosket_criteria::search::Scorer;

use super::across::Tile;
use super::best_cut::{Node, ScanSpace};
use super::buckets::{BucketSpace, Buckets};
use super::list::{Form, List, Stretch};
use super::pairwise::SMALL;
use super::partition::Part;
use super::peaks::{PeakSpace, Screen};
use super::place::Place;
use super::unsorted::Afresh;
use crate::Contest;
use crate::round::Outlook;

/// Memory that serves one feature after another.
#[derive(Default)]
pub(super) struct FeatureSpace {
    pub scan: ScanSpace,
    pub afresh: Afresh,
    pub buckets: BucketSpace,
    peaks: PeakSpace,
    tile: Tile,
}

pub(super) struct Examiner<'a, S> {
    pub node: Node<'a>,
    pub scorer: &'a S,
    /// `None` if the criterion's gains have no bound.
    pub screen: Option<Screen<'a>>,
}

impl<S: Scorer> Examiner<'_, S> {
    #[inline]
    pub fn look_at_stretch(&self, stretch: &Stretch<'_>, space: &mut FeatureSpace) -> Outlook {
        let summed = self.summable(stretch);
        if let Some(outlook) = summed.and_then(|(own, screen)| own.look(screen, &mut space.buckets))
        {
            return outlook;
        }
        let list = space.afresh.list_of(self.node.frame, stretch, self.node.ids);
        match stretch.form {
            Form::List(..) => self.look_at_list(list, &mut space.peaks),
            Form::Buckets(..) | Form::Constant => self.look_at_new_list(list, &mut space.peaks),
        }
    }

    #[inline]
    pub fn scan_stretch(
        &self,
        stretch: &Stretch<'_>,
        contest: &mut Contest<Place>,
        space: &mut FeatureSpace,
    ) {
        let offered = (self.summable(stretch)).and_then(|(own, screen)| {
            own.offer(stretch.feature, screen, contest, &mut space.buckets)
        });
        if offered.is_none() {
            let list = space.afresh.list_of(self.node.frame, stretch, self.node.ids);
            self.node.scan(list, self.scorer, contest, &mut space.scan);
        }
    }

    /// The buckets of a stretch, if their sums can stand in for its list.
    #[inline]
    fn summable<'s>(&'s self, stretch: &'s Stretch<'_>) -> Option<(Buckets<'s>, &'s Screen<'s>)> {
        let buckets = Buckets::of(stretch, self.node.frame, self.node.ids)?;
        let screen = self.screen.as_ref()?;
        (screen.is_faithful && buckets.column.is_numeric()).then_some((buckets, screen))
    }

    /// The screen, if it can compare the node's rows pairwise.
    #[inline]
    pub fn pairwise(&self) -> Option<&Screen<'_>> {
        self.screen.as_ref().filter(|screen| self.node.ids.len() <= SMALL && screen.compares())
    }

    #[inline]
    pub fn look_at_unsorted(
        &self,
        features: &[u32],
        outlooks: &mut [Outlook],
        space: &mut FeatureSpace,
    ) {
        let Node { frame, ids, .. } = self.node;
        let columns = features.iter().map(|&feature| &frame.columns()[feature as usize]);
        let peaks = (self.pairwise().filter(|_| Tile::suits(ids.len(), features.len())))
            .and_then(|screen| space.tile.peaks(screen, columns, ids));
        for (lane, (outlook, &feature)) in outlooks.iter_mut().zip(features).enumerate() {
            let is_categorical = self.node.is_categorical(feature);
            *outlook = match (self.pairwise(), &peaks) {
                (Some(screen), Some(peaks)) if !is_categorical => screen.outlook(peaks[lane]),
                (Some(screen), _) => {
                    screen.of_values(space.afresh.values(frame, feature, ids), is_categorical)
                }
                (None, _) => {
                    self.look_at_new_list(space.afresh.list(frame, feature, ids), &mut space.peaks)
                }
            };
        }
    }

    #[inline]
    pub fn scan_unsorted(
        &self,
        feature: u32,
        contest: &mut Contest<Place>,
        space: &mut FeatureSpace,
    ) {
        let Node { frame, ids, .. } = self.node;
        let offered = (self.pairwise())
            .filter(|screen| screen.is_faithful && !self.node.is_categorical(feature))
            .and_then(|screen| {
                screen.offer_values(feature, space.afresh.values(frame, feature, ids), contest)
            });
        if offered.is_none() {
            let list = space.afresh.list(frame, feature, ids);
            self.node.scan(list, self.scorer, contest, &mut space.scan);
        }
    }

    /// For a list that may turn out to be constant.
    #[inline]
    fn look_at_new_list(&self, list: List<'_>, space: &mut PeakSpace) -> Outlook {
        match Part::of(list.entries).varies(self.node.ids.len()) {
            true => self.look_at_list(list, space),
            false => Outlook::Constant,
        }
    }

    #[inline]
    fn look_at_list(&self, list: List<'_>, space: &mut PeakSpace) -> Outlook {
        let sides = list.unlisted_sides(self.node.ids.len());
        (self.screen.as_ref().filter(|_| !self.node.is_categorical(list.feature)))
            .map_or(Outlook::Unknown, |screen| screen.of_list(list.entries, sides, space))
    }
}
