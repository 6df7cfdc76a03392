//! Each value as one byte: the number of its bin.
//!
//! The [`Edges`] of every column are chosen from its rows, and [`Bins`] applies them. Shards agree
//! on the edges of the whole table by merging a [`Survey`] of each.
//!
//! ```
//! use bosket_data::bins::{Bins, Edges};
//! use bosket_data::{Column, Frame};
//!
//! let frame = Frame::new([("age", Column::from(vec![30.0, 10.0, f64::NAN, 20.0]))])?;
//! let rows = [0, 1, 2, 3];
//! let edges = Edges::choose(&frame, &rows, 255);
//! assert_eq!(edges[0].thresholds(), [15.0, 25.0]);
//! assert_eq!(Bins::new(&edges, &[(&frame, &rows)]).column(0), [2, 0, Edges::MISSING, 1]);
//! # Ok::<(), bosket_data::DataError>(())
//! ```

mod edges;
mod quantiles;
mod survey;
mod threshold;

use ndarray::{Array2, ArrayViewMut2, Axis};
use rayon::prelude::*;

use crate::column::TILE;
use crate::{Column, Frame};
pub use edges::Edges;
pub use survey::{Survey, lot};
pub use threshold::{compute_observed_threshold, margin, midpoint};

/// Waking a thread takes as long as reading about this many cells.
const CELLS_PER_THREAD: usize = 1 << 14;

/// The bins of some rows, column by column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bins(Array2<u8>);

impl Bins {
    /// Bins the listed rows of each frame, one frame after another, in the current rayon pool.
    /// A column or a row that a frame lacks is missing.
    pub fn new(edges: &[Edges], parts: &[(&Frame<'_>, &[u32])]) -> Self {
        let rows = parts.iter().map(|part| part.1.len()).sum();
        let mut bins = Array2::from_elem((edges.len(), rows), Edges::MISSING);
        let (mut rest, mut tiles) = (bins.view_mut(), Vec::new());
        for &(frame, rows) in parts {
            for rows in rows.chunks(TILE) {
                let tile;
                (tile, rest) = rest.split_at(Axis(1), rows.len());
                tiles.push((frame, rows, tile));
            }
        }
        let least = CELLS_PER_THREAD.div_ceil(TILE * edges.len().max(1));
        (tiles.into_par_iter().with_min_len(least))
            .for_each(|(frame, rows, tile)| fill(edges, frame, rows, tile));
        Self(bins)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.0.ncols()
    }

    /// The bin of each row. Empty if there is no such feature.
    pub fn column(&self, feature: usize) -> &[u8] {
        let mut columns = self.0.as_slice().unwrap_or_default().chunks(self.rows().max(1));
        columns.nth(feature).unwrap_or_default()
    }
}

fn fill(edges: &[Edges], frame: &Frame<'_>, rows: &[u32], mut tile: ArrayViewMut2<'_, u8>) {
    let mut values = Vec::with_capacity(TILE);
    for ((edges, column), bins) in edges.iter().zip(frame.columns()).zip(tile.rows_mut()) {
        gather(column, rows, &mut values);
        edges.apply(&mut values, bins.into_slice().unwrap_or_default());
    }
}

/// Like [`Column::gather`], but adding zero turns -0 into 0.
fn gather(column: &Column<'_>, rows: &[u32], values: &mut Vec<f64>) {
    values.resize(rows.len(), 0.0);
    column.gather(rows, values);
    values.iter_mut().for_each(|value| *value += 0.0);
}
