//! Entropy as sums of `w log w`, which a moving cut changes only in the classes that moved.

use std::sync::LazyLock;

use bosket_criteria::search::GainRange;

use super::rows::Case;

/// Gains and gain ratios nearer than `noise` bits differ only by the rounding of their sums.
pub(super) const BITS: GainRange = GainRange { noise: 1e-11, most: f64::INFINITY };

/// `w log2 w`, looked up for small whole weights, which is what most are.
#[derive(Clone, Copy)]
pub(super) struct Terms(&'static [f64]);

impl Terms {
    pub fn new() -> Self {
        static WHOLE: LazyLock<Vec<f64>> =
            LazyLock::new(|| (0..1 << 14).map(|whole| Terms(&[]).of(whole.into())).collect());
        Self(&WHOLE)
    }

    #[inline]
    pub fn of(self, weight: f64) -> f64 {
        let whole = weight as u32;
        match self.0.get(whole as usize) {
            Some(&term) if f64::from(whole) == weight => term,
            _ if weight > 0.0 => weight * libm::log2(weight),
            _ => 0.0,
        }
    }

    /// The entropy of these weights times their sum.
    #[inline]
    pub fn information(self, weights: &[f64]) -> f64 {
        self.of(weights.iter().sum()) - weights.iter().map(|&weight| self.of(weight)).sum::<f64>()
    }
}

/// A weight for each class, and a note of which have changed, so that a step need not visit all.
pub(super) struct Tally<'a> {
    pub weights: &'a mut [f64],
    /// Each bit stands for every 64th class. Unlike a list, a mask stays in a register.
    changed: u64,
}

impl<'a> Tally<'a> {
    /// Starts with every class as changed.
    pub fn new(weights: &'a mut [f64]) -> Self {
        Self { changed: u64::MAX >> 64_usize.saturating_sub(weights.len()), weights }
    }

    #[inline]
    pub fn add(&mut self, case: Case) {
        self.weights[case.class as usize] += case.weight;
        self.changed |= 1_u64.wrapping_shl(case.class);
    }

    #[inline]
    pub fn add_all(&mut self, cases: impl Iterator<Item = Case>) {
        let [first, second] = self.weights else { return cases.for_each(|case| self.add(case)) };
        // Two classes fit in registers too, where one addition need not wait for the last's store.
        let add = |[first, second]: [f64; 2], case: Case| {
            let part = case.weight * f64::from(case.class);
            [first + (case.weight - part), second + part]
        };
        [*first, *second] = cases.fold([*first, *second], add);
        self.changed = 0b11;
    }

    /// Whether this class is known to be the only one that has changed.
    #[inline]
    pub fn has_changed_only(&self, class: u32) -> bool {
        (self.weights.len() <= 64) & (self.changed == 1_u64.wrapping_shl(class))
    }

    /// Visits at least the classes that have changed since the last call.
    #[inline]
    pub fn settle(&mut self, mut visit: impl FnMut(usize, &mut f64)) {
        while self.changed != 0 {
            let mut class = self.changed.trailing_zeros() as usize;
            while let Some(weight) = self.weights.get_mut(class) {
                visit(class, weight);
                class += 64;
            }
            self.changed &= self.changed - 1;
        }
    }
}
