//! The features of a model, from the most important down.

use anyhow::Result;
use bosket::explain::Permutation;
use bosket::export::number::{percent, within};
use bosket::{Dataset, Model};
use serde_json::{Value, json};

use crate::output::Output;
use crate::scores::{rough, write_grid};
use crate::summary::count;
use crate::{json, progress};

pub fn by_impurity(model: &Model, as_json: bool, output: &Output<'_>) -> Result<()> {
    let shares = model.importances();
    if as_json {
        let report = json!({ "importances": by_name(model, &shares) });
        return output.write(|out| json::write(out, &format!("{report}\n")));
    }
    let top = shares.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let bar = |share: f64| "█".repeat((30.0 * share / top).round() as usize);
    let cells =
        |feature: usize| format!("{:>4}  {}", percent(shares[feature]), bar(shares[feature]));
    write_ranking(model, "share of the impurity removed", &shares, cells, output)
}

pub fn by_permutation(
    model: &Model,
    data: &Dataset<'_>,
    permutation: Permutation,
    as_json: bool,
    output: &Output<'_>,
) -> Result<()> {
    let found = progress::show("Shuffling", |_| permutation.importances(model, data))?;
    let (means, deviations): (Vec<_>, Vec<_>) = found.iter().map(|f| (f.mean, f.deviation)).unzip();
    let metric = permutation.metric_for(model);
    if as_json {
        let (means, deviations) = (by_name(model, &means), by_name(model, &deviations));
        let report =
            json!({ "metric": metric.name(), "importances": means, "deviations": deviations });
        return output.write(|out| json::write(out, &format!("{report}\n")));
    }
    let heading =
        format!("{} in {metric} when shuffled", if metric.is_loss() { "rise" } else { "drop" });
    let cells = |feature: usize| {
        format!(
            "{} ± {}",
            within(means[feature], means[feature].abs() / 500.0),
            rough(deviations[feature])
        )
    };
    write_ranking(model, &heading, &means, cells, output)
}

fn by_name(model: &Model, numbers: &[f64]) -> Value {
    let names = model.schema().features().iter().map(|feature| &feature.name);
    names.zip(numbers.iter().map(|&number| json::number(number))).collect()
}

fn write_ranking(
    model: &Model,
    heading: &str,
    importances: &[f64],
    cell: impl Fn(usize) -> String,
    output: &Output<'_>,
) -> Result<()> {
    let (features, mut used) = (model.schema().features(), model.used_features().to_vec());
    used.sort_by(|&a, &b| importances[b].total_cmp(&importances[a]));
    let rows = used.iter().map(|&feature| vec![features[feature].name.clone(), cell(feature)]);
    output.write(|out| {
        write_grid(out, [vec!["feature".into(), heading.into()]].into_iter().chain(rows), false)?;
        match features.len() - used.len() {
            0 => Ok(()),
            unused => writeln!(
                out,
                "\nNo split uses {}.",
                count(unused, "other feature", "other features")
            ),
        }
    })
}
