//! Rows in the one form that every library accepts.

use std::io::{self, Write};

use bosket::data::{DataError, Dataset, Frame, Target};
use ndarray::{Array2, Axis};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::{Form, seeded};

/// A matrix of features and a target.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// Row-major features, with categories as codes and gaps as NaN.
    pub x: Array2<f32>,
    /// Each row's number or class code.
    pub y: Vec<f64>,
    /// How many classes there are, or `None` for regression.
    pub classes: Option<usize>,
}

impl Sample {
    /// Writes the columns `x0`, `x1`, ..., then `weight` if the form has one, and `y`.
    pub fn write_csv(&self, out: &mut impl Write, form: Form) -> io::Result<()> {
        let weights = (form == Form::Weighted).then(|| self.uneven_weights());
        (0..self.x.ncols()).try_for_each(|feature| write!(out, "x{feature},"))?;
        writeln!(out, "{}y", if weights.is_some() { "weight," } else { "" })?;
        for (row, (cells, &y)) in self.x.rows().into_iter().zip(&self.y).enumerate() {
            for &cell in cells {
                match form {
                    _ if cell.is_nan() => write!(out, ",")?,
                    Form::Doubles => write!(out, "{},", f64::from(cell) / 3.0)?,
                    _ => write!(out, "{cell},")?,
                }
            }
            weights.iter().try_for_each(|weights| write!(out, "{},", weights[row]))?;
            writeln!(out, "{}", y as f32)?;
        }
        out.flush()
    }

    /// A weight for each row, always the same ones.
    pub fn uneven_weights(&self) -> Vec<f64> {
        let mut random = seeded(2);
        self.y.iter().map(|_| random.random_range(0.1..2.0)).collect()
    }

    /// The target in bosket's form.
    pub fn target(&self) -> Target {
        let Some(classes) = self.classes else { return Target::numbers("y", &self.y) };
        let labels = (0..classes).map(|code| code.to_string()).collect();
        Target::from_codes("y", labels, self.y.iter().map(|&code| code as u32))
    }

    /// The rows in bosket's form, with the matrix borrowed.
    pub fn dataset(&self) -> Result<Dataset<'_>, DataError> {
        Dataset::new(Frame::from_matrix(self.x.view())?, self.target())
    }

    /// Four fifths of the rows to train on and the rest to test on, always the same ones.
    pub fn split(&self) -> (Self, Self) {
        let mut rows = Vec::from_iter(0..self.y.len());
        rows.shuffle(&mut seeded(1));
        let (test, train) = rows.split_at(rows.len() / 5);
        (self.select(train), self.select(test))
    }

    fn select(&self, rows: &[usize]) -> Self {
        let x = self.x.select(Axis(0), rows).as_standard_layout().into_owned();
        Self { x, y: rows.iter().map(|&row| self.y[row]).collect(), classes: self.classes }
    }

    /// The accuracy or R² of one answer for each row.
    pub fn score(&self, answers: &[f64]) -> f64 {
        let (rows, pairs) = (self.y.len() as f64, self.y.iter().zip(answers));
        if self.classes.is_some() {
            return pairs.filter(|(y, answer)| y == answer).count() as f64 / rows;
        }
        let mean = self.y.iter().sum::<f64>() / rows;
        let spread: f64 = self.y.iter().map(|y| (y - mean).powi(2)).sum();
        1.0 - pairs.map(|(y, answer)| (y - answer).powi(2)).sum::<f64>() / spread
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_split_keeps_every_row_once_and_with_its_target() {
        let x = Array2::from_shape_fn((10, 2), |(row, _)| row as f32);
        let (train, test) =
            Sample { x, y: (0..10).map(f64::from).collect(), classes: None }.split();
        assert_eq!((train.y.len(), test.y.len()), (8, 2));
        assert_eq!(train.x.column(1).mapv(f64::from).to_vec(), train.y);
        let mut rows = [train.y, test.y].concat();
        rows.sort_by(f64::total_cmp);
        assert_eq!(rows, Vec::from_iter((0..10).map(f64::from)));
    }

    #[test]
    fn scores_are_accuracy_and_r_squared() {
        let (x, y) = (Array2::zeros((4, 1)), vec![0.0, 0.0, 2.0, 2.0]);
        let numbers = Sample { x, y, classes: None };
        assert_eq!(numbers.score(&[0.0, 1.0, 1.0, 2.0]), 0.5);
        assert_eq!(Sample { classes: Some(3), ..numbers }.score(&[0.0, 0.0, 0.0, 2.0]), 0.75);
    }
}
