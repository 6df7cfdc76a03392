//! How large the parts of a table may be.

use std::fmt;

use crate::TableError;

/// A size past which a table is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// The columns in a table.
    Columns,
    /// The bytes in a cell of text.
    CellBytes,
    /// The bytes in a row of text.
    RowBytes,
    /// The different values in a column of text that is to be used.
    Categories,
}

impl Limit {
    /// The most that is allowed.
    pub const fn most(self) -> usize {
        match self {
            Self::Columns => 200_000,
            Self::CellBytes => 4 << 20,
            Self::RowBytes => 32 << 20,
            Self::Categories => 1_000_000,
        }
    }

    pub(crate) fn check(
        self,
        found: usize,
        place: impl FnOnce() -> String,
    ) -> Result<(), TableError> {
        match found <= self.most() {
            true => Ok(()),
            false => Err(TableError::TooLarge { place: place(), limit: self }),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let most = self.most();
        match self {
            Self::Columns => write!(f, "{most} columns"),
            Self::CellBytes => write!(f, "{} MiB in a cell", most >> 20),
            Self::RowBytes => write!(f, "{} MiB in a row, as a quote left open can be", most >> 20),
            Self::Categories => write!(f, "{most} categories"),
        }
    }
}
