//! Tests of unpruned CART trees through their parameters.

mod criteria;
mod hard_cases;
mod parameters;

use bosket_data::{Column, Dataset, Frame, Target};

fn table(x: impl Into<Column<'static>>, target: Target) -> Dataset<'static> {
    Dataset::new(Frame::new([("x", x.into())]).unwrap(), target).unwrap()
}

fn classes(x: &[f64], labels: &[u8]) -> Dataset<'static> {
    table(x.to_vec(), Target::classes("y", labels))
}

fn numbers(x: &[f64], y: &[f64]) -> Dataset<'static> {
    table(x.to_vec(), Target::numbers("y", y))
}
