//! A stable radix sort that reads only the bits in which the keys differ.

/// A key above a row, so that integer order is by key and then by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Item(u64);

impl Item {
    pub fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn row(self) -> u32 {
        self.0 as u32
    }
}

/// More buckets than this no longer fit the first-level cache.
const MAX_DIGIT_BITS: u32 = 11;
const BUCKETS: usize = 1 << MAX_DIGIT_BITS;

/// Below this, clearing the buckets costs more than comparing.
const FEW: usize = 64;

/// Buffers that serve one column after another.
#[derive(Debug, Default)]
pub(super) struct Sorter {
    items: Vec<Item>,
    spare: Vec<Item>,
}

impl Sorter {
    /// The rows whose key is not `skipped`, in order.
    pub fn sort(&mut self, keys: &[u32], skipped: u32) -> &[Item] {
        self.items.resize(keys.len(), Item::default());
        self.spare.resize(keys.len(), Item::default());
        let mut count = 0;
        for (row, &key) in (0..).zip(keys) {
            self.items[count] = Item(u64::from(key) << 32 | row);
            count += usize::from(key != skipped);
        }
        let (mut items, mut spare) = (&mut self.items[..count], &mut self.spare[..count]);
        if count < FEW {
            items.sort_unstable();
            return items;
        }

        let varying = items.iter().fold(0, |bits, item| bits | (item.key() ^ items[0].key()));
        if varying == 0 {
            return items;
        }
        let (low, high) = (varying.trailing_zeros(), varying.ilog2() + 1);
        let passes = (high - low).div_ceil(count.ilog2().min(MAX_DIGIT_BITS));
        let bits = (high - low).div_ceil(passes);
        for shift in (low..high).step_by(bits as usize) {
            scatter(items, spare, shift, bits);
            std::mem::swap(&mut items, &mut spare);
        }
        items
    }
}

fn scatter(from: &[Item], to: &mut [Item], shift: u32, bits: u32) {
    let mask = ((1 << bits) - 1) % BUCKETS;
    let digit = |item: Item| (item.0 >> (32 + shift)) as usize & mask;
    let mut next = [0_u32; BUCKETS];
    for &item in from {
        next[digit(item)] += 1;
    }
    let mut start = 0;
    for slot in &mut next[..=mask] {
        start += std::mem::replace(slot, start);
    }
    for &item in from {
        let slot = &mut next[digit(item)];
        to[*slot as usize] = item;
        *slot += 1;
    }
}
