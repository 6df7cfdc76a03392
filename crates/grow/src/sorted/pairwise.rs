//! Small nodes, in which comparing every value with every other is quicker than keeping order.

use bosket_criteria::search::Terms;

use bosket_data::order::Entry;
use fearless_simd::{dispatch, f64x8, prelude::*};

use smallvec::SmallVec;

use super::peaks::{LANES, Screen};
use super::place::{Place, Spot};
use crate::Contest;
use crate::round::Outlook;

/// The most rows that are compared pairwise.
pub(super) const SMALL: usize = 64;

/// Up to eight values, padded with NaN. Padding them in memory would stall the load.
#[inline(always)]
fn lanes<S: Simd>(simd: S, values: &[f64]) -> f64x8<S> {
    if let Ok(all) = values.try_into() {
        return f64x8::load_array_ref(simd, all);
    }
    let places = f64x8::from_fn(simd, |lane| lane as f64);
    let (mut vector, mut place) = (f64x8::splat(simd, f64::NAN), f64x8::splat(simd, 0.0));
    for &value in values {
        vector = places.simd_eq(place).select(f64x8::splat(simd, value), vector);
        place += 1.0;
    }
    vector
}

/// The sum and the weight that each row adds.
pub(super) trait RowTerms: Iterator<Item = [f64; 2]> + Clone {}

impl<I: Iterator<Item = [f64; 2]> + Clone> RowTerms for I {}

/// Evaluates an expression with the best instruction set and the [`RowTerms`] of a node of so many
/// rows, unless it has many classes.
macro_rules! with_terms {
    ($screen:expr, $rows:expr, |$simd:ident, $terms:ident| $body:expr) => {
        match $screen.spread.terms {
            Terms::Plain(sums) => {
                let $terms = sums.iter().map(|&sum| [sum, 1.0]);
                Some(dispatch!($screen.level, $simd => $body))
            }
            Terms::Weighted { pairs, stride } => {
                let $terms = (0..$rows).map(|row| pairs[row * stride]);
                Some(dispatch!($screen.level, $simd => $body))
            }
            Terms::Tallies { .. } => None,
        }
    };
}
pub(super) use with_terms;

/// Which rows count toward a lane, by how their value compares with the lane's.
#[derive(Clone, Copy)]
pub(super) enum Counted {
    AtMost,
    AtLeast,
    Equal,
}

impl Counted {
    /// Adds a row's terms to the sum and the weight of the lanes that it counts toward.
    #[inline(always)]
    pub fn add<S: Simd>(
        self,
        sums: &mut [f64x8<S>; 2],
        lanes: f64x8<S>,
        values: f64x8<S>,
        term: [f64; 2],
    ) {
        let counts = match self {
            Self::AtMost => lanes.simd_ge(values),
            Self::AtLeast => lanes.simd_le(values),
            Self::Equal => lanes.simd_eq(values),
        };
        *sums =
            [counts.select(sums[0] + term[0], sums[0]), counts.select(sums[1] + term[1], sums[1])];
    }
}

/// For each lane, the sum and the weight of the rows that count toward it.
#[inline(always)]
fn sums<S: Simd>(
    lanes: f64x8<S>,
    counted: Counted,
    terms: impl RowTerms,
    values: &[f64],
) -> [f64x8<S>; 2] {
    let mut sums = [f64x8::splat(lanes.simd, 0.0); 2];
    for (term, &value) in terms.zip(values) {
        counted.add(&mut sums, lanes, f64x8::splat(lanes.simd, value), term);
    }
    sums
}

