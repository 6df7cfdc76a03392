//! Features, a target and weights that have been checked against each other.

use std::borrow::Borrow;
use std::fmt::Display;
use std::sync::Arc;

use ndarray::ArrayView2;

use crate::{DataError, Float, Frame, Schema, Target};

/// Rows to learn from: at least one, each with a usable target, and some with weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset<'a> {
    frame: Frame<'a>,
    target: Target,
    weights: Option<Arc<[f64]>>,
}

impl<'a> Dataset<'a> {
    /// Joins named columns to a target.
    ///
    /// # Errors
    /// If there are no rows, the lengths differ, a target is not finite, or there are more than
    /// [`MAX_CLASSES`](crate::MAX_CLASSES) classes.
    pub fn new(frame: Frame<'a>, target: Target) -> Result<Self, DataError> {
        frame.check_length(target.name(), target.rows())?;
        if frame.rows() == 0 {
            return Err(DataError::NoRows);
        }
        target.check()?;
        Ok(Self { frame, target, weights: None })
    }

    /// Borrows a matrix, and gives each of its rows a class.
    pub fn classification<T: Float>(
        x: ArrayView2<'a, T>,
        labels: impl IntoIterator<Item: Ord + Display>,
    ) -> Result<Self, DataError> {
        Self::new(Frame::from_matrix(x)?, Target::classes("y", labels))
    }

    /// Borrows a matrix, and gives each of its rows a number.
    pub fn regression<T: Float>(
        x: ArrayView2<'a, T>,
        y: impl IntoIterator<Item: Borrow<f64>>,
    ) -> Result<Self, DataError> {
        Self::new(Frame::from_matrix(x)?, Target::numbers("y", y))
    }

    /// Sets the weight of every row. A row of weight zero is as if absent.
    ///
    /// # Errors
    /// Unless each row has a finite weight that is not negative, and their sum is finite and
    /// above zero.
    pub fn with_weights(
        mut self,
        weights: impl IntoIterator<Item: Borrow<f64>>,
    ) -> Result<Self, DataError> {
        let weights: Arc<[f64]> = weights.into_iter().map(|w| *w.borrow()).collect();
        self.frame.check_length("weights", weights.len())?;
        if let Some(row) = weights.iter().position(|w| !w.is_finite() || *w < 0.0) {
            let found = weights[row];
            return Err(DataError::BadWeight { row, found });
        }
        match weights.iter().sum() {
            0.0 => return Err(DataError::ZeroWeights),
            f64::INFINITY => return Err(DataError::WeightOverflow),
            _ => self.weights = Some(weights),
        }
        Ok(self)
    }

    /// The number of rows, whatever their weight.
    pub fn rows(&self) -> usize {
        self.frame.rows()
    }

    /// The features.
    pub fn frame(&self) -> &Frame<'a> {
        &self.frame
    }

    /// The column to predict.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// The weights, if any were set.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// A row's weight: 1 if none were set, and 0 if there is no such row.
    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        match &self.weights {
            Some(weights) => weights.get(row).copied().unwrap_or(0.0),
            None => f64::from(row < self.target.rows()),
        }
    }

    /// The rows whose weight is above zero, in ascending order.
    pub fn present_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.rows()).filter(|&row| self.weight(row) > 0.0)
    }

    /// The names and kinds of the features and the target.
    pub fn schema(&self) -> Schema {
        Schema {
            features: self.frame.shared_features(),
            target: self.target.name().to_owned(),
            task: self.target.task().clone(),
            label_type: self.target.label_type(),
            layout: self.frame.layout.clone(),
        }
    }

    /// The same data, borrowed, for instance to give it other weights.
    pub fn view(&self) -> Dataset<'_> {
        Dataset {
            frame: self.frame.view(),
            target: self.target.clone(),
            weights: self.weights.clone(),
        }
    }

    /// A copy of the given rows, in that order, with the same schema.
    ///
    /// # Errors
    /// If a row does not exist, or none of the rows has weight.
    pub fn select(&self, rows: &[usize]) -> Result<Dataset<'static>, DataError> {
        let selected = Dataset::new(self.frame.select(rows)?, self.target.select(rows))?;
        match &self.weights {
            Some(weights) => selected.with_weights(rows.iter().map(|&row| weights[row])),
            None => Ok(selected),
        }
    }
}
