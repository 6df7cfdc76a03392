//! The rows' side of one growing tree.

use std::ops::Range;

use bosket_data::bins::lot;
use bosket_grow::binned::{Members, Partition, Scale, Slope, Table};
use bosket_model::Tree;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::labels::Labels;
use super::{BLOCK, blocks, read, striped, write};
use crate::boost::{Answer, Sum, objective, quantile};

#[derive(Default)]
pub(super) struct Sapling {
    output: usize,
    pub slopes: Vec<Slope>,
    pub partition: Partition,
    /// For each stripe, the rows that take no part.
    waiting: Vec<Vec<u32>>,
}

impl Sapling {
    pub fn start(
        &mut self,
        table: &Table,
        labels: &Labels,
        output: usize,
        draw: Option<(u64, f64)>,
    ) -> Answer {
        self.output = output;
        self.slopes.resize(labels.training, Slope::default());
        let scores = read(&labels.scores[output]);
        let higher = |a: [f64; 2], b: [f64; 2]| [a[0].max(b[0]), a[1].max(b[1])];
        let of_stripe = |(first, slopes): (usize, &mut [Slope])| {
            let all = first as u32..(first + slopes.len()) as u32;
            let peaks = blocks(first, slopes).map(|(rows, slopes)| {
                let (scores, block) = ((output, &scores[rows.clone()]), labels.block(rows));
                dispatch!(Level::new(), _ => objective::slopes(labels.objective, block, scores, slopes))
            });
            let rows = match draw {
                None => (all.collect(), Vec::new()),
                Some((seed, chance)) => {
                    divide(all, |row| lot(seed, labels.position as u64 + u64::from(row)) < chance)
                }
            };
            (peaks.fold([0.0; 2], higher), rows)
        };
        let stripes = striped(table.stripes(), &mut self.slopes).into_par_iter();
        let (peaks, (drawn, waiting)): (Vec<_>, (Vec<_>, _)) =
            stripes.map(of_stripe).collect::<Vec<_>>().into_iter().unzip();
        let held_out = table.stripes()[drawn.len()..].iter();
        self.waiting = waiting;
        self.waiting.extend(held_out.map(|rows| (rows.start as u32..rows.end as u32).collect()));
        self.partition = Partition::new(drawn);
        let counts = vec![self.partition.members(0).rows() as u64];
        Answer {
            counts,
            peaks: peaks.into_iter().fold([0.0; 2], higher).into(),
            ..Answer::default()
        }
    }

    pub fn histograms(&self, table: &Table, nodes: &[u32], scale: Scale) -> Answer {
        let of_node = |&node| table.histogram(&self.partition.members(node), &self.slopes, scale);
        let (histograms, category_sums) = nodes.par_iter().map(of_node).unzip();
        Answer { histograms, category_sums, ..Answer::default() }
    }

    pub fn leaves(&self, table: &Table, labels: &Labels, leaves: &[u32]) -> Answer {
        let leaves = Vec::from_iter(leaves.iter().map(|&leaf| self.partition.members(leaf)));
        let of_stripe = |stripe| {
            let mut terms = [[0.0; BLOCK / 4]; 4];
            let sums =
                leaves.iter().flat_map(|leaf| self.sum(labels, leaf.in_stripe(stripe), &mut terms));
            Answer { sums: sums.collect(), ..Answer::default() }
        };
        let answers = (0..table.stripes().len()).into_par_iter().map(of_stripe);
        answers.reduce_with(Answer::merge).unwrap_or_else(|| of_stripe(0))
    }

