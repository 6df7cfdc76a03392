//! A model as one `SELECT`, which SQLite, DuckDB and PostgreSQL all answer as the model does.

mod case;
mod categories;
mod classes;
mod dates;
mod inputs;
mod names;
mod numbers;
mod syntax;

use std::collections::{BTreeMap, BTreeSet};

use bosket_model::{Link, Model};

use crate::ExportError;
use crate::guard::terms;
use crate::median::Median;
use case::Cases;
use classes::{HEAT, is_by_leaf};
use inputs::Inputs;
use names::{fold_name, name_probability_columns};
use numbers::match_listed_number;
use syntax::{Query, chain, double, list, name, number};

/// PostgreSQL allows 1,664 columns in a stage, and SQLite 2,000.
const MAX_COLUMNS: usize = 1600;

/// Writes a model as a query that has a row for each row of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sql {
    /// The table or view that has the model's columns.
    pub table: String,
    /// The database schema that it is in.
    pub schema: Option<String>,
    /// Columns of the table to repeat after the answers, such as a key.
    pub keep: Vec<String>,
    /// Whether `prediction` is followed by a column `p_CLASS` for each class. Where a database would
    /// confuse two such names, both end with the class's index, as in `p_A_0` and `p_a_1`.
    pub probabilities: bool,
}

impl Default for Sql {
    fn default() -> Self {
        Self { table: "data".into(), schema: None, keep: Vec::new(), probabilities: false }
    }
}

impl Sql {
    /// Selects only `prediction`, from the table `data`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the table or view.
    #[must_use]
    pub fn table(self, table: impl Into<String>) -> Self {
        Self { table: table.into(), ..self }
    }

    /// Sets the database schema.
    #[must_use]
    pub fn schema(self, schema: impl Into<Option<String>>) -> Self {
        Self { schema: schema.into(), ..self }
    }

