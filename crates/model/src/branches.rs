//! One step of a row down a tree, for walks that keep more than the leaves.

use crate::Tree;

impl Tree {
    /// The children of a node that a row goes on to, each with its share of what reached the node:
    /// one child and 1, unless the rule blends. There are none for a leaf, or if there is no such
    /// node. `value_of` is as for [`Self::walk`].
    pub fn branches(
        &self,
        node: usize,
        value_of: impl FnOnce(usize) -> f64,
    ) -> impl DoubleEndedIterator<Item = (usize, f64)> {
        let nodes = self.nodes();
        let step = nodes.get(node).and_then(|node| {
            let split = node.split.as_ref()?;
            let branch = split.rule.branch(value_of(split.rule.feature as usize));
            Some(match branch.and_then(|branch| node.children().nth(branch as usize)) {
                Some(child) => (child..child + 1, None),
                None => (node.children(), Some(node.weight)),
            })
        });
        let (children, blended) = step.unwrap_or_default();
        let share = move |child: usize| blended.map_or(1.0, |whole| nodes[child].weight / whole);
        children.map(move |child| (child, share(child))).filter(|&(_, share)| share > 0.0)
    }
}
