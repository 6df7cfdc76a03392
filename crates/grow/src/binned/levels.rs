//! Offers the best cut of a categorical feature: one end of the order of its levels by Newton step.

use bosket_data::bins::Edges;
use bosket_model::{Route, Test};

use super::fixed::Cell;
use super::newton::Newton;
use super::running::{BLOCK, Running};
use super::store::{Offers, Spot};

/// Memory for the levels of one feature, in the order of their steps. The missing count as one.
#[derive(Default)]
pub(super) struct Ranking {
    groups: Vec<(i64, u8, Cell)>,
    bins: Vec<u8>,
    gradients: Vec<i64>,
    masses: Vec<i64>,
}

impl Ranking {
    fn rank(&mut self, sums: Running<'_>, newton: &Newton) -> Running<'_> {
        let Self { groups, bins, gradients, masses } = self;
        let throughs = (0..sums.bins.len()).map(|entry| (sums.bins[entry], sums.through(entry)));
        let missing = (sums.present() != newton.total).then_some((Edges::MISSING, newton.total));
        let mut before = Cell::default();
        groups.clear();
        groups.extend(throughs.chain(missing).map(|(bin, through)| {
            let cell = through - std::mem::replace(&mut before, through);
            (newton.key(cell), bin, cell)
        }));
        groups.sort_by_key(|group| group.0);

        bins.resize(groups.len(), 0);
        gradients.resize(groups.len().next_multiple_of(BLOCK), 0);
        masses.resize(gradients.len(), 0);
        let mut moved = Cell::default();
        for (entry, &(_, bin, cell)) in groups.iter().enumerate() {
            moved += cell;
            (bins[entry], gradients[entry], masses[entry]) = (bin, moved.gradient, moved.mass);
        }
        Running { bins, gradients, masses }
    }
}

pub(super) fn offer(
    sums: Running<'_>,
    newton: &Newton,
    offers: &mut Offers<'_>,
    ranking: &mut Ranking,
) {
    let sums = ranking.rank(sums, newton);
    let chosen = newton.choose(sums, Cell::default(), |best| offers.least_to_tie(best));
    let Some((mut best, last)) = chosen else { return };
    if offers.has_smoothing && sums.bins.len() > 2 {
        best = offers.discount_score(best, estimate_retained_gain(sums, newton, offers.squares));
        if offers.least_to_tie(best).is_none() {
            return;
        }
    }

    // The side with fewer levels goes left, so that it is the one a reader is shown.
    let ((first, second), moved) = (sums.bins.split_at(last + 1), sums.through(last));
    let levels = |side: &[u8]| side.len() - usize::from(side.contains(&Edges::MISSING));
    let is_mirrored = levels(first) == 0 || (1..levels(first)).contains(&levels(second));
    let (lefts, left) = if is_mirrored { (second, newton.total - moved) } else { (first, moved) };
    offers.admit(best, left, lefts.contains(&Edges::MISSING), Spot::Bins(lefts.to_vec()));
}

/// The fraction of a split's gain that is expected on new rows: the square of the fraction of the
/// variance between categories that exceeds their noise. Two categories leave no choice of subset.
fn estimate_retained_gain(sums: Running<'_>, newton: &Newton, squares: i64) -> f64 {
    let (units, total) = (newton.units, newton.total);
    let (gradient, hessian) = (total.gradient as f64, units.hessian(total));
    let deviance = units.restore_squares(squares) - gradient * gradient / units.rows(total) as f64;
    let (mut between, mut before) = (0.0, Cell::default());
    for through in (0..sums.bins.len()).map(|entry| sums.through(entry)) {
        let cell = through - std::mem::replace(&mut before, through);
        let deviation = cell.gradient as f64 - gradient / hessian * units.hessian(cell);
        between += deviation * deviation / units.hessian(cell);
    }
    let noise = (sums.bins.len() - 2) as f64 * deviance / hessian;
    let reliability = if between > noise { 1.0 - noise / between } else { 0.0 };
    reliability * reliability
}

/// The test that sends these bins left, and the other bins that have rows right.
pub(super) fn test(sums: Running<'_>, lefts: &[u8], levels: &[u32]) -> Test {
    let mut branches = [1; 256];
    lefts.iter().for_each(|&bin| branches[usize::from(bin)] = 0);
    let route = |bin: usize| Route { level: levels[bin], branch: branches[bin] };
    Test::Levels(sums.bins.iter().map(|&bin| route(bin.into())).collect())
}
