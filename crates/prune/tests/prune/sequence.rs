use bosket_model::Tree;
use bosket_prune::{PruneError, Risk, Sequence};

use crate::trees::{random, rng, scaled};

/// The risk and the leaves of every subtree that keeps the root.
fn all_subtrees(tree: &Tree, risks: &[i64]) -> Vec<(i64, i64)> {
    let mut options = vec![Vec::new(); risks.len()];
    for (index, node) in tree.nodes().iter().enumerate().rev() {
        let mut own = if node.split.is_some() { vec![(0, 0)] } else { Vec::new() };
        for below in &options[node.children()] {
            let with =
                |a: (i64, i64)| below.iter().map(move |b: &(i64, i64)| (a.0 + b.0, a.1 + b.1));
            own = own.into_iter().flat_map(with).collect();
        }
        own.push((risks[index], 1));
        options[index] = own;
    }
    options.swap_remove(0)
}

/// Each alpha, as an exact fraction, at which the smallest subtree of least cost changes.
fn brute_force(subtrees: &[(i64, i64)]) -> Vec<((i64, i64), (i64, i64))> {
    let (mut alpha, mut steps) = ((0, 1), Vec::new());
    loop {
        let cost = |&&(risk, leaves): &&(i64, i64)| (risk * alpha.1 + alpha.0 * leaves, leaves);
        let best = *subtrees.iter().min_by_key(cost).unwrap();
        steps.push((alpha, best));
        let smaller = subtrees.iter().filter(|other| other.1 < best.1);
        let crossings = smaller.map(|other| (other.0 - best.0, best.1 - other.1));
        match crossings.min_by(|a, b| (a.0 * b.1).cmp(&(b.0 * a.1))) {
            Some(next) => alpha = next,
            None => return steps,
        }
    }
}

#[test]
fn each_step_is_the_smallest_subtree_of_least_cost_in_any_units() {
    for seed in 0..600 {
        let (plain, risks) = random(&mut rng(seed), seed as usize % 15, 1);
        let expected = brute_force(&all_subtrees(&plain, &risks));
        for (impurity, weight) in [(1.0, 1.0), (1e-200, 0.3), (1e290, 1e-200), (0.1, 1e300)] {
            let tree = scaled(&plain, impurity, weight);
            let sequence = Sequence::new(&tree, Risk::Impurity).unwrap();
            let is = |found: f64, whole: f64| {
                (found / impurity * plain.nodes()[0].weight - whole).abs() < 1e-11
            };
            assert_eq!(sequence.steps().len(), expected.len(), "seed {seed}");
            for (index, (step, (alpha, best))) in sequence.steps().iter().zip(&expected).enumerate()
            {
                assert!(is(step.alpha, alpha.0 as f64 / alpha.1 as f64), "seed {seed}");
                assert!(is(step.risk, best.0 as f64), "seed {seed}");
                assert_eq!(step.leaves as i64, best.1, "seed {seed}");

                let subtree = sequence.subtree(index);
                let leaves = subtree.nodes().iter().filter(|node| node.split.is_none());
                let risk = leaves.map(|n| n.weight / tree.nodes()[0].weight * n.impurity).sum();
                assert!(is(risk, best.0 as f64) && subtree.leaves() == step.leaves, "seed {seed}");
                assert_eq!(sequence.step_at_alpha(step.alpha), index);
                assert_eq!(sequence.step_at_alpha(step.alpha * 0.999), index.saturating_sub(1));
                assert_eq!(sequence.step_at_alpha(sequence.typical_alpha(index)), index);
                assert_eq!(sequence.step_within_leaves(step.leaves), index);
            }
        }
    }
}

#[test]
fn requests_beyond_either_end_give_that_end() {
    let (tree, _) = random(&mut rng(1), 12, 1);
    let sequence = Sequence::new(&tree, Risk::Impurity).unwrap();
    let last = sequence.steps().len() - 1;
    let steps = [-1.0, f64::NAN, f64::INFINITY].map(|alpha| sequence.step_at_alpha(alpha));
    assert_eq!(steps, [0, 0, last]);
    assert_eq!([0, usize::MAX].map(|leaves| sequence.step_within_leaves(leaves)), [last, 0]);
    assert_eq!(sequence.subtree(usize::MAX).leaves(), 1);
}

#[test]
fn risks_that_cannot_be_measured_are_errors() {
    let (tree, _) = random(&mut rng(1), 12, 1);
    let error = |tree: &Tree, risk| Sequence::new(tree, risk).err();
    let overflowed = scaled(&scaled(&tree, 1e300, 1.0), 1e300, 1.0);
    assert_eq!(error(&overflowed, Risk::Impurity), Some(PruneError::Overflow));
    assert_eq!(error(&scaled(&tree, 0.0, 1.0), Risk::Impurity), Some(PruneError::Underflow));
    assert_eq!(error(&scaled(&tree, 1e-320, 1.0), Risk::Impurity), Some(PruneError::Underflow));
    assert_eq!(error(&tree, Risk::Error), Some(PruneError::NeedsClasses));
}
