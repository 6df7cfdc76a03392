//! Rows in this process, with their scores and the state of each growing tree.

mod labels;
mod sapling;

use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use bosket_data::Dataset;
use bosket_data::bins::Edges;
use bosket_grow::GrowError;
use bosket_grow::binned::{Scale, Source, Table};

use super::rows::Rows;
use super::{Answer, Message, Order, Question};
use labels::Labels;
use sapling::Sapling;

/// Rows worked on at a time, so that what one loop writes is still in cache for the next.
const BLOCK: usize = 1024;

/// Some rows of a table, binned, which can answer for themselves in a fit. It serves one fit.
pub struct Shard {
    table: Table,
    labels: RwLock<Labels>,
    slots: Vec<RwLock<Sapling>>,
}

impl Shard {
    /// Bins the listed training and held-out rows, in the current rayon pool. They must have weight,
    /// and all shards must have one schema. `position` counts the training rows of earlier shards.
    pub fn new(
        edges: &Arc<[Edges]>,
        training: (&Dataset<'_>, &[u32]),
        held_out: (&Dataset<'_>, &[u32]),
        position: usize,
    ) -> Self {
        let [first, second] = [training, held_out].map(|(data, rows)| (data.frame(), rows));
        Self {
            table: Table::new(edges, first, second),
            labels: Labels::new([training, held_out], position).into(),
            slots: (0..rayon::current_num_threads()).map(|_| RwLock::default()).collect(),
        }
    }

    /// Carries out the orders of a message, and answers its question.
    ///
    /// # Panics
    /// It may, unless it is given each message of one [`Boost::fit_shards`](super::Boost::fit_shards)
    /// in turn.
    pub fn reply(&self, message: &Message) -> Answer {
        message.orders.iter().for_each(|order| self.obey(order));
        self.answer(&message.question)
    }

    fn obey(&self, order: &Order) {
        let Self { table, labels, slots } = self;
        match *order {
            Order::Rescale { target, weights } => write(labels).rescale(target, weights),
            Order::Start { objective, ref scores } => write(labels).start(objective, scores),
            Order::Divide { slot, node, ref rule, first_child } => {
                read(&slots[slot]).partition.divide(table, node, rule, first_child);
            }
            Order::Finish { slot, ref tree, ref steps } => {
                write(&slots[slot]).finish(table, &read(labels), tree, steps);
            }
        }
    }

    fn answer(&self, question: &Question) -> Answer {
        let Self { table, labels, slots } = self;
        match *question {
            Question::Extremes => read(labels).extremes(),
            Question::Totals { classes } => read(labels).totals(classes),
            Question::Loss => write(labels).loss(table.stripes()),
            Question::Slopes { slot, output, draw } => {
                write(&slots[slot]).start(table, &read(labels), output, draw)
            }
            Question::Histograms { slot, ref nodes, scale } => {
                read(&slots[slot]).histograms(table, nodes, scale)
            }
            Question::Leaves { slot, ref leaves } => {
                read(&slots[slot]).leaves(table, &read(labels), leaves)
            }
            Question::Residuals { slot, ref windows, is_absolute } => {
                read(&slots[slot]).residuals(table, &read(labels), windows, is_absolute)
            }
        }
    }
}

impl Rows for Shard {
    const IS_REMOTE: bool = false;

    fn tell(&self, order: Order) {
        self.obey(&order);
    }

    fn ask(&self, question: Question) -> Result<Answer, GrowError> {
        Ok(self.answer(&question))
    }

    fn lend<T>(&self, slot: usize, _: Scale, grow: impl FnOnce(Source<'_>) -> T) -> T {
        let Sapling { partition, slopes, .. } = &*read(&self.slots[slot]);
        grow(Source::Local { table: &self.table, partition, slopes })
    }
}

// No lock is ever waited for: a fit asks to change only what nothing else is using.
fn read<T>(lock: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    lock.read().unwrap_or_else(PoisonError::into_inner)
}

fn write<T>(lock: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    lock.write().unwrap_or_else(PoisonError::into_inner)
}

/// Cuts what is kept for each row into stripes, as far as it reaches. Each comes with its first row.
fn striped<'a, T>(stripes: &[Range<usize>], mut all: &'a mut [T]) -> Vec<(usize, &'a mut [T])> {
    let cut = |stripe: &Range<usize>| Some((stripe.start, all.split_off_mut(..stripe.len())?));
    stripes.iter().map_while(cut).collect()
}

/// Cuts a stripe into blocks, each with its rows.
fn blocks<T>(first: usize, stripe: &mut [T]) -> impl Iterator<Item = (Range<usize>, &mut [T])> {
    let starts = (first..).step_by(BLOCK);
    starts.zip(stripe.chunks_mut(BLOCK)).map(|(start, block)| (start..start + block.len(), block))
}
