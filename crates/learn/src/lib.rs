//! Parameters, and the recipes that turn them into a fitted tree. Knows nothing about the command
//! line or Python.
//!
//! ```
//! use bosket_data::Dataset;
//! use bosket_learn::{Cart, Criterion};
//! use ndarray::array;
//!
//! let x = array![[1.0, 7.0], [2.0, 3.0], [3.0, 8.0], [4.0, 1.0]];
//! let data = Dataset::classification(x.view(), ["no", "no", "yes", "yes"])?;
//! let model = Cart::new().criterion(Criterion::Entropy).max_depth(3).fit(&data)?;
//! assert_eq!(model.predict(array![[2.6, 0.0]].view())?.labels(), Some(vec!["yes"]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod c45;
mod cart;
mod cases;
mod choices;
mod class_weight;
mod error;
mod id3;
mod learner;
mod pruning;
mod recipe;
mod sizes;
mod tree_parameters;
mod values;
mod weight_notes;

// For bosket's own crates. Any release may change these.
#[doc(hidden)]
pub mod parameters;
#[doc(hidden)]
pub use recipe::Recipe;

pub use bosket_grow::{Candidate, CategoricalSplit, ImpurityScale, Progress, Threshold};
pub use bosket_prune::{PruningTable, Risk};
pub use c45::C45;
pub use cart::Cart;
pub use choices::Criterion;
pub use class_weight::ClassWeight;
pub use error::{FitError, ParameterError};
pub use id3::Id3;
pub use learner::Learner;
#[doc(inline)]
pub use parameters::{Parameter, Parameters};
pub use pruning::{Folding, Prune, PruneTo, prune_model};
pub use sizes::{Amount, MaxFeatures};
