//! Many small trees, with every node tested for 64 rows by one vector comparison.
//!
//! Each value is first turned into a byte that keeps its place among the model's thresholds. The
//! bytes of one feature make a plane. No row then needs a gather or a branch until its leaf.

use std::collections::BTreeMap;

use bosket_data::Schema;
use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64};

use super::ladder::Ladder;
use super::roster::Roster;
use super::{Arrivals, MISSING_BIT, as_mask, as_threshold, bit_of};
use crate::Member;
use crate::block::{Element, Strided};

/// A plane is this many vectors, which stay in registers while a tree is read.
const VECTORS: usize = 4;
pub(super) const ROWS: usize = 64 * VECTORS;

pub(super) type Plane = [[u8; 64]; VECTORS];

/// The most nodes that a byte can name.
const NODES: usize = 256;

/// Trees whose leaves are added to a sum before it is stored again.
const BATCH: usize = 4;

/// The most thresholds that one byte tells apart. A feature with more has several ladders.
const RUNGS: usize = 255;

/// Coding a value costs about as much as this many steps of a plain walk.
const STEPS_PER_CODE: usize = 3;

/// Fills two planes: in the first missing values are lowest, and in the second highest.
#[derive(Clone, Debug)]
struct Coder {
    feature: usize,
    saw_missing: bool,
    code: Code,
}

#[derive(Clone, Debug)]
enum Code {
    Ladder(Ladder),
    /// A level's byte is its bit in a mask.
    FewLevels,
    ManyLevels(Roster),
}

#[derive(Clone, Copy, Debug)]
struct Fork {
    plane: u32,
    node: u8,
    first_child: u8,
    test: Test,
}

#[derive(Clone, Copy, Debug)]
enum Test {
    Above(u8),
    In(u64),
    /// The place among the sets of one with a bit for every byte.
    Among(u32),
}

#[derive(Clone, Debug)]
pub(super) struct Planes {
    coders: Vec<Coder>,
    /// The inner nodes of each tree, parents first.
    trees: Vec<Vec<Fork>>,
    sets: Vec<[u64; 4]>,
    /// Where every tree has one value a node: each tree's weighted values, then room for any byte.
    answers: Vec<f64>,
    /// For each score, the trees that add to it, with their place among the answers.
    sums: Vec<Vec<(usize, usize)>>,
}

