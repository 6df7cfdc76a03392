//! Which of the features' offers a node takes.

use super::information::BITS;
use super::trial::Offer;
use crate::Contest;

/// A gain that falls short of the average by no more than this many bits counts as reaching it.
const NEARLY_AVERAGE: f64 = 1e-3;

/// How a multiway tree chooses its splits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    /// ID3: the most information gain, even if that is none. Each number is a category.
    Gain,
    /// C4.5 release 8: the best gain ratio among the features of at least average gain, if any
    /// gains. Numbers are cut at a threshold.
    GainRatio {
        /// The weight that at least two branches must have.
        min_cases: f64,
    },
}

impl Choice {
    /// The weight that at least two branches must have.
    pub(super) fn min_cases(self, has_fractions: bool) -> f64 {
        match self {
            // Slivers of rows would otherwise be split until every path had used every feature.
            Self::Gain => f64::from(has_fractions),
            Self::GainRatio { min_cases } => min_cases,
        }
    }

    /// Picks among offers in the order of their features. Only those that `sets_average` count
    /// towards the average gain.
    pub(super) fn pick(
        self,
        offers: &[Offer],
        sets_average: impl Fn(&Offer) -> bool,
    ) -> Option<Offer> {
        let mut contest = Contest::new(BITS);
        if self == Self::Gain {
            offers.iter().for_each(|offer| contest.offer(offer.gain, || *offer));
        } else {
            let gains = || offers.iter().filter(|offer| sets_average(offer)).map(|o| o.gain);
            let average = gains().reduce(|sum, gain| sum + gain)? / gains().count() as f64;
            for offer in offers {
                if offer.gain > BITS.noise && offer.gain >= average - NEARLY_AVERAGE {
                    contest.offer(offer.gain / offer.split_information, || *offer);
                }
            }
        }
        contest.winner().map(|cut| cut.place)
    }
}
