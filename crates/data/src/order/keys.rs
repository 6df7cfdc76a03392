//! Values of any column as 32-bit integers that sort the same way.

use std::ops::Range;

use ndarray::{ArrayView1, s};

use crate::column::TILE;
use crate::{Categories, Column, Float};

/// A key for every row of one column.
#[derive(Debug)]
pub(super) struct Keys {
    pub keys: Vec<u32>,
    /// Whether equal keys mean equal values. Doubles can be closer than their keys show.
    pub exact: bool,
}

impl Keys {
    pub const MISSING: u32 = Categories::MISSING;

    pub fn of_band(band: &[Column<'_>]) -> Vec<Self> {
        let rows = band.first().map_or(0, Column::rows);
        let mut all = Vec::from_iter(band.iter().map(|column| Self {
            keys: match column {
                Column::Categorical(categories) => categories.codes().to_vec(),
                Column::F32(_) | Column::F64(_) => vec![0; rows],
            },
            exact: true,
        }));
        let (mut singles, mut doubles) = (Vec::new(), Vec::new());
        for start in (0..rows).step_by(TILE) {
            let tile = start..rows.min(start + TILE);
            for (column, keys) in band.iter().zip(&mut all) {
                match column {
                    Column::F32(values) => {
                        keys.fill(side_by_side(values.view(), &tile, &mut singles), start)
                    }
                    Column::F64(values) => {
                        keys.fill(side_by_side(values.view(), &tile, &mut doubles), start)
                    }
                    Column::Categorical(_) => {}
                }
            }
        }
        all
    }

    pub fn of_numbers(values: &[f64]) -> Self {
        let mut keys = Self { keys: vec![0; values.len()], exact: true };
        keys.fill(values, 0);
        keys
    }

    fn fill<T: Float>(&mut self, values: &[T], first: usize) {
        let mut exact = true;
        for (key, &value) in self.keys[first..].iter_mut().zip(values) {
            let value: f64 = value.into();
            let narrow = value as f32;
            exact &= (size_of::<T>() == size_of::<f32>())
                | (f64::from(narrow) == value)
                | value.is_nan();
            *key = float_key(narrow);
        }
        self.exact &= exact;
    }

    /// A row with the lowest value, if a good part of all rows share it and none is missing.
    pub fn common_lowest(&self, column: &Column<'_>) -> Option<usize> {
        let extremes = |(low, high): (u32, u32), &key: &u32| (low.min(key), high.max(key));
        let (lowest, highest) = self.keys.iter().fold((u32::MAX, 0), extremes);
        let count: u32 = self.keys.iter().map(|&key| u32::from(key == lowest)).sum();
        if highest == Self::MISSING || (count as usize) < self.keys.len() / 8 {
            return None;
        }
        let mut rows = (0..self.keys.len()).filter(|&row| self.keys[row] == lowest);
        let first = rows.next()?;
        (self.exact || rows.all(|row| column.value(row) == column.value(first))).then_some(first)
    }
}

/// Some of the values as a slice, which suits vector code.
fn side_by_side<'a, T: Float>(
    values: ArrayView1<'a, T>,
    tile: &Range<usize>,
    copy: &'a mut Vec<T>,
) -> &'a [T] {
    let values = values.slice_move(s![tile.clone()]);
    values.to_slice().unwrap_or_else(|| {
        copy.resize(values.len(), values[0]);
        ndarray::aview_mut1(copy).assign(&values);
        copy
    })
}

#[inline]
fn float_key(value: f32) -> u32 {
    // Negation, rather than flipping bits, keeps the low bits of round numbers zero, which the
    // radix sort then skips. It also gives -0 the key of 0.
    let magnitude = value.abs().to_bits();
    let signed = if value < 0.0 { magnitude.wrapping_neg() } else { magnitude };
    if value.is_nan() { Keys::MISSING } else { signed ^ 1 << 31 }
}
