//! CSV cells that a spreadsheet will not evaluate, and headers without duplicate names.

use std::collections::HashSet;

use bosket::export::terminal::inert;

use crate::failure::tell;
use crate::output::Output;
use crate::summary::count;

#[derive(clap::Args)]
pub struct EscapeArgs {
    /// Write text such as =A1 or -ve unchanged, without the apostrophe that stops a spreadsheet from evaluating it
    #[arg(long)]
    no_escape: bool,
}

impl EscapeArgs {
    pub fn build_formatter(&self, output: &Output<'_>) -> CellFormatter {
        CellFormatter { escapes_formulas: !self.no_escape, is_terminal: output.is_terminal() }
    }
}

#[derive(Clone, Copy)]
pub struct CellFormatter {
    escapes_formulas: bool,
    is_terminal: bool,
}

impl CellFormatter {
    /// Quotes text where CSV needs it, and puts an apostrophe before what would start a formula.
    pub fn format_cell(self, text: &str, escapes: &mut EscapedCells) -> String {
        let text = if self.is_terminal { inert(text) } else { text.into() };
        let mut prefix = "";
        if self.escapes_formulas && is_formula(&text) {
            prefix = "'";
            escapes.cell_count += 1;
            escapes.first_text.get_or_insert_with(|| text.to_string());
        }
        // Spreadsheets in many countries split at semicolons, which would expose what follows one.
        match text.is_empty() || text.contains([',', '"', '\n', '\r', ';', '\t']) {
            true => format!("\"{prefix}{}\"", text.replace('"', "\"\"")),
            false => format!("{prefix}{text}"),
        }
    }

    /// The cell of each class, with the escape to record each time that it is written.
    pub fn format_labels(self, classes: &[String]) -> Vec<(String, EscapedCells)> {
        let format_label = |class: &String| {
            let mut escapes = EscapedCells::default();
            (self.format_cell(class, &mut escapes), escapes)
        };
        classes.iter().map(format_label).collect()
    }

    /// A header line without its newline. A repeated name gets a numeric suffix and a warning.
    pub fn format_header(self, names: &[String], escapes: &mut EscapedCells) -> String {
        let mut cells = Vec::from_iter(names.iter().map(|name| self.format_cell(name, escapes)));
        let mut reserved_cells: HashSet<String> = cells.iter().cloned().collect();
        let mut written_cells = HashSet::new();
        for (cell, name) in cells.iter_mut().zip(names) {
            if written_cells.insert(cell.clone()) {
                continue;
            }
            for suffix in 2_usize.. {
                *cell = self.format_cell(&format!("{name}_{suffix}"), &mut EscapedCells::default());
                if reserved_cells.insert(cell.clone()) {
                    break;
                }
            }
            let message = format!("the output already has a column `{name}`; the next is `{cell}`");
            tell("warning", &message);
        }
        cells.join(",")
    }
}

/// The cells that were written with an apostrophe.
#[derive(Default)]
pub struct EscapedCells {
    cell_count: usize,
    first_text: Option<String>,
}

impl EscapedCells {
    pub fn merge(&mut self, later: &Self) {
        self.cell_count += later.cell_count;
        if self.first_text.is_none() {
            self.first_text.clone_from(&later.first_text);
        }
    }

    pub fn warn_if_any(&self) {
        let Some(text) = &self.first_text else { return };
        let cells = count(self.cell_count, "cell", "cells");
        let message = format!(
            "escaped {cells} that a spreadsheet would evaluate as a formula: \"{text}\" is written \
             as \"'{text}\"; pass --no-escape to write text unchanged"
        );
        tell("warning", &message);
    }
}

/// Signed numbers and lone signs are common labels, and there is nothing in them to run.
fn is_formula(text: &str) -> bool {
    let is_harmless = matches!(text, "+" | "-") || is_signed_number(text);
    let start = text.trim_start_matches(|c: char| c.is_whitespace() || c.is_control());
    !is_harmless && start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// Like `-5`, `-1,5`, `-5%` or `-$2M`: without an operator, or a letter that could start a name.
fn is_signed_number(text: &str) -> bool {
    let Some(rest) = text.strip_prefix(['+', '-']) else { return false };
    let rest = rest.strip_suffix(['K', 'k', 'M', 'B']).unwrap_or(rest);
    let digits = rest.replace(|c| ".,'’ \u{a0}\u{202f}%$€£¥".contains(c), "");
    digits.starts_with(|c: char| c.is_ascii_digit()) && digits.parse::<f64>().is_ok()
}
