//! Which rows are in which node.

use std::sync::Arc;

use bosket_data::bins::Edges;
use bosket_model::{Rule, Test};
use fearless_simd::{Level, dispatch, mask32x16, prelude::*, u32x16};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{ROWS_PER_THREAD, Table};
use crate::shelf::Shelf;

/// Rows that are moved at once.
const LANES: usize = 16;

/// The rows of each node of one tree.
#[derive(Default)]
pub struct Partition(Shelf<Members>);

/// The rows of one node, ascending, in a list for each of [`Table::stripes`].
#[derive(Clone, Debug, Default)]
pub struct Members(Arc<[Vec<u32>]>);

impl Members {
    /// How many there are.
    pub fn rows(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// Those in one stripe.
    pub fn in_stripe(&self, stripe: usize) -> &[u32] {
        self.0.get(stripe).map_or(&[], Vec::as_slice)
    }

    pub(super) fn batches(&self, size: usize) -> impl Iterator<Item = &[u32]> {
        self.0.iter().flat_map(move |rows| rows.chunks(size))
    }
}

impl Partition {
    /// Starts a tree whose root has these rows of each stripe.
    pub fn new(by_stripe: Vec<Vec<u32>>) -> Self {
        let partition = Self::default();
        partition.0.items().push(Members(by_stripe.into()));
        partition
    }

    /// The rows of a node that is not divided: none, if there is no such node.
    pub fn members(&self, node: u32) -> Members {
        self.0.items().get(node as usize).cloned().unwrap_or_default()
    }

    /// Divides a node's rows between the nodes `first_child` and `first_child + 1`.
    ///
    /// # Panics
    /// If the rule is about a feature that the table does not have, or a row is not in the table.
    pub fn divide(&self, table: &Table, node: u32, rule: &Rule, first_child: u32) {
        let mut left =
            self.0.items().get_mut(node as usize).map(std::mem::take).unwrap_or_default();
        let bins = table.bins.column(rule.feature as usize);
        let goes_right = &sides(rule, &table.edges[rule.feature as usize]);
        let column = table.category_columns.find_column(rule.feature as usize);
        let unbinned = column.map(|column| (&column.codes[..], column.list_sides(rule)));
        let divide = |rows: &mut Vec<u32>| {
            let masks = match &unbinned {
                Some((codes, sides)) => look_up(rows, |row| sides[codes[row] as usize]),
                None => look_up(rows, move |row| goes_right[usize::from(bins[row])]),
            };
            dispatch!(Level::new(), simd => take_out(simd, rows, &masks))
        };
        let (is_shared, lists) = (left.rows() >= 4 * ROWS_PER_THREAD, Arc::make_mut(&mut left.0));
        let right = Members(match is_shared {
            true => lists.par_iter_mut().map(divide).collect(),
            false => lists.iter_mut().map(divide).collect(),
        });
        let (mut nodes, first) = (self.0.items(), first_child as usize);
        if nodes.len() < first + 2 {
            nodes.resize_with(first + 2, Members::default);
        }
        (nodes[first], nodes[first + 1]) = (left, right);
    }
}

/// A bit for each row that goes right. Out of line, the loop is not turned into slow gathers.
#[inline(never)]
fn look_up(rows: &[u32], goes_right: impl Fn(usize) -> bool) -> SmallVec<u16, 64> {
    let push = |mask: u32, &row: &u32| 2 * mask + u32::from(goes_right(row as usize));
    let (blocks, rest) = rows.as_chunks::<LANES>();
    let mut masks = smallvec::from_elem(rest.iter().rfold(0, push) as u16, blocks.len() + 1);
    for (mask, block) in masks.iter_mut().zip(blocks) {
        *mask = block.iter().rfold(0, push) as u16;
    }
    masks
}

/// Moves the marked rows to a new list.
#[inline(always)]
fn take_out<S: Simd>(simd: S, rows: &mut Vec<u32>, masks: &[u16]) -> Vec<u32> {
    let count = masks.iter().map(|mask| mask.count_ones() as usize).sum::<usize>();
    let (mut taken, all) = (vec![0; count + LANES], &mut rows[..]);
    let (mut left, mut right) = (0, 0);
    let whole = all.len() / LANES;
    for (block, &mask) in masks[..whole].iter().enumerate() {
        let block = u32x16::from_slice(simd, &all[block * LANES..][..LANES]);
        let marks = mask32x16::from_bitmask(simd, mask.into());
        block.compress(!marks).store_slice(&mut all[left..left + LANES]);
        block.compress(marks).store_slice(&mut taken[right..right + LANES]);
        left += mask.count_zeros() as usize;
        right += mask.count_ones() as usize;
    }
    for place in whole * LANES..all.len() {
        let mark = usize::from(masks[whole] >> (place % LANES) & 1);
        (all[left], taken[right]) = (all[place], all[place]);
        (left, right) = (left + 1 - mark, right + mark);
    }
    taken.truncate(right);
    rows.truncate(left);
    if rows.capacity() - left > ROWS_PER_THREAD {
        rows.shrink_to_fit();
    }
    taken
}

/// Whether each bin goes right. A threshold must be one of the edges.
fn sides(rule: &Rule, edges: &Edges) -> [bool; 256] {
    let is_right = |value| rule.branch(value) == Some(1);
    let mut sides = [is_right(f64::NAN); 256];
    match (edges.levels(), &rule.test) {
        (Some(levels), _) => {
            sides.iter_mut().zip(levels).for_each(|(side, &level)| *side = is_right(level.into()));
        }
        (None, Test::AtMost { .. }) => {
            let lefts = edges.thresholds().partition_point(|&edge| !is_right(edge));
            sides[..lefts].fill(false);
            sides[lefts..edges.bins()].fill(true);
        }
        (None, _) => sides[..edges.bins()].fill(false),
    }
    sides
}