impl Planes {
    /// `None` unless all trees are small and binary, and numerous enough to repay the coding.
    pub fn new(members: &[Member], schema: &Schema, saw_missing: &[bool]) -> Option<Self> {
        let trees = || members.iter().map(|member| &member.tree);
        if trees().any(|tree| tree.nodes().len() > NODES) {
            return None;
        }
        let mut thresholds = BTreeMap::<u32, Vec<f64>>::new();
        let mut rules = BTreeMap::<u32, Vec<_>>::new();
        for split in trees().flat_map(|tree| tree.nodes()).filter_map(|node| node.split.as_ref()) {
            thresholds
                .entry(split.rule.feature)
                .or_default()
                .extend(as_threshold(split).map(|t| t.0));
            rules.entry(split.rule.feature).or_default().push(&split.rule);
        }
        let (mut coders, mut first_coder) = (Vec::new(), BTreeMap::new());
        for (&feature, own) in &mut thresholds {
            own.sort_unstable_by(f64::total_cmp);
            own.dedup();
            first_coder.insert(feature, coders.len());
            let saw_missing = saw_missing[feature as usize];
            let coder = |code| Coder { feature: feature as usize, saw_missing, code };
            match schema.features()[feature as usize].levels() {
                None => coders
                    .extend(own.chunks(RUNGS).map(|chunk| coder(Code::Ladder(Ladder::new(chunk))))),
                Some(levels) if levels.len() <= MISSING_BIT as usize => {
                    coders.push(coder(Code::FewLevels))
                }
                Some(levels) => coders
                    .push(coder(Code::ManyLevels(Roster::new(&rules[&feature], levels.len())?))),
            }
        }
        if trees().map(|tree| tree.depth() + 1).sum::<usize>() < STEPS_PER_CODE * coders.len() {
            return None;
        }

        let mut sets = Vec::new();
        let mut fork = |node: usize, split: &crate::Split| {
            let feature = &split.rule.feature;
            let (plane, test) = match as_threshold(split) {
                Some((threshold, missing_right)) => {
                    let rung = thresholds[feature].partition_point(|&other| other < threshold);
                    (
                        2 * (rung / RUNGS) + usize::from(missing_right),
                        Test::Above((rung % RUNGS) as u8),
                    )
                }
                None if split.children != 2 => return None,
                None => match &coders.get(first_coder[feature])?.code {
                    Code::ManyLevels(roster) => {
                        sets.push(roster.set(&split.rule)?);
                        (0, Test::Among(sets.len() as u32 - 1))
                    }
                    _ => (0, Test::In(as_mask(&split.rule, schema)?)),
                },
            };
            let plane = (plane + 2 * first_coder[feature]) as u32;
            Some(Fork { plane, node: node as u8, first_child: split.first_child as u8, test })
        };
        let forks = |tree: &crate::Tree| {
            let splits = tree
                .nodes()
                .iter()
                .enumerate()
                .filter_map(|(i, node)| Some((i, node.split.as_ref()?)));
            splits.map(|(node, split)| fork(node, split)).collect::<Option<_>>()
        };
        let (mut answers, mut sums) = (Vec::new(), Vec::new());
        if trees().all(|tree| tree.width() == 1) {
            sums.resize(schema.task().outputs(), Vec::new());
            for (tree, member) in members.iter().enumerate() {
                sums[member.first_output].push((tree, answers.len()));
                answers.extend(member.tree.values().iter().map(|value| member.weight * value));
            }
            answers.extend([0.0; NODES]);
        }
        let trees = trees().map(forks).collect::<Option<_>>()?;
        Some(Self { coders, trees, sets, answers, sums })
    }

    /// Returns whether a feature without missing values in training has one in the block.
    pub fn descend<T: Element>(
        &self,
        level: Level,
        block: Strided<'_, T>,
        planes: &mut Vec<Plane>,
        arrivals: &mut impl Arrivals,
    ) -> bool {
        let mut has_unexpected_missing = false;
        planes.resize(2 * self.coders.len(), [[0; 64]; VECTORS]);
        for first in (0..block.rows).step_by(ROWS) {
            let rows = first..block.rows.min(first + ROWS);
            has_unexpected_missing |=
                dispatch!(level, simd => self.code(simd, block, rows.clone(), planes));
            if let Some(scores) = arrivals.scores().filter(|_| !self.sums.is_empty()) {
                let width = self.sums.len();
                self.add(level, planes, &mut scores[first * width..rows.end * width]);
                continue;
            }
            for (tree, forks) in self.trees.iter().enumerate() {
                let mut stops = [[0; 64]; VECTORS];
                dispatch!(level, simd => read(simd, forks, &self.sets, planes, &mut stops));
                arrivals.arrive(tree, first, &stops.as_flattened()[..rows.len()]);
            }
        }
        has_unexpected_missing
    }

