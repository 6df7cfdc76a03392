//! The command as users run it.

mod alignment;
mod bad_input;
mod docs;
mod files;
mod fit;
mod fit_memory;
mod frozen;
mod hard_cases;
mod leakage;
mod misreading;
mod model_files;
mod multiway;
mod parameters;
mod predict;
mod processors;
mod pruning;
mod saving;
mod scoring;
mod scratch;
mod ship;
mod splits;
mod tables;
