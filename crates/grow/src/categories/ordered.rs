//! Turns thresholds on the ranks of ordered categories into sets of categories.

use std::ops::Range;

use bosket_data::memory::check_growth;
use bosket_model::{ModelError, Route, Test, Tree};

enum Step {
    Visit(usize),
    /// Sets the ranks of a feature that can reach the nodes visited next.
    Restrict(usize, Range<usize>),
}

/// Rewrites a tree that was grown on [`Dataset::to_ranked`](bosket_data::Dataset::to_ranked) for the
/// original columns. `feature_ranks` has each column's [`ranks`](bosket_data::Column::ranks).
///
/// A split lists every declared category that can reach it, whether or not training had a row of it.
pub fn route_ordered_categories<'a>(
    tree: Tree,
    feature_ranks: impl Iterator<Item = Option<&'a [u32]>> + Clone,
) -> Result<Tree, ModelError> {
    if feature_ranks.clone().all(|ranks| ranks.is_none()) {
        return Ok(tree);
    }
    let codes_by_rank = Vec::from_iter(feature_ranks.map(|ranks| ranks.map(invert_permutation)));
    let mut reachable =
        Vec::from_iter(codes_by_rank.iter().map(|codes| 0..codes.as_ref().map_or(0, Vec::len)));
    let (mut nodes, values) = tree.into_parts();
    let mut stack = vec![Step::Visit(0)];
    while let Some(step) = stack.pop() {
        let node = match step {
            Step::Visit(index) => &mut nodes[index],
            Step::Restrict(feature, ranks) => {
                reachable[feature] = ranks;
                continue;
            }
        };
        let children = node.children();
        let Some(rule) = node.split.as_mut().map(|split| &mut split.rule) else { continue };
        let feature = rule.feature as usize;
        let Some(codes) = &codes_by_rank[feature] else {
            stack.extend(children.map(Step::Visit));
            continue;
        };
        let ranks = reachable[feature].clone();
        let left_count = ranks.clone().filter(|&rank| rule.branch(rank as f64) == Some(0)).count();
        let boundary = ranks.start + left_count;
        check_growth(ranks.len() * size_of::<Route>())?;
        let route = |rank: usize| Route { level: codes[rank], branch: u32::from(rank >= boundary) };
        let mut routes: Box<[Route]> = ranks.clone().map(route).collect();
        routes.sort_unstable();
        rule.test = Test::Levels(routes);
        stack.extend([
            Step::Restrict(feature, ranks.clone()),
            Step::Visit(children.start),
            Step::Restrict(feature, ranks.start..boundary),
            Step::Visit(children.start + 1),
            Step::Restrict(feature, boundary..ranks.end),
        ]);
    }
    Tree::new(nodes, values)
}

fn invert_permutation(ranks: &[u32]) -> Vec<u32> {
    let mut codes = vec![0; ranks.len()];
    (0..).zip(ranks).for_each(|(code, &rank)| codes[rank as usize] = code);
    codes
}
