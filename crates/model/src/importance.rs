//! Which features a model owes most to.

use crate::{Link, Member, Model, Node, Tree};

impl Model {
    /// Each feature's fraction of the impurity decrease of all splits: all zero if there is none.
    ///
    /// For AdaBoost it is the mean of each tree's fractions, weighted by the tree's vote.
    pub fn importances(&self) -> Vec<f64> {
        let mut importances = vec![0.0; self.schema().features().len()];
        for Member { tree, weight, .. } in self.members() {
            // AdaBoost reweights the rows for each tree, so their decreases are not comparable.
            // A tree of gradient boosting has one output, and one of SAMME has one for each class.
            let is_vote =
                self.link() == Link::Median || self.link() == Link::Softmax && tree.width() > 1;
            let tree_total = if is_vote {
                list_decreases(tree).map(|(_, decrease)| decrease).sum()
            } else {
                1.0
            };
            for (feature, decrease) in list_decreases(tree) {
                importances[feature] += weight.abs() * (decrease / tree_total);
            }
        }
        let total: f64 = importances.iter().sum();
        if total > 0.0 {
            importances.iter_mut().for_each(|importance| *importance /= total);
        }
        importances
    }
}

/// The feature and the impurity decrease, per unit of the root's weight, of each split that has one.
fn list_decreases(tree: &Tree) -> impl Iterator<Item = (usize, f64)> {
    let nodes = tree.nodes();
    let cost = move |node: &Node| node.weight / nodes[0].weight * node.impurity;
    nodes.iter().filter_map(move |node| {
        let feature = node.split.as_ref()?.rule.feature as usize;
        let decrease = cost(node) - nodes[node.children()].iter().map(cost).sum::<f64>();
        // Normalizing a tree would turn the rounding error of a zero gain into a whole vote.
        let is_positive = decrease > 16.0 * f64::EPSILON * cost(node).abs();
        (is_positive && decrease.is_finite()).then_some((feature, decrease))
    })
}
