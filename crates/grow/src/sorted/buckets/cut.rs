//! A cut among buckets, and the rows and values on each side of it.

use fearless_simd::{Level, dispatch, prelude::*};

use super::bytes::for_rows_in;
use super::{Buckets, MISSING};
use crate::sorted::partition::{Move, RIGHT};
use crate::sorted::place::Gap;

/// Lower buckets go left, and so do the values in this one up to `value`. Cuts compare in the order
/// of ties.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(in crate::sorted) struct BucketCut {
    pub(super) byte: u8,
    pub(super) value: f64,
    pub(super) missing_left: bool,
}

impl Buckets<'_> {
    /// Writes [`RIGHT`] for each row that goes right, and 0 for the others.
    pub fn mark(&self, cut: BucketCut, moves: &mut [Move]) -> Gap {
        dispatch!(Level::new(), simd => self.mark_with(simd, cut, moves))
    }

    #[inline(always)]
    fn mark_with<S: Simd>(&self, simd: S, cut: BucketCut, moves: &mut [Move]) -> Gap {
        let last = if cut.missing_left { MISSING - 1 } else { MISSING };
        let (mut rights, mut below, mut above, mut top) = (0_u32, 0, MISSING, 0);
        for (side, &byte) in moves.iter_mut().zip(self.bytes) {
            let is_right = (byte > cut.byte) & (byte <= last);
            *side = u32::from(is_right) * RIGHT;
            rights += u32::from(is_right);
        }
        for &byte in self.bytes {
            let is_above = u8::from(byte > cut.byte).wrapping_neg();
            (below, above, top) =
                (below.max(byte & !is_above), above.min(byte | !is_above), top.max(byte));
        }

        let (mut low, mut high) = (f64::NEG_INFINITY, None);
        let mut lower_high =
            |value: f64| high = Some(high.map_or(value, |high: f64| high.min(value)));
        self.for_values(simd, below, |row, value| {
            if value <= cut.value {
                low = low.max(value);
            } else {
                (moves[row], rights) = (RIGHT, rights + 1);
                lower_high(value);
            }
        });
        if above != MISSING {
            self.for_values(simd, above, |_, value| lower_high(value));
        }
        Gap {
            lefts: moves.len() - rights as usize,
            values: high.map(|high| [low, high]),
            missing_left: (top == MISSING).then_some(cut.missing_left),
        }
    }

    /// Visits the rows of a bucket with their values: only one, if it has no other value.
    #[inline(always)]
    fn for_values<S: Simd>(&self, simd: S, byte: u8, mut visit: impl FnMut(usize, f64)) {
        if self.scale.is_mixed(byte) {
            for_rows_in(simd, self.bytes, [byte; 2], |row| visit(row, self.value(row)));
        } else if let Some(row) = self.bytes.iter().position(|&other| other == byte) {
            visit(row, self.value(row));
        }
    }
}
