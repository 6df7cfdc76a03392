//! Car evaluation: a forest, on alphabetical codes as in the textbook and on native categories.

use anyhow::Result;
use bosket::eval::Average;
use bosket::table::TaskKind;
use bosket::{Column, Dataset, Folds, Forest, Frame, Metric, cross_validate};

use super::Sheet;

pub fn compute(sheet: &mut Sheet) -> Result<()> {
    let categories = sheet.table("car.data", "c7", TaskKind::Classify)?;
    let code = |column: &Column<'_>| {
        Column::from(Vec::from_iter((0..column.rows()).map(|row| column.value(row))))
    };
    let names = categories.frame().features().iter().map(|feature| &feature.name);
    let codes = Frame::new(names.zip(categories.frame().columns().iter().map(code)))?;
    let codes = Dataset::new(codes, categories.target().clone())?;

    let forest =
        Forest::new().n_estimators(sheet.given("trees")?).max_depth(sheet.given::<usize>("depth")?);
    for (key, data, seed) in [
        ("codes_unshuffled", &codes, None),
        ("codes_shuffled", &codes, Some(0)),
        ("categories_shuffled", &categories, Some(0)),
    ] {
        let folds = Folds::stratified(data, sheet.given("folds")?, seed)?;
        let trial = cross_validate(data, &folds, |train| forest.fit(train))?;
        sheet.within(key, trial.mean(Metric::F1(Average::Weighted))?.0);
    }

    let model = forest.fit(&categories)?;
    for (place, car) in (1..).zip(sheet.given::<Vec<Vec<String>>>("cars")?) {
        let cells = Vec::from_iter(car.iter().map(String::as_str));
        sheet.text(&format!("cars.{place}"), model.predict_row(&cells)?);
    }
    Ok(())
}
