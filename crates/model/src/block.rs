//! A range of rows in the form that the prediction kernels read.

use std::sync::atomic::AtomicBool;

use bosket_data::Float;
use bosket_data::alignment::widen_for_comparison;

/// Consecutive rows, with values as [`Rule::branch`](crate::Rule::branch) takes them.
#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub(crate) values: BlockValues<'a>,
    /// Set when a feature without missing values in training may have had one here.
    pub(crate) missing_flag: Option<&'a AtomicBool>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum BlockValues<'a> {
    /// Only for models that have nothing but thresholds.
    F32(Strided<'a, f32>),
    F64(Strided<'a, f64>),
}

impl Block<'_> {
    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        match self.values {
            BlockValues::F32(values) => values.rows,
            BlockValues::F64(values) => values.rows,
        }
    }

    /// The value of a feature that the model splits on, in a row counted from the block's first.
    ///
    /// # Panics
    /// It may, if there is no such row or feature.
    #[inline]
    pub fn value(&self, row: usize, feature: usize) -> f64 {
        match self.values {
            BlockValues::F32(values) => values.get(row, feature).to_comparable(),
            BlockValues::F64(values) => values.get(row, feature),
        }
    }
}

/// The type in which a block stores its values.
pub(crate) trait Element: Float + Default + bytemuck::Pod {
    /// What is compared with an `f64` threshold.
    fn to_comparable(self) -> f64;

    fn wrap_values(values: Strided<'_, Self>) -> BlockValues<'_>;
}

impl Element for f32 {
    #[inline(always)]
    fn to_comparable(self) -> f64 {
        widen_for_comparison(self)
    }

    fn wrap_values(values: Strided<'_, Self>) -> BlockValues<'_> {
        BlockValues::F32(values)
    }
}

impl Element for f64 {
    #[inline(always)]
    fn to_comparable(self) -> f64 {
        self
    }

    fn wrap_values(values: Strided<'_, Self>) -> BlockValues<'_> {
        BlockValues::F64(values)
    }
}

/// A row-major or column-major matrix in a slice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strided<'a, T> {
    pub values: &'a [T],
    pub rows: usize,
    pub row_stride: usize,
    pub feature_stride: usize,
}

impl<'a, T: Element> Strided<'a, T> {
    #[inline(always)]
    pub fn get(&self, row: usize, feature: usize) -> T {
        self.values[row * self.row_stride + feature * self.feature_stride]
    }

    /// The index of a value in `values`. Factors of 32 bits let this be vectorized.
    #[inline(always)]
    pub fn get_index(&self, row: u32, feature: u32) -> usize {
        row as usize * self.row_stride as u32 as usize
            + feature as usize * self.feature_stride as u32 as usize
    }

    pub fn into_block(self) -> Block<'a> {
        Block { values: T::wrap_values(self), missing_flag: None }
    }
}
