//! Every learner, by name.

use bosket_ensemble::{AdaBoost, Boost, Forest};
use bosket_learn::{C45, Cart, Id3, Learner};

/// A learner as the command line names it.
///
/// ```
/// use bosket::{Dataset, NamedLearner};
///
/// let mut learner = NamedLearner::find("cart").ok_or("no such learner")?.create();
/// learner.set_parameter("max_depth", "1")?;
/// let x = bosket::ndarray::array![[1.0], [2.0], [3.0]];
/// let data = Dataset::regression(x.view(), [1.0, 2.0, 9.0])?;
/// assert_eq!(learner.fit(&data)?.leaves(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct NamedLearner {
    /// One word in lower case.
    pub name: &'static str,
    /// What it fits, in a few words.
    pub about: &'static str,
    create: fn() -> Box<dyn Learner>,
}

/// All learners. The first is the default.
pub const LEARNERS: &[NamedLearner] = &[
    NamedLearner::of::<Cart>("cart", "A binary tree, for classes or numbers"),
    NamedLearner::of::<Id3>("id3", "A branch for each category, by information gain"),
    NamedLearner::of::<C45>("c45", "ID3's successor, with thresholds, gain ratio and pruning"),
    NamedLearner::of::<Forest>("forest", "A random forest"),
    NamedLearner::of::<AdaBoost>("adaboost", "AdaBoost: SAMME for classes, R2 for numbers"),
    NamedLearner::of::<Boost>("boost", "Gradient boosting, for classes or numbers"),
];

impl NamedLearner {
    const fn of<L: Learner + Default + 'static>(name: &'static str, about: &'static str) -> Self {
        Self { name, about, create: || Box::new(L::default()) }
    }

    /// The one of [`LEARNERS`] that has this name.
    pub fn find(name: &str) -> Option<Self> {
        LEARNERS.iter().copied().find(|learner| learner.name == name)
    }

    /// The learner, with its default parameters.
    pub fn create(&self) -> Box<dyn Learner> {
        (self.create)()
    }
}
