//! Sends the cases down a tree, and decides on each node on the way back up.

use std::ops::Range;

use bosket_data::Dataset;
use bosket_model::{GAIN_TIE, Node, Tree};

use super::bound::Bound;
use super::pile::{Case, Fork, Pile};
use crate::PruneError;
use crate::rebuild::rebuild;

/// The smaller tree wins unless it is expected to make more than this many further errors.
const ALLOWANCE: f64 = 0.1;

/// The caller is asked whether to go on after this many cases.
const CASES_PER_CHECK: usize = 1 << 18;

pub(super) struct Walk<'a> {
    pile: Pile<'a>,
    bound: Bound,
    raises: bool,
    nodes: Vec<Node>,
    notes: Vec<Note>,
    /// The weight of each class in each node.
    classes: Vec<f64>,
    width: usize,
}

#[derive(Clone, Default)]
struct Note {
    /// The estimated errors of the subtree, once it is pruned.
    errors: f64,
    /// The weight that came here by its value, and its share of that of all siblings.
    known: f64,
    share: f64,
    /// The cases that have no value for this node's rule.
    gaps: Vec<Case>,
}

/// A node whose branches are being visited.
struct Visit {
    node: usize,
    fork: Fork,
    /// The weight with a value, in all branches.
    known: f64,
    branches: Range<usize>,
}

impl<'a> Walk<'a> {
    pub fn new(tree: &Tree, data: &'a Dataset<'_>, bound: Bound, raises: bool) -> Self {
        Self {
            pile: Pile::new(data),
            bound,
            raises,
            nodes: tree.nodes().to_vec(),
            notes: vec![Note::default(); tree.nodes().len()],
            classes: vec![0.0; tree.values().len()],
            width: tree.width(),
        }
    }

    pub fn run(&mut self, goes_on: impl Fn() -> bool) -> Result<(), PruneError> {
        let mut path = Vec::from_iter(self.enter(0, 0..self.pile.height()));
        let mut work = 0;
        while let Some(mut visit) = path.pop() {
            let (node, cases) = if let Some(branch) = visit.branches.next() {
                let child = self.nodes[visit.node].children().start + branch;
                let cases =
                    self.pile.follow(&visit.fork, (branch, self.notes[child].share), (&[], 0.0));
                path.push(visit);
                (child, cases)
            } else if self.decide(&visit) {
                self.pile.clear_above(&visit.fork);
                (visit.node, visit.fork.all())
            } else {
                continue;
            };
            work += cases.len();
            if work >= CASES_PER_CHECK {
                work = 0;
                goes_on().then_some(()).ok_or(PruneError::Cancelled)?;
            }
            path.extend(self.enter(node, cases));
        }
        Ok(())
    }

    fn classes_of(&self, node: usize) -> &[f64] {
        &self.classes[node * self.width..][..self.width]
    }

    /// Describes a node as a leaf with these cases and, if it has a split, divides them.
    fn enter(&mut self, node: usize, cases: Range<usize>) -> Option<Visit> {
        let classes = &mut self.classes[node * self.width..][..self.width];
        classes.fill(0.0);
        self.pile.tally(cases.clone(), classes);
        self.notes[node].errors = self.bound.of(classes);
        (self.nodes[node].rows, self.nodes[node].weight) =
            (cases.len() as u32, classes.iter().sum());

        let fork = self.pile.divide(cases, self.nodes[node].split.as_ref()?);
        let known: f64 = fork.known.iter().sum();
        if known <= 0.0 {
            self.nodes[node].split = None;
            return None;
        }
        for (note, &weight) in self.notes[self.nodes[node].children()].iter_mut().zip(&fork.known) {
            (note.known, note.share) = (weight, weight / known);
        }
        Some(Visit { node, known, branches: 0..fork.known.len(), fork })
    }

    /// Keeps a node whose branches are pruned, makes it a leaf, or raises its heaviest branch.
    /// Returns whether it did the last, after which the node must be pruned again.
    fn decide(&mut self, Visit { node, fork, .. }: &Visit) -> bool {
        let children = self.nodes[*node].children();
        let as_leaf = self.notes[*node].errors;
        let as_it_is: f64 = self.notes[children.clone()].iter().map(|note| note.errors).sum();
        let most = fork.known.iter().copied().fold(0.0, f64::max);
        let branch =
            fork.known.iter().rposition(|&known| known >= most * (1.0 - GAIN_TIE)).unwrap_or(0);
        let heaviest = children.start + branch;
        let as_branch = if self.raises && self.nodes[heaviest].split.is_some() {
            let others = self.pile.all_but(fork, (branch, self.notes[heaviest].share));
            self.errors_with(heaviest, others)
        } else {
            f64::INFINITY
        };

        if as_leaf <= as_it_is.min(as_branch) + ALLOWANCE {
            self.nodes[*node].split = None;
        } else if as_branch <= as_it_is + ALLOWANCE {
            self.nodes[*node].split = self.nodes[heaviest].split.take();
            return true;
        } else {
            self.notes[*node].errors = as_it_is;
            if self.raises {
                self.notes[*node].gaps = self.pile.cases(fork.gaps()).to_vec();
            }
        }
        false
    }

    /// The estimated errors of a pruned subtree if it also received these cases.
    ///
    /// Only what changes is sent down, or a deep tree would take cubic time. New cases shift the
    /// shares of a node's branches, so its own gaps follow with the difference, which may be negative.
    fn errors_with(&mut self, top: usize, extra: Range<usize>) -> f64 {
        let (mut errors, mut path, mut classes) = (0.0, Vec::<Visit>::new(), Vec::new());
        let (mut node, mut extra) = (top, extra);
        loop {
            match &self.nodes[node].split {
                _ if extra.is_empty() => errors += self.notes[node].errors,
                None => {
                    self.classes_of(node).clone_into(&mut classes);
                    self.pile.tally(extra, &mut classes);
                    errors += self.bound.of(&classes);
                }
                Some(split) => {
                    let mut fork = self.pile.divide(extra, split);
                    let notes = &self.notes[self.nodes[node].children()];
                    fork.known.iter_mut().zip(notes).for_each(|(new, old)| *new += old.known);
                    let (known, branches) = (fork.known.iter().sum(), 0..fork.known.len());
                    path.push(Visit { node, fork, known, branches });
                }
            }
            (node, extra) = loop {
                let Some(visit) = path.last_mut() else { return errors };
                let Some(branch) = visit.branches.next() else {
                    path.pop();
                    continue;
                };
                let child = self.nodes[visit.node].children().start + branch;
                let share = visit.fork.known[branch] / visit.known;
                let shifted = (&self.notes[visit.node].gaps[..], share - self.notes[child].share);
                break (child, self.pile.follow(&visit.fork, (branch, share), shifted));
            };
        }
    }

    /// A leaf that no case reaches answers like its parent.
    pub fn into_tree(mut self, impurity: impl Fn(&[f64]) -> f64) -> Tree {
        let (width, mut waiting) = (self.width, vec![(0, 0)]);
        while let Some((index, parent)) = waiting.pop() {
            let node = &mut self.nodes[index];
            if node.weight > 0.0 {
                let classes = &mut self.classes[index * width..][..width];
                node.impurity = impurity(classes).max(0.0);
                classes.iter_mut().for_each(|class| *class /= node.weight);
            } else {
                node.impurity = 0.0;
                self.classes.copy_within(parent * width..(parent + 1) * width, index * width);
            }
            waiting.extend(node.children().map(|child| (child, index)));
        }
        rebuild(&self.nodes, &self.classes, |_| true)
    }
}
