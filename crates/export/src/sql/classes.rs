//! The outer stages of a query for classes: from each class's score to the best of them.

use bosket_model::{Link, Model, TIE, best_class, correct_probabilities};

use super::case::Cases;
use super::syntax::{Query, chain, double, name, number, text};
use super::{Sql, score};
use crate::ExportError;
use crate::guard::{blends, settled};

/// The engines share no function for the greatest of several values, and comparing them in pairs
/// takes the square of their number. More than this many go through heats.
pub(super) const HEAT: usize = 32;

impl Sql {
    pub(super) fn classify(
        &self,
        model: &Model,
        classes: &[String],
        cases: &Cases<'_>,
        rows: Query,
    ) -> Result<Query, ExportError> {
        let probability_names = self.name_probabilities(model);
        let shares = |values: Vec<String>| {
            let named = values.into_iter().zip(&probability_names);
            named.map(|(value, column)| format!("{value} AS {}", name(column)))
        };
        if is_by_leaf(model) {
            let tree = model.tree();
            let codes = settled(tree, |leaf| best_class(tree.value(leaf)));
            let class = cases.case(tree, &codes, |code| text(&classes[code as usize]));
            let mut corrected = tree.values().to_vec();
            corrected.chunks_mut(classes.len()).for_each(correct_probabilities);
            let probabilities = (0..probability_names.len()).map(|class| {
                cases.number(tree, &settled(tree, |leaf| corrected[leaf * classes.len() + class]))
            });
            let probabilities = probabilities.collect::<Result<_, _>>()?;
            return Ok(rows.select(&self.outputs(&class, shares(probabilities))));
        }

        let scores = (0..classes.len()).map(|class| score(model, class, cases));
        let (columns, scores) = numbered("_score", scores.collect::<Result<Vec<_>, _>>()?);
        let mut query = rows.select(&[self.kept(|alias, _| alias), columns].concat());
        let (mut leaders, mut prefix) = (scores.clone(), String::from("_top"));
        while leaders.len() > 1 {
            let (columns, winners) = numbered(&prefix, leaders.chunks(HEAT).map(greatest));
            (query, leaders, prefix) = (query.extend(columns), winners, prefix + "_");
        }
        let (top, is_softmax) = (&leaders[0], model.link() == Link::Softmax);
        let slack = if is_softmax { number(TIE) } else { format!("{} * ABS({top})", number(TIE)) };
        let is_tied = |score: &str| format!("{score} >= {top} - {slack}");
        let whens = (scores.iter().zip(classes))
            .map(|(score, class)| format!("\n    WHEN {} THEN {}", is_tied(score), text(class)));
        let class = format!("CASE{}\n  END", String::from_iter(whens));
        // Tied classes get equal probabilities, so that the prediction is the first maximum.
        if !is_softmax || !self.probabilities {
            let clamp =
                |x: &str| format!("CASE WHEN {x} > 1 THEN 1 WHEN {x} < 0 THEN 0 ELSE {x} END");
            let probabilities = scores.iter().map(|score| {
                format!(
                    "CASE WHEN {} THEN {} ELSE {} END",
                    is_tied(score),
                    clamp(top),
                    clamp(score)
                )
            });
            return Ok(query.select(&self.outputs(&class, shares(probabilities.collect()))));
        }
        // To PostgreSQL, an underflow is an error.
        let odds = scores.iter().map(|score| {
            let (is_tied, difference) = (is_tied(score), format!("{score} - {top}"));
            format!("CASE WHEN {is_tied} THEN 1 WHEN {difference} > -700 THEN EXP({difference}) ELSE 0 END")
        });
        let odds = odds.map(|odds| double(&odds));
        let (columns, odds) = numbered("_odds", odds);
        let total = format!("{} AS _total", chain(odds.clone(), " + "));
        let values = odds.iter().map(|odds| format!("{odds} / _total")).collect();
        Ok(query.extend(columns).extend(vec![total]).select(&self.outputs(&class, shares(values))))
    }
}

/// Whether the one leaf that a row reaches settles its class.
pub(super) fn is_by_leaf(model: &Model) -> bool {
    model.is_single_tree() && !blends(model.tree())
}

/// Columns for some expressions, and their names.
fn numbered(prefix: &str, values: impl IntoIterator<Item = String>) -> (Vec<String>, Vec<String>) {
    let column =
        |(index, value)| (format!("{value} AS {prefix}{index}"), format!("{prefix}{index}"));
    values.into_iter().enumerate().map(column).unzip()
}

fn greatest(columns: &[String]) -> String {
    let whens = (1..columns.len()).map(|next| {
        let column = &columns[next - 1];
        let wins = columns[next..].iter().map(|other| format!("{column} >= {other}"));
        format!(" WHEN {} THEN {column}", chain(wins.collect(), " AND "))
    });
    match columns {
        [only] => only.clone(),
        _ => format!("CASE{} ELSE {} END", String::from_iter(whens), columns[columns.len() - 1]),
    }
}
