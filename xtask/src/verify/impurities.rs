//! Entropy, Gini and variance on small tables, and the stopping rules that measure them.

use anyhow::{Context, Result};
use bosket::criteria::{ClassCriterion, Entropy, Gini};
use bosket::data::{Column, Dataset, Frame, Target};
use bosket::learn::{Cart, CategoricalSplit, Criterion, ImpurityScale};
use bosket::model::Test;
use bosket::table::TaskKind;

use super::{Sheet, notation};

pub fn compute(sheet: &mut Sheet) -> Result<()> {
    let weather = sheet.table("weather.csv", "play", TaskKind::Classify)?;
    impurities(sheet, "two_against_three", &[2.0, 3.0]);
    impurities(sheet, "weather", &class_counts(&weather, |_| true));
    gain_ratios(sheet, &weather)?;
    one_vs_rest(sheet, &weather)?;
    eight_rows(sheet)?;

    let scores = sheet.table("credit_scores.csv", "score", TaskKind::Regress)?;
    for limit in [1345.0, 1346.0] {
        let cart = Cart::new().impurity_scale(ImpurityScale::Total).min_impurity(limit);
        sheet.text(&format!("leaves_at_min_impurity.{limit}"), cart.fit(&scores)?.leaves());
    }
    Ok(())
}

fn impurities(sheet: &mut Sheet, key: &str, counts: &[f64]) {
    sheet.number(&format!("{key}.entropy"), Entropy.impurity(counts));
    sheet.number(&format!("{key}.gini"), Gini.impurity(counts));
}

fn class_counts(data: &Dataset<'_>, includes: impl Fn(usize) -> bool) -> Vec<f64> {
    let mut counts = vec![0.0; data.target().task().outputs()];
    for row in (0..data.rows()).filter(|&row| includes(row)) {
        counts[data.target().value(row) as usize] += 1.0;
    }
    counts
}

fn gain_ratios(sheet: &mut Sheet, weather: &Dataset<'_>) -> Result<()> {
    let before = Entropy.impurity(&class_counts(weather, |_| true));
    for (feature, column) in weather.frame().features().iter().zip(weather.frame().columns()) {
        let name = &feature.name;
        let levels = feature.levels().with_context(|| format!("{name} is not categorical"))?;
        let (mut sizes, mut gain) = (Vec::new(), before);
        for level in 0..levels.len() {
            let counts = class_counts(weather, |row| column.value(row) == level as f64);
            let size: f64 = counts.iter().sum();
            gain -= size / weather.rows() as f64 * Entropy.impurity(&counts);
            sizes.push(size);
        }
        let split_information = Entropy.impurity(&sizes);
        sheet.number(&format!("{name}.gain"), gain);
        sheet.number(&format!("{name}.split_information"), split_information);
        sheet.number(&format!("{name}.gain_ratio"), gain / split_information);
    }
    Ok(())
}

fn one_vs_rest(sheet: &mut Sheet, weather: &Dataset<'_>) -> Result<()> {
    let cart = || Cart::new().categorical_split(CategoricalSplit::OneVsRest);
    let cuts = cart().splits(weather)?;
    for cut in &cuts {
        let feature = &weather.frame().features()[cut.rule.feature as usize];
        let (Test::Equals(code), Some(levels)) = (&cut.rule.test, feature.levels()) else {
            anyhow::bail!("{:?} is not one value against the rest", cut.rule);
        };
        // Of two values, either one names the same cut.
        let named = if levels.len() == 2 { &levels[..] } else { &levels[*code as usize..][..1] };
        for level in named {
            sheet.number(&format!("gini_after.{}.{level}", feature.name), cut.impurity);
        }
    }
    sheet.number("one_vs_rest.best_drop", cuts.iter().map(|cut| cut.gain).fold(0.0, f64::max));

    let needing =
        |drop| cart().impurity_scale(ImpurityScale::Node).min_impurity_decrease(drop).fit(weather);
    let decimals = sheet.decimals;
    sheet.text("one_vs_rest.root_needing_10_percent", notation::root(&needing(0.10)?, decimals));
    sheet.text("one_vs_rest.tree_needing_11_percent", notation::tree(&needing(0.11)?, decimals));
    Ok(())
}

fn eight_rows(sheet: &mut Sheet) -> Result<()> {
    let frame = Frame::new([("x0", Column::from(Vec::from_iter((1..=8).map(f64::from))))])?;
    let data = Dataset::new(frame, Target::numbers("y", [0, 0, 0, 0, 6, 6, 6, 14].map(f64::from)))?;
    let mut best_cut = |name: &str, criterion| -> Result<_> {
        let cart = Cart::new().criterion(criterion);
        let root = notation::root(&cart.fit(&data)?, sheet.decimals);
        sheet.text(&format!("eight_rows.{name}.split"), root);
        let best = cart.splits(&data)?.into_iter().min_by(|a, b| a.total.total_cmp(&b.total));
        best.context("there is no cut")
    };
    let weighted = best_cut("squared_error", Criterion::SquaredError)?;
    let unweighted = best_cut("unweighted_variance", Criterion::UnweightedVariance)?;
    sheet.number("eight_rows.squared_error.loss", weighted.total);
    sheet.number("eight_rows.unweighted_variance.loss", unweighted.impurity);
    Ok(())
}
