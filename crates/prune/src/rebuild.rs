//! What is left of a tree after pruning, as a tree of its own.

use bosket_model::{Node, Tree};

/// The nodes that the root still leads to if only those that `is_split` keep their splits.
/// `values` has equally many for each node.
pub(crate) fn rebuild(nodes: &[Node], values: &[f64], is_split: impl Fn(usize) -> bool) -> Tree {
    let mut is_kept = vec![false; nodes.len()];
    is_kept[0] = true;
    for (index, node) in nodes.iter().enumerate() {
        if is_kept[index] && is_split(index) {
            is_kept[node.children()].fill(true);
        }
    }
    let kept = Vec::from_iter((0..nodes.len()).filter(|&index| is_kept[index]));
    let copy = |&index: &usize| {
        let mut split = is_split(index).then(|| nodes[index].split.clone()).flatten();
        if let Some(split) = &mut split {
            split.first_child = kept.partition_point(|&k| k < split.first_child as usize) as u32;
        }
        Node { split, ..nodes[index] }
    };
    let width = values.len() / nodes.len();
    let mut kept_values = Vec::with_capacity(kept.len() * width);
    kept.iter().for_each(|&index| kept_values.extend_from_slice(&values[index * width..][..width]));
    Tree::new(kept.iter().map(copy).collect(), kept_values).expect("the top of a tree is a tree")
}