    /// Sets the columns to repeat.
    #[must_use]
    pub fn keep(self, columns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { keep: columns.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets whether the probabilities are selected.
    #[must_use]
    pub fn probabilities(self, probabilities: bool) -> Self {
        Self { probabilities, ..self }
    }

    /// The query, without a closing semicolon, so that it can be part of another.
    ///
    /// # Errors
    /// If probabilities are asked of a regression, or if the names or the size of the model are
    /// beyond what the databases can hold.
    pub fn query(&self, model: &Model) -> Result<String, ExportError> {
        self.check(model)?;
        let inputs = Inputs::new(model);
        let cases = Cases { schema: model.schema(), inputs: &inputs };
        let table = self.schema.iter().chain([&self.table]).map(|part| name(part));
        let table = Vec::from_iter(table).join(".");
        let mut extra = self.kept(|alias, column| (format!("t.{column}"), alias));
        if model.link() == Link::Median {
            extra.push(("ROW_NUMBER() OVER ()".into(), "_row".into()));
        }
        let rows = inputs.query(&table, extra);
        let query = match (model.schema().task().classes(), model.link()) {
            (Some(classes), _) => self.classify(model, classes, &cases, rows)?,
            (None, Link::Median) => self.median(&Median::new(model)?, &cases, rows)?,
            (None, Link::Exp) => {
                rows.select(&self.outputs(&format!("EXP({})", score(model, 0, &cases)?), []))
            }
            (None, _) => rows.select(&self.outputs(&score(model, 0, &cases)?, [])),
        };
        match query.finish() {
            query if query.contains('\0') => refuse("a name with a NUL character in SQL".into()),
            query => Ok(query),
        }
    }

    fn check(&self, model: &Model) -> Result<(), ExportError> {
        let features = model.used_features().iter().map(|&used| &model.schema().features()[used]);
        let mut seen = BTreeMap::new();
        for column in features.map(|feature| feature.column()) {
            if let Some(other) = seen.insert(fold_name(column), column).filter(|&o| o != column) {
                return refuse(format!(
                    "both `{other}` and `{column}` in SQL, where they are one name"
                ));
            }
        }
        let mut names =
            seen.into_values().chain(self.keep.iter().chain([&self.table]).map(|n| &n[..]));
        if names.any(str::is_empty) {
            return refuse("a column or table without a name in SQL".into());
        }
        let classes = model.schema().task().classes().map(<[_]>::len);
        if self.probabilities && classes.is_none() {
            return Err(ExportError::NoClasses);
        }
        let output_names = [vec!["prediction".into()], self.name_probabilities(model)].concat();
        let mut output_keys = BTreeSet::from_iter(output_names.iter().map(|name| fold_name(name)));
        if let Some(column) =
            self.keep.iter().find(|&column| !output_keys.insert(fold_name(column)))
        {
            return refuse(format!("two result columns named `{column}` in SQL"));
        }
        let count_columns = |&index: &usize| match model.schema().features()[index].derived {
            Some(_) => 4,
            None => {
                let listed = model.aligner().get_listed_numbers(index);
                1 + usize::from(
                    listed.is_some_and(|listed| match_listed_number("", listed).is_some()),
                )
            }
        };
        let inputs: usize = model.used_features().iter().map(count_columns).sum();
        let scores = classes.filter(|_| self.probabilities || !is_by_leaf(model)).unwrap_or(0);
        match self.keep.len() + inputs.max(2 * scores + scores / HEAT) {
            ..=MAX_COLUMNS => Ok(()),
            needed => refuse(format!("{needed} columns in SQL, which allows {MAX_COLUMNS}")),
        }
    }

    /// The names of the probability columns, if there are any.
    fn name_probabilities(&self, model: &Model) -> Vec<String> {
        let classes = model.schema().task().classes().filter(|_| self.probabilities);
        name_probability_columns(classes.unwrap_or_default())
    }

    /// Spells each kept column, given its name in the stages and in the table.
    fn kept<T>(&self, spell: impl Fn(String, String) -> T) -> Vec<T> {
        let columns = self.keep.iter().enumerate();
        columns.map(|(index, column)| spell(format!("_keep{index}"), name(column))).collect()
    }

    /// The columns of the outermost stage.
    fn outputs(&self, prediction: &str, shares: impl IntoIterator<Item = String>) -> Vec<String> {
        let mut columns = vec![format!("{prediction} AS prediction")];
        columns.extend(shares);
        columns.extend(self.kept(|alias, column| format!("{alias} AS {column}")));
        columns
    }

    /// Pairs each row with each tree, and runs through the row's answers from the least.
    fn median(
        &self,
        median: &Median<'_>,
        cases: &Cases<'_>,
        rows: Query,
    ) -> Result<Query, ExportError> {
        let mut answer = String::from("CASE _tree");
        for (index, (tree, values)) in median.trees.iter().enumerate() {
            answer += &format!("\n  WHEN {index} THEN {}", cases.number(tree, values)?);
        }
        let votes = median.weights.iter().enumerate();
        let votes = list(votes.map(|(tree, &weight)| format!("({tree}, {})", number(weight))));
        let join =
            format!("CROSS JOIN (WITH v (_tree, _vote) AS (VALUES {votes}) SELECT * FROM v) AS v");
        let keys = [vec!["_row".into()], self.kept(|alias, _| alias)].concat();
        let columns = [keys.clone(), vec!["_vote".into(), answer + "\n  END AS _answer"]].concat();
        let below = "SUM(_vote) OVER (PARTITION BY _row ORDER BY _answer) AS _below";
        let query = rows.select(&columns).clause(&join).extend(vec![below.into()]);
        Ok((query.select(&self.outputs("MIN(_answer)", [])))
            .clause(&format!("WHERE _below >= {}", number(median.enough)))
            .clause(&format!("GROUP BY {} ORDER BY _row", list(keys))))
    }
}

fn refuse<T>(what: String) -> Result<T, ExportError> {
    Err(ExportError::Inexpressible(what))
}

fn score(model: &Model, output: usize, cases: &Cases<'_>) -> Result<String, ExportError> {
    let trees = terms(model, output).map(|(tree, values)| cases.number(tree, &values));
    let mut sum = trees.collect::<Result<Vec<_>, _>>()?;
    if model.base()[output] != 0.0 || sum.is_empty() {
        sum.insert(0, double(&number(model.base()[output])));
    }
    Ok(chain(sum, "\n  + "))
}
