//! Times bosket beside other libraries, on the same arrays and in one run.
//!
//! Every entrant, bosket included, is a process that obeys the commands in [`runner`]. Repeats,
//! memory and scores are handled on this side, so that all are measured alike.

mod arrays;
mod costs;
mod csv;
mod entrants;
mod figures;
mod heap;
mod heat;
mod install;
mod j48;
mod jobs;
mod measure;
mod process;
mod reading;
mod report;
mod runner;
mod shap;
mod tables;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use clap::builder::PossibleValuesParser;

use entrants::{BOSKET, COMMAND, Entrant, ONE_THREAD, PEERS, THROUGH_PYTHON};
use figures::{Figure, Figures};
use jobs::JOBS;
use tables::{Group, Table};

/// The speed targets are set for this many threads.
const THREADS: usize = 2;

/// Time bosket beside other libraries
#[derive(Parser)]
#[command(bin_name = "cargo xtask race")]
struct Options {
    /// The folder of real tables, as NAME.csv.gz. Without it, only made-up tables are raced
    data_folder: Option<PathBuf>,
    /// Run only these jobs
    #[arg(long, value_name = "JOB", value_delimiter = ',', value_parser = job_names())]
    only: Vec<String>,
    /// Use only these tables or groups. Those of a million rows and more must be named
    #[arg(long, value_name = "TABLE", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(tables::names()))]
    tables: Vec<String>,
    /// Skip the peers
    #[arg(long)]
    ours_only: bool,
    /// Also race linfa-trees and smartcore
    #[arg(long, conflicts_with = "ours_only")]
    rust_peers: bool,
    /// Also fit and predict through the Python package
    #[arg(long)]
    python: bool,
    /// Also fit and predict through the command line, from CSV files
    #[arg(long)]
    command: bool,
    /// Also fit on one thread
    #[arg(long)]
    one_thread: bool,
    /// Keep the figures in this file, and sum up those that it already holds too
    #[arg(long, value_name = "FILE")]
    figures: Option<PathBuf>,
    /// Act as this entrant, on the arrays in the working directory
    #[arg(long, hide = true)]
    serve: Option<String>,
}

fn job_names() -> PossibleValuesParser {
    JOBS.iter()
        .map(|job| job.name)
        .chain([shap::NAME, costs::NAME, j48::NAME, reading::NAME])
        .into()
}

impl Options {
    fn wants(&self, job: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|name| name == job)
    }

    fn interfaces(&self) -> Vec<&'static Entrant> {
        let extra = [
            self.one_thread.then_some(&ONE_THREAD),
            self.python.then_some(&THROUGH_PYTHON),
            self.command.then_some(&COMMAND),
        ];
        [&BOSKET].into_iter().chain(extra.into_iter().flatten()).collect()
    }

    fn peers(&self) -> Vec<&'static Entrant> {
        let is_admitted = |peer: &&Entrant| !self.ours_only && (self.rust_peers || !peer.is_rust());
        PEERS.iter().copied().filter(is_admitted).collect()
    }

    fn install(&self) -> Result<()> {
        if !self.ours_only || self.python {
            install::peers()?;
        }
        if self.python {
            install::package()?;
        }
        if self.command {
            install::command()?;
        }
        if !self.ours_only && self.wants(j48::NAME) {
            j48::check()?;
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    let threads = if options.serve.as_deref() == Some(ONE_THREAD.name) { 1 } else { THREADS };
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    if let Some(entrant) = &options.serve {
        let is_reader = entrant == entrants::BOSKET_READER.name;
        return if is_reader { reading::serve() } else { runner::serve(entrant) };
    }
    let sources = tables::choose(options.data_folder.as_deref(), &options.tables)?;
    options.install()?;
    let kept = options.figures.as_deref();
    let mut figures = kept.map(Figures::load).transpose()?.unwrap_or_default();
    for source in sources {
        let table = source.load()?;
        let has_classes = table.train.classes.is_some();
        println!("\n## {table}");
        figures.record(race(&table, &options)?);
        if options.wants(shap::NAME) && !options.ours_only {
            figures.record(shap::race(&table)?);
        }
        // Both forms of waves have the same features.
        if options.wants(reading::NAME) && !(table.group == Group::Waves && has_classes) {
            figures.record(reading::race(&source, &table, options.ours_only)?);
        }
        if options.wants(costs::NAME) && table.group != Group::Shapes {
            figures.record(costs::measure(&table)?);
        }
        if options.wants(j48::NAME) && table.group != Group::Waves && has_classes {
            figures.record(j48::race(&table, &source.dataset()?, options.ours_only)?);
        }
        kept.map(|path| figures.save(path)).transpose()?;
    }
    println!("\n## Summary\n\n{figures}");
    Ok(())
}

/// The jobs in which a learner is fitted and then predicts.
fn race(table: &Table, options: &Options) -> Result<Vec<Figure>> {
    let jobs = Vec::from_iter(JOBS.iter().filter(|job| options.wants(job.name)));
    if jobs.is_empty() {
        return Ok(Vec::new());
    }
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    arrays::write(folder, table)?;
    let mut reading = [0.0; 2];
    if options.command {
        csv::write(folder, table)?;
    }
    if options.command && !options.ours_only {
        let time = |file| reading::fastest_peer(file, folder);
        reading = [time(csv::TRAIN)?, time(csv::TEST)?];
    }
    let heats = heat::run(table, &jobs, [&options.interfaces(), &options.peers()], folder)?;
    heats.iter().for_each(|heat| println!("\n{heat}"));
    println!();
    Ok(heats.iter().flat_map(|heat| heat.figures(reading)).collect())
}
