//! Scores of predicted numbers, for targets of any magnitude.

use crate::Evaluation;
use crate::evaluation::Row;

/// Takes the root in units of the largest term, whose square could overflow or vanish.
fn root_mean_square(evaluation: &Evaluation, term: impl Fn(&Row) -> f64) -> f64 {
    let unit = evaluation.rows.iter().map(|row| term(row).abs()).fold(0.0, f64::max);
    if unit == 0.0 || unit.is_infinite() {
        return unit;
    }
    unit * evaluation.mean(|row| (term(row) / unit).powi(2)).sqrt()
}

pub(crate) fn root_mean_squared_error(evaluation: &Evaluation) -> f64 {
    root_mean_square(evaluation, |row| row.target - row.predicted)
}

pub(crate) fn r2(evaluation: &Evaluation) -> f64 {
    // Measured from one of the targets, a constant has no spread at all.
    let origin = evaluation.rows[0].target;
    let offset = evaluation.mean(|row| row.target - origin);
    let spread = root_mean_square(evaluation, |row| (row.target - origin) - offset);
    let error = root_mean_squared_error(evaluation);
    if spread == 0.0 { f64::from(error == 0.0) } else { 1.0 - (error / spread).powi(2) }
}
