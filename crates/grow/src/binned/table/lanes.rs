//! Packs features into lanes of one byte a row, so that one addition serves several of them.
//!
//! Features share a lane when their bins occur in few combinations, as those of flags and one-hot
//! columns do. The byte then names the combination. Nothing is lost, and histograms do not show it.

use std::borrow::Cow;

use bosket_data::bins::Edges;

/// How many of the latest lanes a feature tries to join.
const TRIES: usize = 4;

/// Unpacking a combination in every node of a tree takes as long as adding this many rows.
const ROWS_PER_COMBINATION: usize = 32;

/// A lane being packed.
pub(super) struct Packing<'a> {
    pub codes: Cow<'a, [u8]>,
    /// Each feature, with the bin of every row.
    members: Vec<(usize, &'a [u8])>,
    /// For a shared lane, a row with each code.
    examples: Vec<u32>,
}

/// Where the sums of a feature gather. Its `usual` bin gets what the others leave of the total.
#[derive(Debug)]
pub(super) enum Home {
    /// In a lane of its own.
    Single { lane: usize },
    /// In a lane of its own, to which only the rows of other bins are added.
    Sparse { lane: usize, usual: u8 },
    /// In a shared lane. `others` has the code and bin of each combination with another bin.
    Tenant { lane: usize, usual: u8, others: Vec<(u8, u8)> },
}

pub(super) fn pack<'a>(
    columns: impl Iterator<Item = (usize, &'a [u8])>,
    edges: &[Edges],
) -> Vec<Packing<'a>> {
    let (mut full, mut open) = (Vec::new(), Vec::<Packing<'a>>::new());
    let mut pairs = Vec::new();
    for (feature, bins) in columns {
        let most = (bins.len() / ROWS_PER_COMBINATION).min(256);
        let is_small = edges[feature].bins() < most * 3 / 4;
        let mut latest = open.iter_mut().rev().take(TRIES);
        if !(is_small && latest.any(|lane| lane.admit(feature, bins, most, &mut pairs))) {
            let (members, examples) = (vec![(feature, bins)], Vec::new());
            let lanes = if is_small { &mut open } else { &mut full };
            lanes.push(Packing { codes: bins.into(), members, examples });
        }
    }
    full.extend(open);
    full
}

impl<'a> Packing<'a> {
    /// Adds a feature, unless that makes over `most` combinations. `pairs` is left all zero.
    fn admit(&mut self, feature: usize, bins: &'a [u8], most: usize, pairs: &mut Vec<u16>) -> bool {
        pairs.resize(1 << 16, 0);
        let pair = |code: u8, bin: u8| usize::from(bin) << 8 | usize::from(code);
        let (mut examples, mut seen) = (Vec::new(), Vec::new());
        for (row, (&code, &bin)) in (0..).zip(self.codes.iter().zip(bins)) {
            if pairs[pair(code, bin)] == 0 {
                examples.push(row);
                seen.push(pair(code, bin));
                pairs[pair(code, bin)] = seen.len() as u16;
                if seen.len() > most {
                    break;
                }
            }
        }
        let fits = seen.len() <= most;
        if fits {
            for (code, &bin) in self.codes.to_mut().iter_mut().zip(bins) {
                *code = (pairs[pair(*code, bin)] - 1) as u8;
            }
            self.members.push((feature, bins));
            self.examples = examples;
        }
        seen.into_iter().for_each(|pair| pairs[pair] = 0);
        fits
    }

    /// How many codes there are, if the lane is shared.
    pub fn combinations(&self) -> Option<usize> {
        (self.members.len() > 1).then_some(self.examples.len())
    }

    /// Each feature with its home, given the number of this lane.
    pub fn homes(&self, lane: usize) -> impl Iterator<Item = (usize, Home)> {
        self.members.iter().map(move |&(feature, bins)| {
            if self.members.len() == 1 {
                return (feature, Home::Single { lane });
            }
            let all = (0..=u8::MAX).zip(self.examples.iter().map(|&row| bins[row as usize]));
            let mut counts = [0; 256];
            all.clone().for_each(|(_, bin)| counts[usize::from(bin)] += 1);
            let usual = (0..=u8::MAX).max_by_key(|&bin| counts[usize::from(bin)]).unwrap_or(0);
            let others = all.filter(|pair| pair.1 != usual).collect();
            (feature, Home::Tenant { lane, usual, others })
        })
    }
}
