//! One module for each command: its arguments, and what it does with them.

pub mod completions;
pub mod cv;
pub mod evaluate;
pub mod explain;
pub mod export;
pub mod fit;
pub mod predict;
pub mod prune;
pub mod show;
pub mod splits;
