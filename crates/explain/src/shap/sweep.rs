//! Takes a block of rows on a tree's tour. Every row visits every node, so each is a vector lane.
//!
//! A branch changes only its own feature's mix, and with it that feature's *rate*,
//! `(known - cover) / mix`. The feature is credited with the change of rate times the sum of
//! `value * reach` over the leaves below. Where a feature is tested again, the changes add up to
//! its final rate. The sum below is what a running total gains between entering and leaving.

use bosket_data::OutOfMemory;
use bosket_data::memory::try_filled_vec;
use bosket_model::Test;
use fearless_simd::{Level, dispatch};

use super::quadrature::Point;
use super::tour::{Kind, Question, Step, Tour};

/// More points take several tours, which keeps the memory in cache and linear in the depth.
const POINTS_AT_ONCE: usize = 8;

/// Stands for the branch of a row that takes them all.
const BLENDS: f64 = -1.0;

/// A number for each row of a block.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Lanes<const N: usize>([f64; N]);

impl<const N: usize> Lanes<N> {
    const ZERO: Self = Self([0.0; N]);
    const ONE: Self = Self([1.0; N]);

    #[inline(always)]
    fn each(lane: impl Fn(usize) -> f64) -> Self {
        let mut lanes = Self::ZERO;
        lanes.add_or_set::<false>(lane);
        lanes
    }

    #[inline(always)]
    fn add(&mut self, lane: impl Fn(usize) -> f64) {
        self.add_or_set::<true>(lane);
    }

    #[inline(always)]
    fn add_or_set<const ADDS: bool>(&mut self, lane: impl Fn(usize) -> f64) {
        // All is read before anything is written, so the compiler need not fear an overlap.
        let mut new = self.0;
        for (index, slot) in new.iter_mut().enumerate() {
            *slot = if ADDS { *slot + lane(index) } else { lane(index) };
        }
        self.0 = new;
    }
}

impl<const N: usize> std::ops::Index<usize> for Lanes<N> {
    type Output = f64;

    #[inline(always)]
    fn index(&self, lane: usize) -> &f64 {
        &self.0[lane]
    }
}

/// A node on the current path.
#[derive(Clone, Copy)]
struct Stop<const N: usize> {
    /// The branch that each row takes from here.
    taken: Lanes<N>,
    /// The shares of each row and of the weight that passed all tests of the last feature.
    known: Lanes<N>,
    cover: f64,
}

/// A node on the current path, at one point of the quadrature.
#[derive(Clone, Copy)]
struct Sample<const N: usize> {
    reach: Lanes<N>,
    /// One over the last feature's mix.
    inverse: Lanes<N>,
    /// The change in its rate, times the point's weight.
    change: Lanes<N>,
}

/// Works on blocks of `N` rows. Their values do not depend on it.
pub(super) struct Sweep<const N: usize> {
    level: Level,
    outputs: usize,
    values: Vec<Lanes<N>>,
    /// By feature, then class.
    credits: Vec<Lanes<N>>,
    stops: Vec<Stop<N>>,
    /// By depth, then point.
    samples: Vec<Sample<N>>,
    /// The sum of `value * reach` over the leaves so far: by class, then point.
    totals: Vec<Lanes<N>>,
}

impl<const N: usize> Sweep<N> {
    pub fn new(features: usize, outputs: usize) -> Result<Self, OutOfMemory> {
        Ok(Self {
            level: Level::new(),
            outputs,
            values: vec![Lanes::ZERO; features],
            credits: try_filled_vec(Lanes::ZERO, features * outputs)?,
            stops: Vec::new(),
            samples: Vec::new(),
            totals: Vec::new(),
        })
    }

    /// Starts on the rows for which `value` gives each lane's value of each used feature.
    pub fn load(&mut self, value: impl Fn(usize, usize) -> f64) {
        for (slot, values) in self.values.iter_mut().enumerate() {
            *values = Lanes::each(|lane| value(lane, slot));
        }
        self.credits.fill(Lanes::ZERO);
    }

    /// For each used feature, its SHAP values for each class.
    pub fn credits(&self) -> impl Iterator<Item = &[Lanes<N>]> {
        self.credits.chunks_exact(self.outputs)
    }

    /// Adds one tree's SHAP values.
    pub fn add(&mut self, tour: &Tour<'_>, points: &[Point]) {
        let Some(root) = tour.root else { return };
        let top = Sample { reach: Lanes::ONE, inverse: Lanes::ONE, change: Lanes::ZERO };
        let stop = Stop { taken: Lanes::ZERO, known: Lanes::ONE, cover: 1.0 };
        self.stops.resize(self.stops.len().max(tour.depth + 1), stop);
        for points in points.chunks(POINTS_AT_ONCE) {
            self.samples.resize(self.samples.len().max((tour.depth + 1) * points.len()), top);
            self.samples[..points.len()].fill(top);
            self.totals.clear();
            self.totals.resize(tour.member.tree.width() * points.len(), Lanes::ZERO);
            dispatch!(self.level, _simd => self.travel(tour, root, points));
        }
    }

