//! Which values of a column share a bucket.

use std::ops::Range;

use bosket_data::order::{MISSING_KEY, Order, Unlisted};

use crate::sorted::list::List;
use crate::sorted::peaks::LANES;

/// The byte of a row without a value.
pub(in crate::sorted) const MISSING: u8 = u8::MAX;

/// Small nodes join up to `1 << MOST_SHIFT` neighbouring buckets into one slot.
const MOST_SHIFT: usize = 3;

/// The buckets of a column with many values, which stay clear of the slot of [`MISSING`].
const BUCKETS: usize = 256 - (1 << MOST_SHIFT);

/// Without sorting, keys are told apart by this many bits.
const CELL_BITS: u32 = 14;

/// A node wants this many slots, times the root of its rows. Bounds are then equally tight in all.
const SLOTS_PER_ROOT: usize = 5;

#[derive(Clone, Debug)]
pub(in crate::sorted) struct Scale {
    /// For each shift, a bit for each slot that holds several values. `None` if every value has a
    /// bucket of its own, and then none are joined.
    mixed: Option<[[u8; 256 / LANES]; MOST_SHIFT + 1]>,
    /// A byte that most rows have. Its sums are found by subtraction.
    pub(super) common: Option<u8>,
    pub(super) unlisted: Unlisted,
}

/// A scale that promises nothing about its buckets.
static ROUGH: Scale =
    Scale { mixed: Some([[u8::MAX; _]; _]), common: None, unlisted: Unlisted::Missing };

/// The buckets that a node's rows are in.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    /// The least and the greatest byte of a value. If there is no value, they are out of order.
    pub ends: [u8; 2],
    pub has_gaps: bool,
    /// A byte's slot is `byte >> shift`.
    pub shift: usize,
}

impl Span {
    pub fn is_one_bucket(self) -> bool {
        self.ends[0] > self.ends[1] || self.ends[0] == self.ends[1] && !self.has_gaps
    }

    /// The slots with values, widened to whole vectors.
    #[inline]
    pub fn slots(self) -> Range<usize> {
        let [first, last] = [usize::from(self.ends[0]), usize::from(self.ends[1])];
        (first >> self.shift) / LANES * LANES..(last >> self.shift) / LANES * LANES + LANES
    }
}

impl Scale {
    /// The most values that can each have a bucket.
    pub const MOST_EXACT: usize = MISSING as usize;

    /// The scale and the bytes of a column of so many rows. If it `is_exact`, which needs few enough
    /// values, each has a bucket.
    pub fn of_order(order: &Order, rows: usize, is_exact: bool) -> (Self, Vec<u8>) {
        let unlisted = rows - order.entries.len();
        let list = List { entries: &order.entries, feature: 0, unlisted: order.unlisted };
        let lowest = lowest_rows(list, rows);
        let (mut dealer, mut values, mut next) =
            (Dealer::new(lowest + order.entries.len()), [0_u32; 256], 0);
        let mut common = (3 * (unlisted - lowest) > 2 * rows).then_some(MISSING);
        let place = |run: usize| {
            let byte = if is_exact { next } else { dealer.deal(run) };
            values[usize::from(byte)] += 1;
            next = next.wrapping_add(1);
            if 3 * run > 2 * rows {
                common = Some(byte);
            }
            byte
        };
        let mut bytes = vec![0; rows];
        fill(list, &mut bytes, place);
        let mixed = |shift: usize| {
            let mut bits = [0; 256 / LANES];
            for (slot, values) in values.chunks(1 << shift).enumerate() {
                bits[slot / LANES] |= u8::from(values.iter().sum::<u32>() > 1) << (slot % LANES);
            }
            bits
        };
        let mixed = (!is_exact).then(|| std::array::from_fn(mixed));
        (Self { mixed, common, unlisted: order.unlisted }, bytes)
    }

