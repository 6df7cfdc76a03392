//! Seven rows: observed thresholds, ties and stopping tolerances.

use anyhow::Result;
use bosket::learn::{Cart, ImpurityScale, Threshold};
use bosket::table::TaskKind;

use super::{Sheet, notation};

pub fn compute(sheet: &mut Sheet) -> Result<()> {
    let (data, decimals) = (sheet.table("seven_rows.csv", "y", TaskKind::Regress)?, sheet.decimals);
    let cart = || {
        (Cart::new().threshold(Threshold::Observed))
            .impurity_scale(ImpurityScale::Total)
            .min_impurity_decrease(1.0)
    };
    for (key, rows) in [("two_rows_a_leaf", 2), ("four_rows_a_leaf", 4)] {
        sheet.text(key, notation::tree(&cart().min_samples_leaf(rows).fit(&data)?, decimals));
    }

    let cuts = cart().splits(&data)?;
    let least = cuts.iter().map(|cut| cut.total).fold(f64::INFINITY, f64::min);
    sheet.number("least_squared_error", least);
    let ties = |total| notation::rounded(total, decimals) == notation::rounded(least, decimals);
    for (place, cut) in (1..).zip(cuts.iter().filter(|cut| ties(cut.total))) {
        sheet.text(
            &format!("best_cuts.{place}"),
            notation::rule(&cut.rule, &data.schema(), decimals),
        );
    }
    Ok(())
}
