//! The conditions that one row meets on its way through a tree.

use anyhow::{Result, ensure};
use bosket::explain::{Turn, decision_path};
use bosket::export::number::{exact, percent};
use bosket::export::terminal::inert;
use bosket::export::{TreeView, Wording};
use bosket::{Frame, Model, Prediction};
use serde_json::json;

use crate::commands::show;
use crate::failure::Usage;
use crate::json;
use crate::output::Output;
use crate::scores::write_grid;

/// `row` counts from 1.
pub fn write(
    model: &Model,
    tree: Option<usize>,
    rows: &Frame<'_>,
    row: usize,
    as_json: bool,
    output: &Output<'_>,
) -> Result<()> {
    let count = rows.rows();
    ensure!(row <= count, Usage(format!("there is no row {row}: the table has {count}")));
    let (only, index) = (rows.select(&[row - 1])?, tree.unwrap_or(0));
    let turns = decision_path(model, index, &only, 0).map_err(|error| Usage(error.to_string()))?;
    show::note_first(model, tree);
    let (nodes, wording) = (model.members()[index].tree.nodes(), Wording::new(model.schema()));
    let children = Vec::from_iter(turns.iter().map(|turn| turn.child));
    let conditions = TreeView::new(model).tree(index)?.format_conditions(&children);
    let get_feature = |turn: &Turn| Some(nodes[turn.node].split.as_ref()?.rule.feature as usize);
    let steps = turns.iter().zip(conditions).filter_map(|(turn, condition)| {
        Some((turn, condition?, wording.value(get_feature(turn)?, turn.value)))
    });
    let prediction = model.predict(&only)?.iter().next().map(|prediction| match prediction {
        Prediction::Class { label, .. } => (label.to_owned(), json!(label)),
        Prediction::Number(number) => (exact(number), json::number(number)),
    });
    let (answer, prediction) = prediction.unwrap_or_default();
    if as_json {
        let path = Vec::from_iter(steps.map(|(Turn { child, depth, share, .. }, condition, value)| {
            json!({ "node": child, "depth": depth + 1, "condition": condition, "value": value, "share": share })
        }));
        let report = json!({ "row": row, "tree": index, "path": path, "prediction": prediction });
        return output.write(|out| json::write(out, &format!("{report}\n")));
    }
    let forks = turns.iter().any(|turn| turn.share < 1.0);
    let lines = steps.map(|(turn, condition, value)| {
        let indent = if forks { "  ".repeat(turn.depth.min(40)) } else { String::new() };
        let share = (turn.share < 1.0).then(|| format!("{} of the row", percent(turn.share)));
        let categories = get_feature(turn).and_then(|f| model.schema().features()[f].levels());
        let missing = if categories.is_some() { "missing or unseen" } else { "missing" };
        vec![indent + &condition, value.unwrap_or(missing.into()), share.unwrap_or_default()]
    });
    output.write(|out| {
        let top = vec!["condition".into(), format!("row {row}")];
        write_grid(out, [top].into_iter().chain(lines), false)?;
        writeln!(out, "\nThe model predicts {}.", inert(&answer))
    })
}
