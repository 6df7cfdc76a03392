//! What entropy, weights, categories and gaps add to bosket's own time for a full tree.

use anyhow::Result;
use bosket::data::{Column, Dataset, Frame};
use bosket::{Cart, Criterion};
use bosket_benches::{Sample, seeded};
use ndarray::ArrayView1;
use rand::RngExt;

use crate::figures::{Figure, Target};
use crate::measure::best_time;
use crate::runner::timed;
use crate::tables::Table;

pub const NAME: &str = "costs";
/// The most that a variant may take, as a multiple of the plain fit.
const TARGET: f64 = 2.0;

/// The levels of a numeric column that stands in for a categorical one.
const LEVELS: usize = 16;

pub fn measure(table: &Table) -> Result<Vec<Figure>> {
    let (train, mut random) = (&table.train, seeded(2));
    let plain = train.dataset()?;
    let weighted = plain.view().with_weights(train.uneven_weights())?;
    let categorical = with_categories(table)?;
    let x = train.x.mapv(|value| if random.random_bool(0.1) { f32::NAN } else { value });
    let gappy = Sample { x, y: train.y.clone(), classes: train.classes };
    let gappy = gappy.dataset()?;

    let time = |cart: Cart, data| best_time(|| timed(&mut None, || Ok(cart.fit(data)?)));
    let plain_time = time(Cart::new(), &plain)?;
    let variants = [
        train.classes.map(|_| ("entropy", Cart::new().criterion(Criterion::Entropy), &plain)),
        Some(("weights", Cart::new(), &weighted)),
        Some(("categories", Cart::new(), &categorical)),
        Some(("10% gaps", Cart::new(), &gappy)),
    ];
    let figure = |(name, cart, data)| {
        Ok(Figure::new(NAME, name, table, time(cart, data)? / plain_time, Target::AtMost(TARGET)))
    };
    variants.into_iter().flatten().map(figure).collect()
}

/// The table's text columns as categories or, if it has none, every fourth column by quantile.
fn with_categories(Table { train, text_columns, .. }: &Table) -> Result<Dataset<'_>> {
    let level = |value: f32| (!value.is_nan()).then(|| value.to_string());
    let columns = train.x.columns().into_iter().enumerate().map(|(index, values)| {
        let column = if text_columns.contains(&index) {
            Column::categorical(values.iter().copied().map(level))
        } else if text_columns.is_empty() && index % 4 == 3 {
            Column::categorical(quantiles(values).into_iter().map(level))
        } else {
            values.into()
        };
        (format!("x{index}"), column)
    });
    Ok(Dataset::new(Frame::new(columns)?, train.target())?)
}

fn quantiles(values: ArrayView1<'_, f32>) -> Vec<f32> {
    let mut sorted = Vec::from_iter(values.iter().copied().filter(|value| !value.is_nan()));
    sorted.sort_by(f32::total_cmp);
    let quantile = |value| sorted.partition_point(|&lower| lower < value) * LEVELS / sorted.len();
    values
        .iter()
        .map(|&value| if value.is_nan() { value } else { quantile(value) as f32 })
        .collect()
}
