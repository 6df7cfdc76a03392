//! Sixteen bytes a node, walked many ways at once so that the cache misses overlap.
//!
//! A step compares and adds, without a branch. A leaf steps to itself, and so does a rule that is
//! no threshold, after which the walk takes a detour.

use std::array;

use bosket_data::Schema;
use rayon::prelude::*;

use super::as_threshold;
use super::detour::Detour;
use crate::tasks::in_parallel;
use crate::{Member, Tree, best_class};

/// How many trees one row walks together.
pub(crate) const LANES: usize = 8;

/// The walks of one row are checked for having ended only below this depth.
const UNCHECKED_DEPTH: usize = 8;

/// Marks a split on a feature that had no missing value in training.
pub(super) const UNEXPECTED_MISSING: u64 = 1 << 33;

/// The bits of a threshold, or for any other rule a NaN whose low bits are its place among the
/// detours. Then the first child, whether missing values go right, [`UNEXPECTED_MISSING`] and the
/// feature. Two equal words are what vectors load best.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct Step([u64; 2]);

impl Step {
    fn new(threshold: f64, first_child: u32, feature: u32, missing_right: bool) -> Self {
        let rest = u64::from(feature) << 34 | u64::from(missing_right) << 32;
        Self([threshold.to_bits(), rest | u64::from(first_child)])
    }

    #[inline(always)]
    pub fn threshold(self) -> f64 {
        f64::from_bits(self.0[0])
    }

    #[inline(always)]
    fn first_child(self) -> u32 {
        self.0[1] as u32
    }

    #[inline(always)]
    pub fn feature(self) -> u32 {
        (self.0[1] >> 34) as u32
    }

    /// The word that holds [`UNEXPECTED_MISSING`] if `value` is missing, and otherwise 0.
    #[inline(always)]
    pub fn get_flags_if_missing(self, value: f64) -> u64 {
        self.0[1] & u64::from(value.is_nan()).wrapping_neg()
    }

    #[inline(always)]
    pub fn take(self, value: f64) -> u32 {
        let goes_right =
            u64::from(value > self.threshold()) | u64::from(value.is_nan()) & self.0[1] >> 32;
        (self.0[1] + goes_right) as u32
    }
}

/// One tree.
#[derive(Clone, Debug)]
pub(super) struct Path {
    pub steps: Vec<Step>,
    /// For a leaf with class shares, its best class, and [`PURE`] if that has all of them.
    notes: Vec<u16>,
    pub detours: Vec<Detour>,
    pub depth: usize,
    /// The depth at which the training rows stopped on average.
    pub usual_depth: usize,
    blends: bool,
}

const PURE: u16 = 1 << 15;

impl Path {
    fn new(tree: &Tree, schema: &Schema, saw_missing: &[bool]) -> Self {
        let nodes = tree.nodes();
        let leaf = |node: usize, feature| Step::new(f64::INFINITY, node as u32, feature, false);
        let mut path = Self {
            steps: vec![leaf(0, 0); nodes.len()],
            notes: vec![0; nodes.len()],
            detours: Vec::new(),
            depth: tree.depth(),
            usual_depth: 0,
            blends: false,
        };
        let mut passing = 0;
        for (index, node) in nodes.iter().enumerate() {
            let Some(split) = &node.split else {
                if let shares @ [_, _, ..] = tree.value(index) {
                    let is_pure =
                        shares.iter().map(|share| u32::from(*share != 0.0)).sum::<u32>() == 1;
                    let sole = shares.iter().position(|&share| share == 1.0).filter(|_| is_pure);
                    path.notes[index] =
                        sole.map_or_else(|| best_class(shares) as u16, |class| class as u16 | PURE);
                }
                continue;
            };
            let (feature, first_child) = (split.rule.feature, split.first_child);
            path.steps[index] = match as_threshold(split) {
                Some((threshold, missing_right)) => {
                    Step::new(threshold, first_child, feature, missing_right)
                }
                None => {
                    let threshold = f64::from_bits(f64::NAN.to_bits() | path.detours.len() as u64);
                    path.detours.push(Detour::new(split, schema));
                    Step::new(threshold, index as u32, feature, false)
                }
            };
            path.steps[index].0[1] |=
                UNEXPECTED_MISSING * u64::from(!saw_missing[feature as usize]);
            path.blends |= split.rule.missing.branch().is_none();
            // A leaf reads its parent's feature, which is in the cache already.
            node.children().for_each(|child| path.steps[child] = leaf(child, split.rule.feature));
            passing += u64::from(node.rows);
        }
        path.usual_depth = (passing / u64::from(nodes[0].rows.max(1))) as usize;
        path
    }

    /// Where a row goes from a step that is no threshold.
    #[inline(always)]
    pub fn detour(&self, step: Step, value: f64) -> u32 {
        self.detours[step.0[0] as u32 as usize].child(value).unwrap_or(step.first_child())
    }

    /// Kept out of line, so that the walk of one row stays short.
    #[cold]
    #[inline(never)]
    fn aside(&self, node: u32, value: f64) -> u32 {
        let step = self.steps[node as usize];
        if step.threshold().is_nan() { self.detour(step, value) } else { step.take(value) }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Steps(Vec<Path>);

impl Steps {
    pub fn new(members: &[Member], schema: &Schema, saw_missing: &[bool]) -> Self {
        Self(
            in_parallel(members)
                .map(|member| Path::new(&member.tree, schema, saw_missing))
                .collect(),
        )
    }

    /// Whether a row can stop short of a leaf in this tree.
    #[inline]
    pub fn blends(&self, tree: usize) -> bool {
        self.0[tree].blends
    }

    /// The class that a leaf with class shares predicts, and whether it has all of them.
    #[inline]
    pub fn class(&self, tree: usize, leaf: usize) -> (usize, bool) {
        let note = self.0[tree].notes[leaf];
        (usize::from(note & !PURE), note & PURE != 0)
    }

    pub(super) fn path(&self, tree: usize) -> &Path {
        &self.0[tree]
    }

    /// Walks one row down the trees from `first` on, as many as there are lanes.
    #[inline]
    pub fn descend_trees(&self, first: usize, value_of: impl Fn(usize) -> f64) -> [u32; LANES] {
        let paths: [&Path; LANES] =
            array::from_fn(|lane| &self.0[(first + lane).min(self.0.len() - 1)]);
        let steps: [&[Step]; LANES] = array::from_fn(|lane| &paths[lane].steps[..]);
        let mut nodes = [0; LANES];
        for level in 0..paths.iter().map(|path| path.depth).max().unwrap_or(0) {
            let mut moved = 0;
            for lane in 0..LANES {
                let step = &steps[lane][nodes[lane] as usize];
                let value = value_of(step.feature() as usize);
                let next = match step.threshold().is_nan() | value.is_nan() {
                    true => paths[lane].aside(nodes[lane], value),
                    false => step.first_child() + u32::from(value > step.threshold()),
                };
                moved |= next ^ std::mem::replace(&mut nodes[lane], next);
            }
            if level >= UNCHECKED_DEPTH && moved == 0 {
                break;
            }
        }
        nodes
    }
}
