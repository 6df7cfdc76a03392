//! One division of the rows into those to fit and those to score.

use bosket_data::Dataset;
use bosket_data::fraction::multiply_count;

use crate::EvalError;
use crate::error::at_least_two;
use crate::strata::Strata;

/// The rows that have weight, in two parts that are not empty. See [`Dataset::select`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holdout {
    /// The rows to fit, in ascending order.
    pub train: Vec<usize>,
    /// The rows to score, in ascending order.
    pub test: Vec<usize>,
}

impl Holdout {
    /// Holds out a random share of the rows, rounded to the nearest row.
    pub fn plain(data: &Dataset<'_>, share: f64, seed: u64) -> Result<Self, EvalError> {
        Self::draw(Strata::whole(data).shuffled(Some(seed)), share)
    }

    /// Like [`Self::plain`], but takes that share of each class, to within a row.
    pub fn stratified(data: &Dataset<'_>, share: f64, seed: u64) -> Result<Self, EvalError> {
        Self::draw(Strata::by_class(data).shuffled(Some(seed)), share)
    }

    fn draw(strata: Strata, share: f64) -> Result<Self, EvalError> {
        if !(share > 0.0 && share < 1.0) {
            return Err(EvalError::Share(share));
        }
        let rows = at_least_two("rows", strata.rows())?;
        let wanted = (multiply_count(share, rows).round() as usize).clamp(1, rows - 1);
        // Each stratum gives its share rounded down, and those nearest to another row one more.
        let exact = |stratum: usize| strata.0[stratum].len() as u64 * wanted as u64;
        let mut order = Vec::from_iter(0..strata.0.len());
        let mut sizes = Vec::from_iter(order.iter().map(|&s| (exact(s) / rows as u64) as usize));
        order.sort_by_key(|&stratum| std::cmp::Reverse(exact(stratum) % rows as u64));
        let short = wanted - sizes.iter().sum::<usize>();
        order[..short].iter().for_each(|&stratum| sizes[stratum] += 1);

        let (mut train, mut test) = (Vec::new(), Vec::new());
        for (stratum, size) in strata.0.iter().zip(sizes) {
            test.extend(&stratum[..size]);
            train.extend(&stratum[size..]);
        }
        train.sort_unstable();
        test.sort_unstable();
        Ok(Self { train, test })
    }
}
