//! What a model remembers of its fit, for people and as JSON.

use std::io::{self, Write};

use bosket::export::TreeView;
use bosket::export::number::{exact, percent};
use bosket::export::terminal::inert;
use bosket::model::best_class;
use bosket::{Model, Notes};
use serde_json::Value;

use crate::json;
use crate::scores::{brief, rough, write_grid};
use crate::summary::count;

/// The scores and texts, by name.
pub fn json(notes: &Notes) -> Value {
    let scores = notes.scores.iter().map(|(name, &score)| (name, json::number(score)));
    scores.chain(notes.texts.iter().map(|(name, text)| (name, text.as_str().into()))).collect()
}

/// Integers in full, and others to a few digits. An alpha is exact, because users pass it back.
fn format_note(name: &str, number: f64) -> String {
    let is_integer = number.fract() == 0.0 && number.abs() < 1e15;
    if is_integer || name == "alpha" { exact(number) } else { brief(number) }
}

/// The prefix of a metric that was computed with the training weights.
fn get_weight_label(model: &Model) -> &'static str {
    if TreeView::new(model).is_weighted() { "weighted " } else { "" }
}

/// A column's name, with the metric of a loss in the pruning table.
fn format_heading(model: &Model, table: &str, column: &str) -> String {
    let note = match (table, column) {
        ("pruning", "training_loss") => "risk",
        ("pruning", "held_out_loss") => "loss",
        _ => return column.to_owned(),
    };
    // Format 1 files do not name their risk.
    let metric = model.notes().texts.get(note).map_or("pruning risk", String::as_str);
    format!("{column} ({}{metric})", get_weight_label(model))
}

fn write_facts(out: &mut dyn Write, notes: &Notes) -> io::Result<()> {
    let scores =
        notes.scores.iter().map(|(name, &score)| vec![name.clone(), format_note(name, score)]);
    let texts = notes.texts.iter().map(|(name, text)| vec![name.clone(), text.clone()]);
    write_grid(out, scores.chain(texts), false)
}

/// Everything, tables included.
pub fn write_all(out: &mut dyn Write, model: &Model) -> io::Result<()> {
    let notes = model.notes();
    if *notes == Notes::default() {
        return writeln!(out, "The model has no notes on its fit.");
    }
    write_facts(out, notes)?;
    for (name, columns) in &notes.tables {
        writeln!(out, "\n{}:", inert(name))?;
        let classes = model.schema().task().classes().filter(|_| name == "class_weights");
        let mut headings = Vec::from_iter(classes.map(|_| "class".to_owned()));
        headings.extend(columns.iter().map(|(column, _)| format_heading(model, name, column)));
        let format_row = |row: usize| {
            let class = classes.map(|classes| classes.get(row).cloned());
            let numbers = columns.iter().map(|(column, numbers)| {
                numbers.get(row).map(|&number| format_note(column, number))
            });
            class.into_iter().chain(numbers).map(Option::unwrap_or_default).collect()
        };
        let row_count = columns.iter().map(|(_, numbers)| numbers.len()).max().unwrap_or(0);
        write_grid(out, [headings].into_iter().chain((0..row_count).map(format_row)), false)?;
    }
    Ok(())
}

/// The lines for the screen of `fit`.
pub fn write_summary(out: &mut dyn Write, model: &Model) -> io::Result<()> {
    match pruning(model) {
        Some(lines) => lines.iter().try_for_each(|line| writeln!(out, "{}", inert(line))),
        None if model.is_single_tree() => Ok(()),
        None => write_facts(out, model.notes()),
    }
}

/// How a tree whose size was cross-validated scored, beside its root alone.
fn pruning(model: &Model) -> Option<[String; 2]> {
    let Notes { scores, texts, .. } = model.notes();
    let (&loss, &error) = (scores.get("cv_loss")?, scores.get("cv_standard_error")?);
    let (root, value) = (&model.tree().nodes()[0], model.tree().value(0));
    let (score, answer, baseline) = match (model.schema().task().classes(), texts.get("loss")?) {
        (Some(classes), _) => {
            let class = best_class(value) as usize;
            let score = format!("accuracy {} ± {:.1}", percent(1.0 - loss), 100.0 * error);
            (score, classes[class].clone(), percent(value[class]))
        }
        (None, name) if name == "squared_error" && root.impurity > 0.0 => {
            let (r2, error) = (1.0 - loss / root.impurity, error / root.impurity);
            (format!("R² {r2:.3} ± {error:.3}"), brief(value[0]), "0".to_owned())
        }
        (None, name) => {
            let (name, error) = (name.replace('_', " "), rough(error));
            (format!("{name} {} ± {error}", brief(loss)), brief(value[0]), brief(root.impurity))
        }
    };
    let weight_label = get_weight_label(model);
    let grown = count(*scores.get("grown_leaves")? as usize, "leaf", "leaves");
    Some([
        format!(
            "Cross-validated {weight_label}{score}; always answering {answer} gives {baseline}."
        ),
        format!(
            "That score also chose the size (bosket cv gives a fair one); --prune none keeps {grown}."
        ),
    ])
}
