//! Ten credit scores: every cut at the root, and the full regression tree.

use anyhow::{Context, Result};
use bosket::criteria::{Moments, RegressionCriterion, SquaredError};
use bosket::data::Dataset;
use bosket::learn::Cart;
use bosket::table::TaskKind;

use super::{Sheet, notation};

pub fn compute(sheet: &mut Sheet) -> Result<()> {
    let data = sheet.table("credit_scores.csv", "score", TaskKind::Regress)?;
    let (schema, candidates) = (data.schema(), Cart::new().splits(&data)?);
    for (index, feature) in schema.features().iter().enumerate() {
        let (name, column) = (&feature.name, &data.frame().columns()[index]);
        let mut rows = Vec::from_iter(0..data.rows());
        rows.sort_by(|&a, &b| column.value(a).total_cmp(&column.value(b)));
        let offers = Vec::from_iter(candidates.iter().filter(|c| c.rule.feature as usize == index));
        let mut not_offered = Vec::new();
        for place in 1..rows.len() {
            let (key, (left, right)) =
                (format!("squared_error.{name}.{place}"), rows.split_at(place));
            sheet.number(&key, squared_error(&data, left) + squared_error(&data, right));
            match offers.iter().find(|offer| offer.left_rows == place) {
                Some(offer) => sheet.number(&key, offer.total),
                None => not_offered.push(place),
            }
        }
        sheet.text(&format!("not_offered.{name}"), list(not_offered));

        if name == "income" {
            sheet.text("rows_by_income", list(rows.iter().map(|row| row + 1)));
            let first = offers.first().context("income has no cut")?;
            sheet.text(
                "first_income_cut.rule",
                notation::rule(&first.rule, &schema, sheet.decimals),
            );
            let (left, right) = rows.split_at(first.left_rows);
            sheet.number("first_income_cut.means.1", mean(&data, left)?);
            sheet.number("first_income_cut.means.2", mean(&data, right)?);
        }
    }
    let model = Cart::new().fit(&data)?;
    let root = &model.tree().nodes()[0];
    sheet.number("root_squared_error", root.weight * root.impurity);
    sheet.text("root_split", notation::root(&model, sheet.decimals));
    sheet.text("full_tree", notation::tree(&model, sheet.decimals));
    Ok(())
}

fn squared_error(data: &Dataset<'_>, rows: &[usize]) -> f64 {
    let targets = Vec::from_iter(rows.iter().map(|&row| data.target().value(row)));
    let moments = Moments::from_targets(&SquaredError, &targets);
    rows.len() as f64 * SquaredError.impurity(&moments)
}

/// What a leaf that holds these rows answers.
fn mean(data: &Dataset<'_>, rows: &[usize]) -> Result<f64> {
    Ok(Cart::new().fit(&data.select(rows)?)?.tree().value(0)[0])
}

fn list(numbers: impl IntoIterator<Item = usize>) -> String {
    let words = numbers.into_iter().map(|number| number.to_string());
    words.reduce(|list, word| format!("{list} {word}")).unwrap_or_else(|| "none".to_owned())
}