    fn sum(&self, labels: &Labels, rows: &[u32], terms: &mut [[f64; BLOCK / 4]; 4]) -> [Sum; 4] {
        let mut sums = [Sum::default(); 4];
        for rows in rows.chunks(BLOCK / 4) {
            let (count, rows) = (rows.len(), rows.iter().map(|&row| row as usize));
            let [weights, gradients, hessians, squares] =
                terms.each_mut().map(|all| &mut all[..count]);
            let slopes = gradients.iter_mut().zip(&mut *hessians).zip(&mut *squares);
            if let Some(all) = &labels.weights {
                for (((gradient, hessian), square), (weight, row)) in
                    slopes.zip(weights.iter_mut().zip(rows))
                {
                    (*weight, Slope { gradient: *gradient, hessian: *hessian }) =
                        (all[row], self.slopes[row]);
                    *square = *gradient / *weight * *gradient;
                }
                sums[0].add(weights);
            } else {
                for (((gradient, hessian), square), row) in slopes.zip(rows) {
                    Slope { gradient: *gradient, hessian: *hessian } = self.slopes[row];
                    *square = *gradient * *gradient;
                }
                sums[0].add(&[count as f64]);
            }
            sums[1..]
                .iter_mut()
                .zip([gradients, hessians, squares])
                .for_each(|(sum, terms)| sum.add(terms));
        }
        sums
    }

    pub fn residuals(
        &self,
        table: &Table,
        labels: &Labels,
        windows: &[(u32, [f64; 2])],
        is_absolute: bool,
    ) -> Answer {
        let scores = read(&labels.scores[self.output]);
        let residual = |&row: &u32| {
            let row = row as usize;
            let residual = labels.targets[row] - scores[row];
            (if is_absolute { residual.abs() } else { residual }, labels.weight(row))
        };
        let of_leaf = |&(leaf, window): &(u32, [f64; 2])| {
            let members = self.partition.members(leaf);
            let rows = (0..table.stripes().len()).flat_map(|stripe| members.in_stripe(stripe));
            quantile::tally(rows.map(residual), window)
        };
        let mut all = Answer::default();
        for tally in windows.par_iter().map(of_leaf).collect::<Vec<_>>() {
            all.counts.extend(tally.counts);
            all.peaks.extend(tally.peaks);
        }
        all
    }

    pub fn finish(&mut self, table: &Table, labels: &Labels, tree: &Tree, steps: &[(u32, f64)]) {
        self.add_steps(table, labels, tree, steps.iter().copied());
        // Only the finished tree can route the other rows: it knows which children are heavier.
        self.partition = Partition::new(std::mem::take(&mut self.waiting));
        if self.partition.members(0).rows() > 0 {
            for (number, node) in (0..).zip(tree.nodes()) {
                let Some(split) = &node.split else { continue };
                self.partition.divide(table, number, &split.rule, split.first_child);
            }
            self.add_steps(table, labels, tree, (0..).zip(steps.iter().map(|step| step.1)));
        }
    }

    fn add_steps(
        &self,
        table: &Table,
        labels: &Labels,
        tree: &Tree,
        steps: impl Iterator<Item = (u32, f64)>,
    ) {
        let leaves = steps.zip(tree.nodes()).filter(|(_, node)| node.split.is_none());
        let leaves: Vec<(Members, f64)> =
            leaves.map(|((number, step), _)| (self.partition.members(number), step)).collect();
        let mut scores = write(&labels.scores[self.output]);
        let stripes = striped(table.stripes(), &mut scores).into_par_iter().enumerate();
        stripes.for_each(|(stripe, (first, scores))| {
            for (members, step) in &leaves {
                let step = *step;
                members
                    .in_stripe(stripe)
                    .iter()
                    .for_each(|&row| scores[row as usize - first] += step);
            }
        });
    }
}

/// The rows that are drawn, and the others. A draw is too random for a branch.
fn divide(rows: Range<u32>, is_drawn: impl Fn(u32) -> bool) -> (Vec<u32>, Vec<u32>) {
    let (mut all, mut drawn) = (vec![0; rows.len()], 0);
    for (remaining, row) in (0..rows.len()).rev().zip(rows) {
        let is_out = usize::from(!is_drawn(row));
        all[drawn + remaining * is_out] = row;
        drawn += 1 - is_out;
    }
    let others = all.drain(drawn..).rev().collect();
    (all, others)
}
