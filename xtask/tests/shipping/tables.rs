//! Small tables and models for the tests of exports.

use bosket::data::{DatePart, Derived};
use bosket::model::{Missing, Node, Rule, Split, Test, Tree};
use bosket::{Cart, Column, Dataset, Frame, Model, Target};
use chrono::NaiveDateTime;

use crate::engines::Case;

pub fn build_numbers(values: impl IntoIterator<Item = f64>) -> Frame<'static> {
    Frame::new([("x", Vec::from_iter(values).into())]).unwrap()
}

pub fn build_singles(values: impl IntoIterator<Item = f32>) -> Frame<'static> {
    Frame::new([("x", Vec::from_iter(values).into())]).unwrap()
}

/// An empty text is a missing value.
pub fn build_categories<S: AsRef<str>>(values: impl IntoIterator<Item = S>) -> Frame<'static> {
    let values = values.into_iter().map(|value| Some(value).filter(|v| !v.as_ref().is_empty()));
    Frame::new([("x", Column::categorical(values))]).unwrap()
}

/// As in a table that was read from a file, the date itself keeps the name of its column.
pub fn name_date_part(column: &str, part: DatePart) -> String {
    match part {
        DatePart::Timestamp | DatePart::Day => column.into(),
        _ => format!("{column} {part:?}"),
    }
}

pub fn build_date_part(part: DatePart, microseconds: &[f64]) -> Frame<'static> {
    let values = Vec::from_iter(microseconds.iter().map(|&timestamp| part.extract(timestamp)));
    let derived = Derived { column: "x".into(), part };
    Frame::with_origins([(name_date_part("x", part), values.into(), Some(derived))]).unwrap()
}

/// Microseconds since 1970 of a text such as `2020-03-14T09:30:00`.
pub fn parse_timestamp(text: &str) -> f64 {
    text.parse::<NaiveDateTime>().unwrap().and_utc().timestamp_micros() as f64
}

/// An unpruned tree that predicts each row's index.
pub fn fit_row_indices(table: &Frame<'_>) -> Model {
    let target = Target::numbers("y", (0..table.rows()).map(|row| row as f64));
    Cart::new().fit(&Dataset::new(table.view(), target).unwrap()).unwrap()
}

/// [`fit_row_indices`], with its training rows.
pub fn build_indexing_case(name: &str, table: &Frame<'_>) -> Case {
    Case::new(name, fit_row_indices(table), table)
}

/// A regression model of the features of `table`, whose leaves predict their node indices. The
/// children of each split are the next unassigned nodes.
pub fn build_model(table: &Frame<'_>, splits: Vec<(usize, Rule, u32)>) -> Model {
    let mut nodes = vec![Node::leaf(1, 1.0, 0.0)];
    for (node, rule, children) in splits {
        nodes[node].split = Some(Split { rule, first_child: nodes.len() as u32, children });
        nodes.extend((0..children).map(|_| Node::leaf(1, 1.0, 0.0)));
    }
    let values = (0..nodes.len()).map(|node| node as f64).collect();
    let data = Dataset::new(table.view(), Target::numbers("y", vec![0.0; table.rows()])).unwrap();
    Model::from_tree(data.schema(), Tree::new(nodes, values).unwrap()).unwrap()
}

/// A model with one leaf for each category of `table`, and a last one for all other values.
pub fn build_category_model(table: &Frame<'_>) -> Model {
    let count = table.features()[0].levels().unwrap().len() as u32;
    let test = Test::Among((0..count).map(f64::from).collect());
    let rule = Rule { feature: 0, test, missing: Missing::Learned(count) };
    build_model(table, vec![(0, rule, count + 1)])
}
