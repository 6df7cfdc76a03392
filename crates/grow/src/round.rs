//! The contest among the features of one node.
//!
//! Finding how much a feature can gain is far quicker than finding where, so usually only the
//! feature that promises most is ever scanned.

use bosket_criteria::search::GainRange;
use smallvec::SmallVec;

use crate::contest::tolerance;
use crate::{Contest, Cut};

/// What a quick look at a feature tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outlook {
    /// It has one value in this node, and does not use up a draw.
    Constant,
    /// It looks like noise in this node, and does not use up a draw either. Children test it again.
    Noise,
    /// No cut of it gains more.
    AtMost(f64),
    /// The same, and one most likely gains just that.
    Likely(f64),
    /// It has to be scanned.
    Unknown,
}

pub(crate) const BATCH: usize = 8;

/// How to examine the features of a node.
pub(crate) struct Features<L, S> {
    pub gains: GainRange,

    /// How many features `look` takes at a time: at most [`BATCH`].
    pub batch: usize,
    pub look: L,
    pub scan: S,
}

/// Places in the order of drawing, which is also the order of ties.
pub(crate) type Places = SmallVec<u32, 16>;

pub(crate) struct Round<P> {
    gains: GainRange,
    leader: Option<(usize, Cut<P>)>,
    /// The features that were not scanned yet, each with whether its promise is likely.
    waiting: SmallVec<(u32, bool, f64), 32>,
    top: f64,
    pub constant: Places,
    /// How many of the drawn features do not use up a draw.
    pub skipped_count: usize,
}

impl<P> Round<P> {
    #[inline]
    pub fn new(gains: GainRange) -> Self {
        Self {
            gains,
            leader: None,
            waiting: SmallVec::new(),
            top: f64::NEG_INFINITY,
            constant: Places::new(),
            skipped_count: 0,
        }
    }

    #[inline]
    pub fn note(&mut self, place: usize, outlook: Outlook) {
        match outlook {
            Outlook::Constant => {
                self.constant.push(place as u32);
                self.skipped_count += 1;
            }
            Outlook::Noise => self.skipped_count += 1,
            Outlook::AtMost(gain) | Outlook::Likely(gain) => {
                self.waiting.push((place as u32, matches!(outlook, Outlook::Likely(_)), gain));
                self.top = self.top.max(gain);
            }
            Outlook::Unknown => {}
        }
    }

    /// Enters the best cut of a feature.
    #[inline]
    pub fn enter(&mut self, place: usize, cut: Option<Cut<P>>) {
        if let Some(cut) = cut.filter(|cut| cut.gain > self.bar(place)) {
            self.leader = Some((place, cut));
        }
    }

    /// What the feature at a place must exceed to lead.
    #[inline]
    fn bar(&self, place: usize) -> f64 {
        self.leader.as_ref().map_or(f64::NEG_INFINITY, |(leader, Cut { gain, .. })| {
            let tolerance = tolerance(self.gains, *gain);
            if place < *leader { gain - tolerance } else { gain + tolerance }
        })
    }

    #[inline]
    fn has_chance(&self, &(place, _, promise): &(u32, bool, f64)) -> bool {
        promise > self.bar(place as usize)
    }

    /// The best gain that a scan has found.
    #[inline]
    pub fn known(&self) -> Option<f64> {
        self.leader.as_ref().map(|(_, cut)| cut.gain)
    }

    #[inline]
    pub fn has_leader(&self) -> bool {
        self.leader.is_some()
    }

    /// Whether no later feature can lead.
    #[inline]
    pub fn is_decided(&self) -> bool {
        self.bar(usize::MAX) >= self.gains.most
    }

    /// Whether that may be so once the waiting features are settled.
    #[inline]
    pub fn may_be_decided(&self) -> bool {
        (self.top - self.gains.most).abs() <= tolerance(self.gains, self.top.max(0.0))
            || self.is_decided()
    }

    /// Scans the first of the features that promise most, for as long as any has a chance.
    #[inline]
    pub fn settle<F, M, L>(
        &mut self,
        features: &[F],
        how: &Features<L, impl Fn(&F, &mut Contest<P>, &mut M)>,
        space: &mut M,
    ) {
        let mut top = (!self.waiting.is_empty()).then_some(self.top);
        while let Some(gain) = top {
            let near_top = gain - tolerance(self.gains, gain);
            let is_next = |next: &(_, _, f64)| next.2 >= near_top && self.has_chance(next);
            let next = self.waiting.iter().position(is_next);
            let Some(index) =
                next.or_else(|| self.waiting.iter().position(|next| self.has_chance(next)))
            else {
                break;
            };
            let (place, is_likely, promise) = self.waiting[index];
            let mut own =
                Contest::trailing(self.gains, if is_likely { Some(promise) } else { self.known() });
            (how.scan)(&features[place as usize], &mut own, space);
            let is_kept = own
                .leader()
                .is_some_and(|cut| cut.gain >= promise - tolerance(self.gains, promise));
            // A hope that failed has hidden the cuts below it, so the feature waits for another scan.
            self.waiting[index].1 = false;
            if is_kept || !is_likely {
                self.waiting[index].2 = f64::NEG_INFINITY;
                self.enter(place as usize, own.winner());
            }
            top = self
                .waiting
                .iter()
                .filter(|next| self.has_chance(next))
                .map(|next| next.2)
                .reduce(f64::max);
        }
        self.waiting.clear();
        self.top = f64::NEG_INFINITY;
    }

    #[inline]
    pub fn finish(&mut self) -> (Option<Cut<P>>, Places) {
        (self.leader.take().map(|(_, cut)| cut), std::mem::take(&mut self.constant))
    }
}
