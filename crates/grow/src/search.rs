//! Which features of a node are searched, in what order, and on how many threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bosket_criteria::search::{GainRange, Sides, Summary};
use rand::RngExt;
use rayon::prelude::*;

use crate::contest::TIE;
use crate::round::{BATCH, Features, Outlook, Round};
use crate::{Contest, Cut, Plan, Seed};

/// Sharing one node among threads pays only at this many times the grain, since other nodes can
/// usually keep them busy.
const GRAINS_TO_SHARE: usize = 8;

/// Waking the pool and waiting for it takes about as long as this many grains.
const GRAINS_TO_WAKE: usize = 4;

/// What a [`Store`](crate::Store) is told about the node whose best cut it must find.
#[derive(Clone, Copy, Debug)]
pub struct Search<'a> {
    /// The plan of the tree.
    pub plan: &'a Plan,
    /// What the store said of the node when it was made.
    pub summary: &'a Summary,
    /// The node's value.
    pub value: &'a [f64],
    /// The least share of this node's weight that a side may have.
    pub min_share: f64,
    pub(crate) seed: Seed,
}

impl<'a> Search<'a> {
    #[inline]
    pub(crate) fn new(
        plan: &'a Plan,
        summary: &'a Summary,
        value: &'a [f64],
        root_weight: f64,
        seed: Seed,
    ) -> Self {
        let min_share = plan.min_leaf_share * root_weight / summary.weight * (1.0 - TIE);
        Self { plan, summary, value, min_share, seed }
    }

    /// How many rows one side of a cut may have.
    #[inline]
    pub fn side_rows(&self) -> std::ops::RangeInclusive<usize> {
        let least = self.plan.min_leaf_rows.max(1);
        least..=self.summary.rows.saturating_sub(least)
    }

    /// Whether both sides of a cut weigh enough.
    #[inline]
    pub fn is_balanced(&self, sides: &impl Sides) -> bool {
        self.min_share <= 0.0 || sides.share().min(1.0 - sides.share()) >= self.min_share
    }

    /// Draws from `features`, which it may reorder, and has `scan` offer the cuts of each. `cells`
    /// is the work of scanning them all, and `space` is memory for `scan` on this thread.
    #[inline]
    pub fn run<F: Sync, P: Send, M: Default>(
        &self,
        (features, cells): (&mut [F], usize),
        gains: GainRange,
        space: &mut M,
        scan: impl Fn(&F, &mut Contest<P>, &mut M) + Sync,
    ) -> Option<Cut<P>> {
        let look = |_: &[F], _: &mut [Outlook], _: &mut M| ();
        self.run_screened(features, cells, &Features { gains, batch: 1, look, scan }, space).0
    }

    /// Like [`Self::run`], but scans only the features whose outlook gives them a chance, and
    /// removes those that turn out to be constant.
    #[inline]
    pub(crate) fn run_and_prune<F: Sync, P: Send, M: Default>(
        &self,
        features: &mut Vec<F>,
        cells: usize,
        how: &Features<
            impl Fn(&[F], &mut [Outlook], &mut M) + Sync,
            impl Fn(&F, &mut Contest<P>, &mut M) + Sync,
        >,
        space: &mut M,
    ) -> Option<Cut<P>> {
        let (cut, constant) = self.run_screened(features, cells, how, space);
        if !constant.is_empty() {
            let (mut places, mut constant) = (0.., constant.iter().copied().peekable());
            features
                .retain(|_| places.next().and_then(|place| constant.next_if_eq(&place)).is_none());
        }
        cut
    }

