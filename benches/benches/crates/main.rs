//! Each crate's hot path, in a module of its name. `cargo bench -p bosket-benches -- grow/` runs one.

mod criteria;
mod data;
mod ensemble;
mod eval;
mod explain;
mod export;
mod format;
mod grow;
mod learn;
mod model;
mod prune;
mod table;

use bosket::{Cart, Model};
use bosket_benches::{Sample, waves, waves_classes};
use criterion::Criterion;

/// Enough to leave the first levels of cache, and few enough for many samples.
const ROWS: usize = 20_000;

fn both_tasks() -> [(&'static str, Sample); 2] {
    [("classes", waves_classes(ROWS)), ("regression", waves(ROWS))]
}

fn full_tree(sample: &Sample) -> Model {
    Cart::new().fit(&sample.dataset().unwrap()).unwrap()
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let crates = [
        data::bench,
        criteria::bench,
        grow::bench,
        prune::bench,
        eval::bench,
        learn::bench,
        ensemble::bench,
        model::bench,
        format::bench,
        table::bench,
        explain::bench,
        export::bench,
    ];
    crates.iter().for_each(|bench| bench(&mut criterion));
    criterion.final_summary();
}
