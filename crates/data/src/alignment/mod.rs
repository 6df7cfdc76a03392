//! Matches new rows to the [`Schema`](crate::Schema) of a fit. Prediction, scoring and validation
//! all use this module, in every interface, so they agree on every row.
//!
//! | What may differ from the fit | Handled by |
//! |---|---|
//! | the order and spelling of column names | [`ColumnMatcher`] |
//! | the spelling or type of a category or class label | [`CategoryMatcher`], [`Target::aligned`](crate::Target::aligned) |
//! | `f32` against `f64` | [`widen_for_comparison`], [`narrow_threshold`], [`ListedNumbers`] |
//! | the unit of a number | [`Unit::is_compatible_with`](crate::Unit::is_compatible_with) |
//!
//! An [`Aligner`] applies all of these to a frame. An exact match always wins, a loose match must be
//! unambiguous, and lookup tables for loose matches are built only when an exact match has failed.
//!
//! ```
//! use bosket_data::alignment::Aligner;
//! use bosket_data::{Column, Dataset, Frame, Target};
//!
//! let training = Frame::new([("Member", Column::categorical([Some("no"), Some("yes")]))])?;
//! let schema = Dataset::new(training, Target::numbers("spend", [5.0, 40.0]))?.schema();
//!
//! let given = Frame::new([("member", Column::categorical([Some(" Yes"), Some("soon"), None]))])?;
//! let aligner = Aligner::new(&schema, &[0]);
//! let aligned = aligner.align_frame(&given)?;
//! assert_eq!(aligned.columns()[0].to_column()?.value(0), 1.0);
//!
//! let report = aligned.build_report();
//! assert_eq!(report.unseen[0].levels, ["soon"]);
//! assert_eq!(report.missing[0].rows, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aligned;
mod aligner;
mod category_matcher;
mod column_matcher;
mod error;
mod labels;
mod precision;
mod report;
mod spelling;
mod units;

pub use aligned::{AlignedColumn, AlignedFrame};
pub use aligner::Aligner;
pub use category_matcher::CategoryMatcher;
pub use column_matcher::ColumnMatcher;
pub use error::AlignmentError;
pub use precision::{ListedNumbers, narrow_threshold, to_shortest_decimal, widen_for_comparison};
pub use report::{AlignmentReport, MissingValues, Unparsed, Unseen};
pub use spelling::{fold_spelling, normalize_category, trim_spelling};
