//! What was read from a table and what was decided about it, for people and as JSON.

use std::fmt::Write;

use bosket::data::Notation;
use bosket::export::number::percent;
use bosket::export::terminal::{column_width, inert, padded};
use bosket::table::{Remarks, Training};
use bosket::{Dataset, Task};
use serde_json::{Value, json};

use crate::input::{self, TrainingArgs};

/// A count with its noun.
pub fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

/// The first few items, and how many more there are.
pub fn some_of(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let shown = Vec::from_iter(items.by_ref().take(6)).join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

fn task_name(task: &Task) -> &'static str {
    if task.classes().is_some() { "classification" } else { "regression" }
}

/// The features that have gaps, those with the most first.
fn missing<'a>(data: &'a Dataset<'_>) -> Vec<(&'a str, usize)> {
    let features = data.frame().features().iter().zip(data.frame().columns());
    let gaps = features.map(|(feature, column)| (feature.name.as_str(), column.missing()));
    let mut gaps = Vec::from_iter(gaps.filter(|&(_, gaps)| gaps > 0));
    gaps.sort_by_key(|&(_, gaps)| std::cmp::Reverse(gaps));
    gaps
}

/// The classes with their shares of the rows, or just their number if there are many.
fn classes(data: &Dataset<'_>, labels: &[String]) -> String {
    let mut rows = vec![0; labels.len()];
    (0..data.rows()).for_each(|row| rows[data.target().value(row) as usize] += 1);
    let share = |rows: u32| percent(f64::from(rows) / data.rows() as f64);
    let shares = labels.iter().zip(rows).map(|(label, rows)| format!("{label} ({})", share(rows)));
    match &Vec::from_iter(shares)[..] {
        [only] => format!("only {only}"),
        [others @ .., last] if labels.len() <= 4 => format!("{} or {last}", others.join(", ")),
        _ => format!("{} classes", labels.len()),
    }
}

/// The columns that were left out, by reason.
fn left_out(training: &Training) -> String {
    let mut reasons = Vec::new();
    for out in &training.left_out {
        reasons.extend(Some(out.reason).filter(|reason| !reasons.contains(reason)));
    }
    let group = |reason| {
        let columns = training.left_out.iter().filter(|out| out.reason == reason);
        format!("{} ({reason})", some_of(columns.map(|out| out.column.clone())))
    };
    Vec::from_iter(reasons.into_iter().map(group)).join("; ")
}

/// The columns that were read as dates.
fn dates<'a>(data: &'a Dataset<'_>) -> Vec<&'a str> {
    let derived = data.frame().features().iter().filter(|feature| feature.derived.is_some());
    let mut columns = Vec::from_iter(derived.map(|feature| feature.column()));
    columns.dedup();
    columns
}

/// A line for each way in which cells were not taken as plain numbers or text.
fn readings(training: &Training) -> Vec<(String, &'static str)> {
    let schema = training.data.schema();
    let date = |column: &str| match schema.layout().and_then(|l| l.notations.get(column)) {
        Some(Notation::DayFirst) => format!("{column} (day first)"),
        Some(_) => format!("{column} (month first)"),
        None => column.to_owned(),
    };
    let dates = some_of(dates(&training.data).into_iter().map(date));
    let notations = schema.layout().into_iter().flat_map(|layout| &layout.notations);
    let commas = notations.filter(|(_, notation)| **notation == Notation::DecimalComma);
    let commas = some_of(commas.map(|(column, _)| column.clone()));
    let mut lines = Vec::new();
    lines.extend((!dates.is_empty()).then(|| format!("Dates:    {dates}")));
    lines.extend((!commas.is_empty()).then(|| format!("Decimal commas: {commas}")));
    lines.extend(training.remarks.iter().map(|Remarks { column, rows, first, .. }| {
        let (words, text, line) = (count(*rows, "word", "words"), &first.text, first.line);
        format!("Missing:  {words} in {column}, such as {text:?} on line {line}")
    }));
    lines.into_iter().map(|line| (line, "change with --categorical")).collect()
}

/// A line for each decision, with the option that changes it.
pub fn text(training: &Training, args: &TrainingArgs) -> String {
    let (data, target) = (&training.data, training.data.target());
    let mut lines = Vec::new();
    let rows = count(data.rows() + training.without_target, "row", "rows");
    let size = format!("{}: {rows}, {} columns", input::name(&args.table.data), training.columns);
    lines.push(match training.has_header {
        true => (size, ""),
        false => (size + ", no header", "change with --header"),
    });
    if let Some(sheet) = &training.sheet {
        lines.push((format!("Sheet:    {sheet}"), "change with --sheet"));
    }
    if training.titles > 0 {
        let titles = count(training.titles, "title row", "title rows");
        lines.push((format!("Skipped:  {titles} above the table"), ""));
    }
    if args.target.is_none() {
        lines.push((
            format!("Target:   {}, the last column", target.name()),
            "change with --target",
        ));
    }
    let labels = target.task().classes().map(|labels| format!(", {}", classes(data, labels)));
    let (task, labels) = (task_name(target.task()), labels.unwrap_or_default());
    lines.push((format!("Predicting {}: {task}{labels}", target.name()), "change with --task"));
    lines.extend(args.weight.iter().map(|weight| (format!("Weights:  {weight}"), "")));
    if !training.left_out.is_empty() {
        lines.push((format!("Left out: {}", left_out(training)), "restore with --keep"));
    }
    lines.extend(readings(training));
    if training.without_target > 0 {
        let rows = count(training.without_target, "row", "rows");
        lines.push((format!("Left out: {rows} without a target"), ""));
    }
    if let gaps @ [_, ..] = &missing(data)[..] {
        let gaps = gaps.iter().map(|(name, gaps)| format!("{name} {gaps}"));
        lines.push((format!("Missing:  {}", some_of(gaps)), ""));
    }

    let with_option = lines.iter().filter(|(_, option)| !option.is_empty());
    let width = column_width(with_option.map(|(line, _)| inert(line)));
    lines.iter().fold(String::new(), |mut text, (line, option)| {
        let line = format!("{}   {option}", padded(&inert(line), width));
        let _ = writeln!(text, "{}", line.trim_end());
        text
    })
}

/// The same facts as an object, to which each command adds its own.
pub fn json(training: &Training) -> Value {
    let (data, target) = (&training.data, training.data.target());
    let left_out = training.left_out.iter().map(|out| (&out.column, out.reason.to_string()));
    json!({
        "task": task_name(target.task()),
        "target": target.name(),
        "classes": target.task().classes(),
        "rows": data.rows(),
        "rows_without_target": training.without_target,
        "header": training.has_header,
        "features": Vec::from_iter(data.frame().features().iter().map(|feature| &feature.name)),
        "left_out": Value::from_iter(left_out),
        "dates": dates(data),
        "words_as_missing": Value::from_iter(training.remarks.iter().map(|r| (&r.column, r.rows))),
        "missing": Value::from_iter(missing(data)),
    })
}
