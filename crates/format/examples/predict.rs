//! Loads a saved model and predicts one row, as a service would, without any training code.
//! Give it the model's file, and then a value for each feature, or `?` for a missing one.
//!
//! Dependencies: `bosket-data`, `bosket-format`.

use std::error::Error;

use bosket_data::{Cell, Feature};

fn cell<'a>(feature: &Feature, text: &'a str) -> Result<Cell<'a>, String> {
    match (text, feature.levels()) {
        ("?", _) => Ok(Cell::Missing),
        (level, Some(_)) => Ok(Cell::Level(level)),
        (number, None) => (number.parse().map(Cell::Number))
            .map_err(|_| format!("{} is a number, found {text}", feature.name)),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let (path, values) = arguments.split_first().ok_or("usage: predict MODEL VALUE...")?;
    let model = bosket_format::load(path)?;

    let features = model.schema().features();
    if values.len() != features.len() {
        let names = Vec::from_iter(features.iter().map(|feature| feature.name.as_str()));
        return Err(format!("expected a value for each of: {}", names.join(", ")).into());
    }
    let row = features.iter().zip(values).map(|(feature, text)| cell(feature, text));
    let prediction = model.predict_row(&row.collect::<Result<Vec<_>, _>>()?)?;
    println!("{}: {prediction}", model.schema().target());
    Ok(())
}
