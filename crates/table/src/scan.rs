//! One pass over a table's rows, a few batches at a time.

use rayon::prelude::*;

use crate::chunks::{Chunk, Chunks};
use crate::grid::{Grid, Row};
use crate::sheet::{Body, Sheet};
use crate::totals::Footers;
use crate::{Limit, Stray, TableError, cell};

/// How many bytes a thread parses at a time: few enough for their cells to stay in its cache.
const CHUNK: usize = 256 << 10;
/// How many batches each thread gets in a round.
const ROUND: usize = 4;

/// Some rows, all of the table's width.
pub(crate) enum Batch {
    Grid(Grid),
    #[cfg(feature = "arrow")]
    Arrow(crate::formats::arrow::Slice),
}

impl Batch {
    pub fn rows(&self) -> usize {
        match self {
            Self::Grid(grid) => grid.rows.len(),
            #[cfg(feature = "arrow")]
            Self::Arrow(slice) => slice.rows(),
        }
    }

    /// Visits the text and the line of each cell in a column.
    #[inline]
    pub fn each_cell(&self, place: usize, mut visit: impl FnMut(&[u8], usize)) {
        match self {
            Self::Grid(grid) => {
                grid.rows.iter().for_each(|&row| visit(grid.cell(row, place), row.line));
            }
            #[cfg(feature = "arrow")]
            Self::Arrow(slice) => slice.each_cell(place, &mut visit),
        }
    }

    pub fn grid(&self) -> Option<&Grid> {
        match self {
            Self::Grid(grid) => Some(grid),
            #[cfg(feature = "arrow")]
            Self::Arrow(_) => None,
        }
    }

    /// The values of a column that is stored as numbers.
    pub fn numbers(&self, _place: usize) -> Option<Vec<f64>> {
        match self {
            Self::Grid(_) => None,
            #[cfg(feature = "arrow")]
            Self::Arrow(slice) => slice.numbers(_place),
        }
    }
}

enum Feed {
    Text(Box<Chunks>),
    #[cfg(feature = "arrow")]
    Arrow(crate::formats::arrow::Slices),
}

enum Piece {
    Text(Chunk),
    #[cfg(feature = "arrow")]
    Arrow(crate::formats::arrow::Slice),
}

/// What the rows of one batch mean for those around them.
#[derive(Default)]
struct Edges {
    /// Blank rows at the end, which count only if data follows.
    blanks: usize,
    has_data: bool,
    footers: Footers,
}

pub(crate) struct Scan {
    feed: Feed,
    ahead: Vec<Piece>,
    /// Whether a row of bare separators amid the data is a row of missing values.
    keeps_blanks: bool,
    so_far: Edges,
}

impl Feed {
    fn next_round(&mut self) -> Result<Vec<Piece>, TableError> {
        let next = || match self {
            Self::Text(chunks) => chunks.next_chunk().transpose().map(|c| c.map(Piece::Text)),
            #[cfg(feature = "arrow")]
            Self::Arrow(slices) => slices.next().map(|slice| slice.map(Piece::Arrow)),
        };
        std::iter::from_fn(next).take(ROUND * rayon::current_num_threads().min(16)).collect()
    }
}

impl Scan {
    pub fn new(sheet: &Sheet, keeps_blanks: bool) -> Result<Self, TableError> {
        let mut feed = match &sheet.body {
            Body::Text(text) => {
                // Each column of a batch has a fixed cost, so wide tables need longer chunks.
                let size = (sheet.names.len() * 128).clamp(CHUNK, 4 << 20);
                Feed::Text(text.chunks(sheet.separator(), size)?.into())
            }
            #[cfg(feature = "arrow")]
            Body::Arrow(records) => Feed::Arrow(records.slices()?),
        };
        Ok(Self { ahead: feed.next_round()?, feed, keeps_blanks, so_far: Edges::default() })
    }

    pub fn is_finished(&self) -> bool {
        self.ahead.is_empty()
    }

