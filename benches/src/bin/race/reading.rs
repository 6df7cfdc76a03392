//! From a CSV file to columns, beside pandas and polars.
//!
//! An entrant replies to `load LIBRARY FILE`, and then to each `read TARGET` with the seconds that
//! it took to read that file. bosket also judges the columns, which the others do not.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use bosket::table::{self, Options};
use flate2::read::MultiGzDecoder;

use crate::entrants::{BOSKET_READER, FRAMES};
use crate::figures::{Figure, Target};
use crate::process::Process;
use crate::runner::REPLY;
use crate::tables::{Group, Origin, Source, Table};
use crate::{csv, measure, report};

pub const NAME: &str = "read";
const FILE: &str = "table.csv";
const PEERS: [&str; 2] = ["pandas", "polars"];

pub fn serve() -> Result<()> {
    println!("{REPLY}NaN");
    for line in io::stdin().lines() {
        let (line, start) = (line?, Instant::now());
        let read = |target: &str| {
            let options = Options::default().target(target);
            table::Table::open(FILE)?.training(&options)
        };
        let _data = line.strip_prefix("read ").map(read).transpose()?;
        println!("{REPLY}{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}

/// Writes the table as plain CSV, and gives its target.
fn write(source: &Source, file: &Path) -> Result<&'static str> {
    match &source.origin {
        Origin::File { path, target, .. } => {
            io::copy(&mut MultiGzDecoder::new(File::open(path)?), &mut File::create(file)?)?;
            Ok(target)
        }
        Origin::Made(shape) => csv::write_rows(file, &(shape.make)(), shape.form).map(|()| "y"),
    }
}

/// The best time, and the most memory beyond the library during the first read.
fn time(library: &str, file: &str, target: &str, folder: &Path) -> Result<(f64, Option<f64>)> {
    let entrant = if PEERS.contains(&library) { &FRAMES } else { &BOSKET_READER };
    let (mut process, mut peak) = (Process::start(entrant, folder)?, None);
    process.ask(&format!("load {library} {file}"))?;
    let loaded = process.reset_peak().and_then(|()| process.peak());
    let seconds = measure::best_time(|| {
        let seconds = process.ask(&format!("read {target}"))?;
        peak = peak.or_else(|| Some(process.peak()? - loaded?));
        seconds.context("the reader gave no time")
    })?;
    Ok((seconds, peak))
}

/// The seconds that the faster peer takes to read a file.
pub fn fastest_peer(file: &str, folder: &Path) -> Result<f64> {
    PEERS
        .iter()
        .try_fold(f64::INFINITY, |best, peer| Ok(best.min(time(peer, file, "y", folder)?.0)))
}

pub fn race(source: &Source, table: &Table, ours_only: bool) -> Result<Vec<Figure>> {
    let folder = tempfile::tempdir()?;
    let target = write(source, &folder.path().join(FILE))?;
    let libraries =
        Vec::from_iter(["bosket"].into_iter().chain(PEERS.into_iter().filter(|_| !ours_only)));
    let timings = libraries.iter().map(|library| time(library, FILE, target, folder.path()));
    let timings = timings.collect::<Result<Vec<_>>>()?;
    let rows = libraries.iter().zip(&timings).map(|(library, &(seconds, peak))| {
        vec![library.to_string(), report::time(seconds), report::cell(peak.map(report::megabytes))]
    });
    println!("\n{}\n", report::grid(&[NAME, "time", "peak memory"], rows, true));

    let over_pandas = match table.group {
        Group::Waves => 3.0,
        Group::Real => 2.0,
        Group::Shapes => 1.0,
    };
    let leads = PEERS.iter().zip(&timings[1..]).zip([over_pandas, 1.0]);
    let figures = leads.map(|((peer, (seconds, _)), target)| {
        let (measure, ratio) = (format!("over {peer}"), seconds / timings[0].0);
        Figure::new(NAME, &measure, table, ratio, Target::AtLeast(target)).beside(peer)
    });
    Ok(figures.collect())
}
