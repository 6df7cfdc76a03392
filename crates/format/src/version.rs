//! Fields that older format versions lack.
//!
//! One set of records reads every version. Those that differ take the file's version as the const
//! parameter `FILE_VERSION`.

use serde::{Deserialize, Deserializer, Serialize, de};

/// A field that format version 2 added. In a version 1 file it takes no bytes and has its default
/// value. Mark it `#[serde(default)]`, because version 1 JSON has no key for it.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub(crate) struct SinceVersion2<T, const FILE_VERSION: u32>(pub T);

impl<'de, T: Deserialize<'de> + Default, const FILE_VERSION: u32> Deserialize<'de>
    for SinceVersion2<T, FILE_VERSION>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match (FILE_VERSION, deserializer.is_human_readable()) {
            (1, true) => Err(de::Error::custom("format version 1 does not have the key")),
            (1, false) => Ok(Self::default()),
            _ => T::deserialize(deserializer).map(Self),
        }
    }
}
