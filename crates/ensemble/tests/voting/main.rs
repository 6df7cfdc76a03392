//! Tests of forests and AdaBoost.

mod adaboost;
mod forest;
mod forest_weights;
mod probabilities;

use bosket_data::{Column, Dataset, Frame, Target};
use bosket_table::{Options, Table};

fn fixture(name: &str) -> Dataset<'static> {
    let path = format!("{}/../../fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    Table::open(path).unwrap().training(&Options::default()).unwrap().data
}

/// One feature, which counts up from 0.
fn counting(target: Target) -> Dataset<'static> {
    let x = Vec::from_iter((0..target.rows()).map(|row| row as f64));
    Dataset::new(Frame::new([("x", Column::from(x))]).unwrap(), target).unwrap()
}

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
