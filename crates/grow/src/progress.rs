//! Reports on long work, and lets the caller stop it.

use std::ops::ControlFlow;

use crate::GrowError;

/// Where a job reports how far it is.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    watch: Option<&'a (dyn Fn(f64) -> ControlFlow<()> + Sync)>,
    share: f64,
}

impl<'a> Progress<'a> {
    /// Calls `watch`, from any thread, with each further share of the job that is done. The shares
    /// add up to 1, and may be 0. Returning `Break` cancels the job.
    pub fn new(watch: &'a (dyn Fn(f64) -> ControlFlow<()> + Sync)) -> Self {
        Self { watch: Some(watch), share: 1.0 }
    }

    /// Reports to no one.
    pub fn silent() -> Self {
        Self { watch: None, share: 1.0 }
    }

    /// For a part of the job that makes up this share of it.
    #[must_use]
    pub fn part(self, share: f64) -> Self {
        Self { share: self.share * share, ..self }
    }

    /// Reports a further share of this part as done.
    pub fn advance(self, share: f64) -> Result<(), GrowError> {
        match self.watch.map(|watch| watch(self.share * share)) {
            Some(ControlFlow::Break(())) => Err(GrowError::Cancelled),
            _ => Ok(()),
        }
    }
}

impl std::fmt::Debug for Progress<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Progress").field("share", &self.share).finish_non_exhaustive()
    }
}
