//! The growth loop: which nodes are split, in what order, and on which thread.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use bosket_criteria::search::Summary;
use bosket_data::memory::check_growth;
use bosket_model::{Split, Tree};

use crate::contest::TIE;
use crate::piece::{Piece, join};
use crate::shelf::Shelf;
use crate::{Cut, GrowError, ImpurityScale, Nursery, Plan, Progress, Search, Seed, Store};

/// Progress is reported after this many cells, a few milliseconds of work at most.
const CELLS_PER_REPORT: usize = 1 << 18;

/// Grows a tree from the rows of its root, in the current rayon pool.
pub fn grow<S: Store>(
    store: &S,
    root: S::Rows,
    plan: &Plan,
    progress: Progress<'_>,
) -> Result<Tree, GrowError> {
    let mut piece = Piece::new(store.width());
    let summary = piece.push(|value| store.summarize(&root, value));
    let growth = Growth {
        store,
        plan,
        root: summary,
        progress,
        error: OnceLock::new(),
        pieces: Shelf::default(),
        spaces: Shelf::default(),
    };
    let number = growth.reserve_piece();
    let is_small = !plan.is_worth_waking(store.cells(&root));
    let mut root = Open { rows: root, node: 0, depth: 0, seed: plan.seed, summary };
    if !growth.is_open(&summary, 0) {
        progress.advance(1.0)?;
        return Ok(piece.into_tree()?);
    }
    store.prepare(std::iter::once(&mut root.rows));
    if is_small {
        growth.run(None, root, piece, number);
    } else {
        rayon::scope(|scope| growth.run(Some(scope), root, piece, number));
    }
    if let Some(error) = growth.error.get() {
        return Err(error.clone());
    }
    growth.spaces.items().clear();
    let mut pieces = std::mem::take(&mut *growth.pieces.items());
    let is_in_order = pieces.len() == 1 && plan.max_leaves.is_none() && !store.wants_levels();
    if is_in_order { Ok(pieces.remove(0).into_tree()?) } else { join(pieces) }
}

/// A leaf that may yet be split.
struct Open<R> {
    rows: R,
    node: usize,
    depth: usize,
    seed: Seed,
    summary: Summary,
}

/// What all threads share.
struct Growth<'a, S: Store> {
    store: &'a S,
    plan: &'a Plan,
    root: Summary,
    progress: Progress<'a>,
    /// The first error, after which no thread searches another node.
    error: OnceLock<GrowError>,
    pieces: Shelf<Piece>,
    spaces: Shelf<S::Space>,
}

impl<S: Store> Growth<'_, S> {
    fn reserve_piece(&self) -> usize {
        let mut pieces = self.pieces.items();
        pieces.push(Piece::default());
        pieces.len() - 1
    }

    fn run<'s>(
        &'s self,
        scope: Option<&rayon::Scope<'s>>,
        root: Open<S::Rows>,
        piece: Piece,
        number: usize,
    ) {
        self.spaces.lend(|space| {
            let mut task = Task {
                growth: self,
                piece,
                space,
                open: Vec::new(),
                born: Vec::new(),
                cells: 0,
                settled: 0.0,
                rule_bytes: 0,
            };
            match self.plan.max_leaves {
                Some(leaves) => task.best_first(root, leaves),
                None if self.store.wants_levels() => task.level_by_level(root),
                None => task.depth_first(root, scope),
            }
            task.report();
            self.pieces.items()[number] = task.piece.finish();
        });
    }

    /// The stopping rules that need no search.
    #[inline]
    fn is_open(&self, node: &Summary, depth: usize) -> bool {
        let plan = self.plan;
        !node.is_pure
            && depth < plan.max_depth
            && node.rows >= plan.min_rows_to_split
            && node.rows / 2 >= plan.min_leaf_rows
            && self.reaches(node.impurity, plan.min_impurity, node)
    }

    #[inline]
    fn reaches(&self, impurity: f64, limit: f64, node: &Summary) -> bool {
        let factor = || match self.plan.impurity_scale {
            ImpurityScale::Share => node.weight / self.root.weight,
            ImpurityScale::Node => 1.0,
            ImpurityScale::Total => node.weight,
        };
        limit <= 0.0 || impurity * factor() >= limit * (1.0 - TIE)
    }
}

/// The growing of one piece, on one thread.
struct Task<'g, 't, S: Store> {
    growth: &'g Growth<'g, S>,
    piece: Piece,
    space: &'t mut S::Space,
    open: Vec<Open<S::Rows>>,
    /// The children of the node being split, each with whether it waits for its rows.
    born: Vec<(Summary, bool)>,
    /// The cells read, and the weight settled in leaves, since the last report.
    cells: usize,
    settled: f64,
    /// The memory of the category lists that were created since the last report.
    rule_bytes: usize,
}

