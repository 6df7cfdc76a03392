//! Numbers, rules and trees as the fixtures write them.

use bosket::data::Schema;
use bosket::model::{Model, Rule, Test, best_class};

/// Without trailing zeros.
pub fn rounded(number: f64, decimals: usize) -> String {
    let text = format!("{number:.decimals$}");
    let trimmed =
        if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    trimmed.to_owned()
}

pub fn rule(rule: &Rule, schema: &Schema, decimals: usize) -> String {
    let feature = &schema.features()[rule.feature as usize];
    let name = &feature.name;
    match (&rule.test, feature.levels()) {
        (Test::AtMost { threshold, .. }, _) => {
            format!("{name} <= {}", rounded(*threshold, decimals))
        }
        (Test::Equals(level), Some(levels)) => format!("{name} == {}", levels[*level as usize]),
        (Test::EachLevel, Some(levels)) => format!("{name} is {}", levels.join("/")),
        (test, _) => format!("{name} {test:?}"),
    }
}

/// The root's rule, or the whole tree if that is one leaf.
pub fn root(model: &Model, decimals: usize) -> String {
    match &model.tree().nodes()[0].split {
        Some(split) => rule(&split.rule, model.schema(), decimals),
        None => tree(model, decimals),
    }
}

/// `(test: left | right)`, where a leaf is its class or number.
pub fn tree(model: &Model, decimals: usize) -> String {
    let (tree, schema) = (model.tree(), model.schema());
    let mut texts = vec![String::new(); tree.nodes().len()];
    // Children come after their parent, so they are written first.
    for (index, node) in tree.nodes().iter().enumerate().rev() {
        texts[index] = match (&node.split, schema.task().classes()) {
            (Some(split), _) => {
                let test = rule(&split.rule, schema, decimals);
                format!("({test}: {})", texts[node.children()].join(" | "))
            }
            (None, Some(classes)) => classes[best_class(tree.value(index)) as usize].clone(),
            (None, None) => rounded(tree.value(index)[0], decimals),
        };
    }
    texts.swap_remove(0)
}
