//! Which classes were taken for which, and the scores that follow from it.

use ndarray::{Array2, ArrayView2, Axis};

/// How the scores of the classes become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Average {
    /// Equally, over the classes that occur or were predicted.
    Macro,
    /// By the true weight of each class.
    Weighted,
}

/// The weight of the rows of each true class that were predicted as each class.
#[derive(Clone, Debug, PartialEq)]
pub struct Confusion {
    pub(crate) classes: Vec<String>,
    pub(crate) weights: Array2<f64>,
}

/// How well one class was predicted. A share of nothing is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClassScores {
    /// The share of its predictions that were right.
    pub precision: f64,
    /// The share of it that was found.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f1: f64,
    /// The weight of its rows.
    pub actual: f64,
    /// The weight of the rows that were taken for it.
    pub predicted: f64,
}

impl Confusion {
    /// The model's classes, and then those that only the data has.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// A row for each true class, and a column for each predicted one.
    pub fn weights(&self) -> ArrayView2<'_, f64> {
        self.weights.view()
    }

    /// The scores of each class.
    pub fn by_class(&self) -> Vec<ClassScores> {
        let totals = self.weights.sum_axis(Axis(1)).into_iter().zip(self.weights.sum_axis(Axis(0)));
        let classes = totals.zip(self.weights.diag());
        classes
            .map(|((actual, predicted), &correct)| {
                ClassScores::from_weights(correct, actual, predicted)
            })
            .collect()
    }
}

impl ClassScores {
    pub(crate) fn from_weights(correct: f64, actual: f64, predicted: f64) -> Self {
        let divide_by = |total: f64| if total > 0.0 { correct / total } else { 0.0 };
        let [precision, recall, f1] =
            [predicted, actual, actual.midpoint(predicted)].map(divide_by);
        Self { precision, recall, f1, actual, predicted }
    }
}

pub(crate) fn average_scores(
    classes: &[ClassScores],
    average: Average,
    score: impl Fn(&ClassScores) -> f64,
) -> f64 {
    let weight = |class: &ClassScores| match average {
        Average::Macro => f64::from(class.actual > 0.0 || class.predicted > 0.0),
        Average::Weighted => class.actual,
    };
    let total: f64 = classes.iter().map(weight).sum();
    classes.iter().map(|class| weight(class) * score(class)).sum::<f64>() / total
}