    /// Adds the trees to the scores of the coded rows, in the same order as one by one.
    fn add(&self, level: Level, planes: &[Plane], scores: &mut [f64]) {
        let width = self.sums.len();
        let (mut sums, mut stops) = ([0.0; ROWS], [[[0; 64]; VECTORS]; BATCH]);
        let sums = &mut sums[..scores.len() / width];
        for (output, trees) in self.sums.iter().enumerate() {
            sums.iter_mut()
                .zip(scores.chunks_exact(width))
                .for_each(|(sum, row)| *sum = row[output]);
            for batch in trees.chunks(BATCH) {
                let mut tables = [&[0.0; NODES]; BATCH];
                for ((&(tree, place), stops), table) in
                    batch.iter().zip(&mut stops).zip(&mut tables)
                {
                    dispatch!(level, simd => read(simd, &self.trees[tree], &self.sets, planes, stops));
                    *table = self.answers[place..].first_chunk().unwrap_or(table);
                }
                for (row, sum) in sums.iter_mut().enumerate() {
                    let leaf =
                        |tree: usize| tables[tree][usize::from(stops[tree].as_flattened()[row])];
                    *sum = (0..BATCH).fold(*sum, |sum, tree| sum + leaf(tree));
                }
            }
            scores.chunks_exact_mut(width).zip(&*sums).for_each(|(row, sum)| row[output] = *sum);
        }
    }

    #[inline(always)]
    fn code<S: Simd, T: Element>(
        &self,
        simd: S,
        block: Strided<'_, T>,
        rows: std::ops::Range<usize>,
        planes: &mut [Plane],
    ) -> bool {
        let mut has_unexpected_missing = false;
        for (Coder { feature, saw_missing, code }, [low, high]) in
            self.coders.iter().zip(planes.as_chunks_mut().0)
        {
            let bytes = low.as_flattened_mut().iter_mut().zip(high.as_flattened_mut());
            for ((low, high), row) in bytes.zip(rows.clone()) {
                // A ladder compares an `f32` with its own narrowed thresholds.
                let value: f64 = block.get(row, *feature).into();
                *low = match code {
                    Code::Ladder(ladder) => {
                        ladder.code(simd, value, size_of::<T>() == size_of::<f32>())
                    }
                    Code::FewLevels => bit_of(value) as u8,
                    Code::ManyLevels(roster) => roster.byte(value),
                };
                *high = *low | u8::from(value.is_nan()).wrapping_neg();
            }
            // The highest byte may also be a present value, which only costs the caller a check.
            has_unexpected_missing |=
                !saw_missing && high.as_flattened()[..rows.len()].contains(&u8::MAX);
        }
        has_unexpected_missing
    }
}

/// Moves the rows that are at each node in turn on to its children.
#[inline(always)]
fn read<S: Simd>(simd: S, forks: &[Fork], sets: &[[u64; 4]], planes: &[Plane], stops: &mut Plane) {
    let mut nodes = [u8x64::splat(simd, 0); VECTORS];
    for fork in forks {
        let (here, left) = (u8x64::splat(simd, fork.node), u8x64::splat(simd, fork.first_child));
        let right = left + 1;
        let pairs = nodes.iter_mut().zip(&planes[fork.plane as usize]);
        match fork.test {
            Test::Above(rung) => {
                for (nodes, codes) in pairs {
                    let next = u8x64::from_slice(simd, codes).simd_gt(rung).select(right, left);
                    *nodes = nodes.simd_eq(here).select(next, *nodes);
                }
            }
            Test::Among(set) => {
                for (nodes, codes) in pairs {
                    let (codes, mut next) = (u8x64::from_slice(simd, codes), left);
                    for (quarter, &mask) in (0..).zip(&sets[set as usize]) {
                        let children = mask8x64::from_bitmask(simd, mask).select(right, left);
                        next = (codes & 192)
                            .simd_eq(64_u8 * quarter)
                            .select(children.swizzle_dyn(codes & 63), next);
                    }
                    *nodes = nodes.simd_eq(here).select(next, *nodes);
                }
            }
            Test::In(mask) => {
                let children = mask8x64::from_bitmask(simd, mask).select(right, left);
                for (nodes, codes) in pairs {
                    let next = children.swizzle_dyn(u8x64::from_slice(simd, codes));
                    *nodes = nodes.simd_eq(here).select(next, *nodes);
                }
            }
        }
    }
    nodes.iter().zip(stops).for_each(|(nodes, stops)| nodes.store_slice(stops));
}
