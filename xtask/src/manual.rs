//! Runs the Rust examples of the manual as doc-tests. No published crate can, since the pages lie
//! outside it.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct Guide;
