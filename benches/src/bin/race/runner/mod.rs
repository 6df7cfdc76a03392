//! An entrant, seen from inside. `peers/runner.py` and `peers/rpart.R` are its counterparts.
//!
//! An entrant loads the [arrays](crate::arrays) and replies once. It then replies to each line of
//! its standard input with [`REPLY`] and a number, which is NaN if it has none to give.
//!
//! | Command | Effect | Number |
//! |---|---|---|
//! | `prepare LEARNER NAME=VALUE ...` | forgets the model and any cached sorting | |
//! | `fit` | fits the training rows | seconds |
//! | `predict` | predicts the test rows | seconds |
//! | `leaves` | | leaves in the model |
//! | `working-memory` | | peak heap bytes of a fit beyond the input and the model |
//! | `save` | writes the last predictions | |

mod command;
#[cfg(feature = "rust-peers")]
mod linfa;
pub mod ours;
#[cfg(feature = "rust-peers")]
mod smartcore;

use std::time::Instant;

use anyhow::{Context, Result, bail};

use crate::{arrays, entrants, heap};

/// Sets replies apart from whatever else a library prints.
pub const REPLY: &str = "= ";

/// A library, holding the table in its own containers.
trait Library {
    type Learner;
    type Model;
    type Answers;

    fn learner(&self, name: &str, parameters: &[(&str, &str)]) -> Result<Self::Learner>;
    fn fit(&self, learner: &Self::Learner) -> Result<Self::Model>;
    fn predict(&self, model: &Self::Model) -> Result<Self::Answers>;
    fn leaves(model: &Self::Model) -> Option<usize>;
    /// Each row's number or class code.
    fn numbers(answers: &Self::Answers) -> Result<Vec<f64>>;
}

pub fn serve(entrant: &str) -> Result<()> {
    let arrays = arrays::read()?;
    match entrant {
        name if [entrants::BOSKET.name, entrants::ONE_THREAD.name].contains(&name) => {
            obey(ours::Bosket::new(arrays))
        }
        name if name == entrants::COMMAND.name => {
            let has_classes = arrays.train.classes.is_some();
            obey(command::CommandLine { has_classes, form: arrays.form })
        }
        #[cfg(feature = "rust-peers")]
        name if name == entrants::LINFA.name => {
            obey(linfa::Linfa::new(&arrays.train, &arrays.test))
        }
        #[cfg(feature = "rust-peers")]
        name if name == entrants::SMARTCORE.name => {
            obey(smartcore::Smartcore::new(arrays.train, &arrays.test)?)
        }
        _ => bail!("{entrant} needs the cargo feature `rust-peers`"),
    }
}

fn obey<L: Library>(library: L) -> Result<()> {
    let (mut learner, mut model, mut answers) = (None, None, None);
    println!("{REPLY}NaN");
    for line in std::io::stdin().lines() {
        let line = line?;
        let words = Vec::from_iter(line.split(' '));
        let number = match (&words[..], &learner, &model) {
            (["prepare", name, settings @ ..], ..) => {
                let parameters = Vec::from_iter(settings.iter().filter_map(|s| s.split_once('=')));
                (learner, model) = (Some(library.learner(name, &parameters)?), None);
                None
            }
            (["fit"], Some(learner), _) => Some(timed(&mut model, || library.fit(learner))?),
            (["predict"], _, Some(model)) => Some(timed(&mut answers, || library.predict(model))?),
            (["leaves"], _, Some(model)) => L::leaves(model).map(|leaves| leaves as f64),
            (["working-memory"], Some(learner), _) => {
                let (fitted, bytes) = heap::working_memory(|| library.fit(learner));
                Some(fitted.map(|_| bytes)?)
            }
            (["save"], ..) => {
                arrays::write_answers(&L::numbers(answers.as_ref().context("nothing to save")?)?)?;
                None
            }
            _ => bail!("`{line}` is unknown or out of turn"),
        };
        println!("{REPLY}{}", number.unwrap_or(f64::NAN));
    }
    Ok(())
}

/// Stores what `work` makes and returns its seconds, which leave out dropping the old value.
pub fn timed<T>(slot: &mut Option<T>, work: impl FnOnce() -> Result<T>) -> Result<f64> {
    *slot = None;
    let start = Instant::now();
    *slot = Some(work()?);
    Ok(start.elapsed().as_secs_f64())
}

/// The depth limit of a job, for a peer that has only single trees.
#[cfg(feature = "rust-peers")]
fn tree_depth(learner: &str, parameters: &[(&str, &str)]) -> Result<Option<u16>> {
    match (learner, parameters) {
        ("cart", []) => Ok(None),
        ("cart", [("max_depth", depth)]) => Ok(Some(depth.parse()?)),
        _ => bail!("no translation for {learner} with {parameters:?}"),
    }
}