    /// Also returns the places of the features that are constant, in ascending order.
    #[inline]
    fn run_screened<F: Sync, P: Send, M: Default>(
        &self,
        features: &mut [F],
        cells: usize,
        how: &Features<
            impl Fn(&[F], &mut [Outlook], &mut M) + Sync,
            impl Fn(&F, &mut Contest<P>, &mut M) + Sync,
        >,
        space: &mut M,
    ) -> (Option<Cut<P>>, crate::round::Places) {
        let wanted = self.plan.max_features;
        let mut rng = (wanted < features.len()).then(|| self.seed.rng());
        let mut draw = |features: &mut [F], index: usize| {
            if let Some(rng) = &mut rng {
                features
                    .swap(index, rng.random_range(index as u32..features.len() as u32) as usize);
            }
        };
        let mut round = Round::new(how.gains);
        let mut drawn = 0;
        if self.plan.is_worth_sharing(cells) {
            drawn = wanted.min(features.len());
            (0..drawn).for_each(|index| draw(features, index));
            for (index, (outlook, cut)) in
                look_in_parallel(&features[..drawn], how).into_iter().enumerate()
            {
                round.note(index, outlook);
                round.enter(index, cut);
            }
        }
        loop {
            let is_enough = drawn == features.len() || drawn - round.skipped_count >= wanted;
            if is_enough || round.may_be_decided() {
                round.settle(features, how, space);
                if drawn == features.len() || round.is_decided() || is_enough && round.has_leader()
                {
                    return round.finish();
                }
            }
            let lacking = wanted.saturating_sub(drawn - round.skipped_count).max(1);
            let batch = drawn..features.len().min(drawn + lacking.min(how.batch));
            batch.clone().for_each(|index| draw(features, index));
            let outlooks = &mut [Outlook::Unknown; BATCH][..batch.len()];
            (how.look)(&features[batch.clone()], outlooks, space);
            for (place, &mut outlook) in batch.clone().zip(outlooks) {
                round.note(place, outlook);
                if outlook == Outlook::Unknown {
                    let mut own = Contest::trailing(how.gains, round.known());
                    (how.scan)(&features[place], &mut own, space);
                    round.enter(place, own.winner());
                }
            }
            drawn = batch.end;
        }
    }
}

impl Plan {
    /// Whether a job of so many cells should use more than the calling thread.
    pub(crate) fn is_worth_waking(&self, cells: usize) -> bool {
        cells / GRAINS_TO_WAKE >= self.grain
    }

    /// Runs a job on so many cells inside the pool, if it will use it. From there its parallel steps
    /// find the threads awake, and have no caller to wake when they end.
    #[doc(hidden)]
    pub fn in_pool<R: Send>(&self, cells: usize, job: impl FnOnce() -> R + Send) -> R {
        if self.is_worth_waking(cells) { rayon::scope(|_| job()) } else { job() }
    }

    /// Whether the features of a node with this many cells should be shared among threads.
    #[inline]
    pub fn is_worth_sharing(&self, cells: usize) -> bool {
        cells / GRAINS_TO_SHARE >= self.grain
    }
}

/// The outlook of each feature and, where it is unknown, the best cut if that has a chance.
fn look_in_parallel<F: Sync, P: Send, M: Default>(
    features: &[F],
    how: &Features<
        impl Fn(&[F], &mut [Outlook], &mut M) + Sync,
        impl Fn(&F, &mut Contest<P>, &mut M) + Sync,
    >,
) -> Vec<(Outlook, Option<Cut<P>>)> {
    // The bits of positive floats are in the same order as the floats.
    let known = AtomicU64::new(0);
    let look = |space: &mut M, feature: &F| {
        let mut outlook = Outlook::Unknown;
        (how.look)(std::slice::from_ref(feature), std::slice::from_mut(&mut outlook), space);
        if outlook != Outlook::Unknown {
            return (outlook, None);
        }
        let gain = Some(f64::from_bits(known.load(Relaxed))).filter(|&gain| gain > 0.0);
        let mut own = Contest::trailing(how.gains, gain);
        (how.scan)(feature, &mut own, space);
        if let Some(cut) = own.leader().filter(|cut| cut.gain > 0.0) {
            known.fetch_max(cut.gain.to_bits(), Relaxed);
        }
        (outlook, own.winner())
    };
    features.par_iter().map_init(M::default, look).collect()
}
