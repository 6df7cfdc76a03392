//! Finds the split of a high-cardinality feature with the greatest estimated held-out gain.
//!
//! Categories are ordered by their smoothed means. The gain of each prefix and suffix is the
//! criterion's own, times the square of the fraction of the two sides' difference that smoothing
//! leaves: for squared error, that is the gain which the split is expected to have on new rows.

use std::ops::Range;

use bosket_criteria::search::Pool;

use super::best_cut::Node;
use super::list::List;
use super::place::{Groups, ListSpot, Place, Spot};
use crate::Contest;
use crate::categories::{CategoryMoments, Deviation, Smoothing, SmoothingBuffers};

/// The discount already lets numeric features beat noise. A wider margin costs forests the weak
/// signals that they average well.
const STANDARD_ERRORS: f64 = 1.0;

/// Reusable memory for [`offer_split`].
#[derive(Default)]
pub(super) struct SmoothedSearchBuffers {
    smoothing: SmoothingBuffers,
    keys: Vec<f64>,
    /// The categories that are not pooled with the missing values, by ascending smoothed mean.
    order: Vec<u32>,
    /// For each category.
    deviations: Vec<Deviation>,
}

pub(super) fn offer_split(
    node: &Node<'_>,
    list: List<'_>,
    mut pool: impl Pool,
    contest: &mut Contest<Place>,
    buffers: &mut SmoothedSearchBuffers,
) {
    let smoothing = buffers.estimate_smoothing(node, list);
    let has_missing = list.entries.len() < node.samples.len();
    if smoothing.is_none() && !has_missing {
        return;
    }
    list.runs().for_each(|run| pool.gather(run.iter().map(|entry| entry.row())));
    match smoothing {
        Some(smoothing) => buffers.sort_categories(&mut pool, smoothing),
        None => buffers.list_repeated_categories(),
    }

    let SmoothedSearchBuffers {
        smoothing: SmoothingBuffers { moments, .. },
        order,
        deviations,
        ..
    } = buffers;
    let total_deviation = Deviation::sum_all(deviations);
    let mut best = contest.fork::<(Range<usize>, f64)>();
    let (mut moved_rows, mut moved_deviation) = (0, Deviation::default());
    // The missing and pooled rows never move, so suffixes matter only if there are any.
    let has_unmoved = has_missing || order.len() < moments.len();
    let prefixes = (1..order.len() + usize::from(has_unmoved)).map(|end| (end - 1, false, 0..end));
    let suffixes = (1..order.len()).map(|start| (start - 1, true, start..order.len()));
    for (position, is_removed, moved) in prefixes.chain(suffixes.take_while(|_| has_unmoved)) {
        let category = order[position] as usize;
        let [sign, row_count] =
            [if is_removed { -1 } else { 1 }, moments[category].row_count as isize];
        pool.shift(category, is_removed);
        moved_rows += sign * row_count;
        moved_deviation = moved_deviation.add_multiple(sign as f64, deviations[category]);
        // Separating all categories from the missing values involves no choice among them.
        let [smoothed, held_out] = match moved.len() == order.len() {
            true => [1.0; 2],
            false => moved_deviation.compute_retained_gain(total_deviation),
        };
        let is_allowed = node.search.side_rows().contains(&(moved_rows as usize))
            && node.search.is_balanced(&pool);
        if is_allowed && smoothed > 0.0 {
            let gain = pool.gain();
            best.offer(gain * smoothed, || (moved, gain * held_out));
        }
    }
    if let Some((mut moved, gain)) = best.winner().map(|split| split.place) {
        // Unseen categories follow the side that never moves, and resemble those of one row.
        let count_singletons = |categories: &[u32]| {
            categories.iter().filter(|&&category| moments[category as usize].row_count == 1).count()
        };
        let singleton_count = count_singletons(order);
        if !has_unmoved && 2 * count_singletons(&order[moved.clone()]) > singleton_count {
            moved = moved.end..order.len();
        }
        let routes_unseen = has_unmoved || singleton_count > 0;
        let groups = Groups::Smoothed { order: order.as_slice().into(), moved, routes_unseen };
        let spot = Spot::Listed(ListSpot::Levels(groups));
        contest.offer(gain, || Place { feature: list.feature, spot });
    }
}

impl SmoothedSearchBuffers {
    /// Whether [`offer_split`] would offer nothing, for lack of signal and of missing values.
    pub fn is_noise(&mut self, node: &Node<'_>, list: List<'_>) -> bool {
        list.entries.len() == node.samples.len() && self.estimate_smoothing(node, list).is_none()
    }

    fn estimate_smoothing(&mut self, node: &Node<'_>, list: List<'_>) -> Option<Smoothing> {
        let categories = list.runs().map(|run| run.iter().map(|entry| node.samples[entry.row()]));
        let class_count = node.source.data.target().task().classes().map(<[_]>::len);
        self.smoothing.estimate_smoothing(categories, class_count, STANDARD_ERRORS)
    }

    fn sort_categories(&mut self, pool: &mut impl Pool, smoothing: Smoothing) {
        let Self { smoothing: SmoothingBuffers { moments, .. }, keys, order, deviations } = self;
        keys.clear();
        pool.keys(keys);
        let mean: f64 = keys.iter().zip(&*moments).map(|(key, own)| key * own.weight).sum();
        deviations.clear();
        order.clear();
        for ((category, key), own) in (0..).zip(&mut *keys).zip(&*moments) {
            let CategoryMoments { row_count, weight, .. } = *own;
            deviations.push(smoothing.smooth_deviation(weight * (*key - mean), row_count, weight));
            *key = (*key - mean) * smoothing.compute_reliability(weight);
            order.extend((!smoothing.is_pooled(row_count, weight)).then_some(category));
        }
        order.sort_by(|&a, &b| keys[a as usize].total_cmp(&keys[b as usize]));
    }

    fn list_repeated_categories(&mut self) {
        let moments = (0..).zip(&self.smoothing.moments);
        self.deviations.clear();
        self.deviations.resize(self.smoothing.moments.len(), Deviation::default());
        self.order.clear();
        self.order
            .extend(moments.filter(|(_, own)| own.row_count > 1).map(|(category, _)| category));
    }
}
