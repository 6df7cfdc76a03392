//! Where a table comes from, and what its user knows about how it was saved.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bosket_data::Notation;

use crate::TableError;
use crate::source::{self, Source};

/// How a table was saved. Whatever is not given is told from its contents.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dialect {
    /// The encoding of text without a byte-order mark, such as `gbk`. UTF-8 by default.
    pub encoding: Option<String>,
    /// What stands between cells: an ASCII character other than a quote or a line end.
    pub separator: Option<u8>,
    /// The sheet of a workbook: the first visible one by default.
    pub sheet: Option<String>,
    /// How to read the columns whose own cells leave that open.
    pub notations: Vec<Notation>,
    /// The first of the 100 years that two-digit years denote. It defaults to the value of the
    /// fit. Without either, 69 to 99 are in the 1900s, 00 to 39 in the 2000s, and others an error.
    pub century_start: Option<u16>,
}

impl Dialect {
    /// Leaves everything to be told from the table.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the encoding, by any of its WHATWG labels.
    #[must_use]
    pub fn encoding(self, label: impl Into<String>) -> Self {
        Self { encoding: Some(label.into()), ..self }
    }

    /// Sets what stands between cells.
    #[must_use]
    pub fn separator(self, separator: u8) -> Self {
        Self { separator: Some(separator), ..self }
    }

    /// Sets the sheet of a workbook.
    #[must_use]
    pub fn sheet(self, name: impl Into<String>) -> Self {
        Self { sheet: Some(name.into()), ..self }
    }

    /// Sets the first of the 100 years that two-digit years denote.
    #[must_use]
    pub fn century_start(self, year: u16) -> Self {
        Self { century_start: Some(year), ..self }
    }

    /// Adds ways to read the numbers or dates that have two.
    #[must_use]
    pub fn notations(mut self, notations: impl IntoIterator<Item = Notation>) -> Self {
        self.notations.extend(notations);
        self
    }
}

#[derive(Clone)]
pub(crate) enum Contents {
    Bytes(Source),
    #[cfg(feature = "arrow")]
    Arrow(arrow_schema::SchemaRef, Vec<arrow_array::RecordBatch>),
}

/// A table whose cells have not been read yet: delimited text, which may be gzipped, a Parquet
/// file or a workbook. Its contents tell which, not its name.
#[derive(Clone)]
pub struct Table {
    pub(crate) contents: Contents,
    pub(crate) dialect: Dialect,
}

impl Table {
    /// Opens a file or a named pipe.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, TableError> {
        Ok(Self::new(Contents::Bytes(Source::file(File::open(path)?)?)))
    }

    /// Takes in a stream to its end. A long one is kept in a temporary file.
    pub fn read(mut stream: impl Read) -> Result<Self, TableError> {
        let mut kept = source::scratch();
        io::copy(&mut stream, &mut kept)?;
        Ok(Self::new(Contents::Bytes(Source::whole(kept))))
    }

    /// Like [`Self::read`], but takes in the stream only as its rows are needed.
    pub fn stream(stream: impl Read + Send + 'static) -> Self {
        Self::new(Contents::Bytes(Source::stream(stream)))
    }

    /// Says how the table was saved.
    #[must_use]
    pub fn with_dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    pub(crate) fn new(contents: Contents) -> Self {
        Self { contents, dialect: Dialect::default() }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("dialect", &self.dialect).finish_non_exhaustive()
    }
}
