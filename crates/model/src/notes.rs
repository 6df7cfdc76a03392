//! What a fit found out besides its trees.

use std::collections::BTreeMap;

/// Named facts about a fit, which are saved with the model and change none of its answers.
///
/// Equal fits must give equal files, so nothing like a time or a number of threads belongs here.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// Single numbers, such as a cross-validated loss.
    pub scores: BTreeMap<String, f64>,
    /// Words, such as the reason for stopping.
    pub texts: BTreeMap<String, String>,
    /// Curves, such as the loss of each round: for each table, its columns with their headings.
    pub tables: BTreeMap<String, Vec<(String, Vec<f64>)>>,
}

impl Notes {
    /// Adds a score.
    #[must_use]
    pub fn with_score(mut self, name: &str, score: f64) -> Self {
        self.scores.insert(name.to_owned(), score);
        self
    }

    /// Adds a text.
    #[must_use]
    pub fn with_text(mut self, name: &str, text: impl Into<String>) -> Self {
        self.texts.insert(name.to_owned(), text.into());
        self
    }

    /// Adds a table, from its headings and columns.
    #[must_use]
    pub fn with_table<'a>(
        mut self,
        name: &str,
        columns: impl IntoIterator<Item = (&'a str, Vec<f64>)>,
    ) -> Self {
        let columns = columns.into_iter().map(|(heading, column)| (heading.to_owned(), column));
        self.tables.insert(name.to_owned(), columns.collect());
        self
    }

    /// One column of a table.
    pub fn column(&self, table: &str, heading: &str) -> Option<&[f64]> {
        let found = self.tables.get(table)?.iter().find(|column| column.0 == heading);
        found.map(|column| &column.1[..])
    }
}

/// Compares numbers by their bits, so that a model with an undefined score still equals itself.
impl PartialEq for Notes {
    fn eq(&self, other: &Self) -> bool {
        fn bits(notes: &Notes) -> impl PartialEq {
            let scores = notes.scores.iter().map(|(name, score)| (name, score.to_bits()));
            let tables = notes.tables.iter().map(|(name, columns)| {
                let columns = columns.iter().map(|(heading, numbers)| {
                    (heading, Vec::from_iter(numbers.iter().map(|number| number.to_bits())))
                });
                (name, Vec::from_iter(columns))
            });
            (Vec::from_iter(scores), &notes.texts, Vec::from_iter(tables))
        }
        bits(self) == bits(other)
    }
}
