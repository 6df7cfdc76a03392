//! The column to predict.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use crate::{DataError, LabelType, Task};

/// A named class or number for every row. [`Dataset::new`](crate::Dataset::new) checks it.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    name: String,
    task: Task,
    label_type: LabelType,
    values: TargetValues,
}

/// The values of a [`Target`].
#[derive(Clone, Debug, PartialEq)]
pub enum TargetValues {
    /// Each row's place in [`Task::classes`].
    Classes(Arc<[u32]>),
    /// Each row's number.
    Numbers(Arc<[f64]>),
}

impl Target {
    /// Classes from labels of any ordered type. They are sorted in that type's own order.
    pub fn classes<L: Ord + Display>(
        name: impl Into<String>,
        labels: impl IntoIterator<Item = L>,
    ) -> Self {
        let mut arrival = BTreeMap::new();
        let arrivals = Vec::from_iter(labels.into_iter().map(|label| {
            let next = arrival.len() as u32;
            *arrival.entry(label).or_insert(next)
        }));
        let mut code_of = vec![0; arrival.len()];
        for (code, &arrived) in (0..).zip(arrival.values()) {
            code_of[arrived as usize] = code;
        }
        let codes = arrivals.iter().map(|&arrived| code_of[arrived as usize]);
        Self::from_codes(name, arrival.keys().map(L::to_string).collect(), codes)
    }

    /// Classes from codes that index `classes`, whose order is kept.
    pub fn from_codes(
        name: impl Into<String>,
        classes: Vec<String>,
        codes: impl IntoIterator<Item = u32>,
    ) -> Self {
        Self {
            name: name.into(),
            task: Task::Classify(classes.into()),
            label_type: LabelType::default(),
            values: TargetValues::Classes(codes.into_iter().collect()),
        }
    }

    /// Numbers, for regression.
    pub fn numbers(name: impl Into<String>, values: impl IntoIterator<Item: Borrow<f64>>) -> Self {
        Self {
            name: name.into(),
            task: Task::Regress,
            label_type: LabelType::default(),
            values: TargetValues::Numbers(values.into_iter().map(|y| *y.borrow()).collect()),
        }
    }

    /// Records the type of the class labels, which models then save.
    #[must_use]
    pub fn with_label_type(self, label_type: LabelType) -> Self {
        Self { label_type, ..self }
    }

    /// The type of the class labels.
    pub fn label_type(&self) -> LabelType {
        self.label_type
    }

    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Classification, with its classes, or regression.
    pub fn task(&self) -> &Task {
        &self.task
    }

    /// The class codes or the numbers.
    pub fn values(&self) -> &TargetValues {
        &self.values
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        match &self.values {
            TargetValues::Classes(codes) => codes.len(),
            TargetValues::Numbers(numbers) => numbers.len(),
        }
    }

    /// A row's number or class code. NaN if there is no such row.
    #[inline]
    pub fn value(&self, row: usize) -> f64 {
        let value = match &self.values {
            TargetValues::Classes(codes) => codes.get(row).map(|&code| code.into()),
            TargetValues::Numbers(numbers) => numbers.get(row).copied(),
        };
        value.unwrap_or(f64::NAN)
    }

    pub(crate) fn check(&self) -> Result<(), DataError> {
        self.task.check(&self.name)?;
        let names = self.task.outputs();
        let fault = match &self.values {
            TargetValues::Classes(codes) => (codes.iter().enumerate())
                .find(|&(_, &code)| code as usize >= names)
                .map(|(row, &code)| DataError::UnknownCode { row, code, names }),
            TargetValues::Numbers(numbers) => (numbers.iter().enumerate())
                .find(|(_, number)| !number.is_finite())
                .map(|(row, &found)| {
                    let name = self.name.clone();
                    DataError::TargetNotFinite { name, row, found }
                }),
        };
        fault.map_or(Ok(()), Err)
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let values = match &self.values {
            TargetValues::Classes(codes) => {
                TargetValues::Classes(rows.iter().map(|&row| codes[row]).collect())
            }
            TargetValues::Numbers(numbers) => {
                TargetValues::Numbers(rows.iter().map(|&row| numbers[row]).collect())
            }
        };
        Self { values, ..self.clone() }
    }
}