    /// The same from the leading bits of the keys, without sorting them. `None` if too many rows
    /// share those bits, or have no value.
    pub fn of_keys(keys: &[u32]) -> Option<(Self, Vec<u8>)> {
        // A value that would fill several buckets shows among a few rows.
        let mut few: [u32; 32] = std::array::from_fn(|at| keys[at * keys.len() / 32]);
        few.sort_unstable();
        if few[21] == MISSING_KEY
            || few.windows(3).any(|run| run[0] == run[2] && run[0] != MISSING_KEY)
        {
            return None;
        }
        let extremes =
            |(low, high): (u32, u32), key: &u32| (low.min(*key), high.max(key.wrapping_add(1)));
        let (low, beyond) = keys.iter().fold((MISSING_KEY, 0), extremes);
        let shift = (u32::BITS - (beyond - low).leading_zeros()).saturating_sub(CELL_BITS);
        let cell = |&key: &u32| {
            if key == MISSING_KEY { 1 << CELL_BITS } else { ((key - low) >> shift) as usize }
        };
        let mut counts = vec![0_u32; (1 << CELL_BITS) + 1];
        keys.iter().for_each(|key| counts[cell(key)] += 1);
        let valued = keys.len() - counts.pop()? as usize;
        if *counts.iter().max()? as usize > valued / 50 {
            return None;
        }
        let mut dealer = Dealer::new(valued);
        let table = Vec::from_iter(
            counts.iter().map(|&count| dealer.deal(count as usize)).chain([MISSING]),
        );
        Some((ROUGH.clone(), keys.iter().map(|key| table[cell(key)]).collect()))
    }

    /// Deals the rows of a node into all the buckets, and returns their scale.
    pub fn spread_out(list: List<'_>, bytes: &mut [u8]) -> &'static Self {
        let mut dealer = Dealer::new(list.entries.len() + lowest_rows(list, bytes.len()));
        fill(list, bytes, |run| dealer.deal(run));
        &ROUGH
    }

    /// Whether every value has a bucket of its own.
    #[inline]
    pub fn is_exact(&self) -> bool {
        self.mixed.is_none()
    }

    /// Whether a bucket holds several values.
    #[inline]
    pub(super) fn is_mixed(&self, byte: u8) -> bool {
        let byte = usize::from(byte);
        byte != MISSING.into() && self.mixed_slots(0, byte) >> (byte % LANES) & 1 == 1
    }

    /// A bit for each slot of several values, in the vector that has this slot.
    #[inline]
    pub(super) fn mixed_slots(&self, shift: usize, slot: usize) -> u8 {
        self.mixed.as_ref().map_or(0, |mixed| mixed[shift][slot / LANES])
    }

    #[inline]
    pub(super) fn span(&self, (ends, has_gaps): ([u8; 2], bool), rows: usize) -> Span {
        let width = usize::from(ends[1].saturating_sub(ends[0]));
        let is_too_fine = |shift: &usize| (width >> shift).pow(2) > SLOTS_PER_ROOT.pow(2) * rows;
        let shift = if self.is_exact() { 0 } else { (0..MOST_SHIFT).filter(is_too_fine).count() };
        Span { ends, has_gaps, shift }
    }
}

/// How many of a node's rows are left out of its list for having the lowest value.
fn lowest_rows(list: List<'_>, rows: usize) -> usize {
    if list.unlisted == Unlisted::Missing { 0 } else { rows - list.entries.len() }
}

/// Writes each row's byte, which `place` gives for one run of equal values after another.
fn fill(list: List<'_>, bytes: &mut [u8], mut place: impl FnMut(usize) -> u8) {
    let lowest = lowest_rows(list, bytes.len());
    bytes.fill(if lowest > 0 { place(lowest) } else { MISSING });
    for run in list.runs() {
        let byte = place(run.len());
        run.iter().for_each(|entry| bytes[entry.row()] = byte);
    }
}

/// Deals ascending runs of rows into buckets, which narrow toward both ends: there one row weighs
/// most in a gain.
struct Dealer {
    rows: usize,
    dealt: usize,
    bucket: usize,
    /// Twice the rank at which the bucket ends.
    end: usize,
}

impl Dealer {
    fn new(rows: usize) -> Self {
        Self { rows, dealt: 0, bucket: 0, end: Self::end(rows, 0) }
    }

    fn end(rows: usize, bucket: usize) -> usize {
        let share = (bucket + 1) as f64 / BUCKETS as f64;
        (2.0 * rows as f64 * share * share * (3.0 - 2.0 * share)) as usize
    }

    /// The bucket in which the middle of the next run lies.
    #[inline]
    fn deal(&mut self, run: usize) -> u8 {
        while 2 * self.dealt + run > self.end && self.bucket + 1 < BUCKETS {
            self.bucket += 1;
            self.end = Self::end(self.rows, self.bucket);
        }
        self.dealt += run;
        self.bucket as u8
    }
}
