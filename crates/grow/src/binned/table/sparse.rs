//! Features in which most rows have one bin, such as zero or missing, keep only the other rows.

use bosket_data::bins::Edges;

use super::band::STRIDE;
use crate::binned::fixed::Cell;
use crate::binned::layout::BAND;

/// Adding an entry takes as long as adding this many bytes of a row.
const ENTRY_COST: f64 = 2.0;

/// Finding a row's entries takes as long as adding this many bytes of it.
const ROW_COST: f64 = 6.0;

/// Entries are copied this many at a time, so that most rows take no branch.
const CHUNK: usize = 16;

/// Entries wait until there are about this many, to be added in one loop.
const QUEUE: usize = 1024;

/// For each of a band's columns, the bin that is not kept, if it is quicker to keep only the others.
pub(super) fn usual_bins(columns: &[&[u8]], edges: &[Edges]) -> Vec<Option<u8>> {
    let (mut saving, mut entries) = (0.0, 0);
    let choose = |(bins, edges): (&&[u8], &Edges)| {
        // Flags share lanes, where they cost less still.
        let usual = majority(bins).filter(|_| edges.bins() > 2)?;
        let others = bins.iter().filter(|&&bin| bin != usual).count();
        let saved = 1.0 - ENTRY_COST * others as f64 / bins.len() as f64;
        (saved > 0.0).then(|| (saving, entries) = (saving + saved, entries + others))?;
        Some(usual)
    };
    let usual = Vec::from_iter(columns.iter().zip(edges).map(choose));
    let pays = saving > ROW_COST && u32::try_from(entries).is_ok();
    if pays { usual } else { vec![None; columns.len()] }
}

/// The bin of over half of some evenly spaced rows, if there is one, and otherwise any bin.
fn majority(bins: &[u8]) -> Option<u8> {
    let vote = |(leader, lead): (u8, usize), &bin: &u8| match lead {
        0 => (bin, 1),
        _ => (leader, if bin == leader { lead + 1 } else { lead - 1 }),
    };
    let (leader, lead) = bins.iter().step_by((bins.len() / 256) | 1).fold((0, 0), vote);
    (lead > 0).then_some(leader)
}

/// For one row after another, the cells of the bins that are not usual.
#[derive(Debug)]
pub(super) struct Sparse {
    starts: Vec<u32>,
    /// Followed by room to copy a last chunk.
    entries: Vec<u16>,
}

impl Sparse {
    /// Each column comes with its usual bin. The first has the lane `first_lane`.
    pub fn new(columns: &[(&[u8], u8)], first_lane: usize) -> Option<Self> {
        let mut counts = vec![0_u8; columns.first()?.0.len()];
        for &(bins, usual) in columns {
            counts.iter_mut().zip(bins).for_each(|(count, &bin)| *count += u8::from(bin != usual));
        }
        let mut starts = Vec::with_capacity(counts.len() + 1);
        starts.push(0);
        (0..).zip(counts).for_each(|(row, count)| starts.push(starts[row] + u32::from(count)));
        let mut entries = vec![0; starts[starts.len() - 1] as usize + CHUNK];
        for (row, &start) in starts[..starts.len() - 1].iter().enumerate() {
            let mut end = start as usize;
            for (lane, &(bins, usual)) in (first_lane..).zip(columns) {
                entries[end] = (lane * STRIDE + usize::from(bins[row])) as u16;
                end += usize::from(bins[row] != usual);
            }
        }
        Some(Self { starts, entries })
    }

    /// The mean time to add a row, in that of adding one byte.
    pub fn cost(&self) -> usize {
        (ROW_COST + ENTRY_COST * self.entries.len() as f64 / self.starts.len() as f64) as usize
    }

    /// Adds the slope of each row of a batch to its cells.
    pub fn add(&self, rows: &[u32], slopes: &[Cell], cells: &mut [Cell]) {
        const ROOM: usize = QUEUE + BAND + CHUNK;
        let (mut places, mut owners, mut queued) = ([0_u16; ROOM], [0_u16; ROOM], 0);
        for (owner, row) in (0..).zip(rows) {
            let [start, end] = [0, 1].map(|next| self.starts[*row as usize + next] as usize);
            let mut copied = 0;
            loop {
                let (from, to) = (start + copied, queued + copied);
                places[to..to + CHUNK].copy_from_slice(&self.entries[from..from + CHUNK]);
                owners[to..to + CHUNK].fill(owner);
                copied += CHUNK;
                if copied >= end - start {
                    break;
                }
            }
            queued += end - start;
            if queued >= QUEUE || usize::from(owner) + 1 == rows.len() {
                for (&place, &owner) in places[..queued].iter().zip(&owners) {
                    cells[usize::from(place)] += slopes[usize::from(owner)];
                }
                queued = 0;
            }
        }
    }
}
