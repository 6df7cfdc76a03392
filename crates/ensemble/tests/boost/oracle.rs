//! Replays a model in plain floats, trying every cut of every node.

use bosket_data::{Column, Dataset};
use bosket_ensemble::{Boost, Loss};
use bosket_model::{Member, Missing, Model};

use crate::random::{LOSSES, assert_close, learner, losses, sparse_table, table};

/// A row as one tree sees it. The derivatives are not weighted.
#[derive(Clone, Copy)]
struct Row {
    index: usize,
    weight: f64,
    residual: f64,
    gradient: f64,
    hessian: f64,
}

struct Oracle<'a> {
    boost: &'a Boost,
    data: &'a Dataset<'a>,
    l2: f64,
    min_hessian: f64,
    huber_delta: f64,
}

fn sum(rows: &[Row], term: impl Fn(&Row) -> f64) -> f64 {
    rows.iter().map(|row| row.weight * term(row)).sum()
}

/// The least value with over this share of the weight at or below it, or just that share.
fn quantile(mut pairs: Vec<(f64, f64)>, share: f64) -> f64 {
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut rest = share * pairs.iter().map(|pair| pair.1).sum::<f64>() - 1e-9;
    let reaches = |pair: &&(f64, f64)| {
        rest -= pair.1;
        rest <= 0.0
    };
    pairs.iter().find(reaches).unwrap().0
}

impl<'a> Oracle<'a> {
    fn new(boost: &'a Boost, data: &'a Dataset<'a>) -> Self {
        let pairs = || (0..data.rows()).map(|row| (data.target().value(row), data.weight(row)));
        let size = |(y, weight)| if boost.loss == Loss::Poisson { y * weight } else { weight };
        let unit = pairs().map(size).sum::<f64>() / data.rows() as f64;
        let median = quantile(pairs().collect(), 0.5);
        let errors = pairs().map(|(y, w)| ((y - median).abs(), w)).filter(|pair| pair.0 > 0.0);
        let (l2, min_hessian) = (boost.l2_regularization * unit, boost.min_hessian_leaf * unit);
        Self { boost, data, l2, min_hessian, huber_delta: quantile(errors.collect(), 0.8) }
    }

    /// A row's loss, and how it looks to the tree of one output.
    fn row(&self, index: usize, scores: &[f64], output: usize) -> (f64, Row) {
        let y = self.data.target().value(index);
        let (r, delta) = (y - scores[0], self.huber_delta);
        let sign = f64::from(r > 0.0) - f64::from(r < 0.0);
        let (loss, gradient, hessian) = match self.boost.loss {
            Loss::SquaredError => (r * r, -r, 1.0),
            Loss::AbsoluteError => (r.abs(), -sign / 2.0, 1.0),
            Loss::Quantile => ((0.8 * r).max(-0.2 * r), (-0.8 * sign).min(0.2), 1.0),
            Loss::Huber if r.abs() <= delta => (r * r / 2.0, -r, 1.0),
            Loss::Huber => (delta * (r.abs() - delta / 2.0), -sign * delta, 1.0),
            Loss::Poisson => {
                let mean = scores[0].exp();
                (y * (y / mean).ln() - y + mean, mean - y, mean)
            }
            _ => {
                let chance =
                    |k: usize| scores[k].exp() / scores.iter().map(|s| s.exp()).sum::<f64>();
                let p = chance(output);
                (-chance(y as usize).ln(), p - f64::from(y as usize == output), p * (1.0 - p))
            }
        };
        (loss, Row { index, weight: self.data.weight(index), residual: r, gradient, hessian })
    }

    fn score(&self, rows: &[Row]) -> f64 {
        sum(rows, |row| row.gradient).powi(2) / (sum(rows, |row| row.hessian) + self.l2)
    }

    fn gain(&self, rows: &[Row], goes_left: impl Fn(usize) -> bool) -> Option<f64> {
        let (left, right): (Vec<Row>, Vec<Row>) = rows.iter().partition(|row| goes_left(row.index));
        let is_allowed = |side: &[Row]| {
            side.len() >= self.boost.min_samples_leaf.of(0)
                && sum(side, |row| row.hessian) >= self.min_hessian
        };
        (is_allowed(&left) && is_allowed(&right))
            .then(|| self.score(&left) + self.score(&right) - self.score(rows))
    }

    /// The best gain of all thresholds, and of all subsets of levels unless a limit could bind.
    fn best_gain(&self, rows: &[Row]) -> f64 {
        let mut best = 0.0_f64;
        for column in self.data.frame().columns() {
            let is_categorical = matches!(column, Column::Categorical(_));
            if is_categorical && self.boost.min_samples_leaf.of(0) > 1 {
                continue;
            }
            for (choice, missing_left) in
                (0..64).flat_map(|choice| [(choice, false), (choice, true)])
            {
                let goes_left = |row| match column.value(row) {
                    value if value.is_nan() => missing_left,
                    value if is_categorical => choice >> value as u32 & 1 == 1,
                    value => value <= f64::from(choice),
                };
                best = best.max(self.gain(rows, goes_left).unwrap_or(0.0));
            }
        }
        best
    }

