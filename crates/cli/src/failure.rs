//! Errors and warnings on standard error, and the exit status.

use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use bosket::export::terminal::inert;
use bosket::table::TableError;
use bosket::{DataError, FitError, ParameterError};

use crate::learner::flag;

/// A fault in the command rather than in the data.
#[derive(Debug)]
pub struct Usage(pub String);

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Usage {}

impl From<&ParameterError> for Usage {
    fn from(error: &ParameterError) -> Self {
        Self(match error {
            ParameterError::Invalid { name, expected, found } => {
                format!("--{} must be {expected}, found {found}", flag(name))
            }
            other => other.to_string(),
        })
    }
}

/// Writes a line to standard error. If that is closed, there is no one left to tell.
pub fn tell(label: &str, message: &str) {
    let _ = writeln!(io::stderr(), "{label}: {}", inert(message));
}

/// Prints an error, and gives 2 for bad usage and 1 for anything else.
pub fn report(error: &anyhow::Error) -> ExitCode {
    if error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    if let Some(FitError::Parameter(parameter)) = error.downcast_ref() {
        tell("error", &Usage::from(parameter).0);
        return ExitCode::from(2);
    }
    tell("error", &format!("{error:#}"));
    let table = error.downcast_ref();
    if let Some(hint) = table.and_then(hint) {
        tell("hint", &hint);
    }
    let is_usage = error.is::<Usage>()
        || matches!(
            table,
            Some(
                TableError::TwoRoles { .. }
                    | TableError::UnknownEncoding(_)
                    | TableError::UnfitSeparator(_)
            )
        );
    ExitCode::from(if is_usage { 2 } else { 1 })
}

/// The option that gets past an error, which the library cannot know.
fn hint(error: &TableError) -> Option<String> {
    Some(match error {
        TableError::StrayWords { is_target: true, .. } => {
            "correct or empty those cells, or pass --task classify".into()
        }
        TableError::StrayWords { column, .. } => {
            let column = shell_word(column);
            format!(
                "correct or empty those cells, or pass --categorical {column} or --drop {column}"
            )
        }
        TableError::NotText { .. } | TableError::UnknownEncoding(_) => {
            "name the file's encoding with --encoding, such as gbk, windows-1252 or utf-16le".into()
        }
        TableError::Ambiguous { is_date: true, .. } => {
            "pass --dates day-first or --dates month-first".into()
        }
        TableError::Ambiguous { .. } => "pass --decimal point or --decimal comma".into(),
        TableError::AmbiguousCentury { .. } => {
            "pass the earliest possible year, such as --century-start 1930 for birth dates".into()
        }
        TableError::Mixed { column, .. } => {
            let column = shell_word(column);
            format!("write them alike, or fit with --drop {column} (--task classify for a target)")
        }
        TableError::Unreadable { column, .. } => format!("fit with --drop {}", shell_word(column)),
        TableError::OneColumnSheet(_) => "select another sheet with --sheet".into(),
        TableError::OneColumn(_) => "name any other separator with --separator".into(),
        TableError::UnknownColumn { columns, .. } if columns[0] == "c1" => {
            "if the first row holds the names, pass --header".into()
        }
        TableError::UnknownColumn { .. } => {
            "if the first row is data rather than names, pass --no-header".into()
        }
        TableError::Data(DataError::ClassCount { .. }) => {
            "choose the column to predict with --target".into()
        }
        _ => return None,
    })
}

/// Text as it must be typed to reach a program as one argument.
pub fn shell_word(text: &str) -> String {
    match text.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c)) {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
