//! Metrics, folds and cross-validation. Knows no learner: it is given models, or a way to fit them.
//!
//! Everything here respects weights, and treats a row of weight zero as absent.
//!
//! ```
//! use bosket_data::Dataset;
//! use bosket_eval::{Folds, Metric, cross_validate};
//! use bosket_model::{Model, Node, Tree};
//! use ndarray::array;
//!
//! // A learner that always answers with the mean.
//! let fit = |train: &Dataset<'_>| {
//!     let rows = train.rows();
//!     let mean = (0..rows).map(|row| train.target().value(row)).sum::<f64>() / rows as f64;
//!     let tree = Tree::new(vec![Node::leaf(rows as u32, rows as f64, 0.0)], vec![mean])?;
//!     Ok::<_, Box<dyn std::error::Error + Send + Sync>>(Model::from_tree(train.schema(), tree)?)
//! };
//! let x = array![[0.0], [1.0], [2.0], [3.0]];
//! let data = Dataset::regression(x.view(), [1.0, 3.0, 5.0, 7.0])?;
//! let outcome = cross_validate(&data, &Folds::plain(&data, 2, None)?, fit)?;
//! assert_eq!(outcome.pooled().score(Metric::MeanAbsoluteError)?, 4.0);
//! # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
//! ```

mod baseline;
mod confusion;
mod cross_validation;
mod error;
mod evaluation;
mod folds;
mod holdout;
mod metric;
mod ranking;
mod residuals;
mod strata;

pub use confusion::{Average, ClassScores, Confusion};
pub use cross_validation::{CrossValidation, cross_validate};
pub use error::EvalError;
pub use evaluation::Evaluation;
pub use folds::Folds;
pub use holdout::Holdout;
pub use metric::Metric;
