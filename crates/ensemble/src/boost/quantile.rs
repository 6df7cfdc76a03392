//! Exact weighted quantiles of residuals that are never gathered in one place.
//!
//! The rows sort the residuals in a window into buckets, and the bucket that holds the quantile
//! becomes the next window. Each pass settles 8 of a float's 64 bits or more.

use bosket_grow::GrowError;

use super::rows::Rows;
use super::{Answer, Question};

pub(super) const BUCKETS: usize = 256;

/// The window of all residuals.
pub(super) const ALL: [f64; 2] = [f64::MIN, f64::MAX];

/// Sorts pairs of a residual and a weight of at most 1 into the buckets of a window.
pub(super) fn tally(rows: impl Iterator<Item = (f64, f64)>, window: [f64; 2]) -> Answer {
    // Negation puts the bits of negative floats in order.
    let key = |x: f64| (x.abs().to_bits() as i64).wrapping_mul(if x < 0.0 { -1 } else { 1 });
    let (first, span) = (key(window[0]), key(window[1]).abs_diff(key(window[0])));
    let shift = (u64::BITS - span.leading_zeros()).saturating_sub(BUCKETS.ilog2());
    let (mut counts, mut peaks) = (vec![0; BUCKETS], vec![f64::NEG_INFINITY; 2 * BUCKETS]);
    for (residual, weight) in rows {
        let offset = key(residual).wrapping_sub(first) as u64;
        if offset <= span {
            let (bucket, residual) = ((offset >> shift) as usize, residual + 0.0);
            counts[bucket] += ((weight * f64::from(1 << 30) * 4.0 + 0.5) as u64).max(1);
            peaks[2 * bucket] = peaks[2 * bucket].max(residual);
            peaks[2 * bucket + 1] = peaks[2 * bucket + 1].max(-residual);
        }
    }
    Answer { counts, peaks, ..Answer::default() }
}

/// For each leaf, the least residual in the window that has this share of the window's weight at
/// or below it. Zero where there is none.
pub(super) fn find(
    rows: &impl Rows,
    slot: usize,
    leaves: &[u32],
    share: f64,
    (window, is_absolute): ([f64; 2], bool),
) -> Result<Vec<f64>, GrowError> {
    let mut found = vec![0.0; leaves.len()];
    // A leaf's place, its window, and the weight to pass within that, once the total is known.
    let mut open = Vec::from_iter((0..leaves.len()).map(|place| (place, window, None)));
    for _ in 0..u64::BITS / BUCKETS.ilog2() {
        if open.is_empty() {
            break;
        }
        let windows = open.iter().map(|&(place, window, _)| (leaves[place], window)).collect();
        let answer = rows.ask(Question::Residuals { slot, windows, is_absolute })?;
        let mut tallies = answer.counts.chunks(BUCKETS).zip(answer.peaks.chunks(2 * BUCKETS));
        open.retain_mut(|(place, window, rank)| {
            let Some((counts, peaks)) = tallies.next() else { return false };
            let total: u64 = counts.iter().sum();
            // A share that is met on paper must not be missed through the rounding of weights.
            let rank = rank.get_or_insert((share * total as f64 * (1.0 - 1e-9)) as u64);
            let holds_it =
                |&count: &u64| rank.checked_sub(count).map(|rest| *rank = rest).is_none();
            let Some(bucket) = counts.iter().position(holds_it) else { return false };
            *window = [-peaks[2 * bucket + 1], peaks[2 * bucket]];
            found[*place] = window[1];
            window[0] < window[1]
        });
    }
    Ok(found)
}
