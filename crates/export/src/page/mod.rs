//! One HTML file on a whole model, which loads nothing else.

mod curve;

use bosket_model::Model;

use crate::markup::escape;
use crate::number::brief;
use crate::{TreeView, number, picture};

/// A page opens at a size that fits a screen, and holds what a browser can fold without delay.
const OPENED_LEAVES: usize = 12;
const HELD_LEAVES: usize = 1000;
const HELD_TREES: usize = 5;
const LISTED_FEATURES: usize = 12;

/// Even if some text did escape, it could reach nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub(crate) fn write(view: &TreeView<'_>) -> String {
    let model = view.model;
    let (target, count) = (escape(model.schema().target()), model.members().len());
    let chosen = view.index.map_or(0..count.min(HELD_TREES), |tree| tree..tree + 1);
    let trees = chosen.clone().map(|index| {
        let view = TreeView { index: Some(index), ..*view };
        let held = view.max_leaves.unwrap_or(0).max(HELD_LEAVES / chosen.len());
        let held = TreeView { max_depth: None, max_leaves: None, ..view }.opened(held);
        let opened = view.opened(if view.max_depth.is_some() { HELD_LEAVES } else { OPENED_LEAVES });
        let opened = Vec::from_iter(held.iter().zip(opened).map(|(&held, open)| held && open));
        let svg = picture::svg(&view, &held, &opened);
        let name = if count == 1 { "The tree".into() } else { format!("Tree {index}") };
        let open = if index == chosen.start { " open" } else { "" };
        format!("<details{open}><summary>{name}</summary><div class=\"scroll\">\n{svg}</div></details>\n")
    });
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Predicting {target}</title>
<style>
{style}</style>
</head>
<body>
<h1>Predicting {target}</h1>
<dl>
{facts}</dl>
<div class="panels">
{importances}{curves}</div>
{trees}<script>
{script}</script>
</body>
</html>
"#,
        style = include_str!("style.css"),
        facts = facts(model),
        importances = importances(model),
        curves = curve::sections(model),
        trees = String::from_iter(trees),
        script = include_str!("fold.js"),
    )
}

/// The name of a metric of the fit, which says whether it was weighted.
fn label_metric(model: &Model, metric: &str) -> String {
    let prefix = if TreeView::new(model).is_weighted() { "weighted " } else { "" };
    format!("{prefix}{}", metric.replace('_', " "))
}

/// The metric by which pruning scored the held-out rows.
fn name_held_out_loss(model: &Model) -> String {
    label_metric(model, model.notes().texts.get("loss").map_or("loss", String::as_str))
}

/// The model's size, and the scores and texts of its notes.
fn facts(model: &Model) -> String {
    let (notes, members) = (model.notes(), model.members());
    let depth = members.iter().map(|member| member.tree.depth()).max().unwrap_or(0);
    let mut facts = Vec::new();
    if let Some(loss) = notes.scores.get("cv_loss") {
        let error = notes.scores.get("cv_standard_error").copied().unwrap_or(0.0);
        let (name, score) = match model.schema().task().classes() {
            Some(_) => (
                label_metric(model, "accuracy"),
                format!("{} ± {:.1}", number::percent(1.0 - loss), 100.0 * error),
            ),
            None => (name_held_out_loss(model), format!("{} ± {}", brief(*loss), brief(error))),
        };
        facts.push((format!("cross-validated {name}, which also chose the size"), score));
    }
    facts.extend((members.len() > 1).then(|| ("trees".into(), members.len().to_string())));
    facts.push(("leaves".into(), model.leaves().to_string()));
    facts.push(("depth".into(), depth.to_string()));
    let used = format!("{} of {}", model.used_features().len(), model.schema().features().len());
    facts.push(("features used".into(), used));
    // Users pass an alpha back as a parameter, where a rounded one can select another subtree.
    let scores = notes.scores.iter().map(|(name, &score)| {
        (name, if name == "alpha" { number::exact(score) } else { brief(score) })
    });
    let noted = scores.chain(notes.texts.iter().map(|(name, text)| (name, text.replace('_', " "))));
    let noted = noted.filter(|(name, _)| !name.starts_with("cv_"));
    facts.extend(
        noted.map(|(name, value)| (name.replace("oob", "out-of-bag").replace('_', " "), value)),
    );
    let tile = |(name, value): &(String, String)| {
        format!("<div><dt>{}</dt><dd>{}</dd></div>\n", escape(name), escape(value))
    };
    facts.iter().map(tile).collect()
}

fn importances(model: &Model) -> String {
    let mut ranked = Vec::from_iter(model.schema().features().iter().zip(model.importances()));
    ranked.retain(|&(_, share)| share > 0.0);
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let Some(&(_, top)) = ranked.first() else { return String::new() };
    let rest = ranked.split_off(ranked.len().min(LISTED_FEATURES));
    let others = (format!("{} more", rest.len()), rest.iter().map(|other| other.1).sum::<f64>());
    let listed = ranked.iter().map(|&(feature, share)| (feature.name.clone(), share));
    let rows = listed.chain((!rest.is_empty()).then_some(others)).map(|(name, share)| {
        let length = 100.0 * (share / top).min(1.0);
        let (name, share) = (escape(&name), escape(&number::percent(share)));
        format!("<tr><th>{name}<td><div style=\"width:{length:.1}%\"></div><td>{share}\n")
    });
    format!(
        "<section><h2>Importances</h2><p>Each feature's share of the impurity removed.</p>\n\
         <table>\n{}</table></section>\n",
        String::from_iter(rows)
    )
}
