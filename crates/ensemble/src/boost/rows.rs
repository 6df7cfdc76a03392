//! The rows, as the side that grows trees sees them: in this process, or a round trip away.

use std::sync::{Mutex, PoisonError};

use bosket_grow::GrowError;
use bosket_grow::binned::{CategorySums, Histogram, Histograms, Scale, Source};
use bosket_model::Rule;

use super::{Answer, Message, Order, Question};

pub(super) trait Rows: Sync {
    const IS_REMOTE: bool;

    fn tell(&self, order: Order);

    fn ask(&self, question: Question) -> Result<Answer, GrowError>;

    /// Lends the rows of the tree that grows in a slot.
    fn lend<T>(&self, slot: usize, scale: Scale, grow: impl FnOnce(Source<'_>) -> T) -> T;
}

/// Shards behind a function. Orders wait for the next question, and travel with it.
pub(super) struct Remote<F> {
    exchange: F,
    orders: Mutex<Vec<Order>>,
}

impl<F> Remote<F> {
    pub fn new(exchange: F) -> Self {
        Self { exchange, orders: Mutex::default() }
    }
}

impl<F: Fn(&Message) -> Result<Vec<Answer>, String> + Sync> Rows for Remote<F> {
    const IS_REMOTE: bool = true;

    fn tell(&self, order: Order) {
        self.orders.lock().unwrap_or_else(PoisonError::into_inner).push(order);
    }

    fn ask(&self, question: Question) -> Result<Answer, GrowError> {
        let orders =
            std::mem::take(&mut *self.orders.lock().unwrap_or_else(PoisonError::into_inner));
        let message = Message { orders, question };
        let answers = (self.exchange)(&message).map_err(GrowError::Rows)?;
        if !answers.iter().all(|answer| answer.fits(&message.question)) {
            return Err(GrowError::Rows("a shard answered another question".to_owned()));
        }
        let merged = answers.into_iter().reduce(Answer::merge);
        merged.ok_or_else(|| GrowError::Rows("no shard answered".to_owned()))
    }

    fn lend<T>(&self, slot: usize, scale: Scale, grow: impl FnOnce(Source<'_>) -> T) -> T {
        grow(Source::Remote(&Slot { rows: self, slot, scale }))
    }
}

/// The rows of the tree that grows in one slot.
struct Slot<'a, R> {
    rows: &'a R,
    slot: usize,
    scale: Scale,
}

impl<R: Rows> Histograms for Slot<'_, R> {
    fn divide(&self, node: u32, rule: &Rule, first_child: u32) {
        self.rows.tell(Order::Divide { slot: self.slot, node, rule: rule.clone(), first_child });
    }

    fn histograms(&self, nodes: &[u32]) -> Result<Vec<(Histogram, CategorySums)>, GrowError> {
        let Self { rows, slot, scale } = *self;
        let answer = rows.ask(Question::Histograms { slot, nodes: nodes.to_vec(), scale })?;
        Ok(answer.histograms.into_iter().zip(answer.category_sums).collect())
    }
}
