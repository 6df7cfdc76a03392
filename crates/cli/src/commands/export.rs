//! `bosket export`: a saved model for a database or an ONNX runtime to run.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use bosket::export::terminal::is_active;
use bosket::export::{ExportError, Sql, to_onnx, to_onnx_f32};
use clap::ValueEnum;

use crate::failure::Usage;
use crate::input;
use crate::output::Output;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// One SELECT, for SQLite, DuckDB and PostgreSQL
    Sql,
    /// A graph in double precision
    Onnx,
}

#[derive(clap::Args)]
pub struct Args {
    /// A model saved by `bosket fit`, or - for standard input
    model: PathBuf,
    /// What to write
    #[arg(long)]
    format: Format,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The table to select from [default: data]
    #[arg(long, value_name = "NAME", help_heading = "SQL")]
    table: Option<String>,
    /// The database schema that holds the table
    #[arg(long, value_name = "NAME", help_heading = "SQL")]
    schema: Option<String>,
    /// Also select this column of the table, such as a key; may be repeated
    #[arg(long, value_name = "COLUMN", help_heading = "SQL")]
    keep: Vec<String>,
    /// Add a column with the probability of each class, which ONNX always has
    #[arg(long, help_heading = "SQL")]
    proba: bool,
    /// Take numbers as float32 instead of float64, and compare them in single precision
    #[arg(long, help_heading = "ONNX")]
    float32: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let output = Output::new(args.output.as_deref(), &[&args.model])?;
    let model = input::model(&args.model)?;
    let contents = match args.format {
        Format::Sql => {
            ensure!(
                !args.float32,
                Usage("--float32 is for ONNX; a query detects REAL columns".into())
            );
            let sql = Sql::new()
                .table(args.table.clone().unwrap_or(Sql::default().table))
                .schema(args.schema.clone())
                .keep(&args.keep)
                .probabilities(args.proba);
            let query = match sql.query(&model) {
                Err(error @ ExportError::NoClasses) => bail!(Usage(format!("--proba: {error}"))),
                query => query?,
            };
            // Spelling these out, as other commands do, would change what the query means.
            let is_printable =
                !query.lines().any(|line| line.contains(|c| c != '\t' && is_active(c)));
            let unprintable = Usage("a name holds control characters: give -o a file".into());
            ensure!(is_printable || !output.is_terminal(), unprintable);
            query.into_bytes()
        }
        Format::Onnx => {
            let for_sql = args.table.is_some() || args.schema.is_some() || !args.keep.is_empty();
            ensure!(!for_sql, Usage("--table, --schema and --keep are for SQL".into()));
            ensure!(
                !output.is_terminal(),
                Usage("ONNX is binary: give -o a file or a pipe".into())
            );
            if args.float32 { to_onnx_f32(&model)? } else { to_onnx(&model)? }
        }
    };
    output.write(|out| out.write_all(&contents))
}
