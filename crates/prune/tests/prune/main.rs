//! Tests of pruning, on trees that no learner made.

mod held_out;
mod sequence;
mod trees;
