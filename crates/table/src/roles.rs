//! What each column of a table to learn from is for.

use bosket_data::DataError;

use crate::sheet::Sheet;
use crate::{TableError, TaskKind};

/// What the columns of a table are for. Whatever is not given is guessed.
///
/// A name matches despite letter case, spaces around it and Unicode form. In the lists, an entry
/// that is no column's name may be several names with commas between them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Whether the first row names the columns. If it does not, they are `c1`, `c2`, ...
    pub header: Option<bool>,
    /// The column to predict: the last by default, not counting weights and dropped columns.
    pub target: Option<String>,
    /// By default, text and a few distinct whole numbers are classes.
    pub task: Option<TaskKind>,
    /// The column that holds each row's weight.
    pub weight: Option<String>,
    /// Columns to leave out.
    pub drop: Vec<String>,
    /// Columns to use even if there is a [`Reason`](crate::Reason) to leave them out.
    pub keep: Vec<String>,
    /// Columns whose values are categories even if they look like numbers or dates.
    pub categorical: Vec<String>,
}

impl Options {
    /// Leaves everything to be told from the table.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether the first row names the columns.
    #[must_use]
    pub fn header(self, header: bool) -> Self {
        Self { header: Some(header), ..self }
    }

    /// Sets the column to predict.
    #[must_use]
    pub fn target(self, column: impl Into<String>) -> Self {
        Self { target: Some(column.into()), ..self }
    }

    /// Sets whether to predict a class or a number.
    #[must_use]
    pub fn task(self, task: TaskKind) -> Self {
        Self { task: Some(task), ..self }
    }

    /// Sets the column of weights.
    #[must_use]
    pub fn weight(self, column: impl Into<String>) -> Self {
        Self { weight: Some(column.into()), ..self }
    }

    /// Adds columns to leave out.
    #[must_use]
    pub fn drop(mut self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        self.drop.extend(columns.into_iter().map(Into::into));
        self
    }

    /// Adds columns to use whatever they look like.
    #[must_use]
    pub fn keep(mut self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        self.keep.extend(columns.into_iter().map(Into::into));
        self
    }

    /// Adds columns of categories.
    #[must_use]
    pub fn categorical(mut self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        self.categorical.extend(columns.into_iter().map(Into::into));
        self
    }
}

/// The options, by the places of their columns.
pub(crate) struct Roles {
    pub target: usize,
    pub task: Option<TaskKind>,
    pub weight: Option<usize>,
    pub features: Vec<usize>,
    /// The columns of a data frame's index that have no role.
    pub excluded_index_columns: Vec<usize>,
    /// For each column, whether the user wants it whatever it looks like.
    pub is_kept: Vec<bool>,
    pub is_categorical: Vec<bool>,
}

impl Roles {
    pub fn new(sheet: &Sheet, options: &Options) -> Result<Self, TableError> {
        let names = &sheet.names;
        let (is_dropped, is_kept) = (listed(sheet, &options.drop)?, listed(sheet, &options.keep)?);
        let mut is_categorical = listed(sheet, &options.categorical)?;
        let weight = options.weight.as_ref().map(|name| names.find(name)).transpose()?;
        let is_free = |&place: &usize| !is_dropped[place] && weight != Some(place);
        let mut features = Vec::from_iter((0..names.len()).filter(is_free));
        let target = match &options.target {
            Some(name) => names.find(name)?,
            None => *(features.iter().rfind(|&&p| !sheet.looks_blank(p) && !sheet.is_index(p)))
                .ok_or(DataError::NoFeatures)?,
        };
        features.retain(|&place| place != target);

        let is_regressed = options.task == Some(TaskKind::Regress);
        let both = (0..names.len()).find(|&place| is_kept[place] && is_dropped[place]);
        let clashes = [
            (Some(target).filter(|&place| is_dropped[place]), ["the target", "dropped"]),
            (weight.filter(|&place| place == target), ["the target", "the weight"]),
            (both, ["kept", "dropped"]),
            (weight.filter(|&place| is_categorical[place]), ["the weight", "categorical"]),
            (
                Some(target).filter(|&place| is_regressed && is_categorical[place]),
                ["a number to predict", "categorical"],
            ),
        ];
        if let Some((Some(place), roles)) = clashes.into_iter().find(|clash| clash.0.is_some()) {
            return Err(TableError::TwoRoles { column: names[place].clone(), roles });
        }
        // Whoever asks for a column's categories wants them used.
        let is_kept = Vec::from_iter(is_kept.iter().zip(&is_categorical).map(|(a, b)| *a || *b));
        let is_excluded =
            |index: &mut usize| sheet.index_columns.contains(index) && !is_kept[*index];
        let excluded_index_columns = features.extract_if(.., is_excluded).collect();
        sheet.categorical.iter().for_each(|&place| is_categorical[place] = true);
        let task = options.task.or(is_categorical[target].then_some(TaskKind::Classify));
        Ok(Self { target, task, weight, features, excluded_index_columns, is_kept, is_categorical })
    }
}

/// For each column, whether it is in the lists.
fn listed(sheet: &Sheet, lists: &[String]) -> Result<Vec<bool>, TableError> {
    let mut is_listed = vec![false; sheet.names.len()];
    for list in lists {
        let is_one = sheet.names.find(list).is_ok();
        for name in list.split(|c| c == ',' && !is_one).filter(|name| !name.is_empty()) {
            is_listed[sheet.names.find(name)?] = true;
        }
    }
    Ok(is_listed)
}
