//! Models in the programs that run or show them: the command, Python, SQLite, DuckDB, PostgreSQL,
//! ONNX runtimes and Chromium.

mod browser;
mod conformance;
mod engines;
mod exports;
mod onnx;
mod postgresql;
#[path = "../../../crates/explain/tests/explain/random.rs"]
mod random;
#[allow(dead_code)]
#[path = "../../../crates/bosket/tests/printing/rule_parser.rs"]
mod rule_parser;
mod sql;
mod survey;
mod tables;
