//! Weights that depend on a row's class.

use std::collections::{HashMap, HashSet};

use bosket_data::{DataError, Dataset, Task};

use crate::parameters::{Range, Value};
use crate::{FitError, ParameterError};

/// A factor on the weight of each row, by its class.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClassWeight {
    /// 1 for every class.
    None,
    /// Such that all classes weigh the same, and their total stays what it was.
    Balanced,
    /// These, by label, and 1 for the other classes. A label that is no class of the target is an
    /// error, unless every class has a factor: a cross-validation fold may lack a class.
    Given(Vec<(String, f64)>),
}

impl ClassWeight {
    /// The same data with the factors applied to its weights.
    #[doc(hidden)]
    pub fn apply<'a>(&self, data: &'a Dataset<'_>) -> Result<Dataset<'a>, FitError> {
        let task = data.target().task();
        let totals = || {
            let mut totals = vec![0.0; task.outputs()];
            (0..data.rows()).for_each(|row| totals[class_of(data, row)] += data.weight(row));
            totals
        };
        Ok(Self::weigh(data, self.factors(task, totals)?.as_deref())?)
    }

    /// The factor of each class, if there are any. `totals` gives each class's weight.
    #[doc(hidden)]
    pub fn factors(
        &self,
        task: &Task,
        totals: impl FnOnce() -> Vec<f64>,
    ) -> Result<Option<Vec<f64>>, ParameterError> {
        let invalid =
            |expected: String| ParameterError::invalid("class_weight", expected, self.text());
        Ok(Some(match (self, task.classes()) {
            (Self::None, _) => return Ok(None),
            (_, None) => return Err(invalid("`none` for regression".to_owned())),
            (Self::Balanced, Some(_)) => {
                let totals = totals();
                let present = totals.iter().filter(|&&total| total > 0.0).count();
                let mean = totals.iter().sum::<f64>() / present as f64;
                totals.iter().map(|&total| if total > 0.0 { mean / total } else { 0.0 }).collect()
            }
            (Self::Given(given), Some(classes)) => match_labels(given, classes).map_err(invalid)?,
        }))
    }

    /// The same data with the [`Self::factors`] of its task applied to its weights.
    #[doc(hidden)]
    pub fn weigh<'a>(
        data: &'a Dataset<'_>,
        factors: Option<&[f64]>,
    ) -> Result<Dataset<'a>, DataError> {
        let Some(factors) = factors else { return Ok(data.view()) };
        let weights = (0..data.rows()).map(|row| data.weight(row) * factors[class_of(data, row)]);
        data.view().with_weights(weights)
    }
}

/// The factor of each class. An error says what `class_weight` must be.
fn match_labels(given: &[(String, f64)], classes: &[String]) -> Result<Vec<f64>, String> {
    let indices = HashMap::<_, _>::from_iter(classes.iter().map(String::as_str).zip(0_usize..));
    let labels = HashSet::<_>::from_iter(given.iter().map(|(label, _)| label.as_str()));
    let (mut factors, mut unknown_label) = (vec![None; classes.len()], None);
    for (label, factor) in given {
        // A class that has a label of its exact spelling never takes another label's factor.
        let find_inexact = || {
            find_equivalent_class(classes, label)
                .filter(|&index| !labels.contains(&*classes[index]))
        };
        let Some(index) = indices.get(label.as_str()).copied().or_else(find_inexact) else {
            unknown_label.get_or_insert(label);
            continue;
        };
        if factors[index].replace(*factor).is_some() {
            return Err(format!("one factor per class, but `{}` has two", classes[index]));
        }
    }
    if let (Some(label), Some(index)) = (unknown_label, factors.iter().position(Option::is_none)) {
        return Err(format!(
            "keyed by classes of the target, which has no `{label}` (class `{}` has no factor)",
            classes[index]
        ));
    }
    Ok(factors.into_iter().map(|factor| factor.unwrap_or(1.0)).collect())
}

/// The only class that equals `label` after trimming, or else as a number (`1` and `1.0`).
fn find_equivalent_class(classes: &[String], label: &str) -> Option<usize> {
    let find_unique = |is_match: &dyn Fn(&str) -> bool| {
        let mut indices = (0..classes.len()).filter(|&index| is_match(&classes[index]));
        indices.next().filter(|_| indices.next().is_none())
    };
    let parse_number = |text: &str| text.trim().parse::<f64>().ok();
    find_unique(&|class| class.trim() == label).or_else(|| {
        let number = parse_number(label)?;
        find_unique(&|class| parse_number(class) == Some(number))
    })
}

/// Parses the `LABEL=FACTOR` at the start of `text`, and returns the text after its comma, if any.
///
/// A label in double quotes is exact, with `""` for a quote. Any other label is trimmed. It may hold
/// commas and equals signs, so its pair ends only after `=NUMBER`.
fn parse_pair(text: &str) -> Option<((String, f64), Option<&str>)> {
    let is_quoted = text.trim_start().starts_with('"');
    let mut ends = text.match_indices(',').map(|(index, _)| index).chain([text.len()]);
    let parse_until = |end: usize, is_quoted: bool| {
        let (label, factor) = text[..end].rsplit_once('=')?;
        let factor = factor.trim().parse().ok()?;
        let label = if is_quoted { unquote_label(label.trim())? } else { label.trim().to_owned() };
        Some(((label, factor), text.get(end + 1..)))
    };
    let quoted = is_quoted.then(|| ends.clone().find_map(|end| parse_until(end, true)));
    quoted.flatten().or_else(|| ends.find_map(|end| parse_until(end, false)))
}

fn unquote_label(text: &str) -> Option<String> {
    let inner = text.strip_prefix('"')?.strip_suffix('"')?;
    (!inner.replace("\"\"", "").contains('"')).then(|| inner.replace("\"\"", "\""))
}

fn format_pair((label, factor): &(String, f64)) -> String {
    if label.trim() == label && !label.contains([',', '"']) {
        format!("{label}={factor}")
    } else {
        format!("\"{}\"={factor}", label.replace('"', "\"\""))
    }
}

fn class_of(data: &Dataset<'_>, row: usize) -> usize {
    data.target().value(row) as usize
}

impl<L: ToString, const N: usize> From<[(L, f64); N]> for ClassWeight {
    fn from(factors: [(L, f64); N]) -> Self {
        Self::Given(
            factors.into_iter().map(|(label, factor)| (label.to_string(), factor)).collect(),
        )
    }
}

impl Value for ClassWeight {
    fn parse(text: &str) -> Option<Self> {
        match text {
            "none" => return Some(Self::None),
            "balanced" => return Some(Self::Balanced),
            _ => {}
        }
        let (mut given, mut rest) = (Vec::new(), Some(text));
        while let Some(text) = rest {
            let pair;
            (pair, rest) = parse_pair(text)?;
            given.push(pair);
        }
        Some(Self::Given(given))
    }

    fn text(&self) -> String {
        match self {
            Self::None => "none".to_owned(),
            Self::Balanced => "balanced".to_owned(),
            Self::Given(given) => Vec::from_iter(given.iter().map(format_pair)).join(","),
        }
    }

    fn expected(range: Range) -> String {
        format!("`none`, `balanced`, or pairs such as `yes=3,no=1` with factors {range}")
    }

    fn is_within(&self, range: Range) -> bool {
        !matches!(self, Self::Given(given) if given.iter().any(|pair| !range.contains(pair.1)))
    }
}
