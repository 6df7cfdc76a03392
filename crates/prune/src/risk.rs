//! What a node would cost as a leaf.

use bosket_model::Tree;

use crate::PruneError;

/// The training loss that pruning trades against leaves, per unit of the root's weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Risk {
    /// The impurity by which the tree was grown, as in scikit-learn.
    Impurity,
    /// The weight outside each leaf's largest class, as in rpart.
    Error,
}

/// Below this, the small parts of an impurity would be subnormal.
const LEAST_IMPURITY: f64 = f64::MIN_POSITIVE / (f64::EPSILON * f64::EPSILON);

impl Risk {
    /// Checks that the tree's risks can be told apart.
    pub(crate) fn check(self, tree: &Tree) -> Result<(), PruneError> {
        let root = &tree.nodes()[0];
        // The one share of a tree of one class is 1 throughout.
        let varies = || tree.values().chunks(tree.width()).any(|value| value != tree.value(0));
        match self {
            Self::Error if tree.width() == 1 && varies() => Err(PruneError::NeedsClasses),
            Self::Impurity if root.impurity.abs() < LEAST_IMPURITY && varies() => {
                Err(PruneError::Underflow)
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub(crate) fn of(self, tree: &Tree, index: usize) -> f64 {
        let (node, root) = (&tree.nodes()[index], &tree.nodes()[0]);
        let share = if root.weight > 0.0 { node.weight / root.weight } else { 1.0 };
        match self {
            Self::Impurity => share * node.impurity,
            // Adding up the other classes keeps digits that `1 - largest` would lose.
            Self::Error => {
                let add = |(rest, top): (f64, f64), &p: &f64| (rest + top.min(p), top.max(p));
                share * tree.value(index).iter().fold((0.0, 0.0), add).0
            }
        }
    }
}
