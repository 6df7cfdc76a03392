//! The cards in the language of Graphviz.

use super::card::cards;
use crate::TreeView;
use crate::answer::Answers;
use crate::guard::blends;

pub(crate) fn dot(view: &TreeView<'_>, opened: &[bool]) -> String {
    let cards = cards(view, &Answers::new(view.model, &view.member().tree), opened);
    let mut dot = String::from(
        "digraph tree {
  rankdir=LR; ordering=out;
  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=12];
  edge [arrowhead=none, fontname=Helvetica, fontsize=10];
",
    );
    let missing_label = match blends(&view.member().tree) {
        true => ", label=\"part of missing\"",
        false => ", label=missing",
    };
    for card in &cards {
        let mut lines = card.lines.clone();
        lines.push(format!("→ {}, {}", card.answer, card.support));
        lines.extend(
            (card.leaves > 1 && !opened[card.node]).then(|| format!("… {} leaves", card.leaves)),
        );
        let label = Vec::from_iter(lines.iter().map(|line| escape(line))).join("\\n");
        let (node, colour, tint) = (card.node, card.colour.line(), card.colour.tint());
        dot +=
            &format!("  {node} [label=\"{label}\", color=\"{colour}\", fillcolor=\"{tint}\"];\n");
        if let Some(parent) = card.parent {
            let (parent, thickness) = (cards[parent].node, (16.0 * card.weight).max(0.8));
            let missing = if card.takes_missing { missing_label } else { "" };
            dot += &format!(
                "  {parent} -> {node} [color=\"{colour}80\", penwidth={thickness:.1}{missing}];\n"
            );
        }
    }
    dot + "}\n"
}

/// Graphviz reads entities in a label, as well as backslashes.
fn escape(line: &str) -> String {
    line.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}
