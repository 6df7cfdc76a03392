//! Finds, in one pass from the leaves up, the alpha at which each node becomes a leaf.
//!
//! A link is a connected set of splits that are cut together. Its alpha is the risk that it saves
//! for each leaf that it adds. A split starts as a link of its own, and absorbs the strongest links
//! below it while they are stronger than it, since those cannot outlive it. The links below a node
//! wait in a pairing heap, so the pass takes O(n log n) time whatever the tree's shape.

use bosket_model::{GAIN_TIE, Tree};

use crate::{PruneError, Risk};

/// A saving is a difference of risks, and is uncertain by this share of them.
const CANCELLATION: f64 = 1e-13;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub alpha: f64,
    /// The risk of the top node as a leaf.
    risk: f64,
    /// By how much the link lowers that.
    pub saving: f64,
    /// How many leaves it adds: zero once it has been absorbed.
    pub leaves: u32,
    /// The top node.
    pub node: u32,
    first_weaker: u32,
    next: u32,
}

impl Link {
    /// How far rounding may have moved the alpha.
    #[inline]
    pub fn noise(&self) -> f64 {
        GAIN_TIE * self.alpha + CANCELLATION * self.risk.abs() / f64::from(self.leaves)
    }

    #[inline]
    fn update_alpha(&mut self) {
        let is_real = self.saving > CANCELLATION * self.risk.abs();
        self.alpha = if is_real { self.saving / f64::from(self.leaves) } else { 0.0 };
    }
}

/// The links of a tree, and the risk of all its leaves.
pub(crate) fn links(tree: &Tree, risk: Risk) -> Result<(Vec<Link>, f64), PruneError> {
    let nodes = tree.nodes();
    let mut heaps = Heaps(Vec::with_capacity(nodes.len() / 2));
    let mut link_of = vec![NONE; nodes.len()];
    let mut leaf_risk = if nodes.len() == 1 { risk.of(tree, 0) } else { 0.0 };
    for (index, node) in nodes.iter().enumerate().rev() {
        let Some(split) = &node.split else { continue };
        let (own, mut below, mut heap) = (risk.of(tree, index), 0.0, NONE);
        for child in node.children() {
            let cost = risk.of(tree, child);
            below += cost;
            leaf_risk += if link_of[child] == NONE { cost } else { 0.0 };
            heap = heaps.meld(heap, link_of[child]);
        }
        if !(own - below).is_finite() {
            return Err(PruneError::Overflow);
        }
        let mut link = Link {
            alpha: 0.0,
            risk: own,
            saving: own - below,
            leaves: split.children - 1,
            node: index as u32,
            first_weaker: NONE,
            next: NONE,
        };
        link.update_alpha();
        while let Some(top) = heaps.0.get_mut(heap as usize).filter(|top| top.alpha > link.alpha) {
            link.saving += top.saving;
            link.leaves += std::mem::take(&mut top.leaves);
            link.update_alpha();
            heap = heaps.without_top(heap);
        }
        link_of[index] = heaps.0.len() as u32;
        heaps.0.push(Link { first_weaker: heap, ..link });
    }
    if leaf_risk.is_finite() { Ok((heaps.0, leaf_risk)) } else { Err(PruneError::Overflow) }
}

/// Pairing heaps of links, each named by its strongest.
struct Heaps(Vec<Link>);

impl Heaps {
    #[inline]
    fn meld(&mut self, a: u32, b: u32) -> u32 {
        let (Some(first), Some(second)) = (self.0.get(a as usize), self.0.get(b as usize)) else {
            return a.min(b);
        };
        let (top, other) =
            std::hint::select_unpredictable(first.alpha >= second.alpha, (a, b), (b, a));
        self.0[other as usize].next =
            std::mem::replace(&mut self.0[top as usize].first_weaker, other);
        top
    }

    /// Melds the heaps under the top in pairs, and then the pairs from last to first.
    #[inline]
    fn without_top(&mut self, top: u32) -> u32 {
        let next = |heaps: &Self, link: u32| heaps.0.get(link as usize).map_or(NONE, |l| l.next);
        let (mut first, mut pairs) = (self.0[top as usize].first_weaker, NONE);
        while first != NONE {
            let second = next(self, first);
            let rest = next(self, second);
            let pair = self.meld(first, second);
            self.0[pair as usize].next = pairs;
            (first, pairs) = (rest, pair);
        }
        let mut heap = NONE;
        while pairs != NONE {
            let pair = pairs;
            pairs = std::mem::replace(&mut self.0[pair as usize].next, NONE);
            heap = self.meld(heap, pair);
        }
        heap
    }
}
