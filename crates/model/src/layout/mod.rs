//! Read-only copies of a model's trees that find leaves quickly. Both are derived from
//! [`Rule::branch`](crate::Rule::branch), and tested against it.

mod crowd;
mod detour;
mod ladder;
mod planes;
mod roster;
mod steps;

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use bosket_data::Schema;

use crate::block::{BlockValues, Element, Strided};
use crate::{Block, Member};
use crowd::Crowd;
use planes::Planes;
pub(crate) use steps::{LANES, Steps};

/// Rows that are walked together, whose values stay in the nearest caches.
const GROUP: usize = 256;

/// About this many nodes fit a second-level cache, and so do this many cells.
const CACHED_NODES: usize = 1 << 15;
const MOST_CELLS: usize = 1 << 17;

/// With fewer rows than this, most lanes would be idle, so each row walks several trees at once.
const FEW_ROWS: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub steps: Steps,
    /// The one score to which every tree adds the value of one leaf, if that is all they do.
    pub sole_output: Option<usize>,
    /// For each feature, whether a training row lacked its value at some split on it.
    pub saw_missing: Vec<bool>,
    /// Built for the first batch. `None` inside if the trees do not suit it.
    planes: OnceLock<Option<Planes>>,
}

/// Receives, a tree at a time, the node at which each row of a block stops.
pub(crate) trait Arrivals {
    /// `stops` is for the rows from `first_row` on.
    fn arrive(&mut self, tree: usize, first_row: usize, stops: &[impl Copy + Into<u32>]);

    /// The scores of the block, if all that arriving does is to add the leaves to them. A layout may
    /// then do that itself.
    fn scores(&mut self) -> Option<&mut [f64]> {
        None
    }
}

/// Memory that serves one block after another.
#[derive(Default)]
pub(crate) struct Space {
    planes: Vec<planes::Plane>,
}

impl Layout {
    pub fn new(members: &[Member], schema: &Schema, saw_missing: Vec<bool>) -> Self {
        let (steps, output) = (Steps::new(members, schema, &saw_missing), members[0].first_output);
        let is_plain = |(tree, member): (usize, &Member)| {
            member.first_output == output && member.tree.width() == 1 && !steps.blends(tree)
        };
        let sole_output = members.iter().enumerate().all(is_plain).then_some(output);
        Self { steps, sole_output, saw_missing, planes: OnceLock::new() }
    }

    /// The most rows worth sending down each tree before going on to the next. Large trees push each
    /// other out of the cache, so each should see many rows once it is in.
    pub fn block_rows(members: &[Member], schema: &Schema) -> usize {
        let nodes: usize = members.iter().map(|member| member.tree.nodes().len()).sum();
        let wanted = if members.len() > 1 && nodes > CACHED_NODES { MOST_CELLS } else { 0 };
        (wanted / (schema.features().len() + schema.task().outputs())).max(2 * GROUP)
    }

    /// Whether so few rows are quickest in one block, as when planes read them all at once.
    pub fn wants_one_block(&self, rows: usize, members: &[Member], schema: &Schema) -> bool {
        rows <= planes::ROWS && self.planes(rows, members, schema).is_some()
    }

    fn planes(&self, rows: usize, members: &[Member], schema: &Schema) -> Option<&Planes> {
        let build = || Planes::new(members, schema, &self.saw_missing);
        (rows >= FEW_ROWS).then(|| self.planes.get_or_init(build).as_ref()).flatten()
    }

    /// Sends a block of rows down every tree, each to a leaf or to a rule that blends.
    pub fn descend(
        &self,
        model: (&[Member], &Schema),
        block: Block<'_>,
        space: &mut Space,
        arrivals: &mut impl Arrivals,
    ) {
        let has_unexpected_missing = match block.values {
            BlockValues::F32(values) => self.descend_values(model, values, space, arrivals),
            BlockValues::F64(values) => self.descend_values(model, values, space, arrivals),
        };
        if let Some(flag) = block.missing_flag.filter(|_| has_unexpected_missing) {
            flag.store(true, Relaxed);
        }
    }

    /// Returns `false` if no split read a missing value of a feature that had none in training.
    fn descend_values<T: Element>(
        &self,
        (members, schema): (&[Member], &Schema),
        block: Strided<'_, T>,
        space: &mut Space,
        arrivals: &mut impl Arrivals,
    ) -> bool {
        if let Some(planes) = self.planes(block.rows, members, schema) {
            return planes.descend(fearless_simd::Level::new(), block, &mut space.planes, arrivals);
        }
        if block.rows < FEW_ROWS {
            let has_unexpected_missing = Cell::new(false);
            for row in 0..block.rows {
                let read_value = |feature| {
                    let value = block.get(row, feature).to_comparable();
                    if value.is_nan() && !self.saw_missing[feature] {
                        has_unexpected_missing.set(true);
                    }
                    value
                };
                for first in (0..members.len()).step_by(LANES) {
                    (first..members.len())
                        .zip(self.steps.descend_trees(first, read_value))
                        .for_each(|(tree, stop)| arrivals.arrive(tree, row, &[stop]));
                }
            }
            return has_unexpected_missing.get();
        }
        let (mut stops, mut crowd) = ([0; GROUP], Crowd::default());
        for tree in 0..members.len() {
            for first in (0..block.rows).step_by(GROUP) {
                let stops = &mut stops[..GROUP.min(block.rows - first)];
                crowd.descend(self.steps.path(tree), block, first, stops);
                arrivals.arrive(tree, first, stops);
            }
        }
        crowd.has_unexpected_missing
    }
}

/// The threshold of a binary rule on numbers, and whether missing values go right.
fn as_threshold(split: &crate::Split) -> Option<(f64, bool)> {
    let threshold = match split.rule.test {
        crate::Test::AtMost { threshold, .. } => threshold,
        crate::Test::Present => f64::INFINITY,
        _ => return None,
    };
    Some((threshold, split.rule.missing.branch()? == 1))
}

/// The bit of missing values in a mask. The levels are below it.
const MISSING_BIT: u32 = 63;

/// What goes right at a binary rule on few levels.
fn as_mask(rule: &crate::Rule, schema: &Schema) -> Option<u64> {
    let levels = schema.features()[rule.feature as usize].levels()?.len() as u32;
    let bit = |bit: u32, value: f64| Some(u64::from(rule.branch(value)?) << bit);
    if levels > MISSING_BIT {
        return None;
    }
    (0..levels).map(|level| bit(level, level.into())).chain([bit(MISSING_BIT, f64::NAN)]).sum()
}

/// The bit of a level's code in a mask.
#[inline]
fn bit_of(value: f64) -> u32 {
    // `min` turns NaN into the other number.
    value.min(MISSING_BIT.into()) as u32
}
