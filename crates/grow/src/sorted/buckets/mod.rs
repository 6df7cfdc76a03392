//! Columns kept as one byte a row, in place of a sorted list.
//!
//! The byte is the row's bucket, a stretch of the column's order. Bytes are far cheaper to divide
//! than lists, and one pass sums the targets of each bucket. That gives the gain of every cut
//! between buckets, and a bound for the cuts within one. Only buckets whose bound has a chance are
//! sorted, so the search stays exact.

mod best;
mod bytes;
mod classes;
mod cut;
mod ratings;
mod scale;
mod sums;

use bosket_criteria::search::Terms;
use bosket_data::{Column, Frame};
use fearless_simd::dispatch;

use super::list::{Form, Stretch};
use super::peaks::Screen;
use crate::round::Outlook;
pub(super) use bytes::{divide, list, side_bits};
pub(super) use cut::BucketCut;
use ratings::Ratings;
use scale::Span;
pub(super) use scale::{MISSING, Scale};
pub(super) use sums::Steepness;

/// Counting a class in a bucket costs about this share of what listing a row does.
const COUNTS_PER_ROW: usize = 8;

/// One feature's buckets in a node, in the order of the node's rows.
#[derive(Clone, Copy)]
pub(super) struct Buckets<'a> {
    pub bytes: &'a [u8],
    pub scale: &'a Scale,
    pub column: &'a Column<'a>,
    pub ids: &'a [u32],
}

/// Memory that serves one feature after another.
#[derive(Default)]
pub(super) struct BucketSpace {
    sums: Box<sums::Sums>,
    counts: Vec<u64>,
    ratings: Box<Ratings>,
    /// The ratings of the feature that promises most so far, which is the first to be scanned.
    kept: Box<Ratings>,
    sorted: Vec<(f64, u32)>,
    /// The features of the node last searched whose rows share too few buckets to be told apart.
    pub crowded: Vec<u32>,
}

impl<'a> Buckets<'a> {
    /// Those of a stretch, if it has any. `ids` names the node's rows.
    #[inline]
    pub fn of(stretch: &'a Stretch<'_>, frame: &'a Frame<'a>, ids: &'a [u32]) -> Option<Self> {
        let Form::Buckets(bytes, scale) = &stretch.form else { return None };
        Some(Self { bytes, scale, column: &frame.columns()[stretch.feature as usize], ids })
    }

    /// The most that the feature can gain, or `None` if it has to be listed.
    pub fn look(&self, screen: &Screen<'_>, space: &mut BucketSpace) -> Option<Outlook> {
        let span = self.span(screen);
        if span.is_one_bucket() && self.is_constant() {
            return Some(Outlook::Constant);
        }
        self.rate(span, screen, space)?;
        let best = space.ratings.best();
        if space.kept.owner.0 != space.ratings.owner.0 || best > space.kept.best() {
            std::mem::swap(&mut space.kept, &mut space.ratings);
        }
        Some(Outlook::AtMost(if best < 0.0 {
            f64::NEG_INFINITY
        } else {
            best * screen.spread.to_gain
        }))
    }

    fn span(&self, screen: &Screen<'_>) -> Span {
        self.scale.span(
            dispatch!(screen.level, simd => bytes::extremes(simd, self.bytes)),
            self.bytes.len(),
        )
    }

    /// The address and number of the ids, which no two nodes share, and the address of the bytes.
    fn identity(&self) -> ([usize; 2], usize) {
        ([self.ids.as_ptr().addr(), self.ids.len()], self.bytes.as_ptr().addr())
    }

    /// For rows that are all in one bucket.
    fn is_constant(&self) -> bool {
        let first = self.value(0);
        !self.scale.is_mixed(self.bytes[0])
            || (1..self.ids.len()).all(|row| self.value(row) == first)
    }

    #[inline]
    fn value(&self, row: usize) -> f64 {
        self.column.value(self.ids[row] as usize)
    }

    /// Fills the ratings, unless the feature has to be listed.
    fn rate(&self, span: Span, screen: &Screen<'_>, space: &mut BucketSpace) -> Option<()> {
        let BucketSpace { sums, counts, ratings, .. } = space;
        let level = screen.level;
        ratings.peaks = match screen.spread.terms {
            Terms::Plain(terms) => {
                dispatch!(level, simd => sums.rate(simd, self, span, screen, terms, ratings))
            }
            Terms::Weighted { pairs, stride: 1 } => {
                dispatch!(level, simd => sums.rate(simd, self, span, screen, pairs, ratings))
            }
            Terms::Tallies { rows, totals, .. }
                if self.scale.is_exact()
                    && totals.len() * span.slots().len() <= COUNTS_PER_ROW * rows.len() =>
            {
                let table = classes::Table { rows, totals, counts };
                dispatch!(level, simd => table.rate(simd, self, span, screen, ratings))
            }
            _ => return None,
        };
        (ratings.owner, ratings.span) = (self.identity(), span);
        Some(())
    }
}
