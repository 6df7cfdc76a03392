//! Seeded multiway trees whose risks are whole numbers, so that ties are common and known exactly.

use bosket_data::{Categories, Column, Dataset, Frame, Target};
use bosket_model::{Missing, Node, Route, Rule, Split, Test, Tree};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

const FEATURES: u32 = 4;
const LEVELS: u32 = 4;

pub fn rng(seed: u64) -> impl Rng {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// A tree, and each node's impurity times its weight. A split may even raise that.
pub fn random(rng: &mut impl Rng, splits: usize, width: usize) -> (Tree, Vec<i64>) {
    let mut nodes = vec![Node::leaf(1, 1.0, 0.0)];
    for _ in 0..splits {
        let leaves = Vec::from_iter((0..nodes.len()).filter(|&n| nodes[n].split.is_none()));
        let children = rng.random_range(2..=3);
        let routes = (0..children).map(|level| Route { level, branch: level });
        let rule = Rule {
            feature: rng.random_range(0..FEATURES),
            test: Test::Levels(routes.collect()),
            missing: if rng.random() { Missing::Blend } else { Missing::Learned(1) },
        };
        let split = Split { rule, first_child: nodes.len() as u32, children };
        nodes[leaves[rng.random_range(0..leaves.len())]].split = Some(split);
        nodes.extend((0..children).map(|_| Node::leaf(1, rng.random_range(1..9).into(), 0.0)));
    }
    let mut risks = vec![0; nodes.len()];
    for index in (0..nodes.len()).rev() {
        let children = nodes[index].children();
        if !children.is_empty() {
            nodes[index].weight = nodes[children.clone()].iter().map(|child| child.weight).sum();
        }
        let least = if index == 0 { 1 } else { 0 };
        risks[index] = (risks[children].iter().sum::<i64>() + rng.random_range(-1..7)).max(least);
        nodes[index].impurity = risks[index] as f64 / nodes[index].weight;
    }
    let values = (0..nodes.len() * width).map(|_| rng.random()).collect();
    (Tree::new(nodes, values).unwrap(), risks)
}

pub fn scaled(tree: &Tree, impurity: f64, weight: f64) -> Tree {
    let scale =
        |n: &Node| Node { impurity: n.impurity * impurity, weight: n.weight * weight, ..n.clone() };
    Tree::new(tree.nodes().iter().map(scale).collect(), tree.values().to_vec()).unwrap()
}

/// Weighted rows with gaps, for a tree of that width.
pub fn rows(rng: &mut impl Rng, count: usize, width: usize) -> Dataset<'static> {
    let names = |count: usize| Vec::from_iter((0..count).map(|code| code.to_string()));
    let frame = Frame::new((0..FEATURES).map(|feature| {
        let codes = (0..count).map(|_| rng.random_range(0..=LEVELS).wrapping_sub(1));
        let column = Categories::from_codes(names(LEVELS as usize), codes.collect()).unwrap();
        (feature.to_string(), Column::from(column))
    }));
    let target = match width {
        1 => Target::numbers("y", (0..count).map(|_| rng.random::<f64>())),
        _ => Target::from_codes(
            "y",
            names(width),
            (0..count).map(|_| rng.random_range(0..width as u32)),
        ),
    };
    let weights = (0..count).map(|row| ((row + 1) % 4) as f64 * 0.3);
    Dataset::new(frame.unwrap(), target).unwrap().with_weights(weights).unwrap()
}
