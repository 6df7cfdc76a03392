//! The one split that a feature offers a node, with its gain and split information.

use bosket_criteria::search::Sample;

use super::choice::Choice;
use super::information::{BITS, Tally, Terms};
use super::ladder::{FEW_LEVELS, Ladder};
use super::rows::{Case, Item, List};
use crate::Contest;
use crate::categories::{CategoryMoments, SmoothingBuffers};
use crate::contest::TIE;

/// Each side of a threshold needs this share of the cases that an average class has...
const SIDE_SHARE: f64 = 0.1;
/// ...but never more than so many, unless `min_cases` asks for it.
const SIDE_CASES: f64 = 25.0;

/// Sharing out gaps may make this many cases, or [`FEW_LEVELS`] for each in the node if that is
/// more. Beyond that, a column with thousands of levels and gaps would take quadratic time.
const FEW_COPIES: usize = 1 << 18;

/// ID3 takes any split that is offered, and a branch for each category leaves too few rows for
/// others, so a high-cardinality feature must be clearly above noise.
const STANDARD_ERRORS: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Offer {
    pub feature: usize,
    /// The ranks on either side of a threshold, or `None` for a branch for each value.
    pub cut: Option<(u32, u32)>,
    /// Bits for each case of the node, with or without a value.
    pub gain: f64,
    /// The entropy of the branches, with the cases that have no value as one more.
    pub split_information: f64,
}

/// A node whose features are tried.
pub(super) struct Trial<'a> {
    pub cases: &'a [Case],
    /// The weight of each class, and of all.
    pub classes: &'a [f64],
    pub weight: f64,
    pub choice: Choice,
    /// The weight that two branches must have.
    pub min_cases: f64,
    pub terms: Terms,
    pub category_smoothing: bool,
}

#[derive(Default)]
pub(super) struct TrialSpace {
    /// By class: the cases with a value, and those in the current branch.
    known: Vec<f64>,
    branch: Vec<f64>,
    /// By class: the terms of both sides of a threshold.
    sides: Vec<f64>,
    smoothing: SmoothingBuffers,
}

