//! Reads a table as rows on which to score a model: its features, and the true answers.

use bosket_data::alignment::CategoryMatcher;
use bosket_data::{Dataset, Levels, Schema};

use crate::columns::Reading;
use crate::matching::{Matched, read_category};
use crate::{Batches, Rows, Table, TableError, Unparsed, Unseen};

/// Rows to score.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Labelled {
    /// The rows that have a target.
    pub data: Dataset<'static>,
    /// How many rows were left out for lack of a target.
    pub without_target: usize,
    /// The columns that hold categories which the schema does not list.
    pub unseen: Vec<Unseen>,
    /// As [`Rows::unparsed`].
    pub unparsed: Vec<Unparsed>,
}

impl Table {
    /// Like [`Self::by_schema`], but also reads the schema's target and any column of weights.
    pub fn labelled(
        &self,
        schema: &Schema,
        needed: &[usize],
        header: Option<bool>,
        weight: Option<&str>,
    ) -> Result<Labelled, TableError> {
        let classes = schema.task().classes();
        let reading = if classes.is_some() { Reading::Text } else { Reading::NUMBERS };
        let mut extra = vec![(schema.target(), reading)];
        extra.extend(weight.map(|name| (name, Reading::NUMBERS)));
        let matched = Matched::new(self, schema, header)?;
        let mut batches = Batches::new(matched, schema, needed, &extra, false)?;
        let parsed = batches.stream.read(&batches.matched.sheet, usize::MAX)?;
        let (Rows { mut frame, unseen, unparsed, .. }, mut extra) = batches.assemble(parsed)?;

        let classes = classes.unwrap_or_default();
        let (matched, known) =
            (&batches.matched, CategoryMatcher::new(Levels::new(classes.to_vec())?));
        let place = matched.find(schema.target())?;
        let (target, has_target) =
            matched
                .sheet
                .target(place, extra.remove(0), classes, |cell| read_category(cell, &known))?;
        let without_target = frame.rows() - target.rows();
        if without_target > 0 {
            frame =
                frame.select(&Vec::from_iter((0..frame.rows()).filter(|&row| has_target[row])))?;
        }
        let mut data = Dataset::new(frame, target)?;
        if let Some((name, weights)) = weight.zip(extra.pop()) {
            data = matched.sheet.weigh(data, (matched.find(name)?, weights), &has_target)?;
        }
        Ok(Labelled { data, without_target, unseen, unparsed })
    }
}
