//! A sequence with its held-out losses, and the rules that pick a step from them.

use std::fmt;

use bosket_model::GAIN_TIE;

use crate::{HeldOut, PruneError, Step};

/// A step's loss on held-out rows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The weighted mean over the rows.
    pub loss: f64,
    /// The standard error of that mean.
    pub standard_error: f64,
}

/// Each step of a sequence with its held-out loss. It prints with the smallest tree first.
#[derive(Clone, Debug, PartialEq)]
pub struct PruningTable {
    steps: Vec<(Step, Estimate)>,
    unpruned_leaves: usize,
    /// The names of the training loss and of the held-out loss.
    metric_names: Option<[String; 2]>,
}

/// A printed alpha has at least this many significant digits.
const MIN_ALPHA_DIGITS: usize = 4;

impl PruningTable {
    /// The headings of [`Self::numbers`].
    pub const COLUMNS: [&str; 6] =
        ["alpha", "cp", "leaves", "training_loss", "held_out_loss", "standard_error"];

    /// Joins held-out losses to the steps that they were gathered for.
    ///
    /// # Errors
    /// If no row was scored, or a loss is not finite.
    pub fn new(held_out: &HeldOut) -> Result<Self, PruneError> {
        let steps = held_out.steps.iter().copied().zip(held_out.estimates()?).collect();
        Ok(Self { steps, unpruned_leaves: held_out.unpruned_leaves, metric_names: None })
    }

    /// Names the metrics of the two loss columns, for their printed headings.
    #[must_use]
    pub fn with_metric_names(self, training: &str, held_out: &str) -> Self {
        Self { metric_names: Some([training, held_out].map(String::from)), ..self }
    }

    /// A short decimal that selects a step when it is given as `ccp_alpha`: the step's alpha,
    /// rounded up. It is 0, which turns pruning off, only if the step is the unpruned tree.
    ///
    /// # Panics
    /// If there is no such step.
    pub fn round_alpha(&self, step_index: usize) -> f64 {
        let step = &self.steps[step_index].0;
        let next_step = self.steps.get(step_index + 1).map(|(next, _)| next);
        if step.alpha == 0.0 {
            // Any positive alpha below that of the next step removes the splits without gain.
            let exponent = next_step.map_or(0.0, |next| next.alpha.log10().floor()) - 3.0;
            let alpha = format!("1e{exponent}").parse().unwrap_or(f64::MIN_POSITIVE);
            return if step.leaves == self.unpruned_leaves { 0.0 } else { alpha };
        }
        let selects_step = |&alpha: &f64| {
            step.is_reached_by(alpha) && !next_step.is_some_and(|next| next.is_reached_by(alpha))
        };
        let roundings = (MIN_ALPHA_DIGITS - 1..16).flat_map(|decimals| {
            let half_unit = 10_f64.powf(step.alpha.log10().floor() - decimals as f64) / 2.0;
            [step.alpha, step.alpha + half_unit].map(|alpha| format!("{alpha:.decimals$e}").parse())
        });
        roundings
            .flatten()
            .filter(|alpha: &f64| alpha.is_finite())
            .find(selects_step)
            .unwrap_or(step.alpha)
    }

    /// The steps, in the order of the sequence: at least one.
    pub fn steps(&self) -> &[(Step, Estimate)] {
        &self.steps
    }

    /// Each step's figures. `cp` is its alpha over the risk of the root alone, as in rpart.
    pub fn numbers(&self) -> impl DoubleEndedIterator<Item = [f64; 6]> {
        let root = self.steps[self.steps.len() - 1].0.risk;
        self.steps.iter().map(move |&(Step { alpha, leaves, risk }, held_out)| {
            let cp = if alpha > 0.0 { alpha / root } else { 0.0 };
            [alpha, cp, leaves as f64, risk, held_out.loss, held_out.standard_error]
        })
    }

    /// The smallest tree whose loss is within so many standard errors of the least, among the steps
    /// from `first` on. With 0 errors that is the least loss, and the smaller tree on a tie.
    pub fn choose(&self, first: usize, errors: f64) -> usize {
        let first = first.min(self.steps.len() - 1);
        let loss = |step: usize| self.steps[step].1.loss;
        let steps = first..self.steps.len();
        let least = steps.clone().min_by(|&a, &b| loss(a).total_cmp(&loss(b))).unwrap_or(first);
        // Losses are running sums from step 0, so they carry the rounding of the largest so far.
        let noise = GAIN_TIE * (0..=least).map(loss).fold(0.0, f64::max);
        let last_within = |bar: f64| steps.clone().rfind(|&step| loss(step) <= bar + noise);
        let best = last_within(loss(least)).unwrap_or(least);
        last_within(loss(least) + errors * self.steps[best].1.standard_error).unwrap_or(best)
    }
}

impl fmt::Display for PruningTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut headings = Self::COLUMNS.map(String::from);
        for (heading, metric) in headings[3..].iter_mut().zip(self.metric_names.iter().flatten()) {
            *heading += &format!(" ({metric})");
        }
        let widths = headings.each_ref().map(|heading| heading.len().max(14));
        for (heading, width) in headings.iter().zip(widths) {
            write!(f, " {heading:>width$}")?;
        }
        for (step, mut numbers) in (0..self.steps.len()).rev().zip(self.numbers().rev()) {
            numbers[0] = self.round_alpha(step);
            writeln!(f)?;
            for ((heading, number), width) in Self::COLUMNS.into_iter().zip(numbers).zip(widths) {
                match (heading, number.abs()) {
                    ("leaves", _) | ("alpha", 0.0 | 1e-5..1e16) => write!(f, " {number:>width$}"),
                    ("alpha", _) => write!(f, " {number:>width$e}"),
                    (_, 0.0 | 1e-3..1e7) => write!(f, " {number:>width$.6}"),
                    _ => write!(f, " {number:>width$.4e}"),
                }?;
            }
        }
        Ok(())
    }
}
