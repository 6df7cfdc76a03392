//! The JSON form: flat lists, with a line for each feature and each node.

use std::io::{self, Write};

use bosket_model::{Model, Node, Tree};
use serde::{Deserialize, Serialize};

use crate::number::Real;
use crate::record::{ModelRecord, SplitRecord, TreeRecord};
use crate::{FormatError, VERSION};

const NAME: &str = "bosket";

#[derive(Serialize, Deserialize)]
struct Document<M> {
    format: String,
    version: u32,
    model: M,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct NodeRecord {
    rows: u32,
    weight: f64,
    impurity: Real,
    value: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    split: Option<SplitRecord>,
}

/// The model as JSON, which [`from_json`] reads back bit for bit.
pub fn to_json(model: &Model) -> String {
    let model = ModelRecord::<Vec<NodeRecord>, VERSION>::new(model);
    let mut bytes = Vec::new();
    let mut writer = serde_json::Serializer::with_formatter(&mut bytes, Lines::default());
    let document = Document { format: NAME.into(), version: VERSION, model };
    document.serialize(&mut writer).expect("every key is text");
    bytes.push(b'\n');
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

/// Checks and reads the JSON form.
pub fn from_json(json: &str) -> Result<Model, FormatError> {
    from_utf8(json.as_bytes())
}

/// Some editors add a byte-order mark.
fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

pub(crate) fn starts_like_one(bytes: &[u8]) -> bool {
    without_mark(bytes).trim_ascii_start().starts_with(b"{")
}

pub(crate) fn from_utf8(bytes: &[u8]) -> Result<Model, FormatError> {
    #[derive(Deserialize)]
    struct Stamp {
        format: Option<serde_json::Value>,
        version: Option<serde_json::Value>,
    }

    // `serde_json` calls half a number invalid rather than unfinished.
    let ends_in_number = bytes.last().is_some_and(|last| b"+-.e".contains(last));
    let explain = |error: serde_json::Error| match error.is_eof() || ends_in_number {
        true => FormatError::Truncated(bytes.len()),
        false => FormatError::malformed(error),
    };
    if !starts_like_one(bytes) {
        return Err(FormatError::NotAModel);
    }
    // The version comes first, since a newer model need not fit today's types.
    let stamp: Stamp = serde_json::from_slice(without_mark(bytes)).map_err(explain)?;
    if stamp.format.is_none_or(|format| format != NAME) {
        return Err(FormatError::NotAModel);
    }
    // Decoding reports a version that is absent or not an integer.
    let version = stamp.version.and_then(|version| u32::deserialize(version).ok());
    version.map_or(Ok(()), FormatError::check_version)?;
    match version {
        Some(1) => decode_document::<1>(bytes).map_err(explain)?.into_model(),
        _ => decode_document::<VERSION>(bytes).map_err(explain)?.into_model(),
    }
}

fn decode_document<const FILE_VERSION: u32>(
    bytes: &[u8],
) -> serde_json::Result<ModelRecord<'_, Vec<NodeRecord>, FILE_VERSION>> {
    serde_json::from_slice(without_mark(bytes)).map(|document: Document<_>| document.model)
}

impl TreeRecord for Vec<NodeRecord> {
    fn nodes(&self) -> usize {
        self.len()
    }

    fn new(tree: &Tree) -> Self {
        let record = |(index, node): (usize, &Node)| NodeRecord {
            rows: node.rows,
            weight: node.weight,
            impurity: Real(node.impurity),
            value: tree.value(index).to_vec(),
            split: node.split.as_ref().map(SplitRecord::from),
        };
        tree.nodes().iter().enumerate().map(record).collect()
    }

    fn into_tree(self) -> Result<Tree, FormatError> {
        if self.windows(2).any(|pair| pair[0].value.len() != pair[1].value.len()) {
            return Err(FormatError::malformed("a tree's nodes differ in their number of values"));
        }
        let values = self.iter().flat_map(|node| &node.value).copied().collect();
        let nodes = self.into_iter().map(|NodeRecord { rows, weight, impurity, split, .. }| Node {
            split: split.map(Into::into),
            ..Node::leaf(rows, weight, impurity.0)
        });
        Tree::new(nodes.collect(), values).map_err(FormatError::Model)
    }
}

/// Starts a line at each key of the two outer objects, and at each object in a list.
#[derive(Default)]
struct Lines {
    depth: usize,
    in_list: bool,
}

impl Lines {
    fn new_line<W: Write + ?Sized>(&self, out: &mut W) -> io::Result<()> {
        write!(out, "\n{:1$}", "", 2 * self.depth + 2 * usize::from(self.in_list))
    }
}

impl serde_json::ser::Formatter for Lines {
    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.in_list = true;
        out.write_all(if first { b"" } else { b"," })
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        if self.in_list {
            self.new_line(out)?;
        }
        self.depth += 1;
        out.write_all(b"{")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        out.write_all(b"}")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.in_list = false;
        out.write_all(if first { b"" } else { b"," })?;
        if self.depth <= 2 { self.new_line(out) } else { Ok(()) }
    }
}
