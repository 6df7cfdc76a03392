//! The `bosket` command. It translates arguments, results and errors, and holds no default, range
//! or mathematics of its own.

mod cautions;
mod commands;
mod dialect;
mod failure;
mod input;
mod json;
mod labelled;
mod learner;
mod notes;
mod output;
mod progress;
mod scores;
mod spreadsheet;
mod summary;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand, value_parser};

use crate::commands::{
    completions, cv, evaluate, explain, export, fit, predict, prune, show, splits,
};

/// Exact and fast decision trees.
#[derive(Parser)]
#[command(name = "bosket", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    #[arg(display_order = 100)]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    /// Fit a model to a table and show it
    Fit(fit::Args),
    /// Write a model's prediction for each row of a table, as CSV
    Predict(predict::Args),
    /// Score a saved model on a table whose answers are known
    Evaluate(evaluate::Args),
    /// Estimate how well a fit predicts new rows, by repeating it without each fold
    Cv(cv::Args),
    /// Save a smaller copy of a tree
    Prune(prune::Args),
    /// List the candidate splits of the root, with their scores
    Splits(splits::Args),
    /// Show a saved model
    Show(show::Args),
    /// Rank a model's features or, given a table, write what each adds to each row's answer
    Explain(explain::Args),
    /// Write a model as SQL or ONNX
    Export(export::Args),
    /// Print a script that lets a shell complete commands and options
    Completions(completions::Args),
}

fn main() -> ExitCode {
    run(Cli::parse()).map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
}

fn run(Cli { command, threads }: Cli) -> anyhow::Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from));
    pool.build()?.install(|| match command {
        Command::Fit(args) => fit::run(&args),
        Command::Predict(args) => predict::run(&args),
        Command::Evaluate(args) => evaluate::run(&args),
        Command::Cv(args) => cv::run(&args),
        Command::Prune(args) => prune::run(&args),
        Command::Splits(args) => splits::run(&args),
        Command::Show(args) => show::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Completions(args) => completions::run(&args, Cli::command()),
    })
}
