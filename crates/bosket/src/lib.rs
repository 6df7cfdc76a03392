//! Exact and fast decision trees.
//!
//! This crate only gathers the others. Each module is a crate that can be depended on alone.
//! The features `parquet`, `arrow` and `xlsx` add readers to [`table`], and `onnx` a writer to
//! [`export`].
//!
//! ```
//! use bosket::ndarray::array;
//! use bosket::{Cart, Dataset};
//!
//! let x = array![[1.4_f32, 0.2], [4.7, 1.4], [6.0, 2.5], [1.3, 0.2]];
//! let data = Dataset::classification(x.view(), ["setosa", "versicolor", "virginica", "setosa"])?;
//! let model = Cart::new().max_depth(8).fit(&data)?;
//! assert_eq!(model.predict_row(&[4.5, 1.5])?.to_string(), "versicolor");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod learners;

pub use bosket_criteria as criteria;
pub use bosket_data as data;
pub use bosket_ensemble as ensemble;
pub use bosket_eval as eval;
pub use bosket_explain as explain;
pub use bosket_export as export;
pub use bosket_format as format;
pub use bosket_grow as grow;
pub use bosket_learn as learn;
pub use bosket_model as model;
pub use bosket_prune as prune;
pub use bosket_table as table;

pub use data::{Cell, Column, DataError, Dataset, Frame, Schema, Target, Task, ndarray};
pub use ensemble::{AdaBoost, AdaLoss, Boost, EarlyStopping, Forest, Loss};
pub use eval::{Average, EvalError, Evaluation, Folds, Holdout, Metric, cross_validate};
pub use learn::{
    Amount, C45, Candidate, Cart, CategoricalSplit, ClassWeight, Criterion, FitError, Folding, Id3,
    ImpurityScale, Learner, MaxFeatures, Parameter, ParameterError, Parameters, Progress, Prune,
    PruneTo, PruningTable, Risk, Threshold, prune_model,
};
pub use learners::{LEARNERS, NamedLearner};
pub use model::{Model, Notes, PredictError, Prediction, Predictions};

/// What callers keep can be shared among threads, and every error can be boxed for another thread.
#[cfg(test)]
const _: () = {
    const fn is_value<T: Clone + std::fmt::Debug + PartialEq + Send + Sync>() {}
    const fn is_error<E: std::error::Error + Send + Sync + 'static>() {}

    is_value::<(Dataset<'_>, Schema, Model, Predictions, Evaluation, Folds, PruningTable)>();
    is_value::<(Cart, Id3, C45, Forest, AdaBoost, Boost, explain::Permutation, export::Sql)>();
    is_error::<FitError>();
    is_error::<explain::ExplainError>();
    is_error::<export::ExportError>();
    is_error::<format::FormatError>();
    is_error::<table::TableError>();
};
