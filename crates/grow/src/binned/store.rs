//! Searching and dividing a node that is known by its histogram.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bosket_criteria::search::{GainRange, Summary};
use bosket_model::{Missing, Rule, Test};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::category_sums::{CategorySum, CategorySums};
use super::fixed::{Cell, Scale, Units};
use super::high_cardinality::{self, CategoryOrder};
use super::levels::{self, Ranking};
use super::newton::Newton;
use super::running::{Running, Sums};
use super::source::Family;
use super::{Binned, Source, thresholds};
use crate::contest::TIE;
use crate::{Contest, Cut, GrowError, Nursery, Search, Store};

/// Down to this depth, a node whose gradients cancel is split even without gain, as parity needs.
/// A histogram cannot tell such a node from one that is fitted already.
const PARITY_DEPTH: usize = 4;

/// A score below this share of the best can neither win nor sway a tie.
const NEAR: f64 = 1.0 - 1e4 * TIE;

#[derive(Default)]
pub(super) struct Space {
    features: Vec<u32>,
    scores: Vec<f64>,
    rankings: (Ranking, CategoryOrder),
}

pub(super) struct BinnedStore<'a> {
    binned: &'a Binned<'a>,
    rows: Source<'a>,
    scale: Scale,
    units: Units,
    next_number: AtomicU32,
    failure: OnceLock<GrowError>,
}

pub(super) struct Node {
    number: u32,
    rows: usize,
    depth: usize,
    total: Cell,
    /// For each band. Until they are prepared, the first of two siblings has their parent's.
    sums: Vec<Sums>,
    /// Likewise.
    category_sums: CategorySums,
    /// The number and the rows of the smaller of it and its sibling.
    smaller: (u32, usize),
}

pub(super) struct Place {
    feature: u32,
    spot: Spot,
    left: Cell,
    missing_left: bool,
}

/// The bins that go left.
pub(super) enum Spot {
    Through(usize),
    Bins(Vec<u8>),
    /// For a feature without bins. Categories that the test omits count as missing.
    Categories {
        test: Test,
        has_missing: bool,
    },
}

/// Enters the cuts of one feature in the contest, by their scores.
pub(super) struct Offers<'a> {
    contest: &'a mut Contest<Place>,
    feature: u32,
    unsplit: f64,
    noise: f64,
    least_gain: f64,
    pub has_smoothing: bool,
    /// The sum of the node's squared gradients.
    pub squares: i64,
}

impl Offers<'_> {
    /// If a score would lead, the least score that ties with it.
    #[inline]
    pub fn least_to_tie(&self, score: f64) -> Option<f64> {
        let gain = score - self.unsplit;
        (score >= 0.0 && gain >= self.least_gain && gain > self.contest.bar())
            .then(|| score - gain.abs() * TIE - self.noise)
    }

    /// The score of a split that retains only a fraction of its gain.
    #[inline]
    pub fn discount_score(&self, score: f64, fraction: f64) -> f64 {
        score - (score - self.unsplit) * (1.0 - fraction)
    }

    #[inline]
    pub fn admit(&mut self, score: f64, left: Cell, missing_left: bool, spot: Spot) {
        let place = Place { feature: self.feature, spot, left, missing_left };
        self.contest.admit(score - self.unsplit, place);
    }
}

impl<'a> BinnedStore<'a> {
    pub fn new(binned: &'a Binned<'a>, rows: Source<'a>, scale: Scale) -> Self {
        let (next_number, failure) = (AtomicU32::new(1), OnceLock::new());
        Self { binned, rows, scale, units: scale.units(), next_number, failure }
    }

    pub fn root(&self) -> Node {
        let rows = self.scale.rows as usize;
        Node {
            number: 0,
            rows,
            depth: 0,
            total: Cell::default(),
            sums: Vec::new(),
            category_sums: CategorySums::default(),
            smaller: (0, rows),
        }
    }

    pub fn into_failure(self) -> Option<GrowError> {
        self.failure.into_inner()
    }

