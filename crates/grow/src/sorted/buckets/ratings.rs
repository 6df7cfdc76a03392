//! What the sums of a node's buckets say about its cuts.

use fearless_simd::{f64x8, prelude::*};

use super::Span;

/// Each array has a number for each slot.
#[repr(align(64))]
pub(super) struct Ratings {
    /// The score of the cut above the slot, with the missing on the right and on the left.
    pub above: [[f64; 256]; 2],
    /// No cut within the slot scores more.
    pub within: [f64; 256],
    /// The sum and the weight of the slots below.
    pub below: [[f64; 256]; 2],
    /// The sum and the weight of the missing.
    pub missing: [f64; 2],
    /// The best score above a slot, and the best bound within one.
    pub peaks: [f64; 2],
    pub span: Span,
    /// The node and the feature that were rated.
    pub owner: ([usize; 2], usize),
}

impl Ratings {
    #[inline]
    pub fn best(&self) -> f64 {
        self.peaks[0].max(self.peaks[1])
    }
}

impl Default for Ratings {
    fn default() -> Self {
        let zeros = [0.0; 256];
        Self {
            above: [zeros; 2],
            within: zeros,
            below: [zeros; 2],
            missing: [0.0; 2],
            peaks: [0.0; 2],
            span: Span::default(),
            owner: Default::default(),
        }
    }
}

/// The running sums of the lanes, from `carry` on, which becomes the last of them.
#[inline(always)]
pub(super) fn accumulate<S: Simd>(lanes: f64x8<S>, carry: &mut f64) -> f64x8<S> {
    let zeros = f64x8::splat(lanes.simd, 0.0);
    let mut sums = lanes + zeros.slide::<7>(lanes);
    sums += zeros.slide::<6>(sums);
    sums += zeros.slide::<4>(sums);
    let before = *carry;
    *carry += sums[7];
    sums + before
}
