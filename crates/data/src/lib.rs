//! What a learner reads: typed columns, targets and weights.
//! Knows nothing about trees or files.
//!
//! ```
//! use bosket_data::{Column, Dataset, Frame, Target};
//! use ndarray::array;
//!
//! // A matrix is borrowed as it is: `f32` or `f64`, by rows or by columns.
//! let x = array![[5.1_f32, 3.5], [7.0, 3.2], [6.3, 3.3]];
//! let flowers = Dataset::classification(x.view(), &["setosa", "versicolor", "setosa"])?;
//! assert_eq!(flowers.schema().task().classes(), Some(&["setosa", "versicolor"].map(String::from)[..]));
//!
//! // Named columns can hold categories and gaps.
//! let frame = Frame::new([
//!     ("area", Column::from(vec![54.0, f64::NAN, 120.0])),
//!     ("town", Column::categorical([Some("Ghent"), Some("Lille"), None])),
//! ])?;
//! let houses = Dataset::new(frame, Target::numbers("price", [210.0, 185.0, 430.0]))?
//!     .with_weights([1.0, 2.0, 1.0])?;
//! assert_eq!(houses.rows(), 3);
//! # Ok::<(), bosket_data::DataError>(())
//! ```

pub mod alignment;
mod categories;
mod column;
mod dataset;
mod error;
mod frame;
mod label_type;
mod origin;
mod ranks;
mod redaction;
mod schema;
mod target;

// For bosket's own crates. Any release may change these.
#[doc(hidden)]
pub mod bins;
#[doc(hidden)]
pub mod fraction;
#[doc(hidden)]
pub mod memory;
#[doc(hidden)]
pub mod order;
#[doc(hidden)]
pub use column::FloatMatrix;

pub use categories::{Categories, Levels};
pub use column::{Cell, Column, Float, Numbers};
pub use dataset::Dataset;
pub use error::DataError;
pub use frame::Frame;
pub use label_type::LabelType;
pub use memory::OutOfMemory;
/// The version of `ndarray` whose arrays bosket takes and returns.
pub use ndarray;
pub use origin::{DatePart, Derived, Layout, Notation, Unit};
pub use schema::{Feature, Kind, Schema, Task};
pub use target::{Target, TargetValues};

/// The most rows a [`Frame`] can have. A row's index shares 32 bits with two flags.
pub const MAX_ROWS: usize = (1 << 30) - 1;

/// A categorical feature has high cardinality if its training rows hold more categories than this.
pub const HIGH_CARDINALITY_THRESHOLD: usize = 32;

/// The most classes a [`Target`] can have. Every node of a tree keeps a share for each class.
pub const MAX_CLASSES: usize = 4096;
