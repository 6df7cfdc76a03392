//! The tie rule: of cuts whose gains differ only by rounding, the first offered wins.

use bosket_criteria::search::GainRange;

pub(crate) use bosket_model::GAIN_TIE as TIE;

/// How far from this gain another one is still tied with it.
#[inline]
pub(crate) fn tolerance(gains: GainRange, gain: f64) -> f64 {
    gain.abs() * TIE + gains.noise
}

/// A way to split a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Cut<P> {
    /// The drop in impurity, per unit of the node's weight.
    pub gain: f64,
    /// Where the cut is, in the store's own terms.
    pub place: P,
}

/// Keeps the best of the cuts that it is offered.
#[derive(Debug)]
pub struct Contest<P> {
    gains: GainRange,
    /// What a cut must exceed to lead.
    bar: f64,
    leader: Option<Cut<P>>,
    /// If set, every cut is kept here and none leads.
    all: Option<Vec<Cut<P>>>,
}

impl<P> Contest<P> {
    /// A contest without a leader.
    #[inline]
    pub fn new(gains: GainRange) -> Self {
        Self { gains, bar: f64::NEG_INFINITY, leader: None, all: None }
    }

    /// A contest that only records what it is offered.
    pub(crate) fn listing(gains: GainRange) -> Self {
        Self { all: Some(Vec::new()), ..Self::new(gains) }
    }

    /// Ignores cuts that are too far below a gain found elsewhere to win, or to sway a tie.
    #[inline]
    pub(crate) fn trailing(gains: GainRange, known: Option<f64>) -> Self {
        let bar = known.map_or(f64::NEG_INFINITY, |gain| gain - 1e4 * tolerance(gains, gain));
        Self { bar, ..Self::new(gains) }
    }

    /// An empty contest with the same gain to beat, for offering only the best of some splits.
    #[inline]
    pub(crate) fn fork<Q>(&self) -> Contest<Q> {
        Contest { bar: self.bar, ..Contest::new(self.gains) }
    }

    /// What the next cut must exceed to lead.
    #[inline]
    pub fn bar(&self) -> f64 {
        self.bar
    }

    /// What a cut must exceed if it comes before the leader in the order of ties.
    #[inline]
    pub fn tie_bar(&self) -> f64 {
        self.leader.as_ref().map_or(self.bar, |cut| cut.gain - tolerance(self.gains, cut.gain))
    }

    /// How far from this gain another one is still tied with it.
    #[inline]
    pub(crate) fn tolerance(&self, gain: f64) -> f64 {
        tolerance(self.gains, gain)
    }

    /// The best cut so far.
    #[inline]
    pub fn leader(&self) -> Option<&Cut<P>> {
        self.leader.as_ref()
    }

    /// Whether no later cut can lead.
    #[inline]
    pub fn is_decided(&self) -> bool {
        self.bar >= self.gains.most
    }

    /// Offers a cut that comes after all others so far in the order of ties.
    #[inline]
    pub fn offer(&mut self, gain: f64, place: impl FnOnce() -> P) {
        if gain > self.bar {
            self.admit(gain, place());
        }
    }

    /// Makes a cut the leader. The caller has compared it with the right bar.
    #[inline]
    pub fn admit(&mut self, gain: f64, place: P) {
        let gain = if gain.abs() <= self.gains.noise { 0.0 } else { gain };
        if let Some(all) = &mut self.all {
            return all.push(Cut { gain, place });
        }
        self.bar = gain + tolerance(self.gains, gain);
        self.leader = Some(Cut { gain, place });
    }

    /// The winner, if any cut was offered.
    #[inline]
    pub fn winner(self) -> Option<Cut<P>> {
        self.leader
    }

    pub(crate) fn into_listing(self) -> Vec<Cut<P>> {
        self.all.unwrap_or_default()
    }
}
