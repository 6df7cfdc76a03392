//! Small random models with every kind of rule, and rows for them.

use bosket_data::{Column, Feature, Frame, Kind, Levels, Schema, Task};
use bosket_model::{Link, Member, Missing, Model, Node, Route, Rule, Split, Test, Tree};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

pub const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const NUMERIC: usize = 4;
const LEVELS: [&str; 3] = ["p", "q", "r"];

fn rule(random: &mut Random) -> (Rule, u32) {
    let feature = random.random_range(0..NAMES.len());
    let (test, children) = match (feature < NUMERIC, random.random_range(0..6)) {
        (true, 0) => (Test::Present, 2),
        (_, 1) => (Test::Among([0.0, 2.0].into()), 3),
        (true, _) => (Test::at_most(random.random_range(0..3).into()), 2),
        (false, 0 | 2) => (Test::Equals(random.random_range(0..3)), 2),
        (false, 3) => (Test::EachLevel, 3),
        _ => (
            Test::Levels([(0, 1), (2, 0)].map(|(level, branch)| Route { level, branch }).into()),
            2,
        ),
    };
    let missing = match random.random_range(0..=children) {
        branch if branch < children => Missing::Learned(branch),
        _ => Missing::Blend,
    };
    (Rule { feature: feature as u32, test, missing }, children)
}

fn tree(random: &mut Random, width: usize) -> Tree {
    let mut nodes = vec![Node::leaf(1, 1.0, 0.0)];
    for _ in 0..random.random_range(0..30) {
        let parent = random.random_range(nodes.len().saturating_sub(4)..nodes.len());
        let weight = nodes[parent].weight;
        if nodes[parent].split.is_some() || weight == 0.0 {
            continue;
        }
        let (rule, children) = rule(random);
        nodes[parent].split = Some(Split { rule, first_child: nodes.len() as u32, children });
        // Any child but the first may be empty.
        let parts =
            Vec::from_iter((0..children).map(|n| random.random_range(u32::from(n == 0)..5)));
        let unit = weight / f64::from(parts.iter().sum::<u32>());
        nodes.extend(parts.iter().map(|&part| Node::leaf(1, unit * f64::from(part), 0.0)));
    }
    let values = (0..nodes.len() * width).map(|_| random.random_range(-2..3).into()).collect();
    Tree::new(nodes, values).unwrap()
}

pub fn model_and_rows(seed: u64, rows: usize) -> (Model, Frame<'static>) {
    let random = &mut Random::seed_from_u64(seed);
    let levels = Kind::Categorical(Levels::new(LEVELS.map(String::from).into()).unwrap());
    let kind = |index| if index < NUMERIC { Kind::Numeric } else { levels.clone() };
    let features = NAMES.iter().enumerate().map(|(index, &name)| Feature::new(name, kind(index)));
    let task = Task::Classify(["x", "y", "z"].map(String::from).into());
    let members = [(3, 0), (1, 2), (2, 1)].map(|(width, first_output)| Member {
        tree: tree(random, width),
        weight: random.random_range(0.1..2.0),
        first_output,
    });
    let schema = Schema::new(features.collect(), "target", task).unwrap();
    let model = Model::new(schema, members.into(), vec![0.5, 0.0, -1.0], Link::Identity).unwrap();
    let columns = NAMES.iter().enumerate().map(|(index, &name)| {
        let picks = (0..rows).map(|_| random.random_range(0..5));
        let column = match index < NUMERIC {
            true => Vec::from_iter(picks.map(|n| [0.0, 1.0, 2.0, 3.0, f64::NAN][n])).into(),
            false => Column::categorical(picks.map(|n| ["p", "q", "r", "unseen"].get(n))),
        };
        (name, column)
    });
    (model, Frame::new(columns).unwrap())
}
