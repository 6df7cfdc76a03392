//! Growth against a brute-force oracle, and the laws that it must keep.

mod buckets;
mod cases;
mod exactness;
mod laws;
mod oracle;
