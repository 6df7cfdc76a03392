//! The parameters that say how a tree's size is chosen.

use std::sync::Arc;

use bosket_data::Dataset;
use bosket_eval::{EvalError, Folds};
use bosket_prune::Risk;

use crate::named_values;
use crate::parameters::{Range, Value};

/// How cross-validation picks a subtree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Prune {
    /// It is not run.
    None,
    /// The one of least loss, and the smaller on a tie.
    Cv,
    /// The smallest within one standard error of that.
    Cv1Se,
}

named_values!(Prune {
    "none" => Self::None,
    "cv" => Self::Cv,
    "cv-1se" => Self::Cv1Se,
});

named_values!(Risk {
    "impurity" => Self::Impurity,
    "error" => Self::Error,
});

/// The folds of a cross-validation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Folding {
    /// So many, drawn at random with each class spread evenly. With fewer rows, one for each.
    Count(usize),
    /// The fold of each row.
    Given(Arc<[usize]>),
}

impl Folding {
    /// Divides the rows.
    pub fn folds(&self, data: &Dataset<'_>, seed: u64) -> Result<Folds, EvalError> {
        match self {
            Self::Count(count) => Folds::stratified(data, *count, Some(seed)),
            Self::Given(labels) => Folds::given(data, labels.iter()),
        }
    }
}

impl From<usize> for Folding {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

impl From<Vec<usize>> for Folding {
    fn from(labels: Vec<usize>) -> Self {
        Self::Given(labels.into())
    }
}

impl Value for Folding {
    fn parse(text: &str) -> Option<Self> {
        let numbers = text.split(',').map(|number| number.trim().parse().ok());
        let numbers: Vec<usize> = numbers.collect::<Option<_>>()?;
        Some(if let [count] = numbers[..] { count.into() } else { numbers.into() })
    }

    fn text(&self) -> String {
        match self {
            Self::Count(count) => count.text(),
            Self::Given(labels) => Vec::from_iter(labels.iter().map(usize::text)).join(","),
        }
    }

    fn expected(range: Range) -> String {
        format!("{}, or each row's fold as in `0,1,2,0,1,2`", usize::expected(range))
    }

    fn is_within(&self, range: Range) -> bool {
        !matches!(self, Self::Count(count) if !count.is_within(range))
    }
}
