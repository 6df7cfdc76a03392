//! The workloads that the benchmarks and the race share.

mod sample;
mod shapes;
mod waves;

pub use sample::Sample;
pub use shapes::{Form, LONG_SHAPES, SHAPES, Shape};
pub use waves::{WAVES_ROWS, waves, waves_classes, waves_heavy};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// A generator that gives the same numbers on every machine.
pub fn seeded(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}
