//! Infers from its values whether a column is a feature.

pub(crate) mod identifier;
pub(crate) mod screening;
pub(crate) mod text_type;
