//! Offers the best cut of a numeric feature.

use bosket_data::bins::Edges;
use bosket_model::Test;
use fearless_simd::Simd;

use super::Layout;
use super::fixed::Cell;
use super::newton::Newton;
use super::running::{Running, Sums};
use super::store::{Offers, Spot};

/// Writes the best score of each feature of a band. That of a categorical one is left as it is.
#[inline(always)]
pub(super) fn screen<S: Simd>(
    simd: S,
    (layout, band): (&Layout, usize),
    sums: &Sums,
    newton: Newton,
    scores: &mut [f64],
) {
    let kinds = &layout.is_categorical[layout.band(band)];
    for (index, (score, &is_categorical)) in scores.iter_mut().zip(kinds).enumerate() {
        let sums = sums.feature(index);
        if is_categorical || sums.is_constant(newton.total) {
            continue;
        }
        let missing = newton.total - sums.present();
        *score = newton.best(simd, sums, Cell::default());
        if missing.mass > 0 {
            *score = score.max(newton.best(simd, sums, missing));
        }
    }
}

/// Tries the missing on the right and, if there are any, on the left.
pub(super) fn offer(sums: Running<'_>, newton: &Newton, offers: &mut Offers<'_>) {
    let missing = newton.total - sums.present();
    let sides = [Cell::default(), missing];
    for &extra in &sides[..1 + usize::from(missing.mass > 0)] {
        if let Some((best, entry)) = newton.choose(sums, extra, |best| offers.least_to_tie(best)) {
            offers.admit(best, sums.through(entry) + extra, extra.mass > 0, Spot::Through(entry));
        }
    }
}

/// The test for a cut after an entry. Where empty bins follow, it takes the edge in their middle.
pub(super) fn test(sums: Running<'_>, entry: usize, edges: &Edges) -> Test {
    let Some(next) = sums.bins.get(entry + 1) else { return Test::Present };
    let edge = usize::from(sums.bins[entry].midpoint(next - 1));
    Test::AtMost { threshold: edges.thresholds()[edge], margin: edges.margins()[edge] }
}
