//! Offers the cuts of a numeric feature.
//!
//! The unlisted rows are never moved, so they are on the side opposite to the sweep: an ascending
//! sweep tries them on the right, and a descending one on the left.

use bosket_criteria::search::{Scorer, Sweep, SweepSpace};
use bosket_data::order::Entry;

use super::list::List;
use super::place::{ListSpot, Place, Spot};
use crate::{Contest, Search};

#[inline]
pub(super) fn offer(
    list: List<'_>,
    scorer: &impl Scorer,
    search: &Search<'_>,
    contest: &mut Contest<Place>,
    space: &mut SweepSpace,
) {
    let (entries, feature) = (list.entries, list.feature);
    let [on_left, on_right] = list.unlisted_sides(search.summary.rows);
    if on_right {
        ascend(entries, feature, scorer.sweep(space), search, contest);
    }
    if on_left {
        // With gaps, the cut below the first value is the ascending sweep's last, mirrored.
        descend(entries, usize::from(on_right), feature, scorer.sweep(space), search, contest);
    }
}

/// Marks the branch that calls it as seldom taken.
#[cold]
#[inline]
fn rarely() {}

#[inline]
fn ascend(
    entries: &[Entry],
    feature: u32,
    mut sweep: impl Sweep,
    search: &Search<'_>,
    contest: &mut Contest<Place>,
) {
    let (least, most) = search.side_rows().into_inner();
    let Some(first) = entries.get(..least - 1) else { return };
    first.iter().for_each(|entry| sweep.add(entry.row()));
    sweep.set_bar(contest.bar());
    for lefts in least..most.min(entries.len()) + 1 {
        sweep.add(entries[lefts - 1].row());
        if sweep.may_pass() {
            rarely();
            if entries.get(lefts).is_none_or(|next| !next.is_tied()) && search.is_balanced(&sweep) {
                let spot = Spot::Listed(ListSpot::Threshold { lefts, unlisted_left: false });
                contest.offer(sweep.gain(), || Place { feature, spot });
                sweep.set_bar(contest.bar());
            }
        }
    }
}

#[inline]
fn descend(
    entries: &[Entry],
    lowest: usize,
    feature: u32,
    mut sweep: impl Sweep,
    search: &Search<'_>,
    contest: &mut Contest<Place>,
) {
    let (least, most) = search.side_rows().into_inner();
    let Some(end) = (entries.len() + 1).checked_sub(least) else { return };
    entries[end..].iter().for_each(|entry| sweep.add(entry.row()));
    // A tie with this feature's own leader goes to the lower threshold, which comes later here.
    let own_leader =
        |contest: &Contest<Place>| contest.leader().and_then(|cut| cut.place.lefts_in(feature));
    let lowest_bar = |contest: &Contest<Place>| {
        if own_leader(contest).is_some() { contest.tie_bar() } else { contest.bar() }
    };
    sweep.set_bar(lowest_bar(contest));
    for lefts in (entries.len().saturating_sub(most).max(lowest)..end).rev() {
        sweep.add(entries[lefts].row());
        if sweep.may_pass() {
            rarely();
            if !entries[lefts].is_tied() && search.is_balanced(&sweep) {
                let wins_ties = own_leader(contest).is_some_and(|leader| lefts < leader);
                let gain = sweep.gain();
                if gain > if wins_ties { contest.tie_bar() } else { contest.bar() } {
                    let spot = Spot::Listed(ListSpot::Threshold { lefts, unlisted_left: true });
                    contest.admit(gain, Place { feature, spot });
                    sweep.set_bar(lowest_bar(contest));
                }
            }
        }
    }
}