    /// The next few batches. Fails if they end the table with totals or averages.
    pub fn round(&mut self, sheet: &Sheet) -> Result<Option<Vec<Batch>>, TableError> {
        let Some(batches) = self.unchecked_round(sheet)? else { return Ok(None) };
        if self.is_finished() {
            self.so_far.footers.check(sheet)?;
        }
        Ok(Some(batches))
    }

    /// Splits the next few batches into cells in parallel, while those after them are fetched.
    pub fn unchecked_round(&mut self, sheet: &Sheet) -> Result<Option<Vec<Batch>>, TableError> {
        if self.is_finished() {
            return Ok(None);
        }
        let (pieces, keeps_blanks) = (std::mem::take(&mut self.ahead), self.keeps_blanks);
        let parse = |piece| match piece {
            Piece::Text(chunk) => {
                let mut grid = Grid::new(chunk, sheet.separator());
                let edges = sheet.tidy(&mut grid, keeps_blanks)?;
                Ok((Batch::Grid(grid), edges))
            }
            #[cfg(feature = "arrow")]
            Piece::Arrow(slice) => Ok((Batch::Arrow(slice), Edges::default())),
        };
        let (ahead, parsed): (_, Vec<Result<_, TableError>>) = rayon::join(
            || self.feed.next_round(),
            || pieces.into_par_iter().with_max_len(1).map(parse).collect(),
        );
        let (mut batches, so_far) = (Vec::new(), &mut self.so_far);
        for parsed in parsed {
            let (batch, edges) = parsed?;
            if edges.has_data && so_far.blanks > 0 {
                let blanks = std::mem::take(&mut so_far.blanks);
                batches.push(Batch::Grid(Grid::blank(sheet.names.len(), blanks)));
            }
            batches.push(batch);
            so_far.blanks += edges.blanks;
            so_far.footers.append(edges.footers);
        }
        self.ahead = ahead?;
        Ok(Some(batches))
    }
}

impl Sheet {
    /// Leaves only the rows of data in a grid, and checks them.
    fn tidy(&self, grid: &mut Grid, keeps_blanks: bool) -> Result<Edges, TableError> {
        let (mut edges, mut rows) = (Edges::default(), Vec::with_capacity(grid.rows.len()));
        for &row in grid.rows.iter().filter(|row| row.line > self.top.last_line) {
            let is_whole = row.cells as usize == self.names.len();
            if !grid.is_blank(row) {
                self.check(grid, row)?;
                edges.footers.note(grid.cell(row, 0), row.line);
                (edges.blanks, edges.has_data) = (0, true);
                rows.push(row);
            } else if keeps_blanks && is_whole {
                edges.blanks += 1;
                rows.push(row);
            }
        }
        rows.truncate(rows.len() - edges.blanks);
        grid.rows = rows;
        Ok(edges)
    }

    fn check(&self, grid: &Grid, row: Row) -> Result<(), TableError> {
        let (line, expected, found) = (row.line, self.names.len(), row.cells as usize);
        if grid.bytes() > Limit::CellBytes.most() {
            let longest = grid.cells(row).map(<[u8]>::len).max().unwrap_or(0);
            Limit::CellBytes.check(longest, || format!("line {line}"))?;
        }
        let is_name = |(text, name): (_, &String)| cell::trimmed(text) == name.as_bytes();
        let header = &self.top.header;
        if found == 1 && expected > 1 {
            Err(TableError::LoneCell { cell: Stray::new(line, grid.cell(row, 0)), expected })
        } else if found != expected {
            let is_trailing =
                found > expected && grid.cells(row).skip(expected).all(<[_]>::is_empty);
            Err(TableError::Ragged { line, expected, found, is_trailing })
        } else if header.len() > 1 && grid.cells(row).zip(header).all(is_name) && self.top.has_words
        {
            Err(TableError::SecondTable(line))
        } else {
            Ok(())
        }
    }
}
