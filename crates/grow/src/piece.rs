//! Parts of a tree that were grown apart, and their joining in an order that threads cannot change.

use bosket_criteria::search::Summary;
use bosket_data::OutOfMemory;
use bosket_data::memory::{GROWTH_CHECK_INTERVAL, check_growth};
use bosket_model::{ModelError, Node, Tree};

use crate::GrowError;

/// A subtree. Its root is its first node.
#[derive(Default)]
pub(crate) struct Piece {
    pub nodes: Vec<Node>,
    values: Vec<f64>,
    width: usize,
    /// Nodes that are leaves here and roots of other pieces, with those pieces' numbers.
    grafts: Vec<(usize, usize)>,
}

impl Piece {
    pub fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    #[inline]
    pub fn value(&self, node: usize) -> &[f64] {
        &self.values[node * self.width..][..self.width]
    }

    /// Ensures that `count` calls of [`Self::push`] do not allocate.
    #[inline]
    pub fn try_reserve(&mut self, count: usize) -> Result<(), OutOfMemory> {
        let required = self.nodes.len() + count;
        if required <= self.nodes.capacity() && required * self.width <= self.values.capacity() {
            return Ok(());
        }
        std::hint::cold_path();
        // Doubling a large subtree could request far more than it will use.
        let is_large = self.count_bytes(required) as u64 >= GROWTH_CHECK_INTERVAL;
        self.try_reserve_exact(count + if is_large { required / 4 } else { required })
    }

    fn try_reserve_exact(&mut self, count: usize) -> Result<(), OutOfMemory> {
        let error = OutOfMemory::new(self.count_bytes(self.nodes.len() + count) as u128);
        check_growth(self.count_bytes(count))
            .map_err(|step| OutOfMemory::new(step.bytes.max(error.bytes)))?;
        self.nodes.try_reserve_exact(count).map_err(|_| error)?;
        self.values.try_reserve_exact(count * self.width).map_err(|_| error)
    }

    fn count_bytes(&self, node_count: usize) -> usize {
        node_count.saturating_mul(size_of::<Node>() + self.width * size_of::<f64>())
    }

    /// Adds a leaf.
    #[inline]
    pub fn push(&mut self, summarize: impl FnOnce(&mut [f64]) -> Summary) -> Summary {
        let start = self.values.len();
        self.values.resize(start + self.width, 0.0);
        let summary = summarize(&mut self.values[start..]);
        self.nodes.push(Node::leaf(summary.rows as u32, summary.weight, summary.impurity));
        summary
    }

    /// Gives back the room for more nodes.
    pub fn finish(mut self) -> Self {
        self.nodes.shrink_to_fit();
        self.values.shrink_to_fit();
        self
    }

    /// The tree of a piece that is all of it, and that was grown in the order of [`join`].
    pub fn into_tree(self) -> Result<Tree, ModelError> {
        Tree::new(self.nodes, self.values)
    }

    /// Starts the piece that grows on from a leaf of this one.
    pub fn graft(&mut self, node: usize, number: usize) -> Self {
        self.grafts.insert(self.grafts.partition_point(|graft| graft.0 < node), (node, number));
        Self {
            nodes: vec![self.nodes[node].clone()],
            values: self.value(node).to_vec(),
            ..Self::new(self.width)
        }
    }
}

/// Joins pieces, the first of which has the root. Families are numbered depth first, left to right.
pub(crate) fn join(mut pieces: Vec<Piece>) -> Result<Tree, GrowError> {
    let size = pieces.iter().map(|piece| piece.nodes.len() - 1).sum::<usize>() + 1;
    let mut joined = Piece::new(pieces[0].width);
    joined.try_reserve_exact(size)?;
    let Piece { mut nodes, mut values, .. } = joined;
    // A node's new index, and the piece in which its children are.
    let mut waiting = Vec::new();
    let (mut home, mut family) = (0, 0..1);
    loop {
        let siblings = waiting.len();
        for node in family {
            let grafts = &pieces[home].grafts;
            let (piece, node) = match grafts.binary_search_by_key(&node, |graft| graft.0) {
                Ok(found) => (grafts[found].1, 0),
                Err(_) => (home, node),
            };
            values.extend_from_slice(pieces[piece].value(node));
            let source = &mut pieces[piece].nodes[node];
            if source.split.is_some() {
                waiting.push((nodes.len(), piece));
            }
            nodes.push(Node { split: source.split.take(), ..*source });
        }
        waiting[siblings..].reverse();
        let Some((parent, piece)) = waiting.pop() else { break };
        (home, family) = (piece, nodes[parent].children());
        let first_child = nodes.len() as u32;
        nodes[parent].split.iter_mut().for_each(|split| split.first_child = first_child);
    }
    Ok(Tree::new(nodes, values)?)
}
