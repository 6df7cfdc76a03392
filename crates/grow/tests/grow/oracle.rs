//! CART by brute force: it scores every cut of every node from the rows, by the textbook formulas.

use bosket_criteria::ClassCriterion;
use bosket_data::Column;
use bosket_grow::{CategoricalSplit, ImpurityScale, Threshold};
use bosket_model::{Missing, Rule, Test, Tree};

use crate::cases::{Case, CostlyErrors, Measure};

/// The tables hold small whole numbers, so gains are either equal or far more than this apart.
const EQUAL: f64 = 1e-11;

pub struct Cut {
    pub feature: usize,
    /// For a threshold, the values on either side of it. NaN above the last one.
    pub between: Option<(f64, f64)>,
    pub left: Vec<usize>,
    pub gain: f64,
}

impl Case {
    pub fn weight(&self, rows: &[usize]) -> f64 {
        rows.iter().map(|&row| self.weights[row]).sum()
    }

    fn mean(&self, rows: &[usize], of: impl Fn(f64) -> f64) -> f64 {
        rows.iter().map(|&row| self.weights[row] * of(self.targets[row])).sum::<f64>()
            / self.weight(rows)
    }

    fn shares(&self, rows: &[usize]) -> Vec<f64> {
        (0..self.classes).map(|class| self.mean(rows, |y| f64::from(y == class as f64))).collect()
    }

    fn impurity(&self, rows: &[usize]) -> f64 {
        let mean = self.mean(rows, |y| y);
        let shares = || self.shares(rows).into_iter().filter(|&share| share > 0.0);
        match self.measure {
            Measure::Gini => 1.0 - shares().map(|p| p * p).sum::<f64>(),
            Measure::Entropy => shares().map(|p| -p * p.log2()).sum(),
            Measure::CostlyErrors => CostlyErrors.impurity(&self.shares(rows)),
            Measure::Squared | Measure::Unweighted => self.mean(rows, |y| (y - mean).powi(2)),
            Measure::Deviation => self.mean(rows, |y| (y - mean).powi(2)).ln_1p(),
            Measure::Exponential => self.mean(rows, |y| (y / 50.0).exp() - (mean / 50.0).exp()),
            Measure::Poisson => {
                self.mean(rows, |y| if y > 0.0 { y * (y / mean).ln() } else { 0.0 })
            }
            Measure::Absolute => (rows.iter())
                .map(|&row| self.mean(rows, |y| (y - self.targets[row]).abs()))
                .fold(f64::INFINITY, f64::min),
        }
    }

    /// The gain of sending these rows left, if the limits allow it.
    fn gain(&self, rows: &[usize], left: &[usize]) -> Option<f64> {
        let right = Vec::from_iter(rows.iter().copied().filter(|row| !left.contains(row)));
        let mut gain = self.impurity(rows);
        for side in [left, &right] {
            let share = self.weight(side) / self.weights.iter().sum::<f64>();
            if side.len() < self.plan.min_leaf_rows || share < self.plan.min_leaf_share - EQUAL {
                return None;
            }
            gain -= match self.measure {
                Measure::Poisson if self.mean(side, |y| y) == 0.0 => return None,
                Measure::Unweighted => self.impurity(side),
                _ => self.impurity(side) * self.weight(side) / self.weight(rows),
            };
        }
        Some(gain)
    }

    /// All allowed cuts, in the order of ties.
    pub fn cuts(&self, rows: &[usize]) -> Vec<Cut> {
        let mut cuts = Vec::new();
        for (feature, column) in self.columns.iter().enumerate() {
            let mut values =
                Vec::from_iter(rows.iter().map(|&row| column.value(row)).filter(|x| !x.is_nan()));
            values.sort_by(f64::total_cmp);
            values.dedup();
            let mut offer = |between, goes_left: &dyn Fn(f64) -> bool| {
                for gaps_left in [false, true] {
                    let is_left = |x: f64| if x.is_nan() { gaps_left } else { goes_left(x) };
                    let left = Vec::from_iter(
                        rows.iter().copied().filter(|&row| is_left(column.value(row))),
                    );
                    cuts.extend(self.gain(rows, &left).map(|gain| Cut {
                        feature,
                        between,
                        left,
                        gain,
                    }));
                }
            };
            if !matches!(column, Column::Categorical(_)) {
                for (index, &low) in values.iter().enumerate() {
                    offer(Some((low, *values.get(index + 1).unwrap_or(&f64::NAN))), &|x| x <= low);
                }
                continue;
            }
            for mask in 0..1_u32 << values.len() {
                if self.plan.categorical_split == CategoricalSplit::Subset || mask.count_ones() <= 1
                {
                    offer(None, &|x| mask >> values.iter().position(|&v| v == x).unwrap() & 1 == 1);
                }
            }
        }
        cuts
    }

    fn reaches(&self, impurity: f64, limit: f64, rows: &[usize]) -> bool {
        let factor = match self.plan.impurity_scale {
            ImpurityScale::Share => self.weight(rows) / self.weights.iter().sum::<f64>(),
            ImpurityScale::Node => 1.0,
            ImpurityScale::Total => self.weight(rows),
        };
        limit == 0.0 || impurity * factor >= limit - EQUAL
    }

