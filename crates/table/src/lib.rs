//! Reads tables into typed columns: delimited text as people save it and, with the features of those
//! names, `parquet` files, `arrow` record batches and `xlsx` sheets. Knows nothing about trees.
//!
//! A [`Table`] becomes a dataset to learn from, by [`Options`] and by what its cells look like, or
//! rows to predict, by the schema of a model.
//!
//! ```
//! use bosket_table::{Options, Table};
//!
//! let table = Table::read("age,town,buys\n31,Ghent,yes\n?,Lille,no\n58,Ghent,\n".as_bytes())?;
//! let training = table.training(&Options::default())?;
//! assert_eq!((training.data.rows(), training.without_target), (2, 1));
//!
//! let table = Table::read("town,age\nBern,44\n".as_bytes())?;
//! let rows = table.by_schema(&training.data.schema(), &[0, 1], None)?;
//! assert_eq!(rows.unseen[0].levels, ["Bern"]);
//! # Ok::<(), bosket_table::TableError>(())
//! ```

mod by_schema;
mod cautions;
mod cell;
mod census;
mod chunks;
mod columns;
mod date;
mod decimals;
mod error;
mod formats;
mod grid;
mod header;
mod inference;
mod labelled;
mod limits;
mod matching;
mod measures;
mod names;
mod notation;
mod number;
mod roles;
mod sample;
mod scan;
mod sheet;
mod source;
mod stream;
mod table;
mod target;
mod texts;
mod totals;
mod training;
mod typing;
mod unit;

/// The versions that [`Table::from_batches`] takes.
#[cfg(feature = "arrow")]
pub use {arrow_array, arrow_schema};

pub use bosket_data::alignment::{Unparsed, Unseen};
pub use by_schema::{Batches, Rows};
pub use cautions::{Caution, cautions};
pub use error::{Stray, TableError};
pub use inference::screening::{LeftOut, Reason};
pub use labelled::Labelled;
pub use limits::Limit;
pub use roles::Options;
pub use table::{Dialect, Table};
pub use target::TaskKind;
pub use training::{Remarks, Training};

// For bosket's own crates. Any release may change these.
#[doc(hidden)]
pub use inference::text_type::{TextType, infer_text_type};

/// With more distinct values than this, a column may be an identifier or a measurement.
const MAX_PLAIN_LEVELS: usize = 32;