    fn running<'n>(&self, node: &'n Node, feature: u32) -> Running<'n> {
        let width = self.binned.layout.width;
        node.sums[feature as usize / width].feature(feature as usize % width)
    }

    /// `None` unless the feature has high cardinality.
    fn get_category_sums<'n>(&self, node: &'n Node, feature: u32) -> Option<&'n [CategorySum]> {
        let index = self.binned.layout.unbinned_features.binary_search(&feature).ok()?;
        Some(&node.category_sums.features[index])
    }

    /// About how many bins a node has rows in.
    fn filled(&self, node: &Node) -> usize {
        (node.rows * self.binned.edges.len()).min(self.binned.layout.len())
    }

    /// Lists the features that could win if all were drawn: the categorical ones, and the numeric
    /// ones that beat all before them and come near the best.
    fn shortlist(&self, node: &Node, newton: &Newton, is_shared: bool, space: &mut Space) {
        let (layout, Space { features, scores, .. }) = (&self.binned.layout, space);
        scores.clear();
        scores.resize(layout.features(), Newton::REFUSED);
        let screen = |(band, scores): (usize, &mut [f64])| {
            let (sums, band) = (&node.sums[band], (layout, band));
            dispatch!(Level::new(), simd => thresholds::screen(simd, band, sums, *newton, scores));
        };
        match is_shared {
            true => scores.par_chunks_mut(layout.width).enumerate().for_each(screen),
            false => scores.chunks_mut(layout.width).enumerate().for_each(screen),
        }
        let mut bar = (scores.iter().fold(0.0, |top, &score| score.max(top)) * NEAR).next_down();
        for (feature, (&score, &is_categorical)) in
            (0..).zip(scores.iter().zip(&layout.is_categorical))
        {
            if is_categorical || score > bar {
                features.push(feature);
                bar = bar.max(score);
            }
        }
    }

    fn summary(&self, number: u32, rows: usize, value: &mut [f64]) -> Summary {
        value[0] = number.into();
        let is_pure = self.scale.peak.gradient == 0.0;
        Summary { rows, weight: rows as f64, is_pure, ..Summary::default() }
    }
}