impl Trial<'_> {
    pub fn offer(&self, list: &List, ladder: &Ladder<'_>, space: &mut TrialSpace) -> Option<Offer> {
        let retained_gain = match self.category_smoothing && ladder.is_high_cardinality() {
            true => self.estimate_retained_gain(list, &mut space.smoothing)?,
            false => 1.0,
        };
        let TrialSpace { known, branch, .. } = space;
        branch.clear();
        branch.resize(self.classes.len(), 0.0);
        let unlisted = self.cases.len() - list.items.len();
        let has_lowest = unlisted > 0 && ladder.omits_lowest;
        if unlisted > 0 {
            known.clone_from(branch);
            Tally::new(known).add_all(self.cases_of(&list.items));
        }
        if has_lowest {
            for (lowest, (all, listed)) in branch.iter_mut().zip(self.classes.iter().zip(&*known)) {
                *lowest = (all - listed).max(0.0);
            }
        }
        if unlisted == 0 || has_lowest {
            self.classes.clone_into(known);
        }
        match (self.choice, ladder.levels) {
            (Choice::GainRatio { .. }, None) => self.best_threshold(list, space),
            _ => (self.each_value(list, if has_lowest { 0 } else { unlisted }, space))
                .map(|offer| Offer { gain: offer.gain * retained_gain, ..offer }),
        }
    }

    /// The fraction of the gain of a branch for each category that is expected on new rows, or
    /// `None` if the categories are noise.
    fn estimate_retained_gain(&self, list: &List, buffers: &mut SmoothingBuffers) -> Option<f64> {
        let to_sample = |case: Case| Sample { target: case.class.into(), weight: case.weight };
        let categories = list.runs().map(|run| self.cases_of(run).map(to_sample));
        let smoothing =
            buffers.estimate_smoothing(categories, Some(self.classes.len()), STANDARD_ERRORS)?;
        let (mut observed, mut smoothed) = (0.0, 0.0);
        for &CategoryMoments { row_count, weight, squared_sum, .. } in &buffers.moments {
            let deviation = (squared_sum / weight.max(f64::MIN_POSITIVE)).sqrt();
            let held_out = smoothing.smooth_deviation(deviation, row_count, weight).held_out;
            observed += deviation * deviation;
            smoothed += held_out * held_out;
        }
        Some(smoothed / observed)
    }

    #[inline]
    fn cases_of(&self, items: &[Item]) -> impl Iterator<Item = Case> + Clone {
        items.iter().map(|item| self.cases[item.case as usize])
    }

    /// The lowest value, if the list leaves it out, is already in `space.branch`.
    fn each_value(&self, list: &List, gaps: usize, space: &mut TrialSpace) -> Option<Offer> {
        let (terms, least) = (self.terms, self.min_cases * (1.0 - TIE));
        let (mut branch_terms, mut class_terms, mut branches, mut heavy) = (0.0, 0.0, 0, 0);
        let has_lowest = list.items.len() + gaps < self.cases.len();
        let mut branch = Tally::new(&mut space.branch);
        for run in has_lowest.then_some(&[][..]).into_iter().chain(list.runs()) {
            branch.add_all(self.cases_of(run));
            let mut weight = 0.0;
            branch.settle(|_, class| {
                class_terms += terms.of(*class);
                weight += std::mem::take(class);
            });
            branch_terms += terms.of(weight);
            branches += 1;
            heavy += usize::from(weight >= least);
        }
        let is_affordable = gaps * branches <= FEW_COPIES.max(FEW_LEVELS * self.cases.len());
        (heavy >= 2 && is_affordable).then(|| Offer {
            feature: list.feature,
            cut: None,
            gain: (terms.information(&space.known) - (branch_terms - class_terms)) / self.weight,
            split_information: self.split_information(branch_terms, space.known.iter().sum()),
        })
    }

    /// The threshold of most gain, which then pays for having been picked among the others.
    fn best_threshold(&self, list: &List, space: &mut TrialSpace) -> Option<Offer> {
        let TrialSpace { known, branch, sides, .. } = space;
        let mut left = Tally::new(branch);
        let (terms, items) = (self.terms, &list.items[..]);
        let total: f64 = known.iter().sum();
        let least = (SIDE_SHARE * total / known.len() as f64).min(SIDE_CASES).max(self.min_cases);
        let least = (least * (1.0 - TIE)).max(f64::MIN_POSITIVE);
        sides.clear();
        sides.extend(known.iter().map(|&weight| terms.of(weight)));
        let mut class_terms: f64 = sides.iter().sum();
        let (before, per_case) = (terms.of(total) - class_terms, self.weight.recip());

        let mut contest = Contest::new(BITS);
        let (mut on_left, mut low, mut cuts) = (left.weights.iter().sum::<f64>(), 0, 0_u32);
        for (index, item) in items.iter().enumerate() {
            let case = self.cases[item.case as usize];
            if item.rank != low && on_left >= least {
                if total - on_left < least {
                    break;
                }
                cuts += 1;
                // While only one class moves, gain is convex, so it is greatest at an end.
                let is_inside_a_class = cuts > 1
                    && left.has_changed_only(case.class)
                    && items.get(index + 1).is_some_and(|next| next.rank != item.rank)
                    && total - (on_left + case.weight) >= least;
                if !is_inside_a_class {
                    left.settle(|class, &mut weight| {
                        let both = terms.of(weight) + terms.of(known[class] - weight);
                        class_terms += both - std::mem::replace(&mut sides[class], both);
                    });
                    let branch_terms = terms.of(on_left) + terms.of(total - on_left);
                    let gain = (before - (branch_terms - class_terms)) * per_case;
                    contest.offer(gain, || ((low, item.rank), branch_terms));
                }
            }
            left.add(case);
            on_left += case.weight;
            low = item.rank;
        }
        let best = contest.winner()?;
        let (cut, branch_terms) = best.place;
        let gain = best.gain - libm::log2(cuts.into()) * per_case;
        (gain > BITS.noise).then(|| Offer {
            feature: list.feature,
            cut: Some(cut),
            gain,
            split_information: self.split_information(branch_terms, total),
        })
    }

    fn split_information(&self, branch_terms: f64, known: f64) -> f64 {
        let gaps = self.terms.of(self.weight - known);
        (self.terms.of(self.weight) - branch_terms - gaps) / self.weight
    }
}
