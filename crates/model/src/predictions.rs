//! What a model answers.

use std::fmt;
use std::sync::Arc;

use crate::TIE;

/// The answer for one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prediction<'a> {
    /// The most probable class.
    Class {
        /// Its place among the schema's classes.
        code: u32,
        /// Its name.
        label: &'a str,
    },
    /// The number predicted by a regression model.
    Number(f64),
}

/// The answers for many rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Predictions(pub(crate) Answers);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Answers {
    Classes(Vec<u32>, Arc<[String]>),
    Numbers(Vec<f64>),
}

impl Predictions {
    /// Each row's class as its place among the schema's classes, or `None` for regression.
    pub fn codes(&self) -> Option<&[u32]> {
        match &self.0 {
            Answers::Classes(codes, _) => Some(codes),
            Answers::Numbers(_) => None,
        }
    }

    /// Each row's class by name, or `None` for regression.
    pub fn labels(&self) -> Option<Vec<&str>> {
        let Answers::Classes(codes, labels) = &self.0 else { return None };
        Some(codes.iter().map(|&code| labels[code as usize].as_str()).collect())
    }

    /// Each row's number, or `None` for classification.
    pub fn numbers(&self) -> Option<&[f64]> {
        match &self.0 {
            Answers::Classes(..) => None,
            Answers::Numbers(numbers) => Some(numbers),
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        match &self.0 {
            Answers::Classes(codes, _) => codes.len(),
            Answers::Numbers(numbers) => numbers.len(),
        }
    }

    /// The answers in row order, whatever the task.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Prediction<'_>> {
        (0..self.rows()).map(|row| match &self.0 {
            Answers::Classes(codes, labels) => Prediction::class(codes[row], labels),
            Answers::Numbers(numbers) => Prediction::Number(numbers[row]),
        })
    }
}

impl<'a> Prediction<'a> {
    pub(crate) fn class(code: u32, labels: &'a [String]) -> Self {
        let label = &labels[code as usize];
        Self::Class { code, label }
    }
}

impl fmt::Display for Prediction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Class { label, .. } => label.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

/// The class that these probabilities predict: the first among those that tie for the highest.
#[inline]
pub fn best_class(probabilities: &[f64]) -> u32 {
    first_near_top(probabilities, |top| TIE * top.abs())
}

/// The first place whose number is within `slack(top)` of the highest.
#[inline]
pub(crate) fn first_near_top(numbers: &[f64], slack: impl Fn(f64) -> f64) -> u32 {
    if let [first, second] = *numbers {
        return u32::from(first < second - slack(second));
    }
    let top =
        numbers.iter().copied().fold(f64::MIN, |top, next| if next > top { next } else { top });
    numbers.iter().position(|&number| number >= top - slack(top)).unwrap_or(0) as u32
}
