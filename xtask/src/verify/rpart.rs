//! Boston housing and kyphosis: the tables that rpart prints for cross-validated pruning.

use anyhow::{Context, Result};
use bosket::table::TaskKind;
use bosket::{Cart, Dataset, Progress, Prune, Risk};

use super::{Sheet, notation};

pub fn compute(sheet: &mut Sheet) -> Result<()> {
    let cart = Cart::new()
        .min_samples_split(sheet.given::<usize>("min_samples_split")?)
        .min_samples_leaf(sheet.given::<usize>("min_samples_leaf")?);
    let decimals = sheet.given("error_decimals")?;
    let error = |relative| notation::rounded(relative, decimals);

    let boston = sheet.table("boston.csv", "MEDV", TaskKind::Regress)?;
    for (place, [cp, splits, training, held_out, spread]) in
        (1..=7).zip(table(sheet, &cart, &boston)?)
    {
        sheet.number(&format!("boston.cp.{place}"), cp);
        sheet.number(&format!("boston.splits.{place}"), splits);
        sheet.text(&format!("boston.error.{place}"), error(training));
        sheet.text(&format!("boston.cv_error.{place}"), error(held_out));
        sheet.number(&format!("boston.standard_error.{place}"), spread);
    }

    let kyphosis = sheet.table("kyphosis.csv", "Kyphosis", TaskKind::Classify)?;
    let cart = cart.prune_risk(Risk::Error);
    let tree = notation::tree(&cart.fit(&kyphosis)?, decimals);
    sheet.text("kyphosis.root_split", tree.split(['(', ':']).nth(1).unwrap_or_default());
    for (place, [cp, splits, training, ..]) in (1..).zip(table(sheet, &cart, &kyphosis)?) {
        // The largest tree's cp is 0 here, and the floor in rpart.
        if cp > 0.0 {
            sheet.number(&format!("kyphosis.cp.{place}"), cp);
        }
        sheet.number(&format!("kyphosis.splits.{place}"), splits);
        sheet.text(&format!("kyphosis.error.{place}"), error(training));
    }
    Ok(())
}

/// The pruning table in rpart's columns, order and units.
fn table(sheet: &Sheet, cart: &Cart, data: &Dataset<'_>) -> Result<Vec<[f64; 5]>> {
    let count: usize = sheet.given("folds")?;
    let folds = Vec::from_iter((0..data.rows()).map(|row| row % count));
    let cart = cart.clone().prune(Prune::Cv).prune_folds(folds);
    let table = cart.fit_with_table(data, Progress::silent())?.1.context("there is no table")?;
    let root = table.steps().last().context("the table is empty")?.0.risk;
    Ok(Vec::from_iter(table.numbers().rev().map(|[_, cp, leaves, training, held_out, spread]| {
        [cp, leaves - 1.0, training / root, held_out / root, spread / root]
    })))
}
