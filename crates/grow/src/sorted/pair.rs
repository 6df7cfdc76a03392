//! Nodes of two rows, which are a third of all that a full regression tree splits.

use bosket_criteria::search::GainRange;
use bosket_data::Frame;

use super::place::{Place, Spot};
use crate::round::{Features, Outlook};
use crate::{Contest, Cut, Search};

/// The first drawn feature in which the rows differ removes all impurity, so nothing is scored.
/// Every feature must be a number in both rows.
#[inline]
pub(super) fn part(
    frame: &Frame<'_>,
    ids: [u32; 2],
    features: &mut Vec<u32>,
    search: &Search<'_>,
) -> Option<Cut<Place>> {
    let most = search.summary.impurity;
    let look = |drawn: &[u32], outlooks: &mut [Outlook], values: &mut [f64; 2]| {
        frame.columns()[drawn[0] as usize].gather(&ids, values);
        outlooks[0] = if values[0] == values[1] { Outlook::Constant } else { Outlook::Unknown };
    };
    let scan = |&feature: &u32,
                contest: &mut Contest<Place>,
                &mut [first, second]: &mut [f64; 2]| {
        let spot =
            Spot::Pairwise(1 << u32::from(first < second), [first.min(second), first.max(second)]);
        contest.offer(most, || Place { feature, spot });
    };
    let how = Features { gains: GainRange { noise: 0.0, most }, batch: 1, look, scan };
    search.run_and_prune(features, 0, &how, &mut [0.0; 2])
}
