//! Numbers that are equal on paper can differ in their last digits. Those that are nearer than
//! these shares of their size count as equal.

/// For the probabilities and the votes that decide an answer.
pub const TIE: f64 = 1e-12;

/// For the gains, risks and losses that shape a tree. It is far above the rounding of their sums,
/// so that it also covers the rounding in targets and weights that were scaled or shifted.
pub const GAIN_TIE: f64 = 1e-10;
