//! What a node owns.

use bosket_criteria::search::Sample;
use bosket_data::order::{Entry, Unlisted};

use super::buckets::{self, Scale};
use super::lineup::Lineup;
use super::partition::{self, Move, Part};

/// The rows of a node.
pub(super) struct Rows<'a> {
    pub samples: &'a mut [Sample],
    /// Each sample's row in the dataset.
    pub ids: &'a mut [u32],
    pub columns: Columns<'a>,
    /// The features that the search found to need new buckets.
    pub crowded: Vec<u32>,
}

/// The features that may still vary in a node.
pub(super) enum Columns<'a> {
    /// Each with its rows. No list is constant.
    Sorted(Vec<Stretch<'a>>),
    /// To be read from the dataset, and sorted, when they are needed.
    Unsorted(Vec<u32>),
}

impl Columns<'_> {
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Sorted(stretches) => stretches.len(),
            Self::Unsorted(features) => features.len(),
        }
    }
}

/// A node's part of one column.
pub(super) struct Stretch<'a> {
    pub feature: u32,
    pub form: Form<'a>,
}

pub(super) enum Form<'a> {
    List(&'a mut [Entry], Unlisted),
    Buckets(&'a mut [u8], &'a Scale),
    /// Where features are drawn, one that is seen to be constant waits for a draw to remove it, as
    /// an unseen one does. So the form of a column cannot change the draws.
    Constant,
}

impl<'a> Stretch<'a> {
    /// A whole column.
    pub fn root(feature: u32, lineup: &'a mut Lineup, rows: usize) -> Self {
        let form = match lineup {
            Lineup::List(order) if !Part::of(&order.entries).varies(rows) => Form::Constant,
            Lineup::List(order) => Form::List(&mut order.entries, order.unlisted),
            Lineup::Buckets(scale, bytes) => Form::Buckets(bytes, scale),
        };
        Self { feature, form }
    }

    /// Whether a node that `draws` its features, or not, has a use for this one.
    #[inline]
    pub fn is_wanted(&self, draws: bool) -> bool {
        draws || !matches!(self.form, Form::Constant)
    }

    /// Puts the left child's rows first, and tells what each child gets.
    #[inline]
    pub fn divide(&mut self, moves: &[Move], rights: &[u64], spare: &mut Vec<u32>) -> [Part; 2] {
        match &mut self.form {
            Form::Constant => [Part::default(); 2],
            Form::List(entries, _) => partition::divide(entries, moves, spare),
            Form::Buckets(bytes, _) => {
                // Whether buckets vary is found out when they are searched.
                let lefts = buckets::divide(bytes, rights, spare);
                [Part { entries: lefts, runs: 2 }, Part { entries: bytes.len() - lefts, runs: 2 }]
            }
        }
    }

    #[inline]
    pub fn split_at(self, lefts: usize) -> [Self; 2] {
        let (left, right) = match self.form {
            Form::Constant => (Form::Constant, Form::Constant),
            Form::List(entries, unlisted) => {
                let (left, right) = entries.split_at_mut(lefts);
                (Form::List(left, unlisted), Form::List(right, unlisted))
            }
            Form::Buckets(bytes, scale) => {
                let (left, right) = bytes.split_at_mut(lefts);
                (Form::Buckets(left, scale), Form::Buckets(right, scale))
            }
        };
        [Self { form: left, ..self }, Self { form: right, ..self }]
    }
}

impl Part {
    /// Counts the runs only as far as [`Self::varies`] needs.
    #[inline]
    pub fn of(entries: &[Entry]) -> Self {
        Self {
            entries: entries.len(),
            runs: entries.iter().filter(|entry| !entry.is_tied()).take(2).count(),
        }
    }

    /// Whether the feature has two values, or a value and a gap, in a node of so many rows.
    #[inline]
    pub fn varies(self, rows: usize) -> bool {
        self.runs + usize::from(self.entries < rows) > 1
    }
}

/// One feature's rows in a node, in order. The entries name places among the node's samples.
#[derive(Clone, Copy)]
pub(super) struct List<'a> {
    pub entries: &'a [Entry],
    pub feature: u32,
    pub unlisted: Unlisted,
}

impl<'a> List<'a> {
    /// The entries, a run of equal values at a time.
    #[inline]
    pub fn runs(self) -> impl Iterator<Item = &'a [Entry]> + Clone {
        self.entries.chunk_by(|_, next| next.is_tied())
    }

    /// Whether the unlisted rows of a node this large may go left, and whether right. If there are
    /// none, only the second is true.
    #[inline]
    pub fn unlisted_sides(self, rows: usize) -> [bool; 2] {
        let has_unlisted = self.entries.len() < rows;
        [has_unlisted, !has_unlisted || self.unlisted == Unlisted::Missing]
    }
}
