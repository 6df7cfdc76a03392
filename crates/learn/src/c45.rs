//! C4.5 release 8, after Quinlan (1993, 1996).

use bosket_criteria::{ClassCriterion, Entropy};
use bosket_data::memory::check_growth;
use bosket_data::{Column, Dataset};
use bosket_grow::{Choice, Fractional, Plan, route_ordered_categories};
use bosket_model::Model;
use bosket_prune::{ErrorBased, collapse};

use crate::cases::fit_to_cases;
use crate::{ClassWeight, FitError, Parameters, Progress, parameters};

/// About how much of a fit is growth.
const GROWTH: f64 = 0.8;

parameters! {
    /// A tree for classes, with a branch for each category, chosen by gain ratio and pruned by its
    /// own training errors.
    pub struct C45 {
        /// The weight, in cases, that at least two branches of a split must have.
        min_cases: f64 = 2.0 => Above(0.0),
        /// The most splits on a path from the root to a leaf.
        max_depth: Option<usize> = None => AtLeast(1.0),
        /// Whether subtrees that get no more training rows right than a leaf are removed.
        collapse: bool = true,
        /// Whether the tree is pruned by its estimated errors.
        error_pruning: bool = true,
        /// The chance that a leaf errs more often than pruning estimates. Less prunes more.
        confidence: f64 = 0.25 => UpTo(0.5),
        /// Whether pruning may put a node's heaviest branch in its place.
        subtree_raising: bool = true,
        /// Whether a split on a feature with over 32 categories competes by its estimated gain on
        /// new rows. If not, it competes by its training gain, which favours such features.
        category_smoothing: bool = true,
        /// A factor on each row's weight, by its class. `balanced` makes all classes weigh the same.
        class_weight: ClassWeight = ClassWeight::None,
        /// Whether a row of weight 3 is three cases. If not, a row of average weight is one case.
        weights_are_counts: bool = false,
    }
}

impl C45 {
    /// Fits a tree and reports how far it is.
    pub fn fit_watched(
        &self,
        data: &Dataset<'_>,
        progress: Progress<'_>,
    ) -> Result<Model, FitError> {
        self.check()?;
        let plan = Plan {
            max_depth: self.max_depth.unwrap_or(usize::MAX),
            // Smoothing would take a row of many cases for one.
            category_smoothing: self.category_smoothing
                && !(self.weights_are_counts && data.weights().is_some()),
            ..Plan::default()
        };
        let choice = Choice::GainRatio { min_cases: self.min_cases };
        let pruning = ErrorBased::new(self.confidence).subtree_raising(self.subtree_raising);
        fit_to_cases("C4.5", &self.class_weight.apply(data)?, self.weights_are_counts, |original| {
            let data = &original.to_ranked();
            let mut tree = Fractional::new(data)?.grow(choice, &plan, progress.part(GROWTH))?;
            if self.collapse {
                check_growth(tree.size_in_bytes())?;
                tree = collapse(&tree);
            }
            if self.error_pruning {
                // Pruning holds a working copy of the tree while it builds the result.
                check_growth(2 * tree.size_in_bytes())?;
                let goes_on = || progress.advance(0.0).is_ok();
                let entropy = |classes: &[f64]| Entropy.impurity(classes);
                tree = pruning.prune(&tree, data, entropy, goes_on)?;
            }
            progress.advance(1.0 - GROWTH)?;
            Ok(route_ordered_categories(
                tree,
                original.frame().columns().iter().map(Column::ranks),
            )?)
        })
    }
}
