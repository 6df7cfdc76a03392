//! Many rows walking down one tree, a level at a time.
//!
//! Each level is a few short loops in which no row waits for another. Those that look things up
//! keep many cache misses in flight, and the others become vector code.

use fearless_simd::{Level, dispatch};

use super::GROUP;
use super::steps::{Path, Step, UNEXPECTED_MISSING};
use crate::block::{Element, Strided};

/// Levels between checks for rows that have stopped.
const STRIDE: usize = 3;

/// The rows that are still on their way, and room for what they need at a level.
pub(super) struct Crowd<T> {
    rows: [u32; GROUP],
    nodes: [u32; GROUP],
    before: [u32; GROUP],
    steps: [Step; GROUP],
    places: [usize; GROUP],
    elements: [T; GROUP],
    values: [f64; GROUP],
    /// Whether any split has read a missing value of a feature that had none in training.
    pub has_unexpected_missing: bool,
}

impl<T: Element> Default for Crowd<T> {
    fn default() -> Self {
        let (zeros, steps) = ([0; GROUP], [Step::default(); GROUP]);
        Self {
            rows: zeros,
            nodes: zeros,
            before: zeros,
            steps,
            places: [0; GROUP],
            elements: [T::default(); GROUP],
            values: [0.0; GROUP],
            has_unexpected_missing: false,
        }
    }
}

impl<T: Element> Crowd<T> {
    /// Writes where the rows of a block from `first` on stop.
    pub fn descend(&mut self, path: &Path, block: Strided<'_, T>, first: usize, stops: &mut [u32]) {
        let (mut count, mut depth) = (stops.len(), 0);
        self.rows[..count].iter_mut().zip(first as u32..).for_each(|(slot, row)| *slot = row);
        self.nodes[..count].fill(0);
        let mut stride = path.usual_depth * 3 / 4;
        if path.depth <= path.usual_depth + 2 * STRIDE {
            stride = path.depth;
        }
        while count > 0 {
            stride = stride.max(STRIDE).min(path.depth - depth);
            dispatch!(Level::new(), _ => for _ in 0..stride {
                self.advance(path, block, count);
            });
            (depth, stride) = (depth + stride, 0);
            let mut still = 0;
            for at in 0..count {
                let (row, node) = (self.rows[at], self.nodes[at]);
                stops[row as usize - first] = node;
                if depth < path.depth {
                    (self.rows[still % GROUP], self.nodes[still % GROUP]) = (row, node);
                    still += usize::from(node != self.before[at]);
                }
            }
            count = still;
        }
    }

    #[inline(always)]
    fn advance(&mut self, path: &Path, block: Strided<'_, T>, count: usize) {
        // Rounding up saves the vector loops a remainder. The rows past the count just walk along.
        let padded = count.next_multiple_of(8).min(GROUP);
        let last = (self.rows[count - 1], self.nodes[count - 1]);
        (count..padded).for_each(|at| (self.rows[at], self.nodes[at]) = last);
        let (rows, nodes, steps) =
            (&self.rows[..padded], &mut self.nodes[..padded], &mut self.steps[..padded]);
        let (places, values) = (&mut self.places[..padded], &mut self.values[..padded]);
        fetch(steps, nodes, |node| path.steps[node as usize]);
        for ((place, step), &row) in places.iter_mut().zip(&*steps).zip(rows) {
            *place = block.get_index(row, step.feature());
        }
        let elements = &mut self.elements[..padded];
        fetch(elements, places, |place| block.values[place]);
        // Merged with the next loop, this conversion keeps it from being vectorized.
        values
            .iter_mut()
            .zip(elements)
            .for_each(|(value, element)| *value = element.to_comparable());
        let mut missing_flags = 0;
        for (((node, before), step), &value) in
            nodes.iter_mut().zip(&mut self.before).zip(&*steps).zip(&*values)
        {
            *before = std::mem::replace(node, step.take(value));
            missing_flags |= step.get_flags_if_missing(value);
        }
        self.has_unexpected_missing |= missing_flags & UNEXPECTED_MISSING != 0;
        if path.detours.is_empty() {
            return;
        }
        let mut waiting = 0;
        for (at, step) in steps[..count].iter().enumerate() {
            self.places[waiting % GROUP] = at;
            waiting += usize::from(step.threshold().is_nan());
        }
        for &at in &self.places[..waiting] {
            nodes[at] = path.detour(steps[at], values[at]);
        }
    }
}

/// Looks up eight keys at a time.
#[inline(always)]
fn fetch<K: Copy, V>(found: &mut [V], keys: &[K], find: impl Fn(K) -> V) {
    for (found, keys) in found.as_chunks_mut::<8>().0.iter_mut().zip(keys.as_chunks::<8>().0) {
        for (found, &key) in found.iter_mut().zip(keys) {
            *found = find(key);
        }
    }
}
