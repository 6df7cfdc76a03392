//! Reproduces the worked examples through public APIs, and checks the crates' layers and the
//! Rust version that they state.
//!
//! To add an example, write its figures in `fixtures/expected/NAME.toml`, compute them in a module
//! of that name, and list it in [`EXAMPLES`].

mod boston;
mod car_forest;
mod credit_pruning;
mod credit_scores;
mod impurities;
mod layers;
mod metadata;
mod notation;
mod rpart;
mod rust_version;
mod seven_rows;
mod sheet;
#[cfg(test)]
mod tests;
mod weka;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use metadata::Metadata;
use sheet::Sheet;

type Compute = fn(&mut Sheet) -> Result<()>;

const EXAMPLES: &[(&str, Compute)] = &[
    ("credit_scores", credit_scores::compute),
    ("credit_pruning", credit_pruning::compute),
    ("seven_rows", seven_rows::compute),
    ("impurities", impurities::compute),
    ("boston", boston::compute),
    ("car_forest", car_forest::compute),
    ("rpart", rpart::compute),
    ("weka", weka::compute),
];

pub fn run(workspace: &Path) -> Result<()> {
    let mut faults = Vec::new();
    for (name, compute) in EXAMPLES {
        let mut sheet = Sheet::open(&workspace.join("fixtures"), name)?;
        compute(&mut sheet).with_context(|| format!("cannot compute the example {name}"))?;
        faults.extend(sheet.finish().iter().map(|fault| format!("{name}: {fault}")));
    }
    let metadata = Metadata::read(workspace)?;
    faults.extend(layers::faults(&metadata));
    faults.extend(rust_version::faults(&metadata));
    ensure!(faults.is_empty(), "verification failed\n{}", faults.join("\n"));
    println!("\nEvery figure agrees, and the layers and the Rust version hold.");
    Ok(())
}
