//! A model to and from versioned bytes and JSON. Knows nothing about training.
//!
//! Both forms give back every number bit for bit, and whatever is loaded has been checked to be a
//! valid model. Neither stores the categories of a feature that no split uses.
//!
//! ```
//! use bosket_data::{Feature, Kind, Schema, Task};
//! use bosket_model::{Model, Node, Tree};
//!
//! let schema = Schema::new(vec![Feature::new("age", Kind::Numeric)], "fare", Task::Regress)?;
//! let model = Model::from_tree(schema, Tree::new(vec![Node::leaf(3, 3.0, 8.0)], vec![32.2])?)?;
//!
//! let directory = tempfile::tempdir()?;
//! let path = directory.path().join("fares.bosket");
//! bosket_format::save(&model, &path)?;
//! assert_eq!(bosket_format::load(&path)?, model);
//! assert_eq!(bosket_format::from_json(&bosket_format::to_json(&model))?, model);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod binary;
mod error;
mod json;
mod notes;
mod number;
mod origin;
mod packed;
mod record;
mod replace;
mod validation;
mod version;

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use bosket_model::Model;

pub use binary::{from_bytes, to_bytes};
pub use error::FormatError;
pub use json::{from_json, to_json};
pub use replace::replace;

/// The version of the format that is written, and the newest that can be read.
pub const VERSION: u32 = 2;

/// Writes a model with [`replace`]: as JSON if the file's name ends in `.json`, and otherwise in
/// the binary form. A model that [`load`] would reject is an error, and leaves the file unchanged.
pub fn save(model: &Model, path: impl AsRef<Path>) -> Result<(), FormatError> {
    let contents = encode_for_path(model, path.as_ref())?;
    Ok(replace(path, |file| file.write_all(&contents))?)
}

/// The contents that [`save`] writes to `path`.
#[doc(hidden)]
pub fn encode_for_path(model: &Model, path: &Path) -> Result<Vec<u8>, FormatError> {
    validation::validate_outputs(model)?;
    let is_json = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("json"));
    Ok(if is_json { to_json(model).into_bytes() } else { to_bytes(model) })
}

/// Reads a model in either form from a file, whatever its name.
pub fn load(path: impl AsRef<Path>) -> Result<Model, FormatError> {
    read(File::open(path)?)
}

/// Reads a model in either form from a stream.
pub fn read(source: impl Read) -> Result<Model, FormatError> {
    let mut source = BufReader::new(source);
    let mut bytes = Vec::new();
    // A large table given by mistake is refused without being read.
    source.by_ref().take(binary::HEADER as u64).read_to_end(&mut bytes)?;
    let is_binary = binary::starts_like_one(&bytes);
    if !is_binary && !json::starts_like_one(&[&bytes, source.fill_buf()?].concat()) {
        return Err(FormatError::NotAModel);
    }
    source.read_to_end(&mut bytes)?;
    if is_binary { from_bytes(&bytes) } else { json::from_utf8(&bytes) }
}
