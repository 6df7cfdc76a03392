//! Credit scores: the pruning sequence of the full tree.

use anyhow::Result;
use bosket::table::TaskKind;
use bosket::{Cart, Evaluation, Metric};

use super::Sheet;

pub fn compute(sheet: &mut Sheet) -> Result<()> {
    let data = sheet.table("credit_scores.csv", "score", TaskKind::Regress)?;
    for (place, step) in (1..).zip(Cart::new().pruning_path(&data)?) {
        let (leaves, error) = (format!("leaves.{place}"), format!("mean_squared_error.{place}"));
        sheet.number(&format!("alpha.{place}"), step.alpha);
        sheet.text(&leaves, step.leaves);
        sheet.number(&error, step.risk);

        let pruned = Cart::new().ccp_alpha(step.alpha).fit(&data)?;
        sheet.text(&leaves, pruned.leaves());
        sheet.number(&error, Evaluation::new(&pruned, &data)?.score(Metric::MeanSquaredError)?);
    }
    Ok(())
}
