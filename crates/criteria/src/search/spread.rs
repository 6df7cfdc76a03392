//! A node's rows in the plainest form, for a search that bounds many cuts with vector code.

/// What each row adds to the side that it moves to. All sums of these are exact.
#[derive(Clone, Copy, Debug)]
pub enum Terms<'a> {
    /// A centred target. Each row weighs 1.
    Plain(&'a [f64]),
    /// A centred target times the weight, and the weight.
    Weighted {
        /// A row's pair is at `row * stride`.
        pairs: &'a [[f64; 2]],
        /// The distance between rows.
        stride: usize,
    },
    /// A whole weight, in one of many classes.
    Tallies {
        /// One for each row.
        rows: &'a [Tally],
        /// The weight of each class.
        totals: &'a [f64],
        /// Whether any weight is not 1.
        is_weighted: bool,
    },
}

/// A row of [`Terms::Tallies`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Its class.
    pub class: u16,
    /// Its weight.
    pub weight: u16,
    /// The weight of its class in the node.
    pub class_total: u32,
}

/// Bounds the gain of a cut that moves the weight `w` by `to_gain * gap / (w * (weight - w))`.
///
/// For centred targets that add up to `s` on that side, `gap` is `(s * weight - w * sum)²`. For
/// tallies, with `l` on that side of a class that totals `t`, it is `Σ (l * weight - w * t)²`.
#[derive(Clone, Copy, Debug)]
pub struct Spread<'a> {
    /// The rows.
    pub terms: Terms<'a>,
    /// The sum of all centred targets, which is near zero, or for tallies `Σ t²`.
    pub sum: f64,
    /// The weight of all rows, in the unit of the terms.
    pub weight: f64,
    /// The factor in the bound.
    pub to_gain: f64,
    /// Whether the bound is the gain itself.
    pub is_exact: bool,
}

impl Spread<'_> {
    /// Whether the weight of a side is its number of rows.
    #[inline]
    pub fn counts_rows(&self) -> bool {
        matches!(self.terms, Terms::Plain(_) | Terms::Tallies { is_weighted: false, .. })
    }
}
