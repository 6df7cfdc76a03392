//! From the place of a cut to the side of each row, and the rule that finds it from values.

use bosket_model::Rule;

use super::Source;
use super::buckets::Buckets;
use super::list::{Columns, Stretch};
use super::partition::{Move, RIGHT};
use super::place::{Gap, Place, Spot};
use super::unsorted::Afresh;
use crate::Plan;

/// The node that is being divided.
pub(super) struct Parent<'a> {
    pub source: &'a Source<'a>,
    pub plan: &'a Plan,
    pub ids: &'a [u32],
}

impl Parent<'_> {
    /// Writes [`RIGHT`] for each row that goes right, and 0 for the others. Returns the rule, and
    /// how many rows go left.
    #[inline]
    pub fn mark(
        &self,
        Place { feature, spot }: &Place,
        columns: &Columns<'_>,
        moves: &mut [Move],
        afresh: &mut Afresh,
    ) -> (Rule, usize) {
        let Self { source, plan, ids } = *self;
        let stretch: Option<&Stretch<'_>> = match columns {
            Columns::Sorted(all) => all.iter().find(|stretch| stretch.feature == *feature),
            Columns::Unsorted(_) => None,
        };
        let gap = match spot {
            &Spot::Pairwise(rights, values) => {
                (0..).zip(moves).for_each(|(row, side)| *side = (rights >> row & 1) as u32 * RIGHT);
                let lefts = ids.len() - rights.count_ones() as usize;
                Gap { lefts, values: Some(values), missing_left: None }
            }
            &Spot::Bucket(cut) => {
                let buckets = stretch.and_then(|stretch| Buckets::of(stretch, source.frame(), ids));
                buckets.expect("the cut was found among these buckets").mark(cut, moves)
            }
            Spot::Listed(spot) => {
                let list = match stretch {
                    Some(stretch) => afresh.list_of(source.frame(), stretch, ids),
                    None => afresh.list(source.frame(), *feature, ids),
                };
                let division = spot.in_list(list, plan);
                division.mark(moves);
                return (division.rule(source, ids, plan), division.left_rows(ids.len()));
            }
        };
        (gap.rule(*feature, source, plan), gap.lefts)
    }
}
