//! Many trees from one sorting, each with its own weights.

use std::borrow::Borrow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bosket_criteria::Objective;

use bosket_model::Tree;
use rayon::prelude::*;

use super::lineup::{Demand, Lineup, Master, line_up};
use super::{Sorted, Source};
use crate::{GrowError, Plan, Progress};

/// Trees grow side by side while their copies of the orders hold at most this many cells. On larger
/// tables fewer do, and each uses several threads.
const CELLS_AT_ONCE: usize = 1 << 25;

/// Grows one tree after another, in a copy of the orders whose memory it keeps.
#[derive(Debug)]
pub struct Grower<'a> {
    sorted: &'a Sorted<'a>,
    lineups: Vec<Lineup>,
    /// Whether all other threads have trees of their own.
    is_alone: bool,
    /// What the copy was made for, if it still equals the original, as after a stump on all rows.
    intact: Option<Demand>,
}

impl Sorted<'_> {
    /// Starts growing trees one after another.
    pub fn grower(&self) -> Grower<'_> {
        Grower { sorted: self, lineups: Vec::new(), is_alone: false, intact: None }
    }

    /// Runs `job` for each index below `count`, in parallel, and returns the results in order.
    /// After an error no further job starts.
    pub fn grow_each<T: Send, E: Send>(
        &self,
        count: usize,
        job: impl Fn(usize, &mut Grower<'_>) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let cells = self.source.data.rows() * self.masters.len();
        let threads = rayon::current_num_threads();
        let workers = (CELLS_AT_ONCE / cells).clamp(1, threads).min(count);
        let next = AtomicUsize::new(0);
        let work = |_| {
            let mut grower = Grower { is_alone: workers == threads, ..self.grower() };
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                .take_while(|&index| index < count);
            let done = indices.map(|index| Ok((index, job(index, &mut grower)?)));
            done.collect::<Result<Vec<_>, E>>().inspect_err(|_| next.store(count, Relaxed))
        };
        let shares: Vec<_> =
            (0..workers).into_par_iter().with_max_len(1).map(work).collect::<Result<_, E>>()?;
        let mut results = Vec::from_iter(shares.into_iter().flatten());
        results.sort_unstable_by_key(|result| result.0);
        Ok(results.into_iter().map(|result| result.1).collect())
    }
}

impl Grower<'_> {
    /// Grows a tree with these weights in place of the dataset's. Zero leaves a row out.
    pub fn grow(
        &mut self,
        weights: impl IntoIterator<Item: Borrow<f64>>,
        objective: impl Objective,
        plan: &Plan,
        progress: Progress<'_>,
    ) -> Result<Tree, GrowError> {
        let Sorted { source: shared @ Source { data, .. }, masters } = self.sorted;
        let source = Source {
            data: data.view().with_weights(weights)?,
            cardinalities: shared.cardinalities.clone(),
            coarse: shared.coarse.clone(),
            ..*shared
        };
        let plan =
            &Plan { grain: if self.is_alone { usize::MAX } else { plan.grain }, ..plan.clone() };
        let fill = |ids: &[u32], demand, own: &mut _| {
            let has_all = ids.len() == data.rows();
            if !(has_all && self.intact == Some(demand)) {
                let lineups = (own, masters.iter().zip(source.frame().columns()).collect());
                line_up(
                    lineups,
                    (ids, data.rows()),
                    plan,
                    |(master, column): (&Master, _), own| master.copy_into(own, column, demand),
                );
            }
            self.intact = (has_all && plan.max_depth <= 1).then_some(demand);
        };
        source.grow(objective, plan, progress, (&mut self.lineups, fill))
    }
}
