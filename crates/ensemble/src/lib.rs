//! Learners that combine many trees. Knows nothing about how a split is found.
//!
//! ```
//! use bosket_data::Dataset;
//! use bosket_ensemble::Forest;
//! use ndarray::Array2;
//!
//! let x = Array2::from_shape_fn((40, 2), |(row, column)| (row * (column + 1) % 40) as f32);
//! let data = Dataset::classification(x.view(), (0..40).map(|row| row >= 20))?;
//! let model = Forest::new().n_estimators(30).oob_score(true).fit(&data)?;
//! assert_eq!(model.predict_row(&[35.0, 30.0])?.to_string(), "true");
//! assert!(model.notes().scores["oob_score"] > 0.8);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Boosting notes its loss after each round.
//!
//! ```
//! use bosket_data::Dataset;
//! use bosket_ensemble::Boost;
//! use ndarray::Array2;
//!
//! let x = Array2::from_shape_fn((200, 1), |(row, _)| row as f64 / 20.0);
//! let data = Dataset::regression(x.view(), x.iter().map(|x| x.sin()))?;
//! let model = Boost::new().min_samples_leaf(2).fit(&data)?;
//! let losses = model.notes().column("rounds", "training_loss").ok_or("no losses")?;
//! assert!(losses[100] < losses[0] / 1000.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adaboost;
#[doc(hidden)]
pub mod boost;
mod forest;
mod out_of_bag;
mod sampling;
mod size_estimate;

pub use adaboost::{AdaBoost, AdaLoss};
#[doc(inline)]
pub use boost::{Boost, EarlyStopping, Loss};
pub use forest::Forest;
pub use out_of_bag::OutOfBag;

/// The most trees or rounds that can be asked for.
const MAX_TREES: f64 = 1e6;
