//! The names and kinds of a dataset's columns, without their values.

use std::sync::Arc;

use foldhash::HashSet;

use crate::{DataError, Derived, LabelType, Layout, Levels, MAX_CLASSES};

/// What a feature's values are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Ordered numbers.
    Numeric,
    /// One of these levels.
    Categorical(Levels),
}

/// A column that a model may split on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Feature {
    /// The name by which columns are matched when predicting.
    pub name: String,
    /// Numeric or categorical.
    pub kind: Kind,
    /// Set if the feature is a part of a column of dates. It is then numeric.
    pub derived: Option<Derived>,
}

impl Feature {
    /// A feature of the given name and kind.
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        let name = name.into();
        Self { name, kind, derived: None }
    }

    /// A numeric feature that holds a part of each date in a column.
    pub fn from_date(name: impl Into<String>, derived: Derived) -> Self {
        Self { derived: Some(derived), ..Self::new(name, Kind::Numeric) }
    }

    /// The column of a table that the feature is read from.
    pub fn column(&self) -> &str {
        self.derived.as_ref().map_or(&self.name, |derived| &derived.column)
    }

    /// The levels of a categorical feature.
    pub fn levels(&self) -> Option<&Levels> {
        match &self.kind {
            Kind::Numeric => None,
            Kind::Categorical(levels) => Some(levels),
        }
    }
}

/// What is predicted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    /// One of these classes. A class's place here is its code, and the first wins a tie.
    Classify(Arc<[String]>),
    /// A number.
    Regress,
}

impl Task {
    /// The class labels, or `None` for regression.
    pub fn classes(&self) -> Option<&[String]> {
        match self {
            Self::Classify(classes) => Some(classes),
            Self::Regress => None,
        }
    }

    /// How many numbers make up an answer: one for each class, or one for regression.
    pub fn outputs(&self) -> usize {
        self.classes().map_or(1, <[_]>::len)
    }

    pub(crate) fn check(&self, target: &str) -> Result<(), DataError> {
        let found = self.outputs();
        if !(1..=MAX_CLASSES).contains(&found) {
            let name = target.to_owned();
            return Err(DataError::ClassCount { name, found });
        }
        match first_repeat(self.classes().unwrap_or_default()) {
            Some(class) => Err(DataError::DuplicateLevel(class)),
            None => Ok(()),
        }
    }
}

/// The features and the target of a dataset. It travels with every model fitted to that data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schema {
    pub(crate) features: Arc<[Feature]>,
    pub(crate) target: String,
    pub(crate) task: Task,
    pub(crate) label_type: LabelType,
    pub(crate) layout: Option<Arc<Layout>>,
}

impl Schema {
    /// Checks that there are features, and that no name or class is repeated.
    pub fn new(
        features: Vec<Feature>,
        target: impl Into<String>,
        task: Task,
    ) -> Result<Self, DataError> {
        let target = target.into();
        task.check(&target)?;
        if features.is_empty() {
            return Err(DataError::NoFeatures);
        }
        if let Some(name) = first_repeat(features.iter().map(|feature| &feature.name)) {
            return Err(DataError::DuplicateColumn(name));
        }
        let label_type = LabelType::default();
        Ok(Self { features: features.into(), target, task, label_type, layout: None })
    }

    /// Records the type of the class labels.
    #[must_use]
    pub fn with_label_type(self, label_type: LabelType) -> Self {
        Self { label_type, ..self }
    }

    /// The type of the class labels.
    pub fn label_type(&self) -> LabelType {
        self.label_type
    }

    /// Records the table that the features were read from.
    #[must_use]
    pub fn with_layout(self, layout: Layout) -> Self {
        Self { layout: Some(layout.into()), ..self }
    }

    /// The table that the features were read from, if they were.
    pub fn layout(&self) -> Option<&Layout> {
        self.layout.as_deref()
    }

    /// The features. Trees refer to one by its place here.
    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// The name of the target.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// Classification, with its classes, or regression.
    pub fn task(&self) -> &Task {
        &self.task
    }
}

pub(crate) fn first_repeat<'a>(names: impl IntoIterator<Item = &'a String>) -> Option<String> {
    let mut seen = HashSet::default();
    names.into_iter().find(|&name| !seen.insert(name)).cloned()
}
