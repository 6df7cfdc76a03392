//! Looks at eight features of a small node at once, with a lane for each.

use bosket_criteria::search::Terms;
use bosket_data::Column;
use fearless_simd::{dispatch, f64x8, prelude::*};

use super::pairwise::{Counted, RowTerms, with_terms};
use super::peaks::{LANES, Screen};

/// The most rows that are looked at this way.
const ROWS: usize = 24;

/// Looking at one feature alone costs as much as this many comparisons, besides its own.
const COMPARISONS_PER_LOOK: usize = 60;

/// Each row's values.
pub(super) struct Tile([[f64; LANES]; ROWS]);

impl Default for Tile {
    fn default() -> Self {
        Self([[0.0; LANES]; ROWS])
    }
}

impl Tile {
    /// Whether this is quicker than a look at each of so many features.
    #[inline]
    pub fn suits(rows: usize, features: usize) -> bool {
        rows <= ROWS
            && rows * rows < features * (rows * rows.div_ceil(LANES) + COMPARISONS_PER_LOOK)
    }

    /// The best score of each of up to eight columns, taken as numbers.
    #[inline]
    pub fn peaks<'a>(
        &mut self,
        screen: &Screen<'_>,
        columns: impl Iterator<Item = &'a Column<'a>>,
        ids: &[u32],
    ) -> Option<[f64; LANES]> {
        let rows = &mut self.0[..ids.len()];
        rows.fill([0.0; LANES]);
        for (lane, column) in (0..LANES).zip(columns) {
            rows.iter_mut().zip(ids).for_each(|(row, &id)| row[lane] = column.value(id as usize));
        }
        with_terms!(screen, rows.len(), |simd, terms| peaks(simd, screen, terms, rows))
    }
}

#[inline(always)]
fn peaks<S: Simd>(
    simd: S,
    screen: &Screen<'_>,
    terms: impl RowTerms,
    rows: &[[f64; LANES]],
) -> [f64; LANES] {
    let (screen, mut best, mut has_gaps) = (*screen, Screen::no_score(simd), false);
    for counted in [Counted::AtMost, Counted::AtLeast] {
        // Two cuts at a time, so that no addition waits for the one before.
        for pair in rows.chunks(2) {
            let own = [
                f64x8::load_array_ref(simd, &pair[0]),
                f64x8::load_array_ref(simd, &pair[pair.len() - 1]),
            ];
            let [mut first, mut second] = [[f64x8::splat(simd, 0.0); 2]; 2];
            for (term, row) in terms.clone().zip(rows) {
                let values = f64x8::load_array_ref(simd, row);
                counted.add(&mut first, own[0], values, term);
                counted.add(&mut second, own[1], values, term);
            }
            best =
                best.max(screen.score(first[0], first[1])).max(screen.score(second[0], second[1]));
            has_gaps |= (own[0].is_nan() | own[1].is_nan()).any_true();
        }
        // The missing were on the right, and are tried on the left next.
        if !has_gaps {
            break;
        }
    }
    best.to_array()
}
