//! One job on one table: who takes part, and the ratios that come of it.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::entrants::{BOSKET, COMMAND, Entrant, ONE_THREAD, THROUGH_PYTHON};
use crate::figures::{Figure, Target};
use crate::jobs::{BYTES_A_ROW, Job, PREDICT_TARGET, Rivals};
use crate::measure::{self, Outcome, Time};
use crate::tables::{Group, Table};

/// A peer is stopped once it has taken this long, and this multiple of what its target allows.
const PATIENCE: (Duration, f64) = (Duration::from_secs(12), 1.5);

pub struct Heat<'a> {
    pub job: &'static Job,
    pub table: &'a Table,
    /// bosket through each interface.
    pub ours: Vec<Outcome>,
    pub peers: Vec<Outcome>,
}

/// Starts each entrant once, for all of its jobs on a table.
pub fn run<'a>(
    table: &'a Table,
    jobs: &[&'static Job],
    [interfaces, peers]: [&[&'static Entrant]; 2],
    folder: &Path,
) -> Result<Vec<Heat<'a>>> {
    let heat = |&job| Heat { job, table, ours: Vec::new(), peers: Vec::new() };
    let mut heats = Vec::from_iter(jobs.iter().map(heat));
    for interface in interfaces {
        let jobs = Vec::from_iter(jobs.iter().map(|&job| (job, Duration::MAX)));
        let outcomes = measure::entrant(interface, &jobs, table, folder)?;
        heats.iter_mut().zip(outcomes).for_each(|(heat, outcome)| heat.ours.push(outcome));
    }
    for peer in peers.iter().filter(|peer| peer.can_learn(table)) {
        let (entered, jobs): (Vec<_>, Vec<_>) = (heats.iter_mut())
            .filter_map(|heat| {
                heat.patience(peer).map(|patience| (heat.job, patience)).zip(Some(heat))
            })
            .map(|(job, heat)| (heat, job))
            .unzip();
        let outcomes = measure::entrant(peer, &jobs, table, folder)?;
        entered.into_iter().zip(outcomes).for_each(|(heat, outcome)| heat.peers.push(outcome));
    }
    Ok(heats)
}

impl Heat<'_> {
    /// How long a peer may fit, if it takes part.
    fn patience(&self, peer: &Entrant) -> Option<Duration> {
        let rivals = self.job.rivals.iter().find(|rivals| rivals.include(peer))?;
        let ours = self.ours.iter().filter(|outcome| outcome.entrant.name != ONE_THREAD.name);
        let slowest = ours.map(|outcome| outcome.fit.seconds).fold(0.0, f64::max);
        let allowed = self.ours[0].fit.seconds * rivals.target(self.table.group);
        Some(PATIENCE.0.max(Duration::from_secs_f64(PATIENCE.1 * allowed.max(slowest))))
    }

    fn of(&self, interface: &Entrant) -> Option<&Outcome> {
        self.ours.iter().find(|outcome| outcome.entrant.name == interface.name)
    }

    /// The fastest peer's time, with `reading` added, over that of one of our interfaces.
    fn lead(
        &self,
        (measure, interface): (&str, &Entrant),
        time: impl Fn(&Outcome) -> Option<Time>,
        rivals: Option<&Rivals>,
        (reading, target): (f64, f64),
    ) -> Option<Figure> {
        let peers = self.peers.iter().filter(|peer| rivals.is_none_or(|r| r.include(peer.entrant)));
        let times = peers.filter_map(|peer| Some((peer.entrant.name, time(peer)?)));
        let (peer, best) = times.min_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds))?;
        let ratio = (reading + best.seconds) / time(self.of(interface)?)?.seconds;
        let figure =
            Figure::new(self.job.name, measure, self.table, ratio, Target::AtLeast(target));
        Some(figure.beside(peer).at_least(best.was_stopped))
    }

    /// The command starts from files, so its peers are charged for `reading` those too.
    pub fn figures(&self, reading: [f64; 2]) -> Vec<Figure> {
        let (job, table) = (self.job, self.table);
        let (fit, predict) = (|o: &Outcome| Some(o.fit), |o: &Outcome| o.predict);
        let mut figures = Vec::from_iter(job.rivals.iter().map(|rivals| {
            let measure = format!("fit over {}", rivals.name);
            self.lead((&measure, &BOSKET), fit, Some(rivals), (0.0, rivals.target(table.group)))
        }));
        let predict_target = if table.group == Group::Shapes { 1.0 } else { PREDICT_TARGET };
        figures.extend([
            self.lead(("fit, Python", &THROUGH_PYTHON), fit, None, (0.0, 1.0)),
            self.lead(("fit, command", &COMMAND), fit, None, (reading[0], 1.0)),
            self.lead(("predict", &BOSKET), predict, None, (0.0, predict_target)),
            self.lead(("predict, Python", &THROUGH_PYTHON), predict, None, (0.0, 1.0)),
            self.lead(("predict, command", &COMMAND), predict, None, (reading[1], 1.0)),
        ]);
        let own = |measure, value, target| Figure::new(job.name, measure, table, value, target);
        let (ours, x) = (&self.ours[0], &table.train.x);
        let limit = job.bytes_a_cell * x.len() as f64 + BYTES_A_ROW * x.nrows() as f64;
        figures.extend([
            ours.working_memory.map(|bytes| own("memory", bytes / limit, Target::AtMost(1.0))),
            (self.of(&ONE_THREAD))
                .map(|one| own("second thread", one.fit.seconds / ours.fit.seconds, Target::None)),
        ]);
        figures.into_iter().flatten().collect()
    }
}
