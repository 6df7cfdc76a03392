//! ID3, after Quinlan (1986).

use bosket_data::Dataset;
use bosket_grow::{Choice, Fractional, Plan};
use bosket_model::Model;

use crate::cases::fit_to_cases;
use crate::{ClassWeight, FitError, Parameters, Progress, parameters};

parameters! {
    /// An unpruned tree for classes, with a branch for each value of the feature that gains most
    /// information. Numbers are categories to it.
    pub struct Id3 {
        /// The most splits on a path from the root to a leaf.
        max_depth: Option<usize> = None => AtLeast(1.0),
        /// The most different values that a numeric column may have, since each is a category.
        max_values: usize = 20 => AtLeast(2.0),
        /// Whether a split on a feature with over 32 categories competes by its estimated gain on
        /// new rows. If not, it competes by its training gain, which favours such features.
        category_smoothing: bool = true,
        /// A factor on each row's weight, by its class. `balanced` makes all classes weigh the same.
        class_weight: ClassWeight = ClassWeight::None,
    }
}

impl Id3 {
    /// Fits a tree and reports how far it is.
    pub fn fit_watched(
        &self,
        data: &Dataset<'_>,
        progress: Progress<'_>,
    ) -> Result<Model, FitError> {
        self.check()?;
        let plan = Plan {
            max_depth: self.max_depth.unwrap_or(usize::MAX),
            category_smoothing: self.category_smoothing,
            ..Plan::default()
        };
        fit_to_cases("ID3", &self.class_weight.apply(data)?, false, |data| {
            let rows = Fractional::new(data)?;
            for (feature, found) in data.frame().features().iter().zip(rows.distinct_values()) {
                if feature.levels().is_none() && found > self.max_values {
                    let (column, most) = (feature.name.clone(), self.max_values);
                    return Err(FitError::ManyValues { column, found, most });
                }
            }
            Ok(rows.grow(Choice::Gain, &plan, progress)?)
        })
    }
}