impl Screen<'_> {
    /// Whether [`Self::of_values`] can tell anything.
    #[inline]
    pub fn compares(&self) -> bool {
        !matches!(self.spread.terms, Terms::Tallies { .. })
    }

    /// The outlook of a feature from its values.
    #[inline]
    pub fn of_values(&self, values: &[f64], is_categorical: bool) -> Outlook {
        with_terms!(self, values.len(), |simd, terms| self.compare(
            simd,
            terms,
            values,
            is_categorical
        ))
        .map_or(Outlook::Unknown, |best| self.outlook(best))
    }

    /// Offers the best threshold among these numbers, or returns `None` if they have to be listed.
    #[inline]
    pub fn offer_values(
        &self,
        feature: u32,
        values: &[f64],
        contest: &mut Contest<Place>,
    ) -> Option<()> {
        if values.iter().fold(false, |any, value| any | value.is_nan()) {
            return None;
        }
        with_terms!(self, values.len(), |simd, terms| self
            .offer_best(simd, terms, feature, values, contest))
    }

    #[inline(always)]
    fn offer_best<S: Simd>(
        &self,
        simd: S,
        terms: impl RowTerms,
        feature: u32,
        values: &[f64],
        contest: &mut Contest<Place>,
    ) {
        let mut best = Self::no_score(simd);
        let mut scored = SmallVec::<_, { SMALL / LANES }>::new();
        for chunk in values.chunks(LANES) {
            let own = lanes(simd, chunk);
            let [sum, weight] = sums(own, Counted::AtMost, terms.clone(), values);
            let score = self.score(sum, weight);
            best = best.max(score);
            scored.push([own, score]);
        }
        let gain = best.reduce_max() * self.spread.to_gain;
        if gain < 0.0 || gain <= contest.bar() {
            return;
        }
        let (tied, none) =
            ((gain - contest.tolerance(gain)).max(0.0), f64x8::splat(simd, f64::INFINITY));
        let (mut low, mut high, mut rights) = (none, none, 0);
        for &[own, score] in &scored {
            low = low.min((score * self.spread.to_gain).simd_ge(tied).select(own, none));
        }
        let low = low.reduce_min();
        for &[own, _] in scored.iter().rev() {
            high = high.min(own.simd_gt(low).select(own, none));
            rights = rights << LANES | own.simd_gt(low).to_bitmask();
        }
        let spot = Spot::Pairwise(rights, [low, high.reduce_min()]);
        contest.offer(gain, || Place { feature, spot });
    }

    #[inline(always)]
    fn compare<S: Simd>(
        &self,
        simd: S,
        terms: impl RowTerms,
        values: &[f64],
        is_categorical: bool,
    ) -> f64 {
        if is_categorical && values.iter().any(|value| value.to_bits() != values[0].to_bits()) {
            let means = means(simd, terms.clone(), values);
            // Limits are ignored, since the best subset within them need not follow the order.
            // Levels whose means are all equal are no constant: their cuts gain nothing.
            let unlimited = Self { least_weight: 0.0, ..*self };
            return unlimited.compare_numbers(simd, terms.clone(), &means[..values.len()]).max(0.0);
        }
        self.compare_numbers(simd, terms.clone(), values)
    }

    #[inline(always)]
    fn compare_numbers<S: Simd>(&self, simd: S, terms: impl RowTerms, values: &[f64]) -> f64 {
        let mut best = Self::no_score(simd);
        let mut listed = f64x8::splat(simd, 0.0);
        for chunk in values.chunks(LANES) {
            let [sum, weight] = sums(lanes(simd, chunk), Counted::AtMost, terms.clone(), values);
            best = best.max(self.score(sum, weight));
            listed = listed.max(weight);
        }
        if listed.simd_eq(self.spread.weight).any_true() {
            return best.reduce_max();
        }
        // Some values are missing. Those were on the right, and are now tried on the left.
        for chunk in values.chunks(LANES) {
            let [sum, weight] = sums(lanes(simd, chunk), Counted::AtLeast, terms.clone(), values);
            best = best.max(self.score(sum, weight));
        }
        best.reduce_max()
    }
}

/// The mean target of each row's level. Their order holds the best subset.
#[inline(always)]
fn means<S: Simd>(simd: S, terms: impl RowTerms, values: &[f64]) -> [f64; SMALL] {
    let mut means = [0.0; SMALL];
    for (chunk, means) in values.chunks(LANES).zip(means.as_chunks_mut::<LANES>().0) {
        let [sum, weight] = sums(lanes(simd, chunk), Counted::Equal, terms.clone(), values);
        (sum / weight).store_slice(means);
    }
    means
}

/// Lists the values that are not missing, in order. Each one's place is the count of lower ones.
#[inline]
pub(super) fn sort(values: &[f64], entries: &mut Vec<Entry>) {
    let mut lower = [0.0; SMALL];
    dispatch!(fearless_simd::Level::new(), simd => count_lower(simd, values, &mut lower));
    entries.resize(SMALL, Entry::default());
    let (mut equal, mut listed) = ([0_u8; SMALL], 0);
    for ((row, value), &lower) in (0..).zip(values).zip(&lower) {
        if !value.is_nan() {
            let first = lower as u8 as usize % SMALL;
            entries[first + usize::from(equal[first])] = Entry::new(row, equal[first] > 0);
            equal[first] += 1;
            listed += 1;
        }
    }
    entries.truncate(listed);
}

#[inline(always)]
fn count_lower<S: Simd>(simd: S, values: &[f64], lower: &mut [f64; SMALL]) {
    for (chunk, lower) in values.chunks(LANES).zip(lower.as_chunks_mut::<LANES>().0) {
        let (own, mut counts) = (lanes(simd, chunk), f64x8::splat(simd, 0.0));
        for &value in values {
            counts = own.simd_gt(value).select(counts + 1.0, counts);
        }
        counts.store_slice(lower);
    }
}
