//! Counts of the values that a model treats as missing, and the warnings that follow from them.

use foldhash::HashMap;

/// How many distinct values of a column are retained as examples.
pub(super) const MAX_EXAMPLES: usize = 1000;

/// How many examples a warning quotes.
const QUOTED_EXAMPLES: usize = 5;

/// Fewer rows than this may all lack a value by chance.
const MIN_EMPTY_ROWS: usize = 10;

/// The values of new rows that a model treats as missing. Each list has only the affected columns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AlignmentReport {
    /// The number of rows that were examined.
    pub row_count: usize,
    /// Categories that the schema does not list.
    pub unseen: Vec<Unseen>,
    /// Rows without a value, which include the unparsed ones.
    pub missing: Vec<MissingValues>,
    /// Text that a reader could not parse as a number or date.
    pub unparsed: Vec<Unparsed>,
}

/// The categories in one column that a schema does not list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unseen {
    /// The column.
    pub column: String,
    /// The categories, sorted: the first thousand if there are more.
    pub levels: Vec<String>,
    /// How many rows have one of them.
    pub rows: usize,
}

/// The missing values in one column.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MissingValues {
    /// The column.
    pub column: String,
    /// How many rows have no value.
    pub rows: usize,
    /// Whether a model routed one of them, although none of its splits on this column saw a missing
    /// value in training. Only a model can set this.
    pub is_unexpected: bool,
}

/// The cells of one numeric or date column that could not be parsed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unparsed {
    /// The column.
    pub column: String,
    /// Some of the distinct cells, sorted.
    pub examples: Vec<String>,
    /// How many rows have such a cell.
    pub rows: usize,
}

impl Unseen {
    /// Adds what was found in a batch to what was found before it.
    pub fn gather(all: &mut Vec<Self>, found: Vec<Self>) {
        let add = |total: &mut Self, batch: Self| {
            total.rows += batch.rows;
            merge_examples(&mut total.levels, batch.levels);
        };
        merge_by_column(all, found, |entry| &entry.column, add);
    }
}

impl Unparsed {
    /// Records that `rows` cells of `column`, among them `examples`, could not be parsed.
    pub fn new(column: impl Into<String>, examples: Vec<String>, rows: usize) -> Self {
        let mut unparsed = Self { column: column.into(), examples: Vec::new(), rows };
        merge_examples(&mut unparsed.examples, examples);
        unparsed
    }
}

impl AlignmentReport {
    /// Adds the cells that a reader could not parse in the same rows.
    #[must_use]
    pub fn with_unparsed(self, unparsed: Vec<Unparsed>) -> Self {
        Self { unparsed, ..self }
    }

    /// Adds the report of further rows.
    pub fn merge(&mut self, batch: Self) {
        self.row_count += batch.row_count;
        Unseen::gather(&mut self.unseen, batch.unseen);
        let add = |total: &mut MissingValues, batch: MissingValues| {
            total.rows += batch.rows;
            total.is_unexpected |= batch.is_unexpected;
        };
        merge_by_column(&mut self.missing, batch.missing, |entry| &entry.column, add);
        let add = |total: &mut Unparsed, batch: Unparsed| {
            total.rows += batch.rows;
            merge_examples(&mut total.examples, batch.examples);
        };
        merge_by_column(&mut self.unparsed, batch.unparsed, |entry| &entry.column, add);
    }

    /// One message for each column with unseen categories, with unparsed cells, or with unexpected
    /// or only missing values.
    pub fn format_warnings(&self) -> Vec<String> {
        let missing_counts = HashMap::from_iter(self.missing.iter().map(|m| (&m.column, m.rows)));
        let unparsed_counts = HashMap::from_iter(self.unparsed.iter().map(|u| (&u.column, u.rows)));
        let unseen = self.unseen.iter().map(|Unseen { column, levels, rows }| {
            let missing_count = missing_counts.get(column).unwrap_or(&0);
            let advice = match rows * 2 + missing_count > self.row_count {
                true => "; most of its values are unseen, so check that it is coded as in the fit",
                false => "",
            };
            format!(
                "column `{column}` has {}{} in {}, taken as missing: {}{advice}",
                if levels.len() == MAX_EXAMPLES { "at least " } else { "" },
                format_count(levels.len(), "unseen category", "unseen categories"),
                format_count(*rows, "row", "rows"),
                quote_examples(levels),
            )
        });
        let unparsed = self.unparsed.iter().map(|Unparsed { column, examples, rows }| {
            let values = format_count(*rows, "value", "values");
            let examples = quote_examples(examples);
            format!(
                "column `{column}` has {values} that cannot be parsed, taken as missing: {examples}"
            )
        });
        let missing =
            self.missing.iter().filter_map(|MissingValues { column, rows, is_unexpected }| {
                let count = rows.saturating_sub(*unparsed_counts.get(column).unwrap_or(&0));
                let values = format_count(count, "missing value", "missing values");
                if *is_unexpected && count > 0 {
                    return Some(format!(
                        "column `{column}` has {values}, but no split on it saw one in training"
                    ));
                }
                (count == self.row_count && count >= MIN_EMPTY_ROWS)
                    .then(|| format!("column `{column}` is missing in all {count} rows"))
            });
        unseen.chain(unparsed).chain(missing).collect()
    }
}

fn merge_by_column<T>(
    totals: &mut Vec<T>,
    batch: Vec<T>,
    get_column: impl Fn(&T) -> &String,
    add: impl Fn(&mut T, T),
) {
    let indices = HashMap::from_iter(totals.iter().map(&get_column).cloned().zip(0_usize..));
    for entry in batch {
        match indices.get(get_column(&entry)) {
            Some(&index) => add(&mut totals[index], entry),
            None => totals.push(entry),
        }
    }
}

fn merge_examples(examples: &mut Vec<String>, batch: Vec<String>) {
    examples.extend(batch);
    examples.sort_unstable();
    examples.dedup();
    examples.truncate(MAX_EXAMPLES);
}

fn format_count(count: usize, singular: &str, plural: &str) -> String {
    format!("{count} {}", if count == 1 { singular } else { plural })
}

fn quote_examples(examples: &[String]) -> String {
    let quoted = examples.iter().take(QUOTED_EXAMPLES).map(|text| format!("{text:?}"));
    let ellipsis = (examples.len() > QUOTED_EXAMPLES).then(|| "…".into());
    Vec::from_iter(quoted.chain(ellipsis)).join(", ")
}
