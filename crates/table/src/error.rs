use bosket_data::alignment::AlignmentError;
use bosket_data::{DataError, Unit};

use crate::{LeftOut, Limit, cell};

/// Why a table cannot be read. Lines are counted from 1, as an editor shows them. In a
/// format without lines, a row's number stands in.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// The source cannot be read or unzipped.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file is of this kind, which is not read.
    #[error("this is {0}, which cannot be read as a table; save the table as CSV")]
    Unsupported(&'static str),
    /// A Parquet file, a workbook or a record batch is faulty.
    #[error("cannot read this {kind}: {reason}")]
    Damaged {
        /// Which of them.
        kind: &'static str,
        /// What its reader says.
        reason: String,
    },
    /// A column's values are not single numbers, dates or texts.
    #[error("column `{column}` has the type {kind}, which cannot be read")]
    Unreadable {
        /// The column.
        column: String,
        /// Its Arrow type.
        kind: String,
    },
    /// A workbook lacks the sheet that was asked for.
    #[error("there is no sheet `{name}`; the sheets are {}", some_of(.sheets))]
    UnknownSheet {
        /// The name asked for.
        name: String,
        /// The names there are.
        sheets: Vec<String>,
    },
    /// The file was rewritten between two passes over it.
    #[error("the table changed while it was being read")]
    Changed,
    /// No encoding has this name.
    #[error("there is no encoding `{0}`")]
    UnknownEncoding(String),
    /// This byte was given as the separator, and cannot be one.
    #[error("a separator must be an ASCII character other than a quote or a line end")]
    UnfitSeparator(u8),
    /// Some bytes do not decode.
    #[error("line {line} is not {encoding} text")]
    NotText {
        /// Where they are.
        line: usize,
        /// The encoding that was tried.
        encoding: &'static str,
    },
    /// The table is past a limit.
    #[error("{place} is past the limit of {limit}")]
    TooLarge {
        /// The line or the column.
        place: String,
        /// The limit.
        limit: Limit,
    },
    /// A quoted cell that starts on this line never ends.
    #[error("line {0}: a quote is opened and never closed")]
    OpenQuote(usize),
    /// A row is not as wide as the table.
    #[error(
        "line {line}: expected {expected} cells, found {found}{}",
        if *.is_trailing { "; it ends in a spare separator" } else { "" }
    )]
    Ragged {
        /// Where the row starts.
        line: usize,
        /// The table's width.
        expected: usize,
        /// The cells in this row.
        found: usize,
        /// Whether it is too long by empty cells alone.
        is_trailing: bool,
    },
    /// A row has no separator.
    #[error(
        "line {}: expected {expected} cells, found only {:?}; if that is a footer or a note, \
         delete it",
        .cell.line, .cell.text
    )]
    LoneCell {
        /// The row.
        cell: Stray,
        /// The table's width.
        expected: usize,
    },
    /// The header comes again on this line.
    #[error("line {0} repeats the header, so a second table starts there; join or split the two")]
    SecondTable(usize),
    /// A row at the end is labelled as a sum or an average, and looks like one.
    #[error(
        "line {}: the footer {:?} sums up other rows; delete it or, if it is data, move it up",
        .0.line, .0.text
    )]
    Totals(Stray),
    /// The first row, which is this text, has no separator.
    #[error(
        "the data has no feature columns: its first row, {0:?}, has no commas, semicolons, tabs \
         or pipes"
    )]
    OneColumn(String),
    /// The sheet of this name, in a workbook that has several, has only one column.
    #[error("the data has no feature columns: sheet `{0}` has only one column")]
    OneColumnSheet(String),
    /// A name fits more than one column.
    #[error("several columns are named `{name}`; they are told apart as {}", some_of(.columns))]
    SeveralColumns {
        /// The name asked for.
        name: String,
        /// The names that they go by.
        columns: Vec<String>,
    },
    /// An option or a model names a column that is not there.
    #[error("there is no column `{name}`; the columns are {}", some_of(.columns))]
    UnknownColumn {
        /// The name asked for.
        name: String,
        /// The names there are.
        columns: Vec<String>,
    },
    /// Options give a column two roles that exclude each other.
    #[error("column `{column}` cannot be both {} and {}", .roles[0], .roles[1])]
    TwoRoles {
        /// The column.
        column: String,
        /// The roles.
        roles: [&'static str; 2],
    },
    /// Columns without names cannot be matched to a model's features.
    #[error(
        "without names, the table must have the {expected} columns that the model was fitted to, \
         or all but the target, and it has {found}"
    )]
    Unmatched {
        /// How many columns the model's table had.
        expected: usize,
        /// How many this one has.
        found: usize,
    },
    /// Nothing in a column tells how to read some of its cells.
    #[error(
        "column `{column}`, line {}: {:?} is ambiguous: {}", .cell.line, .cell.text,
        if *.is_date { "the day or the month may come first" }
        else { "its mark may be for decimals or for thousands" }
    )]
    Ambiguous {
        /// The column.
        column: String,
        /// The first such cell.
        cell: Stray,
        /// Whether it is a date or a number.
        is_date: bool,
    },
    /// A two-digit year is plausible in two centuries, and no `century_start` was given.
    #[error(
        "column `{column}`, line {}: {:?} is ambiguous: its year may be in the 1900s or the 2000s",
        .cell.line, .cell.text
    )]
    AmbiguousCentury {
        /// The column.
        column: String,
        /// The first such cell.
        cell: Stray,
    },
    /// A column has two decimal marks, orders of day and month, or units.
    #[error("column `{column}` is written in two ways that do not agree: {}", quoted(.cells))]
    Mixed {
        /// The column.
        column: String,
        /// A cell of each kind.
        cells: Vec<Stray>,
    },
    /// A column's unit is not the one that a model was fitted to.
    #[error(
        "column `{column}` holds {found}, but the model was fitted to {fitted}; write it as in the fit"
    )]
    OtherUnit {
        /// The column.
        column: String,
        /// Its unit in the fit.
        fitted: Unit,
        /// Its unit here.
        found: Unit,
    },
    /// A cell does not suit its column.
    #[error("column `{column}`, line {line}: expected {expected}, found {found:?}")]
    Cell {
        /// The column.
        column: String,
        /// Where the row starts.
        line: usize,
        /// What would suit.
        expected: &'static str,
        /// The cell.
        found: String,
    },
    /// A column of numbers holds a few words, which may be mistakes or categories.
    #[error("column `{column}` holds mostly numbers, but also {}", quoted(.strays))]
    StrayWords {
        /// The column.
        column: String,
        /// The first few words.
        strays: Vec<Stray>,
        /// Whether it is the column to predict.
        is_target: bool,
    },
    /// There are no features, because this column and any others were left out.
    #[error("no feature remains once column `{}` is left out ({})", .0.column, .0.reason)]
    AllLeftOut(LeftOut),
    /// Every cell of this target is missing.
    #[error("the target `{0}` has no values")]
    NoTarget(String),
    /// The columns cannot be aligned with a schema.
    #[error(transparent)]
    Alignment(#[from] AlignmentError),
    /// The columns need more memory than is available.
    #[error(transparent)]
    OutOfMemory(#[from] bosket_data::OutOfMemory),
    /// The columns do not make a dataset.
    #[error(transparent)]
    Data(#[from] DataError),
}

#[cfg(any(feature = "arrow", feature = "xlsx"))]
impl TableError {
    pub(crate) fn damaged(kind: &'static str, reason: impl ToString) -> Self {
        Self::Damaged { kind, reason: reason.to_string() }
    }
}

/// A cell that is out of place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stray {
    /// Where its row starts.
    pub line: usize,
    /// Its text, cut short if it is long.
    pub text: String,
}

impl Stray {
    pub(crate) fn new(line: usize, text: &[u8]) -> Self {
        let mut text = cell::text(text);
        if let Some((end, _)) = text.char_indices().nth(80) {
            text.replace_range(end.., "…");
        }
        Self { line, text }
    }
}

fn quoted(strays: &[Stray]) -> String {
    Vec::from_iter(strays.iter().map(|s| format!("{:?} on line {}", s.text, s.line))).join(", ")
}

fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 40;
    match names.split_at_checked(SHOWN) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
