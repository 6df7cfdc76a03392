//! Takes one entrant through its jobs on one table.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::arrays;
use crate::entrants::{BOSKET, Entrant};
use crate::jobs::Job;
use crate::process::Process;
use crate::tables::Table;

const MOST_REPEATS: usize = 10;
const SECONDS_FOR_REPEATS: f64 = 0.6;

/// Counting the heap takes another fit, which a longer one is spared.
const SECONDS_TO_REFIT: f64 = 15.0;

#[derive(Clone, Copy)]
pub struct Time {
    pub seconds: f64,
    /// Patience ran out, so the work takes longer than this.
    pub was_stopped: bool,
}

/// Memory is in bytes.
pub struct Outcome {
    pub entrant: &'static Entrant,
    pub fit: Time,
    pub predict: Option<Time>,
    pub peak: Option<f64>,
    pub working_memory: Option<f64>,
    pub leaves: Option<f64>,
    pub score: Option<f64>,
}

/// The shortest of several timings, or the only one if it is long.
pub fn best_time(mut timing: impl FnMut() -> Result<f64>) -> Result<f64> {
    let mut times = Vec::new();
    while times.len() < MOST_REPEATS && times.iter().sum::<f64>() < SECONDS_FOR_REPEATS {
        times.push(timing()?);
    }
    Ok(times.into_iter().fold(f64::INFINITY, f64::min))
}

/// The best of the timings that `timing` gives, unless one outlasts `patience`.
fn within(patience: Duration, mut timing: impl FnMut() -> Result<Option<f64>>) -> Result<Time> {
    let seconds = best_time(|| Ok(timing()?.unwrap_or(f64::INFINITY)))?;
    let was_stopped = seconds.is_infinite();
    Ok(Time { seconds: if was_stopped { patience.as_secs_f64() } else { seconds }, was_stopped })
}

pub fn entrant(
    entrant: &'static Entrant,
    jobs: &[(&Job, Duration)],
    table: &Table,
    folder: &Path,
) -> Result<Vec<Outcome>> {
    let mut idle = None;
    let mut run = |job, patience| {
        let mut process = idle.take().map_or_else(|| Process::start(entrant, folder), Ok)?;
        let mut outcome = fit(entrant, &mut process, job, patience)?;
        if !outcome.fit.was_stopped {
            outcome.leaves = process.ask("leaves")?;
            outcome.predict = Some(within(patience, || process.ask_within("predict", patience))?);
        }
        // A process that outlasted our patience is still busy, and is dropped.
        if outcome.predict.is_some_and(|time| !time.was_stopped) {
            process.ask("save")?;
            let answers = arrays::take_answers(folder)?;
            ensure!(answers.len() == table.test.y.len(), "it gave {} answers", answers.len());
            outcome.score = Some(table.test.score(&answers));
            if entrant.name == BOSKET.name && outcome.fit.seconds < SECONDS_TO_REFIT {
                outcome.working_memory = process.ask("working-memory")?;
            }
            idle = Some(process);
        }
        Ok(outcome)
    };
    let place = |job: &Job| format!("{} failed at {} on {}", entrant.name, job.name, table.name);
    jobs.iter().map(|&(job, patience)| run(job, patience).with_context(|| place(job))).collect()
}

fn fit(
    entrant: &'static Entrant,
    process: &mut Process,
    job: &Job,
    patience: Duration,
) -> Result<Outcome> {
    let settings = job.parameters.iter().map(|(name, value)| format!(" {name}={value}"));
    let prepare = format!("prepare {}{}", job.learner, String::from_iter(settings));
    let mut peak = None;
    let fit = within(patience, || {
        process.ask(&prepare)?;
        let reset = process.reset_peak();
        let seconds = process.ask_within("fit", patience)?;
        peak = peak.or_else(|| reset.and(process.peak()));
        Ok(seconds)
    })?;
    let (predict, working_memory, leaves, score) = (None, None, None, None);
    Ok(Outcome { entrant, fit, peak, predict, working_memory, leaves, score })
}
