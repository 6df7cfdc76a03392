//! Boosting against a brute-force oracle, laws, hard cases and real tables.

mod cases;
mod laws;
mod oracle;
mod random;
mod shards;
mod stopping;
mod tables;
