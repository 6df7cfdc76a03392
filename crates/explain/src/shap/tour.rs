//! A tree as the list of steps that visit it depth first, with all that no row can change.

use std::ops::Range;

use bosket_model::{Member, Rule};

/// A rule, and its feature's place among those that the model uses.
pub(super) type Question<'a> = (&'a Rule, u32);

#[derive(Clone, Debug)]
pub(super) enum Kind<'a> {
    /// Down to an inner node.
    Enter(Question<'a>),
    /// Down to this leaf, and back.
    Visit(u32),
    /// Back from an inner node.
    Leave,
}

/// A move along the branch that leads to a node.
#[derive(Clone, Debug)]
pub(super) struct Step<'a> {
    pub kind: Kind<'a>,
    /// That of the node.
    pub depth: u32,
    /// The depth of the last branch above that tests the same feature, or 0.
    pub earlier: u32,
    /// The place of the branch's feature among those that the model uses.
    pub slot: u32,
    pub branch: u32,
    /// The node's share of its parent's weight.
    pub share: f64,
    /// Its part of [`Tour::live`].
    pub live: Range<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Tour<'a> {
    pub member: &'a Member,
    /// `None` if the root is a leaf.
    pub root: Option<Question<'a>>,
    pub steps: Vec<Step<'a>>,
    /// For each node, the classes for which some leaf below has a value. Deep nodes have few.
    pub live: Vec<u32>,
    pub depth: usize,
    /// How many points integrate the path with the most distinct features.
    pub points: usize,
    /// What the tree adds to the scores when nothing is known.
    pub mean: Vec<f64>,
}

impl<'a> Tour<'a> {
    /// `last_depth` is memory with a zero for each used feature, and is left so.
    pub fn new(member: &'a Member, used: &[usize], last_depth: &mut [u32]) -> Self {
        let (tree, nodes) = (&member.tree, member.tree.nodes());
        let question = |node: usize| {
            let rule = &nodes[node].split.as_ref()?.rule;
            Some((rule, used.partition_point(|&feature| feature < rule.feature as usize) as u32))
        };
        let (live, ranges) = live_classes(member);
        let (mut steps, mut mean) =
            (Vec::with_capacity(nodes.len() / 2 * 3), vec![0.0; tree.width()]);
        let mut add_leaf = |node, reach: f64| {
            let values = mean.iter_mut().zip(tree.value(node));
            values.for_each(|(mean, value)| *mean += member.weight * reach * value);
        };
        let (mut distinct, mut most_distinct) = (0_usize, 0);
        // Each open node with its feature, the children to come, its reach and the step back.
        let mut path = Vec::new();
        match question(0) {
            Some((_, slot)) => path.push((0, slot, nodes[0].children(), 1.0, None::<Step>)),
            None => add_leaf(0, 1.0),
        }
        while let Some((parent, slot, children, reach, _)) = path.last_mut() {
            let Some(node) = children.next() else {
                if let Some((.., Some(back))) = path.pop() {
                    last_depth[back.slot as usize] = back.earlier;
                    distinct -= usize::from(back.earlier == 0);
                    steps.push(back);
                }
                continue;
            };
            let share = nodes[node].weight / nodes[*parent].weight;
            let branch = (node - nodes[*parent].children().start) as u32;
            let (slot, reach) = (*slot, *reach * share);
            let (depth, earlier) = (path.len() as u32, last_depth[slot as usize]);
            let live = &ranges[node];
            let step =
                |kind| Step { kind, depth, earlier, slot, branch, share, live: live.clone() };
            most_distinct = most_distinct.max(distinct + usize::from(earlier == 0));
            match question(node) {
                Some(next) => {
                    steps.push(step(Kind::Enter(next)));
                    last_depth[slot as usize] = depth;
                    distinct += usize::from(earlier == 0);
                    let back = Some(step(Kind::Leave));
                    path.push((node, next.1, nodes[node].children(), reach, back));
                }
                None => {
                    steps.extend((!live.is_empty()).then(|| step(Kind::Visit(node as u32))));
                    add_leaf(node, reach);
                }
            }
        }
        let (depth, points) = (tree.depth(), most_distinct.div_ceil(2));
        Self { member, root: question(0), steps, live, depth, points, mean }
    }
}

fn live_classes(Member { tree, .. }: &Member) -> (Vec<u32>, Vec<Range<usize>>) {
    if tree.width() == 1 {
        return (vec![0], vec![0..1; tree.nodes().len()]);
    }
    let (mut live, mut own) = (Vec::new(), Vec::new());
    let mut ranges = vec![0..0; tree.nodes().len()];
    for (index, node) in tree.nodes().iter().enumerate().rev() {
        if node.split.is_none() {
            let values = (0..).zip(tree.value(index));
            own.extend(values.filter(|&(_, &value)| value != 0.0).map(|(class, _)| class));
        }
        node.children().for_each(|child| own.extend_from_slice(&live[ranges[child].clone()]));
        own.sort_unstable();
        own.dedup();
        ranges[index] = live.len()..live.len() + own.len();
        live.append(&mut own);
    }
    (live, ranges)
}
