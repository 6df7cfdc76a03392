//! The parameters of one binary tree, which CART, forests and AdaBoost all have.

/// Like [`parameters!`](crate::parameters), for a learner that also has those of a tree.
#[macro_export]
#[doc(hidden)]
macro_rules! tree_parameters {
    ($(#[$meta:meta])* pub struct $learner:ident { $($own:tt)* }) => {
        // A glob, so that it clashes with no import of the caller's.
        use $crate::*;

        $crate::parameters! {
            $(#[$meta])*
            pub struct $learner {
                $($own)*
                /// The impurity that splits lower. `auto` is Gini for classes and squared error
                /// for numbers.
                criterion: Criterion = Criterion::Auto,
                /// The most splits on a path from the root to a leaf. To AdaBoost, `none` means 1
                /// for classes and 3 for numbers.
                max_depth: Option<usize> = None => AtLeast(1.0),
                /// The most leaves. With a limit, the split that gains most is always made next.
                max_leaf_nodes: Option<usize> = None => AtLeast(2.0),
                /// How many features each node draws at random. Those that are constant in the
                /// node do not count, and more are drawn while none offers a cut. `auto` is `sqrt`
                /// in a forest for classes, and otherwise `all`.
                max_features: MaxFeatures = MaxFeatures::Auto => AtLeast(1.0),
                /// A node with fewer rows is a leaf.
                min_samples_split: Amount = Amount::Count(2) => AtLeast(2.0),
                /// The fewest rows in a leaf.
                min_samples_leaf: Amount = Amount::Count(1) => CountOrBelowOne,
                /// The least share of all weight in a leaf.
                min_weight_fraction_leaf: f64 = 0.0 => Between(0.0, 0.5),
                /// A split that lowers impurity by less is not made.
                min_impurity_decrease: f64 = 0.0 => AtLeast(0.0),
                /// A node with less impurity is a leaf.
                min_impurity: f64 = 0.0 => AtLeast(0.0),
                /// What the two limits on impurity measure: impurity times the node's `share` of
                /// all weight, the impurity of the `node` itself, or its `total` over the node's
                /// weight.
                impurity_scale: ImpurityScale = ImpurityScale::Share,
                /// A factor on each row's weight, by its class. `balanced` makes all classes weigh
                /// the same.
                class_weight: ClassWeight = ClassWeight::None,
                /// Whether a threshold is the `midpoint` of the two values that it separates, or
                /// the lower `observed` one.
                threshold: Threshold = Threshold::Midpoint,
                /// Whether a categorical split may take any `subset` of the levels, or only one.
                categorical_split: CategoricalSplit = CategoricalSplit::Subset,
                /// Whether a split on a feature with over 32 categories competes by its estimated gain
                /// on new rows. If not, it competes by its training gain, which favours such
                /// features.
                category_smoothing: bool = true,
                /// Cuts a numeric feature only between so many bins of similar size. With `none`,
                /// every cut between two values is considered.
                max_bins: Option<usize> = None => Between(2.0, 255.0),
                /// Prunes the splits that save no more risk than this for each leaf that they add.
                /// 0 leaves a tree whole. With `prune`, it is the least alpha that may be chosen.
                ccp_alpha: f64 = 0.0 => AtLeast(0.0),
                /// Decides everything that is random.
                seed: u64 = 0,
            }
        }

        impl $learner {
            /// Checks the parameters, and works out what those of the tree mean for this data.
            pub(crate) fn recipe<'a>(
                &self,
                data: &'a ::bosket_data::Dataset<'_>,
            ) -> Result<$crate::Recipe<'a>, $crate::FitError> {
                $crate::Parameters::check(self)?;
                let data = self.class_weight.apply(data)?;
                let rows = data.present_rows().count();
                let plan = ::bosket_grow::Plan {
                    max_depth: self.max_depth.unwrap_or(usize::MAX),
                    max_leaves: self.max_leaf_nodes,
                    max_features: self.max_features.of(data.frame().features().len()),
                    min_rows_to_split: self.min_samples_split.of(rows),
                    min_leaf_rows: self.min_samples_leaf.of(rows),
                    min_leaf_share: self.min_weight_fraction_leaf,
                    min_gain: self.min_impurity_decrease,
                    min_impurity: self.min_impurity,
                    impurity_scale: self.impurity_scale,
                    threshold: self.threshold,
                    categorical_split: self.categorical_split,
                    category_smoothing: self.category_smoothing,
                    seed: ::bosket_grow::Seed(self.seed),
                    ..Default::default()
                };
                let max_bins = self.max_bins.map(|bins| bins as u8);
                Ok($crate::Recipe { data, criterion: self.criterion, plan, max_bins, alpha: self.ccp_alpha })
            }
        }
    };
}
