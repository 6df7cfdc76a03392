//! Records each class's row weight in a tree's notes, so that reports can recover unweighted counts.

use bosket_data::Dataset;
use bosket_model::{Model, Notes};

const TABLE: &str = "class_weights";
const COLUMN: &str = "weight";

/// Adds the table if the weights depend on nothing but the class, and are not all 1. A class
/// without rows has weight 0.
pub(crate) fn note_class_weights(notes: Notes, data: &Dataset<'_>) -> Notes {
    let (Some(classes), Some(_)) = (data.target().task().classes(), data.weights()) else {
        return notes;
    };
    let mut class_weights = vec![0.0; classes.len()];
    for row in data.present_rows() {
        let class_weight = &mut class_weights[data.target().value(row) as usize];
        if *class_weight != 0.0 && *class_weight != data.weight(row) {
            return notes;
        }
        *class_weight = data.weight(row);
    }
    match class_weights.iter().all(|&weight| weight == 0.0 || weight == 1.0) {
        true => notes,
        false => notes.with_table(TABLE, [(COLUMN, class_weights)]),
    }
}

/// Adds the table of `model`, if it has one.
pub(crate) fn copy_class_weights(notes: Notes, model: &Model) -> Notes {
    match model.notes().column(TABLE, COLUMN) {
        Some(class_weights) => notes.with_table(TABLE, [(COLUMN, class_weights.to_vec())]),
        None => notes,
    }
}
