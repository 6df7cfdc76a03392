//! Schemas without the categories of some features, as model files store them.

use crate::{Feature, Kind, Levels, Schema};

impl Schema {
    /// The same schema, with an empty category list for each categorical feature whose index
    /// satisfies `is_redacted`.
    #[must_use]
    pub fn without_categories(&self, is_redacted: impl Fn(usize) -> bool) -> Self {
        let features = self.features.iter().enumerate().map(|(index, feature)| {
            if is_redacted(index) { redact_categories(feature) } else { feature.clone() }
        });
        Self { features: features.collect(), ..self.clone() }
    }

    /// The schema with the categories of both, or `None` if they differ in more than
    /// [`Self::without_categories`] changes.
    pub fn merge(&self, other: &Self) -> Option<Self> {
        if self.without_categories(|_| true) != other.without_categories(|_| true) {
            return None;
        }
        let features = self.features.iter().zip(&*other.features).map(|(left, right)| {
            match left.levels().zip(right.levels()) {
                Some((categories, _)) if categories.is_empty() => Some(right.clone()),
                Some((categories, others)) if !others.is_empty() && categories != others => None,
                _ => Some(left.clone()),
            }
        });
        Some(Self { features: features.collect::<Option<_>>()?, ..self.clone() })
    }
}

fn redact_categories(feature: &Feature) -> Feature {
    let mut feature = feature.clone();
    if let Kind::Categorical(categories) = &mut feature.kind {
        *categories = Levels::new(Vec::new()).expect("an empty list has no duplicates");
    }
    feature
}
