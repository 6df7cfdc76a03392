//! Boston housing: a tree of depth 3, scored on rows that it has not seen.

use anyhow::Result;
use bosket::table::TaskKind;
use bosket::{Cart, Evaluation, Metric};

use super::{Sheet, notation};

pub fn compute(sheet: &mut Sheet) -> Result<()> {
    let data = sheet.table("boston.csv", "MEDV", TaskKind::Regress)?;
    let held_out: Vec<usize> = sheet.given("held_out")?;
    let train = data.select(&Vec::from_iter((0..data.rows()).filter(|r| !held_out.contains(r))))?;
    let test = data.select(&held_out)?;
    let model = Cart::new().max_depth(3).fit(&train)?;
    sheet.text("training_rows", train.rows());
    sheet.text("tree", notation::tree(&model, sheet.given("tree_decimals")?));

    sheet.number("held_out_r_squared", Evaluation::new(&model, &test)?.score(Metric::R2)?);
    Ok(())
}