    fn leaf_value(&self, rows: &[Row]) -> f64 {
        let residuals = rows.iter().map(|row| (row.residual, row.weight)).collect();
        match self.boost.loss {
            Loss::AbsoluteError => quantile(residuals, 0.5),
            Loss::Quantile => quantile(residuals, 0.8),
            _ => -sum(rows, |row| row.gradient) / (sum(rows, |row| row.hessian) + self.l2),
        }
    }

    /// Checks a tree, and adds it to the scores.
    fn check(&self, member: &Member, rows: Vec<Row>, scores: &mut [Vec<f64>]) {
        let (tree, mut waiting) = (&member.tree, vec![(0, 0, rows)]);
        while let Some((place, depth, rows)) = waiting.pop() {
            let (node, value) = (&tree.nodes()[place], tree.value(place)[0]);
            let weight = sum(&rows, |_| 1.0);
            let mean = sum(&rows, |row| row.gradient) / weight;
            assert_eq!(node.rows as usize, rows.len());
            assert_close(node.weight, weight, 1e-10);
            assert_close(
                node.impurity,
                sum(&rows, |row| (row.gradient - mean).powi(2)) / weight,
                1e-10,
            );
            let best =
                if Some(depth) == self.boost.max_depth { 0.0 } else { self.best_gain(&rows) };
            let Some(split) = &node.split else {
                assert_close(best, 0.0, 1e-9);
                assert_close(value, self.leaf_value(&rows), 1e-10);
                rows.iter().for_each(|row| {
                    scores[row.index][member.first_output] += member.weight * value
                });
                continue;
            };
            let column = &self.data.frame().columns()[split.rule.feature as usize];
            let goes_left = |row| split.rule.branch(column.value(row)) == Some(0);
            assert!(self.gain(&rows, goes_left).unwrap() >= best - 1e-9);
            let first = split.first_child as usize;
            let [left, right] = [first, first + 1].map(|child| tree.nodes()[child].weight);
            let mean = (left * tree.value(first)[0] + right * tree.value(first + 1)[0]) / weight;
            assert_close(value, mean, 1e-10);
            if !rows.iter().any(|row| column.value(row.index).is_nan()) {
                assert_eq!(split.rule.missing, Missing::Heavier((right > left).into()));
            }
            let (left, right) = rows.iter().partition(|row| goes_left(row.index));
            waiting.extend([(first, depth + 1, left), (first + 1, depth + 1, right)]);
        }
    }

    fn replay(&self, model: &Model) {
        let mut scores = vec![model.base().to_vec(); self.data.rows()];
        let rounds = model.members().chunks(model.members().len() / self.boost.n_estimators);
        for (round, &loss) in rounds.zip(losses(model, "training")) {
            let before = scores.clone();
            for member in round {
                let row = |index: usize| self.row(index, &before[index], member.first_output);
                let rows = Vec::from_iter((0..before.len()).map(|index| row(index).1));
                assert_close(loss, sum(&rows, |r| row(r.index).0) / sum(&rows, |_| 1.0), 1e-10);
                self.check(member, rows, &mut scores);
            }
        }
    }
}

#[test]
fn every_split_is_the_best_and_every_value_right() {
    for (seed, (loss, classes)) in (0..56).zip(LOSSES.into_iter().cycle()) {
        // The larger tables have enough rows for features to share lanes.
        let data = table(seed, [40, 700][seed as usize / 28], 12, classes);
        let boost = (learner(loss).n_estimators(3).max_depth(3).max_leaf_nodes(None))
            .category_smoothing(false)
            .l2_regularization([0.0, 2.5][seed as usize / 2 % 2])
            .min_samples_leaf([1, 4][seed as usize / 4 % 2]);
        Oracle::new(&boost, &data).replay(&boost.fit(&data).unwrap());
    }
}

#[test]
fn columns_that_keep_only_their_unusual_rows_lose_no_cut() {
    for (seed, rows) in [(0, 30), (1, 400)] {
        let boost = learner(Loss::SquaredError).n_estimators(2).max_depth(5).max_leaf_nodes(None);
        let (boost, data) = (boost.min_samples_leaf(1), sparse_table(seed, rows));
        Oracle::new(&boost, &data).replay(&boost.fit(&data).unwrap());
    }
}

#[test]
fn a_limit_on_hessians_is_kept() {
    let (data, boost) = (table(1, 300, 12, 2), learner(Loss::LogLoss).min_hessian_leaf(4.0));
    let boost = boost.max_leaf_nodes(None).category_smoothing(false);
    Oracle::new(&boost, &data).replay(&boost.fit(&data).unwrap());
}
