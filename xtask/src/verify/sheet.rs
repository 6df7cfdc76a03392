//! One example's expected figures, ticked off against computed ones.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bosket::data::Dataset;
use bosket::table::{Options, Table, TaskKind};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Value;

use super::notation::rounded;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    source: String,
    decimals: usize,
    #[serde(default)]
    given: toml::Table,
    expected: Value,
}

pub struct Sheet {
    fixtures: PathBuf,
    pub decimals: usize,
    given: toml::Table,
    /// As text, under dotted keys. The items of a list are numbered from 1.
    expected: BTreeMap<String, String>,
    checked: BTreeSet<String>,
    faults: Vec<String>,
}

impl Sheet {
    pub fn open(fixtures: &Path, name: &str) -> Result<Self> {
        let path = fixtures.join(format!("expected/{name}.toml"));
        let read = || -> Result<File> { Ok(toml::from_str(&std::fs::read_to_string(&path)?)?) };
        let File { source, decimals, given, expected } =
            read().with_context(|| format!("cannot read {}", path.display()))?;
        println!("\n{name}: {source}");
        print_line("", "figure", "expected", "computed");
        let (checked, faults) = Default::default();
        let expected = flatten(expected);
        Ok(Self { fixtures: fixtures.to_owned(), decimals, given, expected, checked, faults })
    }

    /// A table among the fixtures.
    pub fn table(&self, file: &str, target: &str, task: TaskKind) -> Result<Dataset<'static>> {
        let options = Options::default().target(target).task(task);
        Ok(Table::open(self.fixtures.join(file))?.training(&options)?.data)
    }

    /// An input of the example.
    pub fn given<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        Ok(self
            .given
            .get(key)
            .with_context(|| format!("`{key}` is not given"))?
            .clone()
            .try_into()?)
    }

    pub fn number(&mut self, key: &str, computed: f64) {
        self.text(key, rounded(computed, self.decimals));
    }

    /// A figure may be checked more than once, when there are several ways to compute it.
    pub fn text(&mut self, key: &str, computed: impl Display) {
        let computed = computed.to_string();
        self.tick(key, &computed, |expected| expected == computed);
    }

    /// A figure that depends on random draws, and is expected as `LOW to HIGH`.
    pub fn within(&mut self, key: &str, computed: f64) {
        self.tick(key, &rounded(computed, self.decimals), |expected| {
            let ends = expected.split_once(" to ").map(|(low, high)| (low.parse(), high.parse()));
            matches!(ends, Some((Ok(low), Ok(high))) if (low..=high).contains(&computed))
        });
    }

    fn tick(&mut self, key: &str, computed: &str, agrees: impl FnOnce(&str) -> bool) {
        let expected = self.expected.get(key).map(String::as_str);
        let (agrees, expected) = (expected.is_some_and(agrees), expected.unwrap_or("nothing"));
        let is_repeat = !self.checked.insert(key.to_owned());
        let label = if is_repeat { format!("{key}, another way") } else { key.to_owned() };
        print_line(if agrees { "ok" } else { "DIFFERS" }, &label, expected, computed);
        if !agrees {
            self.faults.push(format!("{key} should be {expected}, but is {computed}"));
        }
    }

    /// The differences, and the figures that nothing computed.
    pub fn finish(mut self) -> Vec<String> {
        let unchecked = self.expected.keys().filter(|&key| !self.checked.contains(key));
        self.faults.extend(unchecked.map(|key| format!("{key} was never computed")));
        self.faults
    }
}

fn print_line(verdict: &str, label: &str, expected: &str, computed: &str) {
    const WIDTH: usize = 20;
    if expected.len() > WIDTH {
        println!(
            "{verdict:>7}  {label}\n{:11}expected {expected}\n{:11}computed {computed}",
            "", ""
        );
    } else {
        println!("{verdict:>7}  {label:40} {expected:WIDTH$} {computed}");
    }
}

fn flatten(expected: Value) -> BTreeMap<String, String> {
    let (mut figures, mut waiting) = (BTreeMap::new(), vec![(Vec::new(), expected)]);
    while let Some((path, value)) = waiting.pop() {
        let below = |(key, value)| ([&path[..], &[key]].concat(), value);
        let text = match value {
            Value::Table(table) => {
                waiting.extend(table.into_iter().map(below));
                continue;
            }
            Value::Array(items) => {
                waiting.extend((1_u32..).map(|place| place.to_string()).zip(items).map(below));
                continue;
            }
            Value::String(text) => Vec::from_iter(text.split_whitespace()).join(" "),
            Value::Float(number) => number.to_string(),
            other => other.to_string(),
        };
        figures.insert(path.join("."), text);
    }
    figures
}
