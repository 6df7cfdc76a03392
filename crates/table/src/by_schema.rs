//! Reads a table as rows for a model, whose schema leaves nothing to guess.

use std::collections::BTreeMap;
use std::fmt;
use std::iter::FusedIterator;

use bosket_data::alignment::{AlignedColumn, Aligner, Unparsed, Unseen};
use bosket_data::{Feature, Frame, Schema};

use crate::columns::{Cells, Parsed, Reading};
use crate::matching::{Matched, read_category};
use crate::stream::{Stream, Wanted};
use crate::{Table, TableError};

/// Rows to predict.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rows {
    /// The features that were asked for, with a row for each row of the table.
    pub frame: Frame<'static>,
    /// The cells of each column that was asked to be carried along, as text.
    pub carried: Vec<Vec<String>>,
    /// The columns that hold categories which the schema does not list.
    pub unseen: Vec<Unseen>,
    /// The numeric and date columns with cells that were taken as missing because they cannot be
    /// parsed. That is an error unless the column had such cells in the fit too.
    pub unparsed: Vec<Unparsed>,
}

/// The rows of a table, a few megabytes at a time. There is at least one batch, and none after an
/// error.
pub struct Batches<'a> {
    pub(crate) matched: Matched,
    schema: &'a Schema,
    aligner: Aligner,
    /// Each feature, its index in the schema, and the index of its column in the stream.
    features: Vec<(&'a Feature, usize, usize)>,
    /// For each of the stream's columns that is for features, its name in the fit and its index in
    /// the table.
    sources: Vec<(&'a str, usize)>,
    pub(crate) stream: Stream,
    carried: Vec<String>,
    is_over: bool,
}

impl Table {
    /// Reads the `needed` features, given by their places in the schema, as they were read for it.
    ///
    /// Columns are matched by name, and all others are ignored. Unless `header` says otherwise, the
    /// table lacks a header only if the schema too was read without one. It must then have the same
    /// columns, with or without the target.
    pub fn by_schema(
        &self,
        schema: &Schema,
        needed: &[usize],
        header: Option<bool>,
    ) -> Result<Rows, TableError> {
        self.batches(schema, needed, header, &[])?.read(usize::MAX)
    }

    /// Like [`Self::by_schema`], in bounded memory, and with the `carried` columns as text.
    pub fn batches<'a>(
        &self,
        schema: &'a Schema,
        needed: &[usize],
        header: Option<bool>,
        carried: &[String],
    ) -> Result<Batches<'a>, TableError> {
        let carried = Vec::from_iter(carried.iter().map(|name| (name.as_str(), Reading::Text)));
        Batches::new(Matched::new(self, schema, header)?, schema, needed, &carried, true)
    }
}

impl<'a> Batches<'a> {
    /// The stream has the columns of the features, and then the `extra` ones.
    pub(crate) fn new(
        matched: Matched,
        schema: &'a Schema,
        needed: &[usize],
        extra: &[(&str, Reading)],
        keeps_blanks: bool,
    ) -> Result<Self, TableError> {
        let want = |name, reading| {
            matched.find(name).map(|place| Wanted::new(place, reading, name, schema))
        };
        let (mut wanted, mut features, mut dates) = (Vec::new(), Vec::new(), BTreeMap::new());
        let mut sources = Vec::new();
        for &index in needed {
            let Some(feature) = schema.features().get(index) else { continue };
            let next = wanted.len();
            let (reading, source) = match (feature.levels(), &feature.derived) {
                (Some(_), _) => (Reading::Text, next),
                (None, Some(_)) => (Reading::DATES, *dates.entry(feature.column()).or_insert(next)),
                (None, None) => (Reading::NUMBERS, next),
            };
            if source == next {
                wanted.push(want(feature.column(), reading)?);
                sources.push((feature.column(), wanted[source].place));
            }
            features.push((feature, index, source));
        }
        for &(name, reading) in extra {
            wanted.push(want(name, reading)?);
        }
        let carried = wanted[sources.len()..].iter().map(|w| matched.sheet.names[w.place].clone());
        let carried = carried.collect();
        let stream = Stream::new(&matched.sheet, wanted, keeps_blanks)?;
        let aligner = Aligner::new(schema, needed);
        Ok(Self { matched, schema, aligner, features, sources, stream, carried, is_over: false })
    }

    /// The names of the carried columns, as the table spells them.
    pub fn carried(&self) -> &[String] {
        &self.carried
    }

    fn read(&mut self, rounds: usize) -> Result<Rows, TableError> {
        let parsed = self.stream.read(&self.matched.sheet, rounds)?;
        let (rows, extra) = self.assemble(parsed)?;
        let text = |cells| if let Cells::Text(text) = cells { text.into_strings() } else { vec![] };
        Ok(Rows { carried: extra.into_iter().map(text).collect(), ..rows })
    }

    /// The features, and the extra columns as they were read.
    pub(crate) fn assemble(&self, mut parsed: Parsed) -> Result<(Rows, Vec<Cells>), TableError> {
        let extra = parsed.columns.split_off(self.sources.len());
        let unparsed =
            self.sources.iter().zip(&parsed.columns).filter_map(|(&(name, _), cells)| {
                let Cells::Measures(measures) = cells else { return None };
                let examples = measures.strays.iter().map(|stray| stray.text.clone());
                (measures.words > 0)
                    .then(|| Unparsed::new(name, examples.collect(), measures.words))
            });
        let (unparsed, mut named) = (unparsed.collect(), Vec::new());
        for &(feature, index, source) in &self.features {
            let known = self.aligner.get_category_matcher(index);
            let column = match (&mut parsed.columns[source], &feature.derived, known) {
                (Cells::Text(text), _, Some(known)) => {
                    std::mem::take(text).into_categories(|cell| read_category(cell, known))?.into()
                }
                (Cells::Measures(dates), Some(derived), _) => {
                    Vec::from_iter(dates.values.iter().map(|&d| derived.part.extract(d))).into()
                }
                (Cells::Measures(numbers), None, _) => (self.matched.sheet)
                    .restore_precision(self.sources[source].1, std::mem::take(&mut numbers.values)),
                _ => unreachable!("each column is read as its feature needs"),
            };
            named.push((&feature.name, column, feature.derived.clone()));
        }
        if named.is_empty() {
            // A frame needs a column to have rows.
            named.push((&self.schema.features()[0].name, vec![f64::NAN; parsed.rows].into(), None));
        }
        let frame = Frame::with_origins(named)?;
        let aligned = self.aligner.align_frame(&frame)?;
        let unseen = aligned.columns().iter().filter_map(AlignedColumn::count_unseen).collect();
        Ok((Rows { frame, carried: Vec::new(), unseen, unparsed }, extra))
    }
}

impl Iterator for Batches<'_> {
    type Item = Result<Rows, TableError>;

    fn next(&mut self) -> Option<Self::Item> {
        let rows = (!self.is_over).then(|| self.read(1))?;
        self.is_over = rows.is_err() || self.stream.is_finished();
        Some(rows)
    }
}

impl FusedIterator for Batches<'_> {}

impl fmt::Debug for Batches<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batches").field("carried", &self.carried).finish_non_exhaustive()
    }
}
