//! Sets of rows that are each spread evenly over the parts of a division.

use bosket_data::{Dataset, TargetValues};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

/// Rows that have weight.
pub(crate) struct Strata(pub Vec<Vec<usize>>);

impl Strata {
    /// All rows as one.
    pub fn whole(data: &Dataset<'_>) -> Self {
        Self(vec![data.present_rows().collect()])
    }

    /// One for each class, in order of first appearance, or for numbers all rows as one.
    pub fn by_class(data: &Dataset<'_>) -> Self {
        let TargetValues::Classes(codes) = data.target().values() else { return Self::whole(data) };
        let mut strata = vec![Vec::new(); data.target().task().outputs()];
        data.present_rows().for_each(|row| strata[codes[row] as usize].push(row));
        strata.retain(|rows| !rows.is_empty());
        strata.sort_by_key(|rows| rows[0]);
        Self(strata)
    }

    /// Shuffles the rows within each, if there is a seed.
    pub fn shuffled(mut self, seed: Option<u64>) -> Self {
        if let Some(mut rng) = seed.map(Xoshiro256PlusPlus::seed_from_u64) {
            self.0.iter_mut().for_each(|rows| rows.shuffle(&mut rng));
        }
        self
    }

    pub fn rows(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }
}
