//! Named columns of equal length.

use std::sync::Arc;

use foldhash::HashSet;
use ndarray::{ArrayView2, Axis};

use crate::schema::first_repeat;
use crate::{Column, DataError, DatePart, Derived, Feature, Float, Layout, MAX_ROWS};

/// The features of a table: at least one column, all of one length, with distinct names.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame<'a> {
    features: Arc<[Feature]>,
    columns: Vec<Column<'a>>,
    pub(crate) layout: Option<Arc<Layout>>,
}

impl<'a> Frame<'a> {
    /// Checks and gathers named columns.
    ///
    /// # Errors
    /// If there are none, two share a name, their lengths differ, or they are longer than
    /// [`MAX_ROWS`].
    pub fn new<S: Into<String>>(
        columns: impl IntoIterator<Item = (S, Column<'a>)>,
    ) -> Result<Self, DataError> {
        Self::with_origins(columns.into_iter().map(|(name, column)| (name, column, None)))
    }

    /// Like [`Self::new`], where some of the numeric columns are parts of dates.
    pub fn with_origins<S: Into<String>>(
        columns: impl IntoIterator<Item = (S, Column<'a>, Option<Derived>)>,
    ) -> Result<Self, DataError> {
        let describe = |(name, column, derived): (S, Column<'a>, Option<_>)| {
            let feature = Feature::new(name, column.kind());
            (Feature { derived: derived.filter(|_| feature.levels().is_none()), ..feature }, column)
        };
        let (features, columns): (Vec<_>, Vec<_>) = columns.into_iter().map(describe).unzip();
        let expected = columns.first().ok_or(DataError::NoFeatures)?.rows();
        if expected > MAX_ROWS {
            return Err(DataError::TooManyRows(expected));
        }
        if let Some(name) = first_repeat(features.iter().map(|feature| &feature.name)) {
            return Err(DataError::DuplicateColumn(name));
        }
        let features = Arc::<[Feature]>::from(features);
        let frame = Self { features, columns, layout: None };
        for (feature, column) in frame.features.iter().zip(&frame.columns) {
            frame.check_length(&feature.name, column.rows())?;
        }
        Ok(frame)
    }

    /// Borrows the columns of a matrix of any layout, and names them `x0`, `x1`, ...
    pub fn from_matrix<T: Float>(matrix: ArrayView2<'a, T>) -> Result<Self, DataError> {
        let column = |index| Column::from(matrix.index_axis_move(Axis(1), index));
        Self::new((0..matrix.ncols()).map(|index| (format!("x{index}"), column(index))))
    }

    /// Records the table that the columns were read from, for the schema to carry.
    #[must_use]
    pub fn with_layout(self, layout: Layout) -> Self {
        Self { layout: Some(layout.into()), ..self }
    }

    /// Adds the weekday and the month after each [`DatePart::Day`] feature, and also the hour after
    /// each [`DatePart::Timestamp`]. The month of `when` is named `when (month)`, with underscores
    /// appended while a feature or a column of the layout has that name.
    #[must_use]
    pub fn with_date_parts(self) -> Self {
        if self.features.iter().all(|feature| feature.derived.is_none()) {
            return self;
        }
        let mut taken = HashSet::from_iter(self.features.iter().map(|f| f.name.clone()));
        taken.extend(self.layout.iter().flat_map(|layout| layout.columns.iter().cloned()));
        let parts =
            [(DatePart::Weekday, "weekday"), (DatePart::Month, "month"), (DatePart::Hour, "hour")];
        let (mut features, mut columns) = (Vec::new(), Vec::new());
        for (feature, column) in self.features.iter().zip(self.columns) {
            let (source, part_count) = match feature.derived.as_ref().map(|derived| derived.part) {
                Some(DatePart::Timestamp) => (DatePart::Timestamp, 3),
                Some(DatePart::Day) => (DatePart::Day, 2),
                _ => (DatePart::Day, 0),
            };
            let dates = columns.len();
            features.push(feature.clone());
            columns.push(column);
            for &(part, suffix) in &parts[..part_count] {
                let mut name = format!("{} ({suffix})", feature.name);
                while !taken.insert(name.clone()) {
                    name.push('_');
                }
                let derived = Derived { column: feature.column().into(), part };
                features.push(Feature::from_date(name, derived));
                columns.push(part.extract_column(&columns[dates], source));
            }
        }
        Self { features: features.into(), columns, layout: self.layout }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.columns[0].rows()
    }

    /// The name and kind of each column.
    pub fn features(&self) -> &[Feature] {
        &self.features
    }

    /// The columns, in the order of [`Self::features`].
    #[inline]
    pub fn columns(&self) -> &[Column<'a>] {
        &self.columns
    }

    /// The same frame, borrowed.
    pub fn view(&self) -> Frame<'_> {
        Frame {
            features: self.features.clone(),
            columns: self.columns.iter().map(Column::view).collect(),
            layout: self.layout.clone(),
        }
    }

    /// A copy of the given rows, in that order. Categorical columns keep all their levels.
    pub fn select(&self, rows: &[usize]) -> Result<Frame<'static>, DataError> {
        if rows.len() > MAX_ROWS {
            return Err(DataError::TooManyRows(rows.len()));
        }
        if let Some(&row) = rows.iter().find(|&&row| row >= self.rows()) {
            let rows = self.rows();
            return Err(DataError::NoSuchRow { row, rows });
        }
        Ok(Frame {
            features: self.features.clone(),
            columns: self.columns.iter().map(|c| c.select(rows)).collect(),
            layout: self.layout.clone(),
        })
    }

    pub(crate) fn shared_features(&self) -> Arc<[Feature]> {
        self.features.clone()
    }

    pub(crate) fn check_length(&self, name: &str, found: usize) -> Result<(), DataError> {
        let expected = self.rows();
        if found == expected {
            return Ok(());
        }
        Err(DataError::Length { name: name.to_owned(), found, expected })
    }
}
