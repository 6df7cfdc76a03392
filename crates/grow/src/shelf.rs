//! Values that threads hand in and take out: finished pieces, and memory worth using again.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) struct Shelf<T>(Mutex<Vec<T>>);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Shelf<T> {
    pub fn items(&self) -> MutexGuard<'_, Vec<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lends an item, or a new one if all are out.
    pub fn lend<R>(&self, work: impl FnOnce(&mut T) -> R) -> R
    where
        T: Default,
    {
        let mut item = self.items().pop().unwrap_or_default();
        let result = work(&mut item);
        self.items().push(item);
        result
    }
}
