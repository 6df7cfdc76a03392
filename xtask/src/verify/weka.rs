//! ID3 and C4.5 on the tables that Weka ships.

use anyhow::{Context, Result};
use bosket::data::Categories;
use bosket::table::TaskKind;
use bosket::{C45, Column, Dataset, Frame, Model, NamedLearner, Progress};

use super::{Sheet, notation};

pub fn compute(sheet: &mut Sheet) -> Result<()> {
    for (learner, table, target) in [
        ("id3", "weather", "play"),
        ("id3", "contact_lenses", "contact-lenses"),
        ("c45", "weather", "play"),
        ("c45", "weather_numeric", "play"),
        ("c45", "contact_lenses", "contact-lenses"),
        ("c45", "iris", "species"),
    ] {
        let model = fit(sheet, learner, table, target)?;
        sheet.text(&format!("{learner}.{table}.tree"), notation::tree(&model, sheet.decimals));
    }

    let votes = fit(sheet, "c45", "house_votes_84", "Class")?;
    sheet.text("c45.house_votes_84.root", notation::root(&votes, sheet.decimals));
    let (weight, shares) = (votes.tree().nodes()[1].weight, votes.tree().value(1));
    sheet.number("c45.house_votes_84.first_leaf_weight", weight);
    sheet.number("c45.house_votes_84.first_leaf_wrong", weight * shares[0].min(shares[1]));

    fit(sheet, "c45", "soybean", "class")?;
    let soybean = sheet.table("soybean.csv", "class", TaskKind::Classify)?;
    let declared = with_level(&soybean, sheet.given("soybean_absent_level")?)?;
    sheet.text("c45.soybean.leaves_with_the_absent_level", C45::new().fit(&declared)?.leaves());
    Ok(())
}

fn with_level<'a>(data: &'a Dataset<'_>, [name, level]: [String; 2]) -> Result<Dataset<'a>> {
    let mut columns = Vec::new();
    for (feature, column) in data.frame().features().iter().zip(data.frame().columns()) {
        let column = match column {
            Column::Categorical(old) if feature.name == name => {
                let levels = old.levels().iter().chain([&level]).cloned().collect();
                Categories::from_codes(levels, old.codes().to_vec())?.into()
            }
            other => other.view(),
        };
        columns.push((feature.name.clone(), column));
    }
    Ok(Dataset::new(Frame::new(columns)?, data.target().clone())?)
}

fn fit(sheet: &mut Sheet, learner: &str, table: &str, target: &str) -> Result<Model> {
    let data = sheet.table(&format!("{table}.csv"), target, TaskKind::Classify)?;
    let named = NamedLearner::find(learner).context("no such learner")?;
    let model = named.create().fit_watched(&data, Progress::silent())?;
    let predictions = model.predict(&data)?;
    let codes = predictions.codes().context("the model is not for classes")?.iter();
    let right = codes.enumerate().filter(|&(row, &c)| f64::from(c) == data.target().value(row));
    sheet.text(&format!("{learner}.{table}.leaves"), model.leaves());
    sheet.text(&format!("{learner}.{table}.right"), right.count());
    Ok(model)
}
