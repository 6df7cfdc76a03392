//! Grows a tree that learns a noisy staircase by heart, and prunes it back to the stairs.
//!
//! Dependencies: `bosket-criteria`, `bosket-data`, `bosket-grow`, `bosket-model`, `bosket-prune`.

use std::error::Error;

use bosket_criteria::{Regression, RegressionCriterion, SquaredError};
use bosket_data::{Column, DataError, Dataset, Frame, Target};
use bosket_grow::{Plan, Progress, Sorted};
use bosket_model::Model;
use bosket_prune::{HeldOut, PruningTable, Risk, Sequence};

/// Three stairs, each 100 wide and 10 high. `pitch` decides the noise on them.
fn staircase(pitch: f64) -> Result<Dataset<'static>, DataError> {
    let x = Vec::from_iter((0..300).map(f64::from));
    let height = |x: &f64| (x / 100.0).floor() * 10.0 + (pitch * x * x).sin();
    let target = Target::numbers("height", x.iter().map(height));
    Dataset::new(Frame::new([("x", Column::from(x))])?, target)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (training, validation) = (staircase(1.0)?, staircase(3.0)?);

    let objective = Regression::new(SquaredError);
    let tree = Sorted::new(&training).grow(objective, &Plan::default(), Progress::silent())?;
    let whole = Model::from_tree(training.schema(), tree)?;
    println!("grown: {} leaves", whole.leaves());

    let sequence = Sequence::from_model(&whole, Risk::Impurity)?;
    let loss = |target, answer| SquaredError.loss(target, answer);
    let held_out = HeldOut::from_data(&sequence, &whole, &validation, loss)?;
    // The smallest subtree whose loss is within one standard error of the least.
    let step = PruningTable::new(&held_out)?.choose(0, 1.0);
    let pruned = Model::from_tree(training.schema(), sequence.subtree(step))?;
    println!("pruned: {} leaves", pruned.leaves());
    println!("height at 250: {:.0}", pruned.predict_row(&[250.0])?);
    Ok(())
}
