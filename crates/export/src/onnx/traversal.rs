//! Trees that `TreeEnsemble` cannot hold, as a `Loop` that advances every row by one node per step.
//!
//! A split divides its column into intervals, and becomes a binary search over their upper bounds.
//! Nodes may share children, so the tables are linear in the size of the trees.

use bosket_model::{Member, Split};

use super::graph::Graph;
use super::inputs::{Matrix, encode_category};
use super::proto::Tensor;
use crate::guard::Values;

/// Trees per loop. Memory at run time is proportional to this times the row count.
pub(super) const MAX_TREE_COUNT: usize = 32;

#[derive(Clone, Copy)]
struct ThresholdNode {
    column: usize,
    threshold: f64,
    /// The next node for a value at most `threshold`, a greater value and a missing value.
    successors: [usize; 3],
}

/// The weighted value of the leaf that each row reaches, with shape `[rows, members, width]`. The
/// trees must have equal widths and must not blend.
pub(super) fn add_leaf_values(
    graph: &mut Graph,
    members: &[&Member],
    matrix: &Matrix<'_>,
) -> String {
    // The trees' own nodes come first. Each is its own successor, as a leaf must remain.
    let node_count = members.iter().map(|member| member.tree.nodes().len()).sum();
    let create_leaf = |id| ThresholdNode { column: 0, threshold: 0.0, successors: [id; 3] };
    let mut nodes = Vec::from_iter((0..node_count).map(create_leaf));
    let (mut roots, mut values, mut depths) = (Vec::new(), Vec::new(), vec![0; node_count]);
    let mut root = 0;
    for Member { tree, weight, .. } in members {
        for (id, node) in (root..).zip(tree.nodes()) {
            let Some(split) = &node.split else { continue };
            let children = root + node.children().start..root + node.children().end;
            let step_count = add_search(&mut nodes, id, split, children.start, matrix);
            let child_depth = depths[id] + step_count;
            depths[children].fill(child_depth);
        }
        values.extend(tree.values().iter().map(|value| weight * value));
        roots.push(root as i64);
        root += tree.nodes().len();
    }

    let columns = Tensor::ints(nodes.iter().map(|node| node.column as i64).collect());
    let thresholds = Tensor::doubles(nodes.iter().map(|node| node.threshold).collect());
    let list_successors = |side: usize| nodes.iter().map(move |node| node.successors[side] as i64);
    let successors = Tensor::ints((0..3).flat_map(list_successors).collect());
    let roots = graph.repeat_row(Tensor::ints(roots), &matrix.name);
    let step_count = depths.into_iter().max().unwrap_or(0);
    let leaves = graph.add_loop(&roots, members.len(), step_count, |graph, current| {
        let columns = graph.look_up(columns, current);
        let values = graph.apply("GatherElements", &[&matrix.name, &columns], &[("axis", 1)]);
        let thresholds = graph.look_up(thresholds, current);
        let is_greater = graph.apply("Greater", &[&values, &thresholds], &[]);
        let is_missing = graph.apply("IsNaN", &[&values], &[]);
        let mut index = current.to_owned();
        for (side, condition) in [(1, is_greater), (2, is_missing)] {
            let flag = graph.cast_to_int(&condition);
            let offset = graph.with("Mul", &flag, Tensor::ints(vec![side * nodes.len() as i64]));
            index = graph.apply("Add", &[&index, &offset], &[]);
        }
        graph.look_up(successors, &index)
    });
    graph.look_up(Tensor::doubles(values).shaped(&[node_count, members[0].tree.width()]), &leaves)
}

/// Makes node `id` the start of a binary search for the branch of `split`. Returns its depth.
fn add_search(
    nodes: &mut Vec<ThresholdNode>,
    id: usize,
    split: &Split,
    first_child: usize,
    matrix: &Matrix<'_>,
) -> usize {
    let column = matrix.find_column(split.rule.feature as usize);
    let missing_child = first_child + split.rule.missing.branch().unwrap_or(0) as usize;
    let intervals = list_intervals(split, matrix);
    let mut stack = vec![(id, &intervals[..])];
    while let Some((id, intervals)) = stack.pop() {
        let (lower, upper) = intervals.split_at(intervals.len().div_ceil(2));
        let halves = [lower, if upper.is_empty() { lower } else { upper }];
        let [left, right] = halves.map(|half| match half {
            [(_, branch)] => first_child + branch,
            _ => {
                stack.push((nodes.len(), half));
                nodes.push(nodes[id]);
                nodes.len() - 1
            }
        });
        let threshold = lower[lower.len() - 1].0;
        nodes[id] = ThresholdNode { column, threshold, successors: [left, right, missing_child] };
    }
    (intervals.len() - 1).bit_width().max(1) as usize
}

/// Ascending inclusive upper bounds, each with the branch of the interval that it ends.
fn list_intervals(split: &Split, matrix: &Matrix<'_>) -> Vec<(f64, usize)> {
    let category_count = matrix.count_categories(split.rule.feature as usize);
    let (mut points, mut default_branch) = (Vec::new(), 0);
    for (branch, guard) in matrix.build_guards(split).branches.into_iter().enumerate() {
        let route_code = |code: u32| (encode_category(code) as f64, branch);
        points.extend(category_count.filter(|_| guard.missing).map(|c| route_code(c as u32)));
        match guard.values {
            Values::AtMost(threshold) => return vec![(threshold, 0), (f64::INFINITY, 1)],
            Values::Exactly(value) => points.push((value, branch)),
            Values::Levels(codes) => points.extend(codes.into_iter().map(route_code)),
            Values::Nothing => {}
            _ => default_branch = branch,
        }
    }
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut intervals = Vec::<(f64, usize)>::new();
    let mut extend_to = |bound: f64, branch: usize| match intervals.last_mut() {
        Some(last) if last.0 >= bound => {}
        Some(last) if last.1 == branch => last.0 = bound,
        _ => intervals.push((bound, branch)),
    };
    for (value, branch) in points {
        if value > f64::NEG_INFINITY {
            let previous = if category_count.is_some() { value - 1.0 } else { value.next_down() };
            extend_to(previous, default_branch);
        }
        extend_to(value, branch);
    }
    extend_to(f64::INFINITY, default_branch);
    intervals
}
