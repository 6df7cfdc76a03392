//! Every node's split against a search that scores each candidate from scratch.

use bosket_data::Dataset;
use bosket_learn::{C45, Id3};
use bosket_model::{Test, Tree};

use crate::tables::{Rows, are_close, small_tables};

const ROUNDING: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
struct Candidate {
    feature: usize,
    threshold: Option<f64>,
    gain: f64,
    ratio: f64,
}

fn entropy(weights: &[f64]) -> f64 {
    let total: f64 = weights.iter().sum();
    weights.iter().filter(|&&w| w > 0.0).map(|w| -w / total * (w / total).log2()).sum()
}

fn values(rows: &Rows<'_>, feature: usize) -> Vec<f64> {
    let column = &rows.0.frame().columns()[feature];
    let mut values = Vec::from_iter(rows.1.iter().map(|row| column.value(row.0)));
    values.retain(|value| !value.is_nan());
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}

/// `None` unless two branches weigh `least`. `penalty` is in bits for the whole node.
fn score(
    rows: &Rows<'_>,
    (feature, threshold): (usize, Option<f64>),
    least: f64,
    penalty: f64,
) -> Option<Candidate> {
    let branches = match threshold {
        Some(t) => vec![rows.having(feature, |x| x <= t), rows.having(feature, |x| x > t)],
        None => values(rows, feature).iter().map(|&v| rows.having(feature, |x| x == v)).collect(),
    };
    let information = |rows: &Rows<'_>| rows.weight() * entropy(&rows.classes());
    let before = information(&rows.having(feature, |x| !x.is_nan()));
    let gain = (before - branches.iter().map(information).sum::<f64>() - penalty) / rows.weight();
    let mut weights = Vec::from_iter(branches.iter().map(Rows::weight));
    let heavy = weights.iter().filter(|&&weight| weight >= least - ROUNDING).count();
    weights.push(rows.having(feature, f64::is_nan).weight());
    (heavy >= 2).then(|| Candidate { feature, threshold, gain, ratio: gain / entropy(&weights) })
}

fn first_best(
    candidates: impl IntoIterator<Item = Candidate>,
    key: fn(&Candidate) -> f64,
) -> Option<Candidate> {
    candidates.into_iter().reduce(|a, b| if key(&b) > key(&a) + ROUNDING { b } else { a })
}

fn best_threshold(rows: &Rows<'_>, feature: usize, min_cases: f64) -> Option<Candidate> {
    let known = rows.having(feature, |x| !x.is_nan());
    let least = (known.weight() / 10.0 / known.classes().len() as f64).min(25.0).max(min_cases);
    let observed = values(&Rows::all(rows.0), feature);
    let cut = |pair: &[f64]| {
        let threshold = observed.iter().copied().rfind(|&x| x <= pair[0].midpoint(pair[1]));
        score(rows, (feature, threshold), least, 0.0)
    };
    let cuts = Vec::from_iter(values(rows, feature).windows(2).filter_map(cut));
    let penalty = (cuts.len() as f64).log2();
    let best = first_best(cuts, |cut| cut.gain)?;
    score(rows, (feature, best.threshold), least, penalty).filter(|cut| cut.gain > ROUNDING)
}

fn c45(rows: &Rows<'_>, min_cases: f64) -> Option<Candidate> {
    let features = rows.0.frame().features();
    let candidates =
        Vec::from_iter((0..features.len()).filter_map(|f| match features[f].levels() {
            Some(_) => score(rows, (f, None), min_cases, 0.0),
            None => best_threshold(rows, f, min_cases),
        }));
    let many = 0.3 * Rows::all(rows.0).weight() - ROUNDING;
    let is_crowded = |f: usize| features[f].levels().is_some_and(|all| all.len() as f64 >= many);
    let counts = |c: &&Candidate| !is_crowded(c.feature) || (0..features.len()).all(is_crowded);
    let gains = Vec::from_iter(candidates.iter().filter(counts).map(|c| c.gain));
    let average = gains.iter().sum::<f64>() / gains.len() as f64;
    let is_good = |c: &Candidate| c.gain >= average - 0.001 && c.gain > ROUNDING;
    first_best(candidates.into_iter().filter(is_good), |c| c.ratio)
}

/// Returns the number of splits. `choose` is told whether rows were shared out above.
fn check(
    (seed, data): (u64, &Dataset<'_>),
    tree: &Tree,
    choose: impl Fn(&Rows<'_>, bool) -> Option<Candidate>,
) -> usize {
    let mut waiting = vec![(0, 0, Rows::all(data), false)];
    while let Some((index, parent, rows, has_fractions)) = waiting.pop() {
        let (node, classes, weight) = (&tree.nodes()[index], rows.classes(), rows.weight());
        let shares = Vec::from_iter(classes.iter().map(|class| class / weight));
        let value = if rows.1.is_empty() { tree.value(parent) } else { &shares };
        assert!(are_close(tree.value(index), value), "table {seed}, node {index}");
        assert!(are_close(&[node.weight, node.impurity], &[weight, entropy(&classes)]));
        assert_eq!(node.rows as usize, rows.1.len());

        let is_mixed = classes.iter().filter(|&&class| class > 0.0).count() > 1;
        let expected = is_mixed.then(|| choose(&rows, has_fractions)).flatten();
        let found = node.split.as_ref().map(|split| match split.rule.test {
            Test::AtMost { threshold, .. } => (split.rule.feature as usize, Some(threshold)),
            _ => (split.rule.feature as usize, None),
        });
        assert_eq!(found, expected.map(|c| (c.feature, c.threshold)), "table {seed}, node {index}");
        let Some(split) = &node.split else { continue };
        let has_gaps = !rows.having(split.rule.feature as usize, f64::is_nan).1.is_empty();
        let children = node.children().zip(rows.divide(split));
        waiting
            .extend(children.map(|(child, rows)| (child, index, rows, has_fractions || has_gaps)));
    }
    tree.nodes().len() - tree.leaves()
}

#[test]
fn c45_takes_the_best_ratio_among_good_gains() {
    let mut splits = 0;
    for (seed, data) in small_tables() {
        let min_cases = [2.0, 2.0, 1.0, 0.5, 7.0][seed as usize % 5];
        let learner = C45::new()
            .category_smoothing(false)
            .collapse(false)
            .error_pruning(false)
            .weights_are_counts(true);
        let model = learner.min_cases(min_cases).fit(&data).unwrap();
        splits += check((seed, &data), model.tree(), |rows, _| c45(rows, min_cases));
    }
    assert!(splits > 2000, "{splits}");
}

#[test]
fn id3_takes_the_best_gain() {
    let mut splits = 0;
    for (seed, data) in small_tables() {
        let all = Rows::all(&data);
        let case = all.weight() / all.1.len() as f64;
        let model = Id3::new().category_smoothing(false).max_values(90_usize).fit(&data).unwrap();
        splits += check((seed, &data), model.tree(), |rows, has_fractions| {
            let least = if has_fractions { case } else { 0.0 };
            let features = 0..data.frame().features().len();
            first_best(features.filter_map(|f| score(rows, (f, None), least, 0.0)), |c| c.gain)
        });
    }
    assert!(splits > 2000, "{splits}");
}