    /// The cut that a node must make, or `None` if it must be a leaf.
    pub fn best_cut(&self, rows: &[usize], depth: usize) -> Option<Cut> {
        let is_pure = rows.iter().all(|&row| self.targets[row] == self.targets[rows[0]]);
        let is_limited = depth >= self.plan.max_depth || rows.len() < self.plan.min_rows_to_split;
        if is_pure || is_limited || !self.reaches(self.impurity(rows), self.plan.min_impurity, rows)
        {
            return None;
        }
        let cuts = self.cuts(rows);
        let most = cuts.iter().map(|cut| cut.gain).fold(f64::MIN, f64::max);
        let mut tied = cuts.into_iter().filter(|cut| cut.gain >= most - EQUAL);
        let mut best = tied.next()?;
        if most.abs() <= EQUAL {
            let imbalance = |cut: &Cut| (self.weight(&cut.left) / self.weight(rows) - 0.5).abs();
            for cut in tied {
                if cut.feature == best.feature && imbalance(&cut) < imbalance(&best) - EQUAL {
                    best = cut;
                }
            }
        }
        self.reaches(best.gain, self.plan.min_gain, rows).then_some(best)
    }

    /// The training rows and the depth of every node, by the tree's own rules.
    pub fn route(&self, tree: &Tree) -> Vec<(Vec<usize>, usize)> {
        let mut nodes = vec![(Vec::new(), 0); tree.nodes().len()];
        nodes[0].0 = (0..self.targets.len()).filter(|&row| self.weights[row] > 0.0).collect();
        for (index, node) in tree.nodes().iter().enumerate() {
            let Some(split) = &node.split else { continue };
            let (rows, depth) = nodes[index].clone();
            for row in rows {
                let branch =
                    split.rule.branch(self.columns[split.rule.feature as usize].value(row));
                let child = &mut nodes[(split.first_child + branch.unwrap()) as usize];
                child.0.push(row);
                child.1 = depth + 1;
            }
        }
        nodes
    }

    /// Checks every node of a tree. Which of several equally good subsets is taken is left open.
    pub fn audit(&self, tree: &Tree) {
        let routed = self.route(tree);
        for (index, (node, (rows, depth))) in tree.nodes().iter().zip(&routed).enumerate() {
            assert_eq!(node.rows as usize, rows.len());
            assert_near(node.weight, self.weight(rows));
            assert_near(node.impurity, self.impurity(rows));
            self.audit_value(rows, tree.value(index));
            let best = self.best_cut(rows, *depth);
            assert_eq!(node.split.is_some(), best.is_some(), "node {index} of {tree:?}");
            if let (Some(split), Some(best)) = (&node.split, best) {
                self.audit_rule(&split.rule, rows, &routed[split.first_child as usize].0, &best);
            }
        }
    }

    fn audit_value(&self, rows: &[usize], value: &[f64]) {
        match self.measure {
            Measure::Absolute => {
                assert_near(self.mean(rows, |y| (y - value[0]).abs()), self.impurity(rows))
            }
            _ if self.measure.is_for_classes() => {
                value.iter().zip(self.shares(rows)).for_each(|(&a, b)| assert_near(a, b))
            }
            _ => assert_near(value[0], self.mean(rows, |y| y)),
        }
    }

    fn audit_rule(&self, rule: &Rule, rows: &[usize], left: &[usize], best: &Cut) {
        assert_near(self.gain(rows, left).expect("a cut that the limits allow"), best.gain);
        assert_eq!(rule.feature as usize, best.feature);
        match (&rule.test, best.between) {
            (Test::AtMost { threshold, .. }, Some((low, high))) => {
                assert_eq!(left, best.left);
                assert!(low <= *threshold && *threshold < high);
                let is_midpoint = self.plan.threshold == Threshold::Midpoint && high.is_finite();
                assert_eq!(*threshold, if is_midpoint { low / 2.0 + high / 2.0 } else { low });
            }
            (Test::Present, Some((_, high))) => assert!(high.is_nan()),
            (Test::Equals(_), None) => {
                assert_eq!(self.plan.categorical_split, CategoricalSplit::OneVsRest)
            }
            (Test::Levels(routes), None) => assert!(
                self.plan.categorical_split == CategoricalSplit::Subset
                    || routes.iter().all(|route| route.branch == 0)
            ),
            other => panic!("{other:?}"),
        }
        if rows.iter().any(|&row| self.columns[best.feature].value(row).is_nan()) {
            assert!(matches!(rule.missing, Missing::Learned(_)));
        } else {
            let is_right_heavier = self.weight(rows) > 2.0 * self.weight(left) + EQUAL;
            assert_eq!(rule.missing, Missing::Heavier(is_right_heavier.into()));
        }
    }
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() <= EQUAL * expected.abs().max(1.0),
        "{found} is not {expected}"
    );
}
