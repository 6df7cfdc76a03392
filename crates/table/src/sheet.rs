//! A table whose format, separator and header are settled.

use std::collections::BTreeMap;

use bosket_data::alignment::CategoryMatcher;
use bosket_data::{Column, Notation};
use foldhash::HashSet;

use crate::chunks::Text;
use crate::header::{Expected, Top};
use crate::names::Names;
use crate::sample::{Line, Sample};
use crate::source::Source;
use crate::table::Contents;
use crate::{Dialect, Stray, Table, TableError};

pub(crate) enum Body {
    Text(Text),
    #[cfg(feature = "arrow")]
    Arrow(crate::formats::arrow::Records),
}

pub(crate) struct Sheet {
    pub body: Body,
    pub top: Top,
    pub names: Names,
    /// The first rows of data.
    pub sample: Sample,
    /// The notations that the user gave.
    pub notations: Vec<Notation>,
    /// See [`Dialect::century_start`].
    pub century_start: Option<u16>,
    /// The columns that the format marks as categories.
    pub categorical: Vec<usize>,
    /// The columns that cannot be read, with their types.
    pub unreadable: BTreeMap<usize, String>,
    /// For each column with cells that cannot be read, what was expected and the first such cell.
    pub invalid_cells: BTreeMap<usize, (&'static str, Stray)>,
    /// The columns whose numbers are stored as numbers, and so come with a decimal point.
    pub stored_numbers: HashSet<usize>,
    /// The columns that are stored as `f32`.
    pub f32_columns: HashSet<usize>,
    /// The categories that a model has for the first column. A row with one of them is no footer.
    pub first_column_categories: Option<CategoryMatcher>,
    /// The columns that the format marks as the index of a data frame.
    pub index_columns: Vec<usize>,
    /// Its name, if it is one of several in a workbook.
    pub name: Option<String>,
}

impl Table {
    pub(crate) fn sheet(&self, expected: &Expected) -> Result<Sheet, TableError> {
        let sheet = match &self.contents {
            Contents::Bytes(source) => Sheet::of_bytes(source.clone(), &self.dialect, expected)?,
            #[cfg(feature = "arrow")]
            Contents::Arrow(schema, batches) => {
                Sheet::of_records(schema, crate::formats::arrow::Records::Batches(batches.clone()))?
            }
        };
        let (notations, century_start) =
            (self.dialect.notations.clone(), self.dialect.century_start);
        Ok(Sheet { notations, century_start, ..sheet })
    }
}

impl Sheet {
    pub fn new(body: Body, top: Top, width: usize, sample: Sample) -> Self {
        let (names, (notations, categorical, unreadable)) =
            (Names::new(&top.header, width), Default::default());
        Self {
            body,
            top,
            names,
            sample,
            notations,
            century_start: None,
            categorical,
            unreadable,
            invalid_cells: BTreeMap::new(),
            stored_numbers: HashSet::default(),
            f32_columns: HashSet::default(),
            first_column_categories: None,
            index_columns: Vec::new(),
            name: None,
        }
    }

    fn of_bytes(
        source: Source,
        dialect: &Dialect,
        expected: &Expected,
    ) -> Result<Self, TableError> {
        let unsupported = |kind| Err(TableError::Unsupported(kind));
        match source.signature()?[..] {
            #[cfg(feature = "parquet")]
            [b'P', b'A', b'R', b'1', 0x15, ..] => Self::of_parquet(source),
            #[cfg(not(feature = "parquet"))]
            [b'P', b'A', b'R', b'1', 0x15, ..] => {
                unsupported("Parquet, without the `parquet` feature")
            }
            #[cfg(feature = "xlsx")]
            [b'P', b'K', 3, 4, ..] => Self::of_workbook(source, dialect.sheet.as_deref(), expected),
            #[cfg(not(feature = "xlsx"))]
            [b'P', b'K', 3, 4, ..] => unsupported("a workbook, without the `xlsx` feature"),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => unsupported("an .xls workbook, or one with a password"),
            [b'A', b'R', b'R', b'O', b'W', b'1', 0, 0] => unsupported("a Feather file"),
            [0x89, b'B', b'O', b'S', b'K', b'E', b'T', ..] => unsupported("a model"),
            _ => {
                let text = Text::new(source, dialect.encoding.as_deref())?;
                Self::of_text(text, dialect.separator, expected)
            }
        }
    }

    pub fn of_text(
        text: Text,
        separator: Option<u8>,
        expected: &Expected,
    ) -> Result<Self, TableError> {
        let mut sample = Sample::new(&text, separator)?;
        let (top, width) = Top::take(&mut sample, expected);
        Ok(Self::new(Body::Text(text), top, width, sample))
    }

    pub fn check_readable(&self, place: usize) -> Result<(), TableError> {
        if let Some((expected, cell)) = self.invalid_cells.get(&place) {
            return Err(self.reject(place, expected, cell.clone()));
        }
        self.unreadable.get(&place).cloned().map_or(Ok(()), |kind| {
            Err(TableError::Unreadable { column: self.names[place].clone(), kind })
        })
    }

    /// The declared categories of an ordered column, which are empty if the format has lost them.
    pub fn read_category_order(&self, _column: usize) -> Result<Option<Vec<String>>, TableError> {
        match &self.body {
            Body::Text(_) => Ok(None),
            #[cfg(feature = "arrow")]
            Body::Arrow(records) => records.read_category_order(_column),
        }
    }

    /// The `values` of a column in the precision in which they are stored.
    pub fn restore_precision(&self, column: usize, values: Vec<f64>) -> Column<'static> {
        match self.f32_columns.contains(&column) {
            true => Vec::from_iter(values.iter().map(|&value| value as f32)).into(),
            false => values.into(),
        }
    }

    pub fn separator(&self) -> u8 {
        self.sample.separator
    }

    pub fn has_header(&self) -> bool {
        !self.top.header.is_empty()
    }

    /// The first cells of a column.
    pub fn first_cells(&self, place: usize) -> impl Iterator<Item = &[u8]> + Clone {
        let cells = self.sample.lines.iter().filter_map(move |line: &Line| line.cells.get(place));
        cells.map(String::as_bytes)
    }

    /// Whether a column has no name and starts with no values, as a spare separator leaves it.
    pub fn looks_blank(&self, place: usize) -> bool {
        self.top.header.get(place).is_none_or(String::is_empty)
            && self.first_cells(place).all(<[u8]>::is_empty)
    }

    /// Whether a column is marked as an index, or has the position and name that R and pandas give one.
    pub fn is_index(&self, place: usize) -> bool {
        let name = self.top.header.get(place).map(String::as_str);
        matches!((place, name), (0, Some("" | "Unnamed: 0")) | (_, Some("__index_level_0__")))
            || self.index_columns.contains(&place)
    }
}
