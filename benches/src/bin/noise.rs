//! Measures what two random high-cardinality columns cost each learner in held-out loss.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bosket::table::{Options, Table};
use bosket::{Column, Dataset, Frame, Learner, Model, NamedLearner};
use bosket_benches::seeded;
use clap::Parser;
use rand::RngExt;

const FOLD_COUNT: usize = 3;
const CATEGORY_COUNT: u32 = 200;
/// ID3's default limit on the distinct values of a numeric column.
const ID3_MAX_VALUES: usize = 20;

/// Prints each learner's held-out loss, and its ratio after adding a random column of 200 categories
/// and a column of unique names
#[derive(Parser)]
struct Arguments {
    /// Tables whose last column is the target
    #[arg(required = true)]
    tables: Vec<PathBuf>,
    /// Each a learner's name, followed by any `:PARAMETER=VALUE`
    #[arg(long, value_delimiter = ',')]
    #[arg(default_value = "cart,cart:prune=cv-1se,id3,c45,forest,adaboost,boost")]
    learners: Vec<String>,
}

fn main() -> Result<()> {
    let Arguments { tables, learners } = Arguments::parse();
    println!("| Learner | Table | Loss | Ratio with noise |\n|---|---|---|---|");
    for specification in &learners {
        let (name, learner) = create_learner(specification)?;
        let mut results = Vec::new();
        for path in &tables {
            let Some([data, noisy_data]) = read_datasets(path, name)? else { continue };
            let loss = compute_held_out_loss(&*learner, name, &data)?;
            let ratio = compute_held_out_loss(&*learner, name, &noisy_data)? / loss;
            let table = path.file_prefix().unwrap_or_default().display();
            println!("| {specification} | {table} | {loss:.5e} | {ratio:.4} |");
            results.push([loss, ratio]);
        }
        let [loss, ratio] = [0, 1].map(|column| {
            (results.iter().map(|row| row[column].ln()).sum::<f64>() / results.len() as f64).exp()
        });
        println!("| {specification} | geometric mean | {loss:.5e} | {ratio:.4} |");
    }
    Ok(())
}

fn create_learner(specification: &str) -> Result<(&'static str, Box<dyn Learner>)> {
    let mut parts = specification.split(':');
    let named = parts.next().and_then(NamedLearner::find);
    let named = named.with_context(|| format!("`{specification}` names no learner"))?;
    let mut learner = named.create();
    for setting in parts {
        let (parameter, value) = setting.split_once('=').context("expected PARAMETER=VALUE")?;
        learner.set_parameter(parameter, value)?;
    }
    Ok((named.name, learner))
}

/// The table without and with the random columns, or `None` if the learner cannot fit it.
fn read_datasets(path: &Path, learner: &str) -> Result<Option<[Dataset<'static>; 2]>> {
    let data = Table::open(path)?.training(&Options::default())?.data;
    let rows = Vec::from_iter(0..data.rows());
    let is_supported = |column: &Column<'_>| {
        let values = rows.iter().map(|&row| column.value(row).to_bits());
        learner != "id3"
            || !column.is_numeric()
            || HashSet::<u64>::from_iter(values).len() <= ID3_MAX_VALUES
    };
    let names = data.frame().features().iter().map(|feature| feature.name.as_str());
    let columns = names.zip(data.frame().columns().iter().map(Column::view));
    let mut columns = Vec::from_iter(columns.filter(|(_, column)| is_supported(column)));
    let is_regression = data.target().task().classes().is_none();
    if columns.is_empty() || is_regression && matches!(learner, "id3" | "c45") {
        return Ok(None);
    }
    let build_dataset = |columns: &Vec<(&str, Column<'_>)>| {
        Dataset::new(Frame::new(columns.clone())?.select(&rows)?, data.target().clone())
    };
    let original = build_dataset(&columns)?;
    let mut random = seeded(7);
    let categories = rows.iter().map(|_| Some(random.random_range(0..CATEGORY_COUNT).to_string()));
    columns.push(("random category", Column::categorical(categories)));
    columns
        .push(("unique name", Column::categorical(rows.iter().map(|row| Some(row.to_string())))));
    Ok(Some([original, build_dataset(&columns)?]))
}

/// Row `i` is held out in fold `i mod 3`.
fn compute_held_out_loss(learner: &dyn Learner, name: &str, data: &Dataset<'_>) -> Result<f64> {
    let mut total = 0.0;
    for fold in 0..FOLD_COUNT {
        let (held_out, training): (Vec<_>, Vec<_>) =
            (0..data.rows()).partition(|row| row % FOLD_COUNT == fold);
        let model = learner.fit(&data.select(&training)?)?;
        total += compute_total_loss(&model, &data.select(&held_out)?, name == "boost")?;
    }
    Ok(total / data.rows() as f64)
}

/// Squared error for regression, and log loss or the Brier score for classification.
fn compute_total_loss(model: &Model, data: &Dataset<'_>, uses_log_loss: bool) -> Result<f64> {
    let targets = (0..data.rows()).map(|row| data.target().value(row));
    if let Some(predictions) = model.predict(data)?.numbers() {
        return Ok(predictions.iter().zip(targets).map(|(p, y)| (p - y).powi(2)).sum());
    }
    let probabilities = model.predict_proba(data)?;
    let losses =
        probabilities.rows().into_iter().zip(targets).map(|(row, class)| match uses_log_loss {
            true => -row[class as usize].ln(),
            false => row.dot(&row) - 2.0 * row[class as usize] + 1.0,
        });
    Ok(losses.sum())
}
