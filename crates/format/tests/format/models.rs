//! Models to save.

use bosket_data::{DatePart, Derived, Feature, Kind, Layout, Levels, Notation, Schema, Task, Unit};
use bosket_model::{Link, Member, Missing, Model, Node, Notes, Route, Rule, Split, Test, Tree};

pub fn schema(task: Task) -> Schema {
    let levels = ["\n", "Paris, TX", "say \"hi\""].map(String::from).to_vec();
    let town = Feature::new("town", Kind::Categorical(Levels::new(levels).unwrap()));
    let month = Derived { column: "when".into(), part: DatePart::Month };
    let layout = Layout {
        columns: ["when", "town", "y"].map(String::from).into(),
        has_header: true,
        notations: [("when".into(), Notation::DayFirst)].into(),
        units: [("y".into(), Unit::Percent)].into(),
        with_remarks: ["when".into()].into(),
        century_start: Some(1930),
    };
    let features = vec![Feature::from_date("R&D <x>", month), town];
    Schema::new(features, "y", task).unwrap().with_layout(layout)
}

/// A model with every kind of test and every way to treat gaps, made of the given finite numbers.
pub fn varied(link: Link, mut number: impl FnMut() -> f64) -> Model {
    let classes = Task::Classify(["b", "a", "c"].map(String::from).into());
    let schema = schema(if link == Link::Softmax { classes } else { Task::Regress });
    let outputs = schema.task().outputs();
    let routes = [Route { level: 0, branch: 1 }, Route { level: 2, branch: 0 }];
    let tests = [
        (0, Test::AtMost { threshold: number(), margin: number().abs() }, 2),
        (0, Test::AtMost { threshold: f64::NEG_INFINITY, margin: f64::INFINITY }, 2),
        (0, Test::at_most(-0.0), 2),
        (0, Test::Present, 2),
        (1, Test::Equals(1), 2),
        (1, Test::Levels(routes.into()), 2),
        (1, Test::EachLevel, 3),
        (0, Test::Among([number(), f64::INFINITY].into()), 3),
        (1, Test::Among([0.0, 2.0].into()), 3),
    ];
    let gaps = [0, 1].into_iter().flat_map(|side| [Missing::Learned(side), Missing::Heavier(side)]);
    let members =
        Vec::from_iter(gaps.chain([Missing::Blend]).enumerate().map(|(place, missing)| {
            let mut nodes = vec![Node::leaf(9, 9.0, f64::INFINITY)];
            for (feature, test, children) in tests.clone() {
                let (rule, first_child) = (Rule { feature, test, missing }, nodes.len() as u32);
                let parent = nodes.last_mut().unwrap();
                parent.split = Some(Split { rule, first_child, children });
                parent.weight = parent.weight.max(f64::MIN_POSITIVE);
                nodes.extend((0..children).map(|rows| Node::leaf(rows, number().abs(), number())));
            }
            let first_output = place % outputs;
            let values = (0..nodes.len() * (outputs - first_output)).map(|_| number()).collect();
            let weight = Some(number()).filter(|&weight| weight != 0.0).unwrap_or(1.0);
            Member { tree: Tree::new(nodes, values).unwrap(), weight, first_output }
        }));
    let base = (0..outputs).map(|_| number()).collect();
    let notes = (Notes::default().with_score("loss", number()).with_text("why", "a\n\"b\""))
        .with_table("rounds", [("z", vec![number(), f64::INFINITY]), ("a", vec![0.0, number()])]);
    Model::new(schema, members, base, link).unwrap().with_notes(notes)
}

pub fn small() -> Model {
    let mut numbers = [0.1, 3.0, 0.0, -2.5, 1e-300].into_iter().cycle();
    varied(Link::Softmax, || numbers.next().unwrap())
}

/// A full regression tree with a leaf for each row, and numbers that use all 64 bits.
pub fn regression(rows: usize, left_share: fn(usize) -> usize) -> Model {
    let targets = Vec::from_iter((0..rows).map(|row| (row as f64).sin()));
    let (mut parts, mut nodes, mut values) = (vec![&targets[..]], Vec::new(), Vec::new());
    while let Some(&part) = parts.get(nodes.len()) {
        let weight = part.len() as f64;
        let mean = part.iter().sum::<f64>() / weight;
        let variance = part.iter().map(|y| (y - mean).powi(2)).sum::<f64>() / weight;
        let mut node = Node::leaf(part.len() as u32, weight, variance);
        if part.len() > 1 {
            let test = Test::AtMost { threshold: mean.exp(), margin: variance.sqrt() };
            let rule = Rule { feature: 0, test, missing: Missing::Heavier(1) };
            node.split = Some(Split { rule, first_child: parts.len() as u32, children: 2 });
            parts.extend(<[_; 2]>::from(part.split_at(left_share(part.len()))));
        }
        nodes.push(node);
        values.push(mean);
    }
    Model::from_tree(schema(Task::Regress), Tree::new(nodes, values).unwrap()).unwrap()
}
