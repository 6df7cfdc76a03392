//! Tests of the whole CART procedure.

mod hard_cases;
mod laws;
