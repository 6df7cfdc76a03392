//! Where a row goes at a split. Training, prediction and every export follow [`Rule::branch`].

use bosket_data::{Feature, Kind};
use serde::{Deserialize, Serialize};

/// The question that a node asks of a row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// The feature's place in the schema.
    pub feature: u32,
    /// The branch for each value.
    pub test: Test,
    /// What becomes of a row without a value.
    pub missing: Missing,
}

/// Maps a value to a branch. Branch 0 is the left one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Test {
    /// `value <= threshold` takes branch 0, and a greater value branch 1.
    AtMost {
        /// The greatest value that goes left.
        threshold: f64,
        /// Any number nearer than this to the threshold parts the training rows the same way.
        margin: f64,
    },
    /// Every number takes branch 0, which leaves branch 1 to the missing.
    Present,
    /// The level with this code takes branch 0, and any other level branch 1.
    Equals(u32),
    /// The levels that reached the node in training, by ascending code. Others count as missing.
    Levels(Box<[Route]>),
    /// Each level takes the branch numbered like its code.
    EachLevel,
    /// Each of these numbers or level codes, which ascend, takes the branch of its place in the
    /// list. Any other value takes one more branch, the last.
    Among(Box<[f64]>),
}

/// The branch of one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Route {
    /// The level's code.
    pub level: u32,
    /// Its branch.
    pub branch: u32,
}

/// What becomes of a missing value or an unseen category.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Missing {
    /// It takes this branch, which was best for the training rows without a value.
    Learned(u32),
    /// It takes this branch, the heaviest, because no training row here lacked a value.
    Heavier(u32),
    /// It takes every branch, each with that child's share of the weight.
    Blend,
}

impl Missing {
    /// The one branch taken, or `None` for a blend.
    #[inline]
    pub fn branch(self) -> Option<u32> {
        match self {
            Self::Learned(branch) | Self::Heavier(branch) => Some(branch),
            Self::Blend => None,
        }
    }
}

impl Test {
    /// A threshold that is always shown in full.
    pub fn at_most(threshold: f64) -> Self {
        let margin = 0.0;
        Self::AtMost { threshold, margin }
    }
}

impl Rule {
    /// The branch that a value takes, or `None` if it takes them all.
    ///
    /// The value is a number or a level's code in the model's schema, and NaN if missing.
    #[inline]
    pub fn branch(&self, value: f64) -> Option<u32> {
        if value.is_nan() {
            return self.missing.branch();
        }
        match &self.test {
            Test::AtMost { threshold, .. } => Some(u32::from(value > *threshold)),
            Test::Present => Some(0),
            Test::Equals(level) => Some(u32::from(value as u32 != *level)),
            Test::Levels(routes) => routes
                .binary_search_by_key(&(value as u32), |route| route.level)
                .map_or(self.missing.branch(), |found| Some(routes[found].branch)),
            Test::EachLevel => Some(value as u32),
            Test::Among(values) => Some(place_among(values, value) as u32),
        }
    }

    /// Checks that every value of the feature leads to one of `children` branches.
    pub(crate) fn check(&self, features: &[Feature], children: u32) -> Result<(), &'static str> {
        let feature = features.get(self.feature as usize);
        let kind = &feature.ok_or("tests a feature that does not exist")?.kind;
        if self.missing.branch().is_some_and(|branch| branch >= children) {
            return Err("sends missing values down a branch that does not exist");
        }
        let fits = match (&self.test, kind) {
            (Test::AtMost { threshold, margin }, Kind::Numeric) => {
                children == 2 && !threshold.is_nan() && *margin >= 0.0
            }
            (Test::Present, Kind::Numeric) => children == 2,
            (Test::Equals(level), Kind::Categorical(levels)) => {
                children == 2 && (*level as usize) < levels.len()
            }
            (Test::Levels(routes), Kind::Categorical(levels)) => {
                let exists = |r: &Route| (r.level as usize) < levels.len() && r.branch < children;
                routes.is_sorted_by(|a, b| a.level < b.level) && routes.iter().all(exists)
            }
            (Test::EachLevel, Kind::Categorical(levels)) => children as usize == levels.len(),
            (Test::Among(values), kind) => {
                let exists = |&value: &f64| match kind {
                    Kind::Numeric => !value.is_nan(),
                    Kind::Categorical(levels) => {
                        value == f64::from(value as u32) && (value as usize) < levels.len()
                    }
                };
                children as usize == values.len() + 1
                    && values.is_sorted_by(|a, b| a < b)
                    && values.iter().all(exists)
            }
            _ => false,
        };
        fits.then_some(()).ok_or("has a test that does not fit its feature or its children")
    }
}

/// The place of a value in an ascending list, or the list's length if it is not there.
fn place_among(values: &[f64], value: f64) -> usize {
    let place = values.partition_point(|&listed| listed < value);
    if values.get(place) == Some(&value) { place } else { values.len() }
}
