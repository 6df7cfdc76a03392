//! Fitted trees, and prediction from them. Knows nothing about how they were fitted.
//!
//! A [`Model`] answers `link(base + sum of weight * leaf)` over its [`Tree`]s, and
//! [`Rule::branch`] is the one definition of where a row goes.
//!
//! ```
//! use bosket_data::{Feature, Kind, Schema, Task};
//! use bosket_model::{Missing, Model, Node, Rule, Split, Test, Tree};
//! use ndarray::array;
//!
//! let rule = Rule { feature: 0, test: Test::at_most(18.0), missing: Missing::Heavier(1) };
//! let root = Node {
//!     split: Some(Split { rule, first_child: 1, children: 2 }),
//!     ..Node::leaf(3, 3.0, 8.0)
//! };
//! let nodes = vec![root, Node::leaf(1, 1.0, 0.0), Node::leaf(2, 2.0, 0.0)];
//! let tree = Tree::new(nodes, vec![8.0, 4.0, 10.0])?;
//! let schema = Schema::new(vec![Feature::new("age", Kind::Numeric)], "fare", Task::Regress)?;
//! let model = Model::from_tree(schema, tree)?;
//!
//! let fares = model.predict(array![[18.0], [40.0], [f64::NAN]].view())?;
//! assert_eq!(fares.numbers(), Some(&[4.0, 10.0, 10.0][..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod block;
mod branches;
mod combine;
mod diagnostics;
mod error;
mod feature_usage;
mod importance;
mod input;
mod layout;
mod link;
mod model;
mod notes;
mod predictions;
mod probabilities;
mod row;
mod rule;
#[doc(hidden)]
pub mod tasks;
mod ties;
mod tree;

pub use error::{ModelError, PredictError};
pub use input::Input;
pub use link::Link;
pub use model::{Member, Model};
pub use notes::Notes;
pub use predictions::{Prediction, Predictions, best_class};
pub use rule::{Missing, Route, Rule, Test};
pub use tree::{Node, Split, Tree};

// For bosket's own crates. Any release may change these.
#[doc(hidden)]
pub use block::Block;
#[doc(hidden)]
pub use diagnostics::MonitoredInput;
#[doc(hidden)]
pub use input::Bound;
#[doc(hidden)]
pub use probabilities::correct_probabilities;
#[doc(hidden)]
pub use ties::{GAIN_TIE, TIE};
