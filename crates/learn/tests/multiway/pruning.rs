//! Collapsing and pruning against their recursive definitions, which send all rows down each time.

use bosket_learn::C45;
use bosket_model::{Split, Tree};

use crate::tables::{Rows, are_close, small_tables};

#[derive(Clone)]
struct Boxed(Option<Split>, Vec<Boxed>);

const LEAF: Boxed = Boxed(None, Vec::new());

fn wrong(rows: &Rows<'_>) -> f64 {
    rows.weight() - rows.classes().into_iter().fold(0.0, f64::max)
}

/// At a confidence of 0.25.
fn limit(cases: f64, wrong: f64) -> f64 {
    let (z, rate) = (0.674_489_750_196_081_7, (wrong + 0.5) / cases);
    if cases == 0.0 {
        0.0
    } else if wrong < 1.0 {
        (1.0 - wrong) * cases * (1.0 - 0.25_f64.powf(1.0 / cases)) + wrong * limit(cases, 1.0)
    } else if rate >= 1.0 {
        cases.max(wrong)
    } else {
        let spread = (rate * (1.0 - rate) / cases + (z / cases / 2.0).powi(2)).sqrt();
        cases * (rate + z * z / cases / 2.0 + z * spread) / (1.0 + z * z / cases)
    }
}

impl Boxed {
    fn new(tree: &Tree, node: usize) -> Self {
        let node = &tree.nodes()[node];
        Self(node.split.clone(), node.children().map(|child| Self::new(tree, child)).collect())
    }

    fn branches<'a>(&self, rows: &Rows<'a>) -> impl Iterator<Item = (&Self, Rows<'a>)> {
        self.1.iter().zip(self.0.as_ref().map_or(Vec::new(), |split| rows.divide(split)))
    }

    fn sum(&self, rows: &Rows<'_>, cost: fn(&Rows<'_>) -> f64) -> f64 {
        match self.0 {
            None => cost(rows),
            Some(_) => self.branches(rows).map(|(child, rows)| child.sum(&rows, cost)).sum(),
        }
    }

    fn collapsed(&self, rows: &Rows<'_>) -> Self {
        if self.sum(rows, wrong) >= wrong(rows) - 0.001 {
            return LEAF;
        }
        Self(self.0.clone(), self.branches(rows).map(|(c, rows)| c.collapsed(&rows)).collect())
    }

    fn pruned(&self, rows: &Rows<'_>, raises: bool, raised: &mut usize) -> Self {
        let children = self.branches(rows).map(|(child, rows)| child.pruned(&rows, raises, raised));
        let tree = Self(self.0.clone(), children.collect());
        let weighed = tree.branches(rows).map(|(child, rows)| (child, rows.weight()));
        let Some((heaviest, _)) = weighed.reduce(|a, b| if b.1 >= a.1 - 1e-9 { b } else { a })
        else {
            return LEAF;
        };
        let errors = |tree: &Self| tree.sum(rows, |rows| limit(rows.weight(), wrong(rows)));
        let as_branch = if raises { errors(heaviest) } else { f64::INFINITY };
        if errors(&LEAF) <= errors(&tree).min(as_branch) + 0.1 {
            LEAF
        } else if as_branch <= errors(&tree) + 0.1 {
            *raised += 1;
            heaviest.pruned(rows, raises, raised)
        } else {
            tree
        }
    }

    fn matches(&self, tree: &Tree, (node, parent): (usize, usize), rows: &Rows<'_>) -> bool {
        let (found, weight) = (&tree.nodes()[node], rows.weight());
        let shares = Vec::from_iter(rows.classes().iter().map(|class| class / weight));
        self.0.as_ref().map(|split| &split.rule) == found.split.as_ref().map(|split| &split.rule)
            && are_close(&[found.weight, found.rows.into()], &[weight, rows.1.len() as f64])
            && are_close(tree.value(node), if weight > 0.0 { &shares } else { tree.value(parent) })
            && (self.branches(rows).zip(found.children()))
                .all(|((branch, rows), child)| branch.matches(tree, (child, node), &rows))
    }
}

#[test]
fn pruning_follows_its_definition() {
    let mut raised = 0;
    for (seed, data) in small_tables() {
        let (learner, rows) = (C45::new().weights_are_counts(true), Rows::all(&data));
        let fit = |learner: C45| learner.fit(&data).unwrap().tree().clone();
        let unpruned = learner.clone().error_pruning(false);
        let collapsed = Boxed::new(&fit(unpruned.clone().collapse(false)), 0).collapsed(&rows);
        assert!(collapsed.matches(&fit(unpruned), (0, 0), &rows), "table {seed}");
        for raises in [false, true] {
            let found = fit(learner.clone().subtree_raising(raises));
            let expected = collapsed.pruned(&rows, raises, &mut raised);
            assert!(expected.matches(&found, (0, 0), &rows), "table {seed}, raising {raises}");
        }
    }
    assert!(raised > 50, "{raised}");
}
