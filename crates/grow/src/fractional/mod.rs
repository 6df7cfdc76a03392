//! The store for ID3 and C4.5: a split has a branch for each category, and a row without a value
//! goes down every branch with a share of its weight.
//!
//! Every column is sorted once and stays sorted in every node, so that a node's work depends on its
//! rows and never on how many levels a column has.

mod choice;
mod information;
mod ladder;
mod rows;
mod store;
mod trial;

use bosket_criteria::CriterionError;
use bosket_data::{Dataset, order};
use bosket_model::Tree;
use rayon::prelude::*;

pub use choice::Choice;
use ladder::Ladder;
use rows::{Case, Group, Rows};
use store::FractionalStore;

use crate::{GrowError, Plan, Progress, grow};

/// A dataset with classes, sorted for growing a multiway tree. Weights count as cases.
///
/// ```
/// use bosket_data::Dataset;
/// use bosket_grow::{Choice, Fractional, Plan, Progress};
/// use ndarray::array;
///
/// let x = array![[1.0], [2.0], [3.0], [4.0], [f64::NAN]];
/// let data = Dataset::classification(x.view(), ["a", "a", "b", "b", "b"])?;
/// let choice = Choice::GainRatio { min_cases: 2.0 };
/// let tree = Fractional::new(&data)?.grow(choice, &Plan::default(), Progress::silent())?;
/// assert_eq!(tree.nodes()[1].weight, 2.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Fractional<'a> {
    ladders: Vec<Ladder<'a>>,
    root: Group,
    classes: usize,
}

impl<'a> Fractional<'a> {
    /// Sorts the columns, in the current rayon pool.
    pub fn new(data: &'a Dataset<'_>) -> Result<Self, GrowError> {
        let classes = data.target().task().classes().ok_or(CriterionError::NeedsClasses)?.len();
        let mut cases = Vec::with_capacity(data.rows());
        let case_of = Vec::from_iter((0..data.rows()).map(|row| {
            (data.weight(row) > 0.0).then(|| {
                let class = data.target().value(row) as u32;
                cases.push(Case { class, weight: data.weight(row) });
                cases.len() as u32 - 1
            })
        }));
        let per_task = Plan::default().grain.div_ceil(data.rows());
        let columns = order::sort(data.frame()).into_par_iter().zip(data.frame().columns());
        let (ladders, lists) = (columns.enumerate().with_min_len(per_task))
            .map(|(feature, (order, column))| {
                Ladder::new(feature, column.view(), &order, &case_of, cases.len())
            })
            .unzip();
        Ok(Self { ladders, root: Group { cases, lists }, classes })
    }

    /// How many different values each feature has among the rows with weight.
    pub fn distinct_values(&self) -> impl Iterator<Item = usize> {
        self.ladders.iter().map(Ladder::len)
    }

    /// Grows a tree whose impurity is entropy. Of the plan, the limits on depth, leaves, gain and
    /// impurity and `min_rows_to_split` apply. Every node searches all features.
    pub fn grow(
        self,
        choice: Choice,
        plan: &Plan,
        progress: Progress<'_>,
    ) -> Result<Tree, GrowError> {
        let store = FractionalStore::new(&self.ladders, self.classes, &self.root, choice, plan);
        grow(&store, Rows::new(self.root), plan, progress)
    }
}
