//! Divides sorted values into bins of about equal size, without parting equal values.

/// How often the outermost bins are halved. The extremes of a feature often have extreme targets.
const HALVINGS: usize = 3;

/// With fewer bins than this, none can be spared for the tails.
const MANY_BINS: usize = 128;

/// The neighbours between which bins end: fewer pairs than `max_bins`.
pub(super) fn gaps(sorted: &[f64], max_bins: usize) -> Vec<(f64, f64)> {
    if max_bins < MANY_BINS {
        return even_gaps(sorted, max_bins);
    }
    let mut gaps = even_gaps(sorted, max_bins - 2 * HALVINGS);
    for _ in 0..HALVINGS {
        let (Some(&(first, _)), Some(&(_, last))) = (gaps.first(), gaps.last()) else { break };
        let lowest = &sorted[..sorted.partition_point(|&value| value <= first)];
        let highest = &sorted[sorted.partition_point(|&value| value < last)..];
        gaps.splice(..0, even_gaps(lowest, 2));
        gaps.extend(even_gaps(highest, 2));
    }
    gaps
}

/// A value that would fill a bin gets one to itself, and the others share the remaining bins
/// evenly, so a column that is mostly zero still has fine bins for the rest.
fn even_gaps(sorted: &[f64], max_bins: usize) -> Vec<(f64, f64)> {
    let runs = Vec::from_iter(sorted.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())));
    let full = sorted.len().div_ceil(max_bins);
    let heavy = runs.iter().map(|run| run.1).filter(|&size| size >= full);
    let (mut heavy_runs, heavy_rows) = heavy.fold((0, 0), |sum, size| (sum.0 + 1, sum.1 + size));
    let mut light_rows = sorted.len() - heavy_rows;

    let (mut gaps, mut filled) = (Vec::new(), 0);
    for (index, pair) in runs.windows(2).enumerate() {
        let ((low, size), (high, next_size)) = (pair[0], pair[1]);
        let spare_bins = max_bins - 1 - gaps.len();
        let is_heavy = size >= full;
        heavy_runs -= usize::from(is_heavy);
        filled += if is_heavy { 0 } else { size };
        let light_bins = (spare_bins + 1).saturating_sub(heavy_runs);
        let is_full = (2 * filled + next_size) * light_bins > 2 * light_rows;
        let all_fit = runs.len() - index - 1 <= spare_bins;
        if spare_bins > 0 && (is_heavy || is_full || all_fit) {
            gaps.push((low, high));
            light_rows -= std::mem::take(&mut filled);
        }
    }
    gaps
}
