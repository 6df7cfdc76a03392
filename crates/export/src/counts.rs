//! Unweighted counts of a tree's training rows. Nodes store weighted class probabilities.

use bosket_model::{Missing, Model, Node, Tree};

/// The relative rounding error that a sum of unit weights may have.
const WEIGHT_TOLERANCE: f64 = 1e-9;

pub(crate) struct RowCounts<'a> {
    tree: &'a Tree,
    /// Whether some training row had a weight other than 1.
    pub is_weighted: bool,
    /// Whether some training row was blended, so that a fraction of it is in each branch.
    has_fractional_rows: bool,
    /// The weight of a row of each class, if the weights depend only on the class.
    class_weights: Option<&'a [f64]>,
}

impl<'a> RowCounts<'a> {
    pub fn new(model: &'a Model, tree: &'a Tree) -> Self {
        let class_weights = (model.notes().column("class_weights", "weight"))
            .filter(|weights| model.is_single_tree() && weights.len() == tree.width());
        let nodes = tree.nodes();
        let mut is_weighted = class_weights.is_some();
        let mut is_fractional = vec![false; nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            let row_count = f64::from(node.rows);
            is_weighted |= !is_fractional[index]
                && (node.weight - row_count).abs() > WEIGHT_TOLERANCE * row_count;
            let has_fractional_children = is_fractional[index] || blends_training_rows(node, nodes);
            is_fractional[node.children()].fill(has_fractional_children);
        }
        Self {
            tree,
            is_weighted,
            has_fractional_rows: is_fractional.contains(&true),
            class_weights,
        }
    }

    /// The rows at a node. A blended row counts by its fraction, unless weights make that unknown.
    pub fn count_rows(&self, index: usize) -> f64 {
        let node = &self.tree.nodes()[index];
        match self.count_rows_by_class(index) {
            _ if self.has_fractional_rows && !self.is_weighted => node.weight,
            Some(counts) if self.has_fractional_rows => counts.sum(),
            _ => node.rows.into(),
        }
    }

    /// The fraction of a node's rows that has a class, unless weights make that unknown.
    pub fn get_class_fraction(&self, index: usize, class: usize) -> Option<f64> {
        if !self.is_weighted {
            return Some(self.tree.value(index)[class]);
        }
        let total: f64 = self.count_rows_by_class(index)?.sum();
        Some(self.count_rows_by_class(index)?.nth(class)? / total).filter(|f| f.is_finite())
    }

    fn count_rows_by_class(&self, index: usize) -> Option<impl Iterator<Item = f64>> {
        let node_weight = self.tree.nodes()[index].weight;
        let count_class = move |(probability, &row_weight): (&f64, &f64)| {
            if row_weight > 0.0 { node_weight / row_weight * probability } else { 0.0 }
        };
        Some(self.tree.value(index).iter().zip(self.class_weights?).map(count_class))
    }
}

fn blends_training_rows(node: &Node, nodes: &[Node]) -> bool {
    let child_rows = nodes[node.children()].iter().map(|child| u64::from(child.rows));
    node.split.as_ref().is_some_and(|split| split.rule.missing == Missing::Blend)
        && child_rows.sum::<u64>() > node.rows.into()
}
