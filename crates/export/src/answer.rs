//! What a node answers, and on how many rows, in words.

use bosket_model::{Link, Model, Tree, best_class};

use crate::counts::RowCounts;
use crate::number;

pub(crate) struct Answers<'a> {
    tree: &'a Tree,
    /// `None` unless there is a value for each class.
    pub classes: Option<&'a [String]>,
    /// Whether those values are shares of the rows, rather than a vote.
    has_shares: bool,
    /// The least value in the tree, and the greatest.
    pub range: [f64; 2],
    counts: RowCounts<'a>,
}

impl<'a> Answers<'a> {
    pub fn new(model: &'a Model, tree: &'a Tree) -> Self {
        let classes = model.schema().task().classes();
        let classes = classes.filter(|all| all.len() == tree.width());
        let has_shares = classes.is_some() && model.link() == Link::Identity;
        let values = || tree.values().iter().copied();
        let range = [values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max)];
        Self { tree, classes, has_shares, range, counts: RowCounts::new(model, tree) }
    }

    /// The class or the number.
    pub fn answer(&self, node: usize) -> String {
        let values = self.tree.value(node);
        match self.classes {
            Some(classes) => classes[best_class(values) as usize].clone(),
            None => Vec::from_iter(values.iter().map(|&value| self.rounded(value))).join(", "),
        }
    }

    /// Whether class probabilities and weights differ from fractions of the training rows.
    pub fn is_weighted(&self) -> bool {
        self.counts.is_weighted
    }

    /// Each class but the predicted one that has a probability at a node.
    pub fn list_other_classes(&self, node: usize) -> impl Iterator<Item = (&String, f64)> {
        let values = self.tree.value(node);
        let classes = self.classes.filter(|_| self.has_shares).unwrap_or_default();
        let predicted = best_class(values) as usize;
        let classes = classes.iter().zip(values.iter().copied()).enumerate();
        classes.filter(move |&(class, (_, p))| class != predicted && p > 0.0).map(|pair| pair.1)
    }

    /// The fractions of a node's rows and of its weight that have the predicted class. The first
    /// is `None` if it is unknown, and the second if the rows have no weights.
    fn get_confidences(&self, node: usize) -> [Option<String>; 2] {
        if !self.has_shares || self.tree.nodes()[node].rows == 0 {
            return [None, None];
        }
        let values = self.tree.value(node);
        let class = best_class(values) as usize;
        let weighted = self.is_weighted().then_some(values[class]);
        [self.counts.get_class_fraction(node, class), weighted].map(|f| f.map(number::percent))
    }

    fn format_count(&self, node: usize) -> String {
        let count = self.counts.count_rows(node);
        number::within(count, (count / 2.0).min(0.0501))
    }

    fn format_rows(&self, node: usize) -> String {
        let count = self.format_count(node);
        format!("{count} {}", if count == "1" { "row" } else { "rows" })
    }

    /// The training rows of a node, and the fraction of them that has the predicted class.
    pub fn support(&self, node: usize) -> String {
        let [confidence, weighted_confidence] = self.get_confidences(node);
        let mut text = match confidence {
            Some(fraction) => format!("{fraction:>4} of {}", self.format_count(node)),
            None => self.format_rows(node),
        };
        text.extend(weighted_confidence.map(|fraction| format!(" (weighted {fraction})")));
        text
    }

    /// The support and confidence of the rule for a node.
    pub fn format_rule_statistics(&self, node: usize) -> String {
        let [confidence, weighted_confidence] = self.get_confidences(node);
        let format_ratio = |part: f64, total: f64| {
            number::percent(if node == 0 { 1.0 } else { part / total.max(f64::MIN_POSITIVE) })
        };
        let support = format_ratio(self.counts.count_rows(node), self.counts.count_rows(0));
        let mut text = format!("support {support} ({})", self.format_rows(node));
        text.extend(confidence.map(|fraction| format!(", confidence {fraction}")));
        if self.is_weighted() {
            let nodes = self.tree.nodes();
            text += &format!(
                "; weighted support {}",
                format_ratio(nodes[node].weight, nodes[0].weight)
            );
        }
        text.extend(
            weighted_confidence.map(|fraction| format!(", weighted confidence {fraction}")),
        );
        text
    }

    /// About four digits, but all of the whole part, and more where the values lie close together.
    pub fn rounded(&self, value: f64) -> String {
        let margin = (value.abs().min(self.range[1] - self.range[0]) / 2000.0).min(0.5001);
        number::within(value, margin.max(value.abs() * 1e-14))
    }
}