impl Store for BinnedStore<'_> {
    type Rows = Node;
    type Place = Place;
    type Space = Space;

    fn width(&self) -> usize {
        1
    }

    fn summarize(&self, root: &Node, value: &mut [f64]) -> Summary {
        self.summary(root.number, root.rows, value)
    }

    fn cells(&self, node: &Node) -> usize {
        let cells = node.rows * self.binned.edges.len() + 2 * self.filled(node);
        // Work is handed to other threads by its cells, and remote rows are no work here.
        if self.rows.is_remote() { 0 } else { cells }
    }

    fn wants_levels(&self) -> bool {
        self.rows.is_remote()
    }

    /// Asks for the smaller of two siblings only: the larger is their parent less that.
    fn prepare<'r>(&self, nodes: impl Iterator<Item = &'r mut Node>) {
        let mut nodes = Vec::from_iter(nodes);
        let are_siblings = |a: &&mut Node, b: &&mut Node| a.smaller == b.smaller;
        let family = |nodes: &mut [&mut Node]| {
            let (parent, (smaller, rows)) = (std::mem::take(&mut nodes[0].sums), nodes[0].smaller);
            let category_sums =
                [CategorySums::default(), std::mem::take(&mut nodes[0].category_sums)];
            Family {
                smaller,
                rows,
                sums: [Vec::new(), parent],
                category_sums,
                total: Cell::default(),
            }
        };
        let mut families = Vec::from_iter(nodes.chunk_by_mut(are_siblings).map(family));
        if families.is_empty() || self.failure.get().is_some() {
            return;
        }
        if let Err(error) = self.rows.sum(&mut families, &self.binned.layout, self.units) {
            return drop(self.failure.set(error));
        }
        for (nodes, mut family) in nodes.chunk_by_mut(are_siblings).zip(families) {
            for node in nodes {
                let is_larger = node.number != family.smaller;
                node.sums = std::mem::take(&mut family.sums[usize::from(is_larger)]);
                node.category_sums =
                    std::mem::take(&mut family.category_sums[usize::from(is_larger)]);
                node.total = if is_larger { node.total } else { family.total };
            }
        }
    }

    fn search(
        &self,
        node: &mut Node,
        search: &Search<'_>,
        space: &mut Space,
    ) -> Option<Cut<Place>> {
        let Binned { edges, layout, l2, min_hessian } = self.binned;
        let total = node.total;
        let newton = Newton::new(total, self.units, *l2, *min_hessian, *search.side_rows().start());
        if self.failure.get().is_some() || !newton.can_split() {
            return None;
        }
        let sums = |feature: u32| self.running(node, feature);
        space.features.clear();
        if search.plan.max_features < edges.len() {
            let varies = |&feature: &u32| match self.get_category_sums(node, feature) {
                Some(categories) => categories.first().is_some_and(|first| first.cell != total),
                None => !sums(feature).is_constant(total),
            };
            space.features.extend((0..edges.len() as u32).filter(varies));
        } else {
            self.shortlist(node, &newton, search.plan.is_worth_sharing(self.filled(node)), space);
        }

        let unsplit = newton.unsplit();
        let noise = 1e-13 * unsplit;
        let cancels = total.gradient.unsigned_abs() <= node.rows as u64;
        let least_gain = match cancels && node.depth < PARITY_DEPTH {
            true => f64::NEG_INFINITY,
            false => noise.next_up(),
        };
        let (has_smoothing, squares) = (search.plan.category_smoothing, node.category_sums.squares);
        let scan = |&feature: &u32, contest: &mut Contest<Place>, (ranking, order): &mut (_, _)| {
            let offers = &mut Offers {
                contest,
                feature,
                unsplit,
                noise,
                least_gain,
                has_smoothing,
                squares,
            };
            match edges[feature as usize].levels() {
                None => thresholds::offer(sums(feature), &newton, offers),
                Some(_) => match self.get_category_sums(node, feature) {
                    Some(sums) => high_cardinality::offer_split(sums, &newton, offers, order),
                    None => levels::offer(sums(feature), &newton, offers, ranking),
                },
            }
        };
        let gains = GainRange { noise, most: f64::INFINITY };
        let cells = self.filled(node) * space.features.len() / layout.features();
        let cut = search.run((&mut space.features, cells), gains, &mut space.rankings, scan)?;
        Some(Cut { gain: cut.gain / node.rows as f64, ..cut })
    }

    fn split(
        &self,
        node: Node,
        Place { feature, spot, left, missing_left }: Place,
        nursery: &mut impl Nursery<Node>,
        _: &mut Self::Space,
    ) -> Rule {
        let Node { number, depth, total, .. } = node;
        let edges = &self.binned.edges[feature as usize];
        let sums = self.running(&node, feature);
        let totals = [left, total - left];
        let rows = totals.map(|side| self.units.rows(side));
        let larger = usize::from(rows[1] > rows[0]);
        let has_missing = match spot {
            Spot::Categories { has_missing, .. } => has_missing,
            _ => sums.present() != total,
        };
        let test = match spot {
            Spot::Through(entry) => thresholds::test(sums, entry, edges),
            Spot::Bins(lefts) => levels::test(sums, &lefts, edges.levels().unwrap_or_default()),
            Spot::Categories { test, .. } => test,
        };
        let missing = match has_missing {
            true => Missing::Learned(u32::from(!missing_left)),
            false => Missing::Heavier(larger as u32),
        };
        let rule = Rule { feature, test, missing };

        let first = self.next_number.fetch_add(2, Relaxed);
        let numbers = [first, first + 1];
        self.rows.divide(number, &rule, first);
        let smaller = (numbers[1 - larger], rows[1 - larger]);
        let mut parent_sums = (node.sums, node.category_sums);
        for side in 0..2 {
            let (number, rows, total) = (numbers[side], rows[side], totals[side]);
            if nursery.record(|value| self.summary(number, rows, value)).1 {
                let ((sums, category_sums), depth) = (std::mem::take(&mut parent_sums), depth + 1);
                nursery.adopt(Node { number, rows, depth, total, sums, category_sums, smaller });
            }
        }
        rule
    }
}
