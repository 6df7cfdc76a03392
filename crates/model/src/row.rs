//! Prediction for one row, without allocating.

use bosket_data::Cell;
use smallvec::SmallVec;

use crate::{Link, Model, PredictError, Prediction, best_class};

/// Up to this many aligned values are buffered on the stack.
const MAX_BUFFERED_FEATURES: usize = 256;

impl Model {
    /// Predicts one row, given as numbers, level names or [`Cell`]s in the order of the schema.
    ///
    /// Nothing is allocated for up to 128 classes. With more, use [`Self::predict_row_into`].
    /// A median of over 256 trees allocates in either, and so does a category that is not spelled
    /// exactly as in the schema.
    pub fn predict_row<'a>(
        &self,
        row: &[impl Copy + Into<Cell<'a>>],
    ) -> Result<Prediction<'_>, PredictError> {
        let mut outputs = SmallVec::<f64, 128>::new();
        outputs.resize(self.base().len(), 0.0);
        self.predict_row_into(row, &mut outputs)?;
        Ok(match self.schema().task().classes() {
            Some(labels) => Prediction::class(best_class(&outputs), labels),
            None => Prediction::Number(outputs[0]),
        })
    }

    /// Writes one row's class probabilities, or its one number, to `outputs`.
    pub fn predict_row_into<'a>(
        &self,
        row: &[impl Copy + Into<Cell<'a>>],
        outputs: &mut [f64],
    ) -> Result<(), PredictError> {
        let aligner = self.aligner();
        aligner.check_column_count(row.len())?;
        if outputs.len() != self.base().len() {
            let (expected, found) = (self.base().len(), outputs.len());
            return Err(PredictError::Outputs { expected, found });
        }
        let align = |feature: usize| aligner.align_cell(feature, row[feature].into());
        let check = |feature: usize| aligner.check_cell(feature, row[feature].into());
        // One tree reads few of the values, and an ensemble reads each of them many times.
        if self.members().len() == 1 || row.len() > MAX_BUFFERED_FEATURES {
            self.used_features().iter().try_for_each(|&feature| check(feature))?;
            self.predict_aligned_row(align, outputs);
            return Ok(());
        }
        let mut buffer = SmallVec::<f64, MAX_BUFFERED_FEATURES>::new();
        buffer.resize(row.len(), f64::NAN);
        let values = &mut buffer[..];
        for &feature in self.used_features() {
            check(feature)?;
            values[feature] = align(feature);
        }
        self.predict_aligned_row(|feature| values[feature], outputs);
        Ok(())
    }

    #[inline]
    fn predict_aligned_row(&self, value_of: impl Fn(usize) -> f64 + Copy, outputs: &mut [f64]) {
        if self.link() == Link::Median {
            outputs[0] =
                self.median(self.members().iter().map(|member| member.tree.descend(0, value_of)));
            return;
        }
        outputs.copy_from_slice(self.base());
        if let [only] = self.members() {
            only.tree.walk(value_of, |leaf, share| only.add(leaf, share, outputs));
        } else {
            self.add_trees(value_of, outputs);
        }
        self.apply_link(outputs);
    }
}
