//! Warnings that a fit may be worth less than it seems.

use bosket::table::{self, Caution};
use bosket::{Dataset, Metric, Model};

use crate::failure::{shell_word, tell};
use crate::scores::brief;

/// How many of a table's cautions are spelled out.
const SHOWN: usize = 8;
const NO_BETTER: &str = "does not beat the baseline of always giving one answer";

pub fn about_table(data: &Dataset<'_>) {
    let cautions = table::cautions(data);
    for caution in cautions.iter().take(SHOWN) {
        let advice = match caution {
            Caution::Giveaway(column) => {
                format!("; if new rows will not have it, pass --drop {}", shell_word(column))
            }
            _ => String::new(),
        };
        tell("warning", &format!("{caution}{advice}"));
    }
    if cautions.len() > SHOWN {
        tell("warning", &format!("there are {} more like these", cautions.len() - SHOWN));
    }
}

/// Warns of a model without a split, and of a single tree that lost in the cross-validation that
/// chose its size.
pub fn about_model(model: &Model, learner: &str) {
    if !model.is_single_tree() {
        if model.used_features().is_empty() {
            let advice = if learner == "boost" { "; try a smaller --min-samples-leaf" } else { "" };
            tell("warning", &format!("the model has no split, so it {NO_BETTER}{advice}"));
        }
        return;
    }
    let (tree, notes) = (model.tree(), model.notes());
    let baseline = match model.schema().task().classes() {
        Some(_) => 1.0 - tree.value(0).iter().copied().fold(0.0, f64::max),
        None => tree.nodes()[0].impurity,
    };
    let loses = notes.scores.get("cv_loss").is_some_and(|&loss| loss >= baseline);
    if loses || model.leaves() == 1 {
        tell("warning", &format!("the tree {NO_BETTER}"));
    }
}

/// Warns if `score` is no better than `baseline` by more than rounding error.
pub fn warn_if_below_baseline(metric: Metric, score: f64, baseline: f64) {
    let improvement = if metric.is_loss() { baseline - score } else { score - baseline };
    let unit = if metric.is_loss() { baseline.abs() } else { 1.0 };
    if improvement <= 1e-12 * unit {
        let (score, baseline) = (brief(score), brief(baseline));
        tell("warning", &format!("the model {NO_BETTER}: {metric} {score} against {baseline}"));
    }
}
