//! The cases of all nodes on one path through a tree, in one vector.
//!
//! A node's cases are a stretch of it. Dividing them only reorders that stretch, unless some have no
//! value: then each branch in turn gets a copy on top of the pile, with its share of those.

use std::ops::Range;

use bosket_data::{Column, Dataset};
use bosket_model::Split;

/// A row, or a part of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Case {
    row: u32,
    class: u32,
    weight: f64,
}

pub(super) struct Pile<'a> {
    columns: &'a [Column<'a>],
    cases: Vec<Case>,
    /// The cases being divided, each with its branch.
    sorting: Vec<(u32, Case)>,
}

/// The cases of a node, grouped by branch.
pub(super) struct Fork {
    /// Where each branch starts, then where the cases without a value start and end.
    bounds: Vec<usize>,
    /// The weight of each branch, without those.
    pub known: Vec<f64>,
    height: usize,
}

impl Fork {
    pub fn all(&self) -> Range<usize> {
        self.bounds[0]..self.gaps().end
    }

    pub fn branch(&self, branch: usize) -> Range<usize> {
        self.bounds[branch]..self.bounds[branch + 1]
    }

    pub fn gaps(&self) -> Range<usize> {
        self.branch(self.known.len())
    }
}

impl<'a> Pile<'a> {
    /// Starts with the rows that have weight.
    pub fn new(data: &'a Dataset<'_>) -> Self {
        let case = |row: usize| {
            let class = data.target().value(row) as u32;
            Case { row: row as u32, class, weight: data.weight(row) }
        };
        let cases = (0..data.rows()).map(case).filter(|case| case.weight > 0.0).collect();
        Self { columns: data.frame().columns(), cases, sorting: Vec::new() }
    }

    pub fn height(&self) -> usize {
        self.cases.len()
    }

    pub fn cases(&self, range: Range<usize>) -> &[Case] {
        &self.cases[range]
    }

    /// Adds some cases to the weights of their classes.
    pub fn tally(&self, range: Range<usize>, classes: &mut [f64]) {
        self.cases[range].iter().for_each(|case| classes[case.class as usize] += case.weight);
    }

    pub fn divide(&mut self, range: Range<usize>, split: &Split) -> Fork {
        let (column, gaps) = (&self.columns[split.rule.feature as usize], split.children);
        let mut known = vec![0.0; gaps as usize + 1];
        // Counts start two places late and ends one place late, so that filling leaves the bounds.
        let mut bounds = vec![0; gaps as usize + 3];
        self.sorting.clear();
        self.sorting.extend(self.cases[range.clone()].iter().map(|&case| {
            let branch = split.rule.branch(column.value(case.row as usize));
            let branch = branch.map_or(gaps, |branch| branch.min(gaps));
            known[branch as usize] += case.weight;
            bounds[branch as usize + 2] += 1;
            (branch, case)
        }));
        bounds[0] = range.start;
        (1..bounds.len()).for_each(|place| bounds[place] += bounds[place - 1]);
        for &(branch, case) in &self.sorting {
            self.cases[bounds[branch as usize + 1]] = case;
            bounds[branch as usize + 1] += 1;
        }
        known.pop();
        Fork { bounds, known, height: self.cases.len() }
    }

    /// The cases of a branch, with a share of those without a value and a share of some others.
    /// Whatever was piled up since the fork is dropped.
    pub fn follow(
        &mut self,
        fork: &Fork,
        (branch, share): (usize, f64),
        (others, their_share): (&[Case], f64),
    ) -> Range<usize> {
        self.clear_above(fork);
        if (fork.gaps().is_empty() || share == 0.0) && (others.is_empty() || their_share == 0.0) {
            return fork.branch(branch);
        }
        self.push(fork.branch(branch), 1.0);
        self.push(fork.gaps(), share);
        self.cases.extend(others.iter().map(|c| Case { weight: c.weight * their_share, ..*c }));
        fork.height..self.cases.len()
    }

    /// All that a branch with this share of the gaps does not get.
    pub fn all_but(&mut self, fork: &Fork, (branch, share): (usize, f64)) -> Range<usize> {
        self.clear_above(fork);
        self.push(fork.all().start..fork.branch(branch).start, 1.0);
        self.push(fork.branch(branch).end..fork.gaps().start, 1.0);
        self.push(fork.gaps(), 1.0 - share);
        fork.height..self.cases.len()
    }

    pub fn clear_above(&mut self, fork: &Fork) {
        self.cases.truncate(fork.height);
    }

    fn push(&mut self, range: Range<usize>, share: f64) {
        let start = self.cases.len();
        self.cases.extend_from_within(range);
        self.cases[start..].iter_mut().for_each(|case| case.weight *= share);
    }
}
