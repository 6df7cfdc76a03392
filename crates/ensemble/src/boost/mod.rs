//! Histogram gradient boosting, after Friedman (2001) with the Newton steps of Chen and Guestrin
//! (2016).
//!
//! The fit is split in two. One side grows the trees and never sees a row. The other, a [`Shard`],
//! holds rows and answers [`Question`]s about them. Answers add up exactly, so a table in any
//! number of shards gives the same model: see [`Boost::fit_shards`].

mod choices;
mod deal;
mod elementary;
mod held_out;
mod messages;
mod objective;
mod quantile;
mod rounds;
mod rows;
mod setup;
mod shard;
mod sum;
mod tree;

use bosket_data::alignment::Aligner;
use bosket_data::bins::Edges;
use bosket_data::{DataError, Dataset, Schema};
use bosket_learn::{
    Amount, ClassWeight, FitError, MaxFeatures, Parameters, Progress, learner, parameters,
};
use bosket_model::Model;

pub use choices::{EarlyStopping, Loss};
pub use deal::{Census, Deal, Hand};
pub use messages::{Answer, Message, Order, Question};
pub use objective::Objective;
use rows::Remote;
pub use shard::Shard;
pub use sum::Sum;

parameters! {
    /// Small trees on binned features, each fitted to what the trees before it got wrong.
    pub struct Boost {
        /// What the trees lower. `auto` is log loss for classes and squared error for numbers.
        loss: Loss = Loss::Auto,
        /// The quantile that the `quantile` loss predicts, or that of the first errors from which
        /// the `huber` loss is linear. `none` is 0.5 for the one and 0.9 for the other.
        quantile: Option<f64> = None => Between(0.0, 1.0),
        /// The most rounds. Each adds a tree, or one for each class if there are more than two.
        n_estimators: usize = 100 => AtLeast(1.0),
        /// Multiplies the values of every tree.
        learning_rate: f64 = 0.1 => Above(0.0),
        /// The most leaves. With a limit, the split that gains most is always made next.
        max_leaf_nodes: Option<usize> = Some(31) => AtLeast(2.0),
        /// The most splits on a path from the root to a leaf.
        max_depth: Option<usize> = None => AtLeast(1.0),
        /// The fewest rows in a leaf.
        min_samples_leaf: Amount = Amount::Count(20) => CountOrBelowOne,
        /// The least sum of Hessians in a leaf, where the mean weight of a row is 1.
        min_hessian_leaf: f64 = 1e-3 => AtLeast(0.0),
        /// Shrinks leaf values by adding to their sum of Hessians, where the mean weight is 1.
        l2_regularization: f64 = 0.0 => AtLeast(0.0),
        /// How many features each node draws at random. Those that are constant in the node do not
        /// count, and more are drawn while none offers a cut.
        max_features: MaxFeatures = MaxFeatures::All => AtLeast(1.0),
        /// The chance of each row to take part in a round.
        subsample: f64 = 1.0 => UpTo(1.0),
        /// The most bins for the values of a numeric feature. Missing values have one more.
        max_bins: usize = 255 => Between(2.0, 255.0),
        /// Whether a categorical split competes by its estimated gain on new rows. If not, it
        /// competes by its training gain, which favours features with many categories.
        category_smoothing: bool = true,
        /// Whether to stop when the held-out loss no longer falls, and keep the best round. `auto`
        /// does so above 10,000 rows, or when validation rows are given.
        early_stopping: EarlyStopping = EarlyStopping::Auto,
        /// The share of rows held out for early stopping. At 0 it goes by the training loss.
        validation_fraction: f64 = 0.1 => Between(0.0, 0.99),
        /// Early stopping waits this many rounds for the loss to fall.
        n_iter_no_change: usize = 10 => AtLeast(1.0),
        /// The least fall that counts, as a share of the loss before the first round.
        tol: f64 = 1e-7 => AtLeast(0.0),
        /// A factor on each row's weight, by its class. `balanced` makes all classes weigh the same.
        class_weight: ClassWeight = ClassWeight::None,
        /// Decides everything that is random.
        seed: u64 = 0,
    }
}

learner!(Boost);

impl Boost {
    /// Fits a model and reports how far it is.
    pub fn fit_watched(
        &self,
        data: &Dataset<'_>,
        progress: Progress<'_>,
    ) -> Result<Model, FitError> {
        let mut deal = self.deal(data.target().task(), Census::default().with(data))?;
        let Hand { data, training, held_out, .. } =
            deal.hand(data)?.ok_or(DataError::ZeroWeights)?;
        self.fit_here((&data, &training), (&data, &held_out), progress)
    }

    /// Fits a model to all of `data`, and stops early by the loss on `validation`, whose columns,
    /// levels and classes are matched by name.
    pub fn fit_validated(
        &self,
        data: &Dataset<'_>,
        validation: &Dataset<'_>,
        progress: Progress<'_>,
    ) -> Result<Model, FitError> {
        self.check()?;
        let aligner =
            Aligner::new(&data.schema(), &Vec::from_iter(0..data.frame().features().len()));
        let validation = held_out::align_validation(validation, &aligner)?;
        let [data, validation] =
            [self.class_weight.apply(data)?, self.class_weight.apply(&validation)?];
        let [training, held_out] = [&data, &validation].map(held_out::with_weight);
        deal::check_score_memory(data.target().task(), training.len() + held_out.len())?;
        self.fit_here((&data, &training), (&validation, &held_out), progress)
    }

    /// Fits a model to rows that are elsewhere, in [`Shard`]s made with these `edges`.
    ///
    /// `exchange` is one round trip: it has every shard [`Shard::reply`] to the message, and returns
    /// their answers in any order. `max_bins`, `class_weight` and `validation_fraction` apply in
    /// making the shards: see [`Self::deal`].
    #[doc(hidden)]
    pub fn fit_shards(
        &self,
        schema: Schema,
        edges: &[Edges],
        exchange: impl Fn(&Message) -> Result<Vec<Answer>, String> + Sync,
        progress: Progress<'_>,
    ) -> Result<Model, FitError> {
        self.check()?;
        rounds::fit(self, schema, edges, &Remote::new(exchange), progress)
    }

    fn fit_here(
        &self,
        training: (&Dataset<'_>, &[u32]),
        held_out: (&Dataset<'_>, &[u32]),
        progress: Progress<'_>,
    ) -> Result<Model, FitError> {
        // A fit forks thousands of times, which is far cheaper from inside the pool.
        rayon::scope(|_| {
            let edges = Edges::choose(training.0.frame(), training.1, self.max_bins as u8).into();
            progress.advance(0.0)?;
            let shard = Shard::new(&edges, training, held_out, 0);
            rounds::fit(self, training.0.schema(), &edges, &shard, progress)
        })
    }
}