impl<'g, S: Store> Task<'g, '_, S> {
    fn depth_first(&mut self, root: Open<S::Rows>, scope: Option<&rayon::Scope<'g>>) {
        let growth = self.growth;
        let is_large = |node: &Open<S::Rows>| growth.store.cells(&node.rows) >= growth.plan.grain;
        self.open.push(root);
        while let Some(mut node) = self.open.pop() {
            let Some(cut) = self.search(&mut node) else { continue };
            let (first_child, may_share) = (self.open.len(), is_large(&node));
            self.split(node, cut);
            self.prepare(first_child);
            // Left first, which numbers the nodes as they will finally be.
            self.open[first_child..].reverse();
            let Some(scope) = scope.filter(|_| may_share) else { continue };

            // This thread goes on with one large child and offers the others to the pool.
            let mut large = 0;
            let is_spare = |child: &mut Open<S::Rows>| {
                large += usize::from(is_large(child));
                large > 1 && is_large(child)
            };
            for child in self.open.extract_if(first_child.., is_spare) {
                let number = growth.reserve_piece();
                let piece = self.piece.graft(child.node, number);
                scope.spawn(move |scope| {
                    growth.run(Some(scope), Open { node: 0, ..child }, piece, number)
                });
            }
        }
    }

    fn level_by_level(&mut self, root: Open<S::Rows>) {
        self.open.push(root);
        while !self.open.is_empty() {
            for mut node in std::mem::take(&mut self.open) {
                if let Some(cut) = self.search(&mut node) {
                    self.split(node, cut);
                }
            }
            self.prepare(0);
        }
    }

    fn best_first(&mut self, root: Open<S::Rows>, max_leaves: usize) {
        let mut queue = BTreeMap::new();
        let mut leaves = 1;
        self.open.push(root);
        while leaves < max_leaves {
            while let Some(mut node) = self.open.pop() {
                let Some(cut) = self.search(&mut node) else { continue };
                let gain = cut.gain * (node.summary.weight / self.growth.root.weight);
                queue.insert((priority(gain), Reverse(node.node)), (node, cut));
            }
            let Some((_, (node, cut))) = queue.pop_last() else { break };
            let added_leaves = self.growth.store.count_children(&node.rows, &cut.place) - 1;
            if added_leaves > max_leaves - leaves {
                self.settled += node.summary.weight;
                continue;
            }
            self.split(node, cut);
            leaves += added_leaves;
            if leaves < max_leaves {
                self.prepare(0);
            }
        }
        let unsplit = queue.values().map(|(node, _)| node).chain(&self.open);
        self.settled += unsplit.map(|node| node.summary.weight).sum::<f64>();
    }

    /// Tells the store of the open nodes from `first` on.
    #[inline]
    fn prepare(&mut self, first: usize) {
        self.growth.store.prepare(self.open[first..].iter_mut().map(|node| &mut node.rows));
    }

    /// The cut to make, or `None` if the node stays a leaf.
    #[inline]
    fn search(&mut self, node: &mut Open<S::Rows>) -> Option<Cut<S::Place>> {
        let Growth { store, plan, root, error, .. } = self.growth;
        self.cells += store.cells(&node.rows);
        if self.cells >= CELLS_PER_REPORT {
            self.report();
        }
        if error.get().is_some() {
            return None;
        }
        let value = self.piece.value(node.node);
        let search = Search::new(plan, &node.summary, value, root.weight, node.seed);
        let cut = store.search(&mut node.rows, &search, self.space);
        let cut = cut.filter(|cut| self.growth.reaches(cut.gain, plan.min_gain, &node.summary));
        if cut.is_none() {
            self.settled += node.summary.weight;
        }
        cut
    }

    #[inline]
    fn split(&mut self, node: Open<S::Rows>, cut: Cut<S::Place>) {
        let Self { growth, piece, open, born, settled, .. } = self;
        if let Err(error) = piece.try_reserve(growth.store.count_children(&node.rows, &cut.place)) {
            growth.error.get_or_init(|| error.into());
            return;
        }
        let first_child = piece.nodes.len() as u32;
        let (depth, seed) = (node.depth + 1, node.seed);
        born.clear();
        let mut family = Family { growth, piece, open, born, settled, branch: 0, depth, seed };
        let rule = growth.store.split(node.rows, cut.place, &mut family, self.space);
        let split = Split { rule, first_child, children: self.born.len() as u32 };
        self.rule_bytes += split.heap_bytes();
        self.piece.nodes[node.node].split = Some(split);
    }

    fn report(&mut self) {
        let share = std::mem::take(&mut self.settled) / self.growth.root.weight;
        self.cells = 0;
        let memory = check_growth(std::mem::take(&mut self.rule_bytes)).map_err(GrowError::from);
        if let Err(error) = memory.and(self.growth.progress.advance(share)) {
            self.growth.error.get_or_init(|| error);
        }
    }
}

/// Orders gains, with those that differ only by rounding as equal.
fn priority(gain: f64) -> i64 {
    let magnitude = (gain.abs().to_bits() + (1 << 17)) as i64 >> 18;
    if gain < 0.0 { -magnitude } else { magnitude }
}

/// Receives the children of one node.
struct Family<'a, S: Store> {
    growth: &'a Growth<'a, S>,
    piece: &'a mut Piece,
    open: &'a mut Vec<Open<S::Rows>>,
    born: &'a mut Vec<(Summary, bool)>,
    settled: &'a mut f64,
    /// The first branch that has not been given rows.
    branch: usize,
    depth: usize,
    seed: Seed,
}

impl<S: Store> Nursery<S::Rows> for Family<'_, S> {
    #[inline]
    fn record(&mut self, summarize: impl FnOnce(&mut [f64]) -> Summary) -> (Summary, bool) {
        let summary = self.piece.push(summarize);
        let is_open = self.growth.is_open(&summary, self.depth);
        *self.settled += summary.weight * f64::from(!is_open);
        self.born.push((summary, is_open));
        (summary, is_open)
    }

    #[inline]
    fn adopt(&mut self, rows: S::Rows) {
        let Some(branch) = (self.branch..self.born.len()).find(|&branch| self.born[branch].1)
        else {
            return;
        };
        self.branch = branch + 1;
        let node = self.piece.nodes.len() - self.born.len() + branch;
        let (depth, seed, summary) = (self.depth, self.seed.child(branch), self.born[branch].0);
        self.open.push(Open { rows, node, depth, seed, summary });
    }
}
