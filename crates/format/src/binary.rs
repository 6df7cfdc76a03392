//! The binary form: a header that vouches for a `bincode` body.

use std::ops::Range;

use bincode::config::standard;
use bosket_model::Model;

use crate::packed::PackedTree;
use crate::record::ModelRecord;
use crate::{FormatError, VERSION};

const MAGIC: &[u8; 8] = b"\x89BOSKET\n";
/// The version, and the body's length and checksum. They have a checksum of their own, so that a
/// flipped bit does not pass for a newer or a truncated file.
const FIELDS: Range<usize> = 8..24;
pub(crate) const HEADER: usize = FIELDS.end + 4;

/// The model in the compact binary form. Equal models give equal bytes.
pub fn to_bytes(model: &Model) -> Vec<u8> {
    let record = ModelRecord::<PackedTree, VERSION>::new(model);
    let body = bincode::serde::encode_to_vec(record, standard()).expect("lengths are known");
    let (length, checksum) = (body.len() as u64, crc32fast::hash(&body));
    let fields =
        [&VERSION.to_le_bytes()[..], &length.to_le_bytes(), &checksum.to_le_bytes()].concat();
    [&MAGIC[..], &fields, &crc32fast::hash(&fields).to_le_bytes(), &body].concat()
}

/// Checks and reads the binary form. Time and memory are in proportion to the number of bytes.
pub fn from_bytes(bytes: &[u8]) -> Result<Model, FormatError> {
    match check_header(bytes)? {
        (1, body) => decode_body::<1>(body),
        (_, body) => decode_body::<VERSION>(body),
    }
}

fn decode_body<const FILE_VERSION: u32>(body: &[u8]) -> Result<Model, FormatError> {
    let (record, used): (ModelRecord<PackedTree, FILE_VERSION>, _) =
        bincode::serde::borrow_decode_from_slice(body, standard())
            .map_err(FormatError::malformed)?;
    if used < body.len() {
        return Err(FormatError::malformed("there are bytes after its end"));
    }
    record.into_model()
}

/// Whether these are the first bytes of a model, even if one of them is damaged.
pub(crate) fn starts_like_one(bytes: &[u8]) -> bool {
    let has_magic = !bytes.is_empty() && bytes.iter().zip(MAGIC).all(|(a, b)| a == b);
    has_magic || (bytes.len() >= HEADER && has_sound_fields(bytes))
}

fn has_sound_fields(bytes: &[u8]) -> bool {
    crc32fast::hash(&bytes[FIELDS]).to_le_bytes() == bytes[FIELDS.end..HEADER]
}

/// Returns the format version and the body.
fn check_header(bytes: &[u8]) -> Result<(u32, &[u8]), FormatError> {
    if !starts_like_one(bytes) {
        return Err(FormatError::NotAModel);
    }
    let body = bytes.get(HEADER..).ok_or(FormatError::Truncated(bytes.len()))?;
    if !bytes.starts_with(MAGIC) || !has_sound_fields(bytes) {
        return Err(FormatError::Checksum);
    }
    let field = |at: Range<usize>| bytes[at].iter().rfold(0, |n, &byte| n << 8 | u64::from(byte));
    let (version, length, checksum) = (field(8..12), field(12..20), field(20..24));
    FormatError::check_version(version as u32)?;
    if (body.len() as u64) < length {
        return Err(FormatError::Truncated(bytes.len()));
    }
    if body.len() as u64 > length || u64::from(crc32fast::hash(body)) != checksum {
        return Err(FormatError::Checksum);
    }
    Ok((version as u32, body))
}
