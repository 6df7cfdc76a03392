//! The times themselves, as Markdown tables that also read well in a terminal.

use std::fmt::{self, Display};
use std::time::Duration;

use crate::heat::Heat;
use crate::measure::Time;

impl Display for Heat<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let score = if self.table.train.classes.is_some() { "accuracy" } else { "R²" };
        let rows = self.ours.iter().chain(&self.peers).map(|outcome| {
            vec![
                outcome.entrant.name.to_owned(),
                outcome.fit.to_string(),
                cell(outcome.predict),
                cell(outcome.peak.map(megabytes)),
                cell(outcome.leaves),
                cell(outcome.score.map(|score| format!("{score:.4}"))),
            ]
        });
        let header = [self.job.name, "fit", "predict", "peak memory", "leaves", score];
        write!(f, "{}", grid(&header, rows, true))
    }
}

impl Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.was_stopped { "over " } else { "" }, time(self.seconds))
    }
}

pub fn cell(value: Option<impl Display>) -> String {
    value.map_or_else(|| "-".to_owned(), |value| value.to_string())
}

pub fn time(seconds: f64) -> String {
    format!("{:.1?}", Duration::from_secs_f64(seconds))
}

pub fn megabytes(bytes: f64) -> String {
    format!("{:.1} MB", bytes / 1e6)
}

pub fn grid(header: &[&str], rows: impl Iterator<Item = Vec<String>>, is_aligned: bool) -> String {
    let mut lines = vec![Vec::from_iter(header.iter().map(|&title| title.to_owned()))];
    lines.extend(rows);
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let widths = (0..header.len()).filter_map(width).map(|width| width * usize::from(is_aligned));
    let widths = Vec::from_iter(widths);
    lines.insert(1, widths.iter().map(|&width| "-".repeat(width.max(3))).collect());
    let padded = lines.iter().map(|line| {
        let cells = line.iter().zip(&widths).map(|(cell, &width)| format!("| {cell:width$} "));
        String::from_iter(cells) + "|"
    });
    Vec::from_iter(padded).join("\n")
}
