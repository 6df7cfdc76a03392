//! Sorts a feature for one node, once the lists are no longer worth keeping.

use bosket_data::Frame;
use bosket_data::order::{Order, RowSorter, Unlisted};

use super::buckets;
use super::list::{Form, List, Stretch};
use super::pairwise::{self, SMALL};
use crate::Plan;

/// Whether a node should keep the lists of its features, which all have to be divided with it.
/// Sorting a drawn feature afresh costs about as much as dividing this many.
const LISTS_PER_SORT: usize = 40;

#[inline]
pub(super) fn keeps_lists(rows: usize, features: usize, plan: &Plan) -> bool {
    if rows <= plan.pairwise_rows.min(SMALL) {
        return false;
    }
    let undrawn_per_draw = features / plan.max_features.clamp(1, features.max(1));
    let most_compared = plan.pairwise_rows.saturating_mul(undrawn_per_draw).min(SMALL);
    rows > most_compared && undrawn_per_draw < LISTS_PER_SORT
}

/// Holds the list that was sorted last, which is usually wanted again to make the cut.
pub(super) struct Afresh {
    values: [f64; SMALL],
    sorter: RowSorter,
    order: Order,
    /// The feature, and the address and number of the ids, which no two nodes share.
    holds: (u32, usize, usize),
    /// The same for the values.
    has_values: (u32, usize, usize),
}

impl Default for Afresh {
    fn default() -> Self {
        let order = Order { entries: Vec::new(), unlisted: Unlisted::Missing };
        Self {
            values: [0.0; SMALL],
            sorter: RowSorter::default(),
            order,
            holds: (0, 0, 0),
            has_values: (0, 0, 0),
        }
    }
}

impl Afresh {
    /// The list of a stretch, whether or not it keeps one.
    #[inline]
    pub fn list_of<'a>(
        &'a mut self,
        frame: &Frame<'_>,
        stretch: &'a Stretch<'_>,
        ids: &[u32],
    ) -> List<'a> {
        let feature = stretch.feature;
        match &stretch.form {
            Form::Constant => List { entries: &[], feature, unlisted: Unlisted::Missing },
            Form::List(entries, unlisted) => List { entries, feature, unlisted: *unlisted },
            Form::Buckets(bytes, scale) => {
                if scale.is_exact() && is_new(&mut self.holds, feature, ids) {
                    buckets::list(bytes, scale, &mut self.order);
                }
                self.list(frame, feature, ids)
            }
        }
    }

    /// The values of a feature in a small node.
    #[inline]
    pub fn values(&mut self, frame: &Frame<'_>, feature: u32, ids: &[u32]) -> &[f64] {
        let values = &mut self.values[..ids.len()];
        if is_new(&mut self.has_values, feature, ids) {
            frame.columns()[feature as usize].gather(ids, values);
        }
        values
    }

    #[inline]
    pub fn list(&mut self, frame: &Frame<'_>, feature: u32, ids: &[u32]) -> List<'_> {
        if is_new(&mut self.holds, feature, ids) {
            let column = &frame.columns()[feature as usize];
            if ids.len() <= SMALL {
                self.values(frame, feature, ids);
                pairwise::sort(&self.values[..ids.len()], &mut self.order.entries);
                self.order.unlisted = Unlisted::Missing;
            } else {
                self.order = self.sorter.sort(column, ids);
            }
        }
        List { entries: &self.order.entries, feature, unlisted: self.order.unlisted }
    }
}

/// Notes what is wanted, and tells whether something else was held.
#[inline]
fn is_new(held: &mut (u32, usize, usize), feature: u32, ids: &[u32]) -> bool {
    let wanted = (feature, ids.as_ptr().addr(), ids.len());
    std::mem::replace(held, wanted) != wanted
}
