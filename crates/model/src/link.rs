//! The last step from the trees to an answer.

use crate::predictions::first_near_top;

/// Turns summed scores into an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    /// The scores are the answer: a number, or class probabilities.
    Identity,
    /// The score is the logarithm of the number.
    Exp,
    /// The scores are the logarithms of the class probabilities, up to a constant.
    Softmax,
    /// The one model that is no sum: the answer is the weighted median of the trees' numbers.
    Median,
}

impl Link {
    /// The [`best_class`](crate::best_class) of the outputs for `scores`, which it may overwrite.
    #[inline]
    pub(crate) fn best_class(self, scores: &mut [f64]) -> u32 {
        if self == Self::Softmax {
            // A difference of logarithms is a relative difference of probabilities, so only a near
            // tie needs the exponentials.
            let first = first_near_top(scores, |_| 2.0 * crate::TIE);
            if scores.iter().all(|&score| score <= scores[first as usize]) {
                return first;
            }
            std::hint::cold_path();
            self.apply(scores);
        }
        crate::best_class(scores)
    }

    /// Replaces one row's scores with its answer.
    #[inline]
    pub fn apply(self, scores: &mut [f64]) {
        // The system's `exp` gives another last bit on another processor.
        match self {
            Self::Identity | Self::Median => {}
            Self::Exp => scores.iter_mut().for_each(|score| *score = libm::exp(*score)),
            Self::Softmax => {
                let top = scores.iter().copied().fold(f64::MIN, f64::max);
                scores.iter_mut().for_each(|score| *score = libm::exp(*score - top));
                let total: f64 = scores.iter().sum();
                scores.iter_mut().for_each(|score| *score /= total);
            }
        }
    }
}