    #[inline(always)]
    fn travel(&mut self, tour: &Tour<'_>, root: Question<'_>, points: &[Point]) {
        self.ask(0, root);
        for step in &tour.steps {
            match step.kind {
                Kind::Enter(question) => {
                    self.descend(step, points);
                    self.ask(step.depth as usize, question);
                    self.settle(tour, step, points.len(), -1.0);
                }
                Kind::Visit(leaf) => {
                    self.descend(step, points);
                    self.collect(tour, step, points.len(), leaf as usize);
                }
                Kind::Leave => self.settle(tour, step, points.len(), 1.0),
            }
        }
    }

    #[inline(always)]
    fn ask(&mut self, depth: usize, (rule, slot): Question<'_>) {
        let values = &self.values[slot as usize];
        let branch = |value| rule.branch(value).map_or(BLENDS, f64::from);
        self.stops[depth].taken = match rule.test {
            Test::AtMost { threshold, .. } => {
                let missing = branch(f64::NAN);
                Lanes::each(|i| {
                    let side = if values[i] > threshold { 1.0 } else { 0.0 };
                    if values[i].is_nan() { missing } else { side }
                })
            }
            _ => {
                // Levels have to be looked up, and spare lanes repeat the last row.
                let mut taken = Lanes([branch(values[N - 1]); N]);
                for lane in (0..N).filter(|&lane| values[lane] != values[N - 1]) {
                    taken.0[lane] = branch(values[lane]);
                }
                taken
            }
        };
    }

    #[inline(always)]
    fn descend(&mut self, step: &Step<'_>, points: &[Point]) {
        let (depth, earlier, count) = (step.depth as usize, step.earlier as usize, points.len());
        let (taken, before) = (&self.stops[depth - 1].taken, &self.stops[earlier]);
        let (branch, share) = (f64::from(step.branch), step.share);
        let known = Lanes::<N>::each(|i| {
            let otherwise = if taken[i] == BLENDS { share } else { 0.0 };
            before.known[i] * if taken[i] == branch { 1.0 } else { otherwise }
        });
        let cover = before.cover * share;
        let (above, own) = self.samples.split_at_mut(depth * count);
        let sources = above[(depth - 1) * count..].iter().zip(&above[earlier * count..]);
        for ((own, (parent, old)), point) in own.iter_mut().zip(sources).zip(points) {
            // A branch that neither the row nor any weight takes must not divide by zero.
            let unknown = ((1.0 - point.at) * cover).max(f64::MIN_POSITIVE);
            let mix = Lanes::<N>::each(|i| point.at * known[i] + unknown);
            let inverse = Lanes::<N>::each(|i| 1.0 / mix[i]);
            own.reach = Lanes::each(|i| parent.reach[i] * old.inverse[i] * mix[i]);
            own.change = Lanes::each(|i| {
                let old_rate = (before.known[i] - before.cover) * old.inverse[i];
                point.weight * ((known[i] - cover) * inverse[i] - old_rate)
            });
            own.inverse = inverse;
        }
        (self.stops[depth].known, self.stops[depth].cover) = (known, cover);
    }

    /// Credits an inner node's branch with the running totals, or debits it.
    #[inline(always)]
    fn settle(&mut self, tour: &Tour<'_>, step: &Step<'_>, count: usize, sign: f64) {
        let samples = &self.samples[step.depth as usize * count..][..count];
        let first = step.slot as usize * self.outputs + tour.member.first_output;
        for &class in &tour.live[step.live.clone()] {
            let mut sum = Lanes::<N>::ZERO;
            for (sample, total) in samples.iter().zip(&self.totals[class as usize * count..]) {
                sum.add(|i| sample.change[i] * total[i]);
            }
            self.credits[first + class as usize].add(|i| sign * sum[i]);
        }
    }

    /// Credits a leaf's branch, and adds the leaf to the running totals.
    #[inline(always)]
    fn collect(&mut self, tour: &Tour<'_>, step: &Step<'_>, count: usize, leaf: usize) {
        let samples = &self.samples[step.depth as usize * count..][..count];
        let first = step.slot as usize * self.outputs + tour.member.first_output;
        let mut sum = Lanes::<N>::ZERO;
        for sample in samples {
            sum.add(|i| sample.change[i] * sample.reach[i]);
        }
        for &class in &tour.live[step.live.clone()] {
            let value = tour.member.weight * tour.member.tree.value(leaf)[class as usize];
            self.credits[first + class as usize].add(|i| value * sum[i]);
            for (sample, total) in samples.iter().zip(&mut self.totals[class as usize * count..]) {
                total.add(|i| value * sample.reach[i]);
            }
        }
    }
}
