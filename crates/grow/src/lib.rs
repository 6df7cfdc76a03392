//! Grows one tree. Knows nothing about which learner called it.
//!
//! [`Sorted`] grows exact binary trees, and [`Fractional`] those of ID3 and C4.5. Both go through one
//! loop, which owns the stopping rules, the order of growth, feature sampling and ties.
//!
//! ```
//! use bosket_criteria::{Classes, Gini};
//! use bosket_data::Dataset;
//! use bosket_grow::{Plan, Progress, Sorted};
//! use ndarray::array;
//!
//! let x = array![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
//! let xor = Dataset::classification(x.view(), [false, true, true, false])?;
//! let plan = Plan { max_depth: 8, ..Plan::default() };
//! let tree = Sorted::new(&xor).grow(Classes::new(Gini), &plan, Progress::silent())?;
//! assert_eq!(tree.leaves(), 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(hidden)]
pub mod binned;
mod categories;
mod contest;
mod fractional;
mod growth;
mod piece;
mod plan;
mod progress;
mod round;
mod search;
mod shelf;
mod sorted;
mod store;

pub use categories::route_ordered_categories;
#[doc(hidden)]
pub use contest::{Contest, Cut};
pub use fractional::{Choice, Fractional};
#[doc(hidden)]
pub use growth::grow;
pub use plan::{CategoricalSplit, ImpurityScale, Plan, Seed, Threshold};
pub use progress::Progress;
#[doc(hidden)]
pub use search::Search;
pub use sorted::{Candidate, Grower, Sorted};
#[doc(hidden)]
pub use store::{Nursery, Store};

/// Why no tree was grown.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GrowError {
    /// The criterion does not suit the target.
    #[error(transparent)]
    Criterion(#[from] bosket_criteria::CriterionError),
    /// New weights do not suit the data.
    #[error(transparent)]
    Data(#[from] bosket_data::DataError),
    /// The criterion or the store produced something that no tree can hold, such as a NaN impurity.
    #[error("the criterion gave an unusable result: {0}")]
    Model(#[from] bosket_model::ModelError),
    /// Rows that are kept elsewhere did not answer, or not as they should.
    #[error("the rows could not be read: {0}")]
    Rows(String),
    /// The tree does not fit in memory.
    #[error(transparent)]
    OutOfMemory(#[from] bosket_data::OutOfMemory),
    /// The caller's [`Progress`] asked to stop.
    #[error("the fit was cancelled")]
    Cancelled,
}
