//! C4.5's pruning, which judges a tree by a pessimistic reading of its own training errors.

mod bound;
mod pile;
mod walk;

use bosket_data::Dataset;
use bosket_model::Tree;

use crate::PruneError;
use bound::Bound;
use walk::Walk;

/// Error-based pruning (Quinlan 1993). From the leaves up, a subtree gives way to a leaf, or to its
/// own heaviest branch, if that is expected to make about as few errors.
///
/// ```
/// use bosket_data::{Column, Dataset, Frame, Target};
/// use bosket_model::{Missing, Node, Rule, Split, Test, Tree};
/// use bosket_prune::ErrorBased;
///
/// // The split gets one more of six rows right, which could well be luck.
/// let x = Frame::new([("x", Column::from(vec![1.0, 1.0, 1.0, 2.0, 2.0, 2.0]))])?;
/// let data = Dataset::new(x, Target::classes("y", ["a", "a", "a", "a", "b", "b"]))?;
/// let rule = Rule { feature: 0, test: Test::at_most(1.0), missing: Missing::Blend };
/// let split = Some(Split { rule, first_child: 1, children: 2 });
/// let leaf = Node::leaf(3, 3.0, 0.0);
/// let nodes = vec![Node { split, ..Node::leaf(6, 6.0, 0.0) }, leaf.clone(), leaf];
/// let tree = Tree::new(nodes, [4.0, 2.0, 6.0, 0.0, 2.0, 4.0].map(|n| n / 6.0).into())?;
///
/// let prune = |confidence| ErrorBased::new(confidence).prune(&tree, &data, |_| 0.0, || true);
/// assert_eq!((prune(0.5)?.leaves(), prune(0.01)?.leaves()), (2, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ErrorBased {
    /// The chance that a leaf's true error rate exceeds its estimate: above 0 and at most 0.5.
    /// Less prunes more.
    pub confidence: f64,
    /// Whether a branch may take its parent's place.
    pub subtree_raising: bool,
}

impl ErrorBased {
    /// Prunes at this confidence, and raises subtrees.
    pub fn new(confidence: f64) -> Self {
        Self { confidence, subtree_raising: true }
    }

    /// Sets whether a branch may take its parent's place.
    #[must_use]
    pub fn subtree_raising(self, subtree_raising: bool) -> Self {
        Self { subtree_raising, ..self }
    }

    /// Prunes a tree by the data that it was grown on, whose weights count as cases.
    ///
    /// A raised branch receives other rows than it was grown on, so all nodes are described anew,
    /// with the `impurity` of their classes' weights. `goes_on` is asked now and then, and cancels
    /// the work by answering `false`.
    pub fn prune(
        self,
        tree: &Tree,
        data: &Dataset<'_>,
        impurity: impl Fn(&[f64]) -> f64,
        goes_on: impl Fn() -> bool,
    ) -> Result<Tree, PruneError> {
        if !(self.confidence > 0.0 && self.confidence <= 0.5) {
            return Err(PruneError::Confidence(self.confidence));
        }
        let mut splits = tree.nodes().iter().filter_map(|node| node.split.as_ref());
        if data.target().task().classes().map(<[_]>::len) != Some(tree.width())
            || splits.any(|split| split.rule.feature as usize >= data.frame().columns().len())
        {
            return Err(PruneError::OtherData);
        }
        let mut walk = Walk::new(tree, data, Bound::new(self.confidence), self.subtree_raising);
        walk.run(goes_on)?;
        Ok(walk.into_tree(impurity))
    }
}
