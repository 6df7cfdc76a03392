//! Passes over a node's bytes, 64 rows at a time.

use bosket_data::order::{Entry, Order, Unlisted};
use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64, u32x16};

use super::{MISSING, Scale};
use crate::sorted::partition::{Move, RIGHT};

/// The vector that has the rows from `start` on: its first row, its bytes, and a bit for each lane
/// that is one of those rows. The other lanes repeat earlier rows.
#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8], start: usize) -> (usize, u8x64<S>, u64) {
    let Some(last) = bytes.len().checked_sub(64) else {
        let mut padded = [bytes[0]; 64];
        padded[..bytes.len()].copy_from_slice(bytes);
        return (0, u8x64::load_array(simd, padded), (1 << bytes.len()) - 1);
    };
    let first = start.min(last);
    (first, u8x64::from_slice(simd, &bytes[first..first + 64]), u64::MAX << (start - first))
}

/// The least and the greatest byte of a value, and whether any is missing.
#[inline(always)]
pub(super) fn extremes<S: Simd>(simd: S, bytes: &[u8]) -> ([u8; 2], bool) {
    let (mut least, mut greatest) = (u8x64::splat(simd, MISSING), u8x64::splat(simd, 0));
    let mut gaps = 0;
    for start in (0..bytes.len()).step_by(64) {
        let (_, vector, _) = load(simd, bytes, start);
        least = least.min(vector);
        // Adding one wraps the missing round to zero.
        greatest = greatest.max(vector + 1);
        gaps |= vector.simd_eq(MISSING).to_bitmask();
    }
    ([least.reduce_min(), greatest.reduce_max().saturating_sub(1)], gaps != 0)
}

/// Visits the rows whose byte is from `first` to `last`. If those are out of order, the range wraps.
#[inline(always)]
pub(super) fn for_rows_in<S: Simd>(
    simd: S,
    bytes: &[u8],
    [first, last]: [u8; 2],
    mut visit: impl FnMut(usize),
) {
    for start in (0..bytes.len()).step_by(64) {
        let (start, vector, real) = load(simd, bytes, start);
        let mut rows = (vector - first).simd_le(last.wrapping_sub(first)).to_bitmask() & real;
        while rows != 0 {
            visit(start + rows.trailing_zeros() as usize);
            rows &= rows - 1;
        }
    }
}

/// Visits the rows, or all but those with one byte.
#[inline(always)]
pub(super) fn for_rows_except<S: Simd>(
    simd: S,
    bytes: &[u8],
    skipped: Option<u8>,
    mut visit: impl FnMut(usize, u8),
) {
    if let Some(byte) = skipped {
        let others = [byte.wrapping_add(1), byte.wrapping_sub(1)];
        return for_rows_in(
            simd,
            bytes,
            others,
            #[inline(always)]
            |row| visit(row, bytes[row]),
        );
    }
    for (row, &byte) in bytes.iter().enumerate() {
        visit(row, byte);
    }
}

/// Writes a bit for each row that goes right.
pub(in crate::sorted) fn side_bits(moves: &[Move], bits: &mut Vec<u64>) {
    #[inline(always)]
    fn word<S: Simd>(simd: S, moves: &[Move]) -> u64 {
        let (vectors, rest) = moves.as_chunks();
        let mut word = rest.iter().rfold(0, |word, side| word << 1 | u64::from(side & RIGHT != 0));
        for vector in vectors.iter().rev() {
            word = word << 16 | u32x16::load_array_ref(simd, vector).simd_ge(RIGHT).to_bitmask();
        }
        word
    }
    bits.resize(moves.len().div_ceil(64), 0);
    dispatch!(Level::new(), simd => for (bits, moves) in bits.iter_mut().zip(moves.chunks(64)) {
        *bits = word(simd, moves);
    });
}

/// Puts the left child's bytes first, and returns how many they are.
#[inline]
pub(in crate::sorted) fn divide(bytes: &mut [u8], rights: &[u64], spare: &mut Vec<u32>) -> usize {
    let room = bytes.len() / 2 + 64;
    if spare.len() < room {
        spare.resize(room, 0);
    }
    dispatch!(Level::new(), simd => sift(simd, bytes, rights, bytemuck::cast_slice_mut(spare)))
}

#[inline(always)]
fn sift<S: Simd>(simd: S, bytes: &mut [u8], rights: &[u64], spare: &mut [u8]) -> usize {
    let (lefts, spare) = spare.split_at_mut(bytes.len() + 64);
    let (mut left, mut right) = (0, 0);
    for (start, &goes_right) in (0..bytes.len()).step_by(64).zip(rights) {
        let (first, vector, real) = load(simd, bytes, start);
        let goes_right = goes_right << (start - first) & real;
        let goes_left = !goes_right & real;
        vector
            .compress(mask8x64::from_bitmask(simd, goes_left))
            .store_slice(&mut lefts[left..left + 64]);
        vector
            .compress(mask8x64::from_bitmask(simd, goes_right))
            .store_slice(&mut spare[right..right + 64]);
        left += goes_left.count_ones() as usize;
        right += goes_right.count_ones() as usize;
    }
    bytes[..left].copy_from_slice(&lefts[..left]);
    bytes[left..].copy_from_slice(&spare[..right]);
    left
}

/// The order of the rows, by counting, where every value has a bucket of its own.
pub(in crate::sorted) fn list(bytes: &[u8], scale: &Scale, order: &mut Order) {
    dispatch!(Level::new(), simd => count_and_place(simd, bytes, scale, order));
}

#[inline(always)]
fn count_and_place<S: Simd>(simd: S, bytes: &[u8], scale: &Scale, order: &mut Order) {
    let ([first, last], has_gaps) = extremes(simd, bytes);
    let skipped = match scale.unlisted {
        Unlisted::Missing => has_gaps.then_some(MISSING),
        Unlisted::Lowest(_) => (first == 0).then_some(0),
    };
    let mut next = [0_u32; 256];
    for_rows_except(
        simd,
        bytes,
        skipped,
        #[inline(always)]
        |_, byte| next[usize::from(byte)] += 1,
    );
    let mut listed = 0;
    for slot in &mut next[usize::from(first.min(last))..=usize::from(last)] {
        listed += std::mem::replace(slot, listed);
    }
    order.unlisted = scale.unlisted;
    order.entries.resize(listed as usize, Entry::default());
    let entries = &mut order.entries[..];
    for_rows_except(
        simd,
        bytes,
        skipped,
        #[inline(always)]
        |row, byte| {
            // An entry has the bit of a tie once its slot has been used.
            let slot = Entry(next[usize::from(byte)]);
            entries[slot.row()] = Entry::new(row as u32, slot.is_tied());
            next[usize::from(byte)] = (slot.0 + 1) | Entry::TIED;
        },
    );
}
