//! Every ratio that a race finds, and the summary that is made of them.

use std::fmt::{self, Display};
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::report::grid;
use crate::tables::{Group, Table};

/// Where more tables than this miss a target, and fewer meet it, those that meet it are named.
const FEW_NAMES: usize = 6;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Figure {
    job: String,
    measure: String,
    table: String,
    group: Group,
    value: f64,
    target: Target,
    /// The peer that the figure is a comparison with.
    peer: Option<String>,
    /// The peer was stopped, so the true ratio is greater.
    is_bound: bool,
}

impl Figure {
    pub fn new(job: &str, measure: &str, table: &Table, value: f64, target: Target) -> Self {
        let (job, measure, group) = (job.into(), measure.into(), table.group);
        let table = table.name.into();
        Self { job, measure, table, group, value, target, peer: None, is_bound: false }
    }

    pub fn beside(self, peer: &str) -> Self {
        Self { peer: Some(peer.into()), ..self }
    }

    pub fn at_least(self, is_bound: bool) -> Self {
        Self { is_bound, ..self }
    }

    fn is_missed(&self) -> bool {
        match self.target {
            Target::AtLeast(least) => self.value < least,
            Target::AtMost(most) => self.value > most,
            Target::None => false,
        }
    }

    fn row(&self) -> (&str, &str) {
        (&self.job, &self.measure)
    }

    /// Enough digits to tell a miss from its target.
    fn number(&self) -> String {
        let digits = if self.is_missed() { 2 } else { usize::from(self.value < 20.0) };
        format!("{}{:.digits$}", if self.is_bound { ">" } else { "" }, self.value)
    }
}

impl Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "- {}, {}: {}", self.job, self.measure, self.number())?;
        self.peer.iter().try_for_each(|peer| write!(f, " {peer}"))?;
        write!(f, "{}", if self.is_missed() { " MISSED" } else { "" })
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Figures(Vec<Figure>);

impl Figures {
    /// Those of earlier races, if the file exists.
    pub fn load(path: &Path) -> Result<Self> {
        Ok(if path.exists() { serde_json::from_slice(&fs::read(path)?)? } else { Self::default() })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        Ok(fs::write(path, serde_json::to_vec(self)?)?)
    }

    /// Prints each figure, and keeps it in place of an earlier one of the same case.
    pub fn record(&mut self, figures: impl IntoIterator<Item = Figure>) {
        for new in figures {
            println!("{new}");
            match self.0.iter_mut().find(|old| old.row() == new.row() && old.table == new.table) {
                Some(old) => *old = new,
                None => self.0.push(new),
            }
        }
    }

    fn line(&self, row: (&str, &str)) -> Vec<String> {
        let all = Vec::from_iter(self.0.iter().filter(|figure| figure.row() == row));
        let mut cells = vec![row.0.to_owned(), row.1.to_owned()];
        for group in [Group::Waves, Group::Real, Group::Shapes] {
            let mut figures = Vec::from_iter(all.iter().filter(|figure| figure.group == group));
            figures.sort_by(|a, b| a.value.total_cmp(&b.value));
            let mut ends = Vec::from_iter(figures.first().into_iter().chain(figures.last()));
            ends.dedup_by_key(|figure| figure.number());
            let range = Vec::from_iter(ends.iter().map(|figure| figure.number())).join(" to ");
            cells.push(match ends.first().map(|figure| figure.target) {
                Some(Target::AtLeast(least)) => format!("{range} (≥ {least})"),
                Some(Target::AtMost(most)) => format!("{range} (≤ {most})"),
                Some(Target::None) | None => range,
            });
        }
        let misses = all.iter().filter(|figure| figure.is_missed()).map(|figure| {
            let text = format!("{} {}", figure.table, figure.number());
            match &figure.peer {
                Some(peer) if figure.value < 1.0 => format!("**{text} {peer}**"),
                _ => text,
            }
        });
        let misses = Vec::from_iter(misses);
        let met = Vec::from_iter(
            all.iter().filter(|figure| !figure.is_missed()).map(|figure| &*figure.table),
        );
        cells.push(match met.len() {
            0 if misses.len() > FEW_NAMES => "all".to_owned(),
            count if misses.len() > FEW_NAMES && count < FEW_NAMES => {
                format!("all but {}", met.join(", "))
            }
            _ => misses.join(", "),
        });
        cells
    }
}

impl Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows: Vec<(&str, &str)> = Vec::new();
        for row in self.0.iter().map(Figure::row) {
            if !rows.contains(&row) {
                let after = rows.iter().rposition(|earlier| earlier.0 == row.0);
                rows.insert(after.map_or(rows.len(), |place| place + 1), row);
            }
        }
        let header = ["Job", "Figure", "waves", "Real tables", "Odd shapes", "Short of target"];
        write!(f, "{}", grid(&header, rows.into_iter().map(|row| self.line(row)), false))
    }
}
