//! C4.5 beside Weka's J48: how often they answer alike, and how long they take to fit.
//!
//! Unlike the other jobs, this one gives both sides the table's own categories and precision.

mod weka;

use anyhow::{Context, Result, ensure};
use bosket::data::Categories;
use bosket::{C45, Column, Dataset, Frame};
use bosket_benches::seeded;
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::figures::{Figure, Target};
use crate::measure::best_time;
use crate::report;
use crate::runner::timed;
use crate::tables::Table;
pub use weka::check;

pub const NAME: &str = "j48";

/// The most held-out rows in a hundred on which the two may differ.
const DISAGREEMENT: f64 = 1.0;
/// The table on which J48 should take this multiple of bosket's time.
const SPEED_TARGET: (&str, f64) = ("adult", 10.0);

/// Larger tables are sampled down to this, or J48 would take minutes.
const MOST_CELLS: usize = 700_000;
const LEAST_ROWS: usize = 125;

/// Races the table as it is, and with more gaps.
pub fn race(table: &Table, data: &Dataset<'_>, is_alone: bool) -> Result<Vec<Figure>> {
    let mut rows = Vec::from_iter(0..data.rows());
    rows.shuffle(&mut seeded(1));
    let columns = data.frame().columns();
    rows.truncate(LEAST_ROWS.max(MOST_CELLS / columns.len()));
    let pairs = [split(data, &rows)?, split(&with_gaps(data)?, &rows)?];
    let theirs = if is_alone { Vec::new() } else { weka::fit(pairs.iter())? };
    let mut figures = Vec::new();
    for (place, (pair, variant)) in pairs.iter().zip(["", ", 10% gaps"]).enumerate() {
        figures.extend(compare(table, variant, pair, theirs.get(place))?);
    }
    Ok(figures)
}

fn compare(
    table: &Table,
    variant: &str,
    [train, test]: &[Dataset<'_>; 2],
    theirs: Option<&weka::Fit>,
) -> Result<Vec<Figure>> {
    let mut model = None;
    let seconds = best_time(|| timed(&mut model, || Ok(C45::new().fit(train)?)))?;
    let model = model.context("there was no fit")?;
    let (rows, time) = (train.rows(), report::time(seconds));
    println!("\nC4.5 on {rows} rows{variant}: {} leaves in {time}", model.leaves());
    let Some(theirs) = theirs else { return Ok(Vec::new()) };
    println!("J48: {} leaves in {}", theirs.leaves, report::time(theirs.seconds));
    ensure!(theirs.answers.len() == test.rows(), "J48 skipped rows");

    let ours = model.predict(test)?;
    let pairs = ours.codes().unwrap_or_default().iter().zip(&theirs.answers);
    let differing = pairs.filter(|&(&ours, &theirs)| f64::from(ours) != theirs).count();
    let speed = if table.name == SPEED_TARGET.0 { SPEED_TARGET.1 } else { 1.0 };
    let figure = |measure: &str, value, target| {
        Figure::new(NAME, &format!("{measure}{variant}"), table, value, target)
    };
    Ok(vec![
        figure("fit", theirs.seconds / seconds, Target::AtLeast(speed)).beside("J48"),
        figure(
            "% differing",
            100.0 * differing as f64 / test.rows() as f64,
            Target::AtMost(DISAGREEMENT),
        ),
    ])
}

/// Four fifths of these rows to train on, and the rest to test on.
fn split(data: &Dataset<'_>, rows: &[usize]) -> Result<[Dataset<'static>; 2]> {
    let (test, train) = rows.split_at(rows.len() / 5);
    Ok([data.select(train)?, data.select(test)?])
}

fn with_gaps(data: &Dataset<'_>) -> Result<Dataset<'static>> {
    let mut random = seeded(2);
    let mut columns = Vec::new();
    for (feature, column) in data.frame().features().iter().zip(data.frame().columns()) {
        let values = (0..data.rows())
            .map(|row| if random.random_bool(0.1) { f64::NAN } else { column.value(row) });
        let code = |value: f64| if value.is_nan() { Categories::MISSING } else { value as u32 };
        let column: Column<'_> = match feature.levels() {
            Some(levels) => {
                Categories::from_codes(levels.to_vec(), values.map(code).collect())?.into()
            }
            None => Vec::from_iter(values).into(),
        };
        columns.push((feature.name.clone(), column));
    }
    Ok(Dataset::new(Frame::new(columns)?, data.target().clone())?)
}
