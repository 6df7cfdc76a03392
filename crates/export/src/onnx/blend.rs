//! A tree that blends missing values, as arithmetic: no tree operator sends a row two ways.

use bosket_model::{Member, Model};

use super::ensemble::{Child, Ensemble, MAX_DEPTH};
use super::graph::Graph;
use super::inputs::Matrix;
use super::proto::Tensor;

/// Stands for the branch of a row that takes them all.
const BLENDS: f64 = -1.0;

/// What a tree adds to each score: its leaves' values, times the share of a row that reaches each.
pub(super) fn scores(
    graph: &mut Graph,
    model: &Model,
    member: &Member,
    matrix: &Matrix<'_>,
) -> String {
    let nodes = member.tree.nodes();
    // Column n of the operator's result is the branch that a row would take at node n.
    let mut questions = Ensemble::new(matrix);
    let mut parents = vec![0; nodes.len()];
    let (mut branches, mut shares) = (vec![0.0; nodes.len()], vec![0.0; nodes.len()]);
    for (index, node) in nodes.iter().enumerate() {
        let Some(split) = &node.split else { continue };
        // The last branch is number 0, which is the sum when no guard is passed.
        for (branch, child) in (1..).zip(node.children()) {
            (parents[child], branches[child]) = (index as i64, f64::from(branch % split.children));
            shares[child] = nodes[child].weight / node.weight;
        }
        let guards = matrix.build_guards(split);
        let numbered = guards.branches.into_iter().zip((1..split.children).map(f64::from));
        let all = guards.blend.map(|guard| (guard, BLENDS)).into_iter().chain(numbered);
        let ends =
            Vec::from_iter(all.map(|(guard, value)| (guard, Child::Leaf { target: index, value })));
        for some in ends.chunks(MAX_DEPTH) {
            let root = questions.add_chain(some, Child::Leaf { target: index, value: 0.0 });
            questions.add_root(root);
        }
    }
    let taken = questions.finish(graph, nodes.len());

    // The share of what reaches each node's parent that goes on to the node.
    let taken = graph.columns(&taken, parents.clone());
    let [whole, blended] = [branches, vec![BLENDS]].map(|branch| {
        let is_taken = graph.with("Equal", &taken, Tensor::doubles(branch));
        graph.cast(&is_taken)
    });
    let blended = graph.with("Mul", &blended, Tensor::doubles(shares));
    let passed = graph.apply("Add", &[&whole, &blended], &[]);
    // The root is its own parent, and all of a row reaches it.
    let at_root = (0..nodes.len()).map(|node| f64::from(node == 0)).collect();
    let mut reach = graph.with("Max", &passed, Tensor::doubles(at_root));

    // Each round doubles the stretch of path whose shares a node has multiplied.
    let mut ancestors = parents;
    while ancestors.iter().any(|&ancestor| ancestor != 0) {
        let above = graph.columns(&reach, ancestors.clone());
        reach = graph.apply("Mul", &[&reach, &above], &[]);
        ancestors = ancestors.iter().map(|&ancestor| ancestors[ancestor as usize]).collect();
    }
    graph.with("MatMul", &reach, tabulate_leaf_scores(model, member))
}

/// What each node adds to each score: zero, unless it is a leaf.
fn tabulate_leaf_scores(model: &Model, Member { tree, weight, first_output }: &Member) -> Tensor {
    let shape = [tree.nodes().len(), model.base().len()];
    let mut values = vec![0.0; shape[0] * shape[1]];
    for (leaf, _) in tree.nodes().iter().enumerate().filter(|(_, node)| node.split.is_none()) {
        let cells = values[leaf * shape[1] + first_output..].iter_mut();
        cells.zip(tree.value(leaf)).for_each(|(cell, value)| *cell = weight * value);
    }
    Tensor::doubles(values).shaped(&shape)
}
