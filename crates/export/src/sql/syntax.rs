//! Names, text and numbers, spelled so that SQLite, DuckDB and PostgreSQL read the same thing.

use crate::number;

/// Engines limit the depth of an expression, and `a + b + c` is as deep as it is long.
const LONGEST_CHAIN: usize = 40;

pub(super) fn name(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

pub(super) fn text(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

pub(super) fn double(expression: &str) -> String {
    format!("CAST({expression} AS DOUBLE PRECISION)")
}

/// A finite number. Without an exponent, DuckDB would read a decimal and round it twice.
pub(super) fn number(number: f64) -> String {
    match number::exact(number) {
        whole if number.fract() == 0.0 && number.abs() < 1000.0 => whole,
        _ if !is_safely_short(number.abs()) => format!("{number:.17e}"),
        short if short.contains('e') => short,
        short => short + "e0",
    }
}

/// The shortest digits can lie almost halfway to the next double, where SQLite rounds either way.
fn is_safely_short(number: f64) -> bool {
    let digits = |text: String| {
        let (digits, exponent) = text.split_once('e')?;
        let digits: u64 = format!("{:0<19}", digits.replace('.', "")).parse().ok()?;
        Some((digits, exponent.to_owned()))
    };
    let gap = (number - number.next_down()) / number;
    let both = digits(format!("{number:e}")).zip(digits(format!("{number:.18e}")));
    both.is_some_and(|(short, long)| {
        short.1 == long.1 && (short.0.abs_diff(long.0) as f64) < 0.45 * gap * long.0 as f64
    })
}

/// Stops the query where it is reached. Standard SQL cannot raise an error, but it can overflow.
/// The cell takes part so that the engine does not work it out in advance.
pub(super) fn failure(written: &str, reason: &str) -> String {
    format!(
        "/* Fail: {reason}. */ ABS(-9223372036854775807 - CASE WHEN {written} <> '' THEN 1 END)"
    )
}

/// Joins operands by an associative operator, with parentheses that keep the depth low.
pub(super) fn chain(mut operands: Vec<String>, operator: &str) -> String {
    while operands.len() > LONGEST_CHAIN {
        let groups = operands.chunks(LONGEST_CHAIN);
        operands = groups.map(|group| format!("({})", group.join(operator))).collect();
    }
    operands.join(operator)
}

/// A `SELECT` that grows outwards, each stage reading the columns of the one before.
pub(super) struct Query(String);

impl Query {
    /// The table is known as `t`.
    pub fn new(columns: &[String], table: &str) -> Self {
        Self(format!("SELECT\n  {}\nFROM {table} AS t", columns.join(",\n  ")))
    }

    pub fn select(self, columns: &[String]) -> Self {
        // Without an offset, engines copy a column's whole expression to each place that uses it.
        Self::new(columns, &format!("(\n{}\nLIMIT 1000000000000000000 OFFSET 0\n)", self.0))
    }

    /// Adds columns, if there are any.
    pub fn extend(self, mut columns: Vec<String>) -> Self {
        if columns.is_empty() {
            return self;
        }
        columns.insert(0, "*".into());
        self.select(&columns)
    }

    pub fn clause(self, clause: &str) -> Self {
        Self(format!("{}\n{clause}", self.0))
    }

    pub fn finish(self) -> String {
        self.0 + "\n"
    }
}
