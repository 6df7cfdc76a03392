//! The SHAP values of each row of a table.

use std::io::{self, Write};

use anyhow::Result;
use bosket::explain::Shap;
use bosket::export::number::exact;
use bosket::model::Link;
use bosket::{Frame, Model, Prediction};
use ndarray::{ArrayView2, Axis};
use serde_json::{Value, json};

use crate::failure::{Usage, tell};
use crate::json;
use crate::output::Output;
use crate::spreadsheet::{CellFormatter, EscapedCells};
use crate::summary::some_of;

/// Rows are explained and written in batches of about this many values, to bound the memory.
const BATCH: usize = 1 << 20;

/// The class to explain, or `None` for the one that each row is given.
pub fn class(model: &Model, name: Option<&str>) -> Result<Option<usize>, Usage> {
    let classes = model.schema().task().classes().unwrap_or_default();
    let Some(name) = name else { return Ok((classes.len() == 2).then_some(1)) };
    classes.iter().position(|class| class == name).map(Some).ok_or_else(|| {
        Usage(match some_of(classes.iter().cloned()) {
            _ if classes.is_empty() => {
                "--class needs classes, but this model predicts a number".into()
            }
            known => format!("the model has no class `{name}`, only {known}"),
        })
    })
}

/// What the values add up to.
fn scale(model: &Model) -> &'static str {
    match (model.link(), model.schema().task().classes()) {
        (Link::Exp, _) => "logarithm",
        (Link::Softmax, _) => "log-odds",
        (_, Some(_)) => "probability",
        (_, None) => "prediction",
    }
}

/// Calls `write` with each row's number, prediction and values by feature and class.
fn for_rows(
    (model, shap, rows): (&Model, &Shap<'_>, &Frame<'_>),
    mut write: impl FnMut(usize, Prediction<'_>, ArrayView2<'_, f64>) -> io::Result<()>,
) -> io::Result<()> {
    let step = (BATCH / (model.schema().features().len() * shap.base().len())).max(32);
    for first in (0..rows.rows()).step_by(step) {
        let explain = || {
            let batch = rows.select(&Vec::from_iter(first..rows.rows().min(first + step)))?;
            anyhow::Ok((model.predict(&batch)?, shap.values(&batch)?))
        };
        let (predictions, values) = explain().map_err(io::Error::other)?;
        for ((row, prediction), values) in
            (first..).zip(predictions.iter()).zip(values.outer_iter())
        {
            write(row, prediction, values)?;
        }
    }
    Ok(())
}

pub fn write_csv(
    model: &Model,
    shap: &Shap<'_>,
    rows: &Frame<'_>,
    class: Option<usize>,
    formatter: CellFormatter,
    output: &Output<'_>,
) -> Result<()> {
    if model.link() != Link::Identity {
        tell("note", &format!("the base and the contributions add up to the {}", scale(model)));
    }
    let labels = formatter.format_labels(model.schema().task().classes().unwrap_or_default());
    let mut columns = vec!["prediction".to_owned()];
    columns.extend((!labels.is_empty()).then(|| "class".to_owned()));
    columns.push("base".to_owned());
    columns.extend(model.schema().features().iter().map(|feature| feature.name.clone()));
    let mut escapes = EscapedCells::default();
    output.write(|out: &mut dyn Write| {
        write!(out, "{}", formatter.format_header(&columns, &mut escapes))?;
        for_rows((model, shap, rows), |_, prediction, values| {
            let explained = match prediction {
                Prediction::Number(number) => write!(out, "\n{}", exact(number)).map(|()| 0),
                Prediction::Class { code, .. } => {
                    let class = class.unwrap_or(code as usize);
                    let [predicted, explained] = [code as usize, class].map(|code| {
                        escapes.merge(&labels[code].1);
                        &labels[code].0
                    });
                    write!(out, "\n{predicted},{explained}").map(|()| class)
                }
            }?;
            let numbers = [&shap.base()[explained]].into_iter().chain(values.column(explained));
            numbers.into_iter().try_for_each(|&number| write!(out, ",{}", exact(number)))
        })?;
        writeln!(out)
    })?;
    escapes.warn_if_any();
    Ok(())
}

pub fn write_json(
    model: &Model,
    shap: &Shap<'_>,
    rows: &Frame<'_>,
    output: &Output<'_>,
) -> Result<()> {
    let classes = model.schema().task().classes();
    let by_class =
        |numbers: Vec<f64>| if classes.is_some() { json!(numbers) } else { json!(numbers[0]) };
    let features = Vec::from_iter(model.schema().features().iter().map(|feature| &feature.name));
    let (base, scale) = (by_class(shap.base().to_vec()), scale(model));
    let head = json!({ "features": features, "classes": classes, "scale": scale, "base": base });
    output.write(|out| {
        // The rows go inside the same object, as they come.
        let mut head = head.to_string();
        head.pop();
        json::write(out, &(head + ",\"contributions\":["))?;
        for_rows((model, shap, rows), |row, _, values| {
            let values: Value = values.axis_iter(Axis(0)).map(|v| by_class(v.to_vec())).collect();
            write!(out, "{}{values}", if row == 0 { "" } else { "," })
        })?;
        writeln!(out, "]}}")
    })
}
