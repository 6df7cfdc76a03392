//! ID3 and C4.5 against slow oracles, the laws that they must keep, and awkward tables.

mod awkward;
mod laws;
mod pruning;
mod splits;
mod tables;
