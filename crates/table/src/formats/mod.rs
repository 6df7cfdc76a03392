//! Readers of the formats other than delimited text.

#[cfg(feature = "arrow")]
pub(crate) mod arrow;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "xlsx")]
mod xlsx;
