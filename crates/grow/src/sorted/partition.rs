//! Stable partitions without a branch on the side, which no predictor could guess.

use std::hint::select_unpredictable;

use bosket_criteria::search::Sample;
use bosket_data::order::Entry;
use fearless_simd::{Level, dispatch, prelude::*};

/// A row's place in its child, with [`RIGHT`] set if that is the right one.
pub(super) type Move = u32;

pub(super) const RIGHT: Move = Entry::TIED >> 1;

/// Entries whose moves are looked up before any is placed.
const BLOCK: usize = 256;

/// The lanes of the widest vector, which is stored whole even where only a part of it counts.
const SLACK: usize = 16;

/// Moves the rows to their children, the `lefts` first. Each side in `moves` becomes a [`Move`].
#[inline]
pub(super) fn arrange(
    (samples, ids): (&mut [Sample], &mut [u32]),
    moves: &mut [Move],
    lefts: usize,
    spare: &mut Vec<(Sample, u32)>,
) {
    let (rows, mut right) = (moves.len(), 0);
    if spare.len() <= rows - lefts {
        spare.resize(rows - lefts + 1, Default::default());
    }
    let (samples, ids, rights) = (&mut samples[..rows], &mut ids[..rows], &mut spare[..]);
    // Every row is written to both sides, and only its own advances.
    for (index, side) in moves.iter_mut().enumerate() {
        let (row, is_right, left) = ((samples[index], ids[index]), *side != 0, index - right);
        *side = select_unpredictable(is_right, RIGHT | right as u32, left as u32);
        (samples[left], ids[left]) = row;
        rights[right] = row;
        right += usize::from(is_right);
    }
    for ((sample, id), &row) in samples[lefts..].iter_mut().zip(&mut ids[lefts..]).zip(&*rights) {
        (*sample, *id) = row;
    }
}

/// The part of a list that one child gets.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Part {
    pub entries: usize,
    /// How many distinct values those have.
    pub runs: usize,
}

/// Renumbers the entries and puts the left child's first.
#[inline]
pub(super) fn divide(entries: &mut [Entry], moves: &[Move], spare: &mut Vec<u32>) -> [Part; 2] {
    divide_at(Level::new(), entries, moves, spare)
}

#[inline]
fn divide_at(
    level: Level,
    entries: &mut [Entry],
    moves: &[Move],
    spare: &mut Vec<u32>,
) -> [Part; 2] {
    let room = BLOCK + entries.len() + 2 * SLACK;
    if spare.len() < room {
        spare.resize(room, 0);
    }
    dispatch!(level, simd => sift(simd, entries, moves, spare))
}

#[inline(always)]
fn sift<S: Simd>(simd: S, entries: &mut [Entry], moves: &[Move], spare: &mut [u32]) -> [Part; 2] {
    let lanes = S::u32s::LEN;
    let (block, rights) = spare.split_at_mut(BLOCK + SLACK);
    let (mut left, mut right) = (Side::default(), Side::default());
    for start in (0..entries.len()).step_by(BLOCK) {
        let source = &entries[start..entries.len().min(start + BLOCK)];
        look_up(source, moves, block);
        let (count, before) = (source.len(), left.part.entries);
        for at in (0..count).step_by(lanes) {
            let vector = S::u32s::from_slice(simd, &block[at..at + lanes]);
            let valid = (1 << lanes.min(count - at)) - 1;
            let goes_right = (vector & RIGHT).simd_eq(RIGHT).to_bitmask() & valid;
            let is_new = !vector.simd_ge(Entry::TIED).to_bitmask() & valid;
            let places = vector & (RIGHT - 1);
            let to = left.part.entries - before;
            left.take(simd, places, valid & !goes_right, is_new)
                .store_slice(&mut block[to..to + lanes]);
            let to = right.part.entries;
            right.take(simd, places, goes_right, is_new).store_slice(&mut rights[to..to + lanes]);
        }
        copy(&mut entries[before..left.part.entries], block);
    }
    copy(&mut entries[left.part.entries..], rights);
    [left.part, right.part]
}

/// Out of line, so that this loop has the registers to itself.
#[inline(never)]
fn look_up(entries: &[Entry], moves: &[Move], found: &mut [u32]) {
    let find = |entry: &Entry| moves[entry.row()] | entry.0 & Entry::TIED;
    let (fours, rest) = entries.as_chunks();
    for (slots, [a, b, c, d]) in found.as_chunks_mut().0.iter_mut().zip(fours) {
        *slots = [find(a), find(b), find(c), find(d)];
    }
    found[4 * fours.len()..].iter_mut().zip(rest).for_each(|(slot, entry)| *slot = find(entry));
}

#[inline(always)]
fn copy(entries: &mut [Entry], from: &[u32]) {
    entries.copy_from_slice(bytemuck::cast_slice(&from[..entries.len()]));
}

#[derive(Default)]
struct Side {
    part: Part,
    /// 1 if a new value began since this side's last entry.
    carry: u64,
}

impl Side {
    /// Packs the lanes in `mine`, as entries. `is_new` has the lanes at which a value begins.
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, places: S::u32s, mine: u64, is_new: u64) -> S::u32s {
        // Addition carries a new value across the other side's lanes, to the next one of this side.
        let others = !mine & ((1 << S::u32s::LEN) - 1);
        let carried = others + (is_new & others) + self.carry;
        let begins = (carried | is_new) & mine;
        self.carry = carried >> S::u32s::LEN;
        self.part.entries += mine.count_ones() as usize;
        self.part.runs += begins.count_ones() as usize;
        let mask = |bits| <S::u32s as SimdBase<S>>::Mask::from_bitmask(simd, bits);
        mask(begins).select(places, places | Entry::TIED).compress(mask(mine))
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn every_instruction_set_divides_like_a_filter() {
        let rng = &mut crate::Seed(0).rng();
        for rows in (0..40).chain([255, 256, 257, 700]) {
            let values = Vec::from_iter((0..rows).scan(0, |value, _| {
                *value += u32::from(rng.random_bool(0.3));
                Some(*value)
            }));
            let side = Vec::from_iter((0..rows).map(|_| rng.random_range(0..2)));
            let list = |rows: Vec<usize>| {
                let entry = |at: usize| {
                    Entry::new(rows[at] as u32, at > 0 && values[rows[at]] == values[rows[at - 1]])
                };
                Vec::from_iter((0..rows.len()).map(entry))
            };
            let halves =
                [0, 1].map(|own| list((0..rows).filter(|&row| side[row] == own).collect()));
            let moves = Vec::from_iter((0..rows).map(|row| row as u32 | (side[row] * RIGHT)));
            for level in super::super::peaks::instruction_sets() {
                let mut entries = list((0..rows).collect());
                let parts = divide_at(level, &mut entries, &moves, &mut Vec::new());
                assert_eq!(entries, halves.concat());
                let runs = |half: &[Entry]| half.iter().filter(|entry| !entry.is_tied()).count();
                assert_eq!(
                    parts,
                    halves.each_ref().map(|half| Part { entries: half.len(), runs: runs(half) })
                );
            }
        }
    }
}
