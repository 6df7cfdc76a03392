//! The printed conditions route every row as the model does.

use bosket::data::{DatePart, Derived, Feature};
use bosket::export::terminal::inert;
use bosket::export::{TextTree, TreeView};
use bosket::model::{Missing, Node, Route, Rule, Split, Test, Tree};
use bosket::{Cart, CategoricalSplit, Column, Dataset, Frame, Model, NamedLearner, Target};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::rule_parser::{Condition, assert_rules_agree};

/// Categories that resemble the keywords and punctuation of a condition.
const TOWNS: [&str; 14] = [
    "Bern",
    "Paris, TX",
    "missing",
    "unseen",
    "not Bern",
    "a or b",
    "or",
    "known",
    "in group 1",
    "\"quoted\" \\n",
    "two\nlines\u{1b}",
    "x (50% if missing or unseen)",
    "Lyon (FR)",
    "",
];
const TOWN_FEATURE: usize = 2;
const STORE_FEATURE: usize = 3;
const STORE_COUNT: usize = 200;
const DATE_PARTS: [DatePart; 5] =
    [DatePart::Day, DatePart::Weekday, DatePart::Month, DatePart::Hour, DatePart::Timestamp];

/// Two numbers, a town, a store and the parts of a date. A category is an index, which is unseen
/// from its feature's category count on.
type Row = [f64; 9];

fn generate_row(random: &mut Random, missing_probability: f64) -> Row {
    let timestamp = random.random_range(-2_000_000_000_000_000_i64..2_000_000_000_000_000) as f64;
    let mut row = [0.0; 9];
    row[0] = f64::from(random.random_range(-20..20)) / 7.0;
    row[1] = f64::from(random.random_range(0..9)) * 1e-9;
    row[TOWN_FEATURE] = random.random_range(0..TOWNS.len()) as f64;
    row[STORE_FEATURE] = random.random_range(0..STORE_COUNT) as f64;
    row[4..].copy_from_slice(&DATE_PARTS.map(|part| part.extract(timestamp)));
    row.map(|value| if random.random_bool(missing_probability) { f64::NAN } else { value })
}

fn build_frame(rows: &[Row]) -> Frame<'static> {
    let numbers = |feature: usize| Column::from(Vec::from_iter(rows.iter().map(|r| r[feature])));
    let indices = |feature: usize| {
        rows.iter().map(move |row| (!row[feature].is_nan()).then_some(row[feature] as usize))
    };
    let towns = indices(TOWN_FEATURE).map(|index| Some(*TOWNS.get(index?).unwrap_or(&"Zagreb")));
    let stores = indices(STORE_FEATURE).map(|index| Some(format!("s{}", index?)));
    let mut columns = vec![
        ("x".to_owned(), numbers(0), None),
        ("x <= y".to_owned(), numbers(1), None),
        ("home\ttown".to_owned(), Column::categorical(towns), None),
        ("store".to_owned(), Column::categorical(stores), None),
    ];
    for (feature, part) in (4..).zip(DATE_PARTS) {
        let derived = Derived { column: "when".into(), part };
        columns.push((format!("when {part:?}"), numbers(feature), Some(derived)));
    }
    Frame::with_origins(columns).unwrap()
}

/// The values at and on both sides of a threshold. Date parts are integers within their range.
fn list_adjacent_values(feature: &Feature, threshold: f64) -> Vec<f64> {
    let range = match feature.derived.as_ref().map(|derived| derived.part) {
        None => return vec![threshold.next_down(), threshold, threshold.next_up()],
        Some(DatePart::Weekday) => 1.0..=7.0,
        Some(DatePart::Month) => 1.0..=12.0,
        Some(DatePart::Hour) => 0.0..=23.0,
        Some(_) => f64::MIN..=f64::MAX,
    };
    let values = [-1.0, 0.0, 1.0].map(|offset| threshold.floor() + offset);
    values.into_iter().filter(|value| range.contains(value)).collect()
}

/// The row as [`Rule::branch`] takes it.
fn encode_rows(model: &Model, rows: &[Row]) -> Vec<Row> {
    let encode = |feature: usize, index: f64| {
        let name = match feature {
            _ if index.is_nan() => return index,
            TOWN_FEATURE => TOWNS.get(index as usize).unwrap_or(&"Zagreb").to_string(),
            STORE_FEATURE => format!("s{index}"),
            _ => return index,
        };
        model.schema().features()[feature].levels().unwrap().code(&name).map_or(f64::NAN, f64::from)
    };
    rows.iter().map(|row| std::array::from_fn(|feature| encode(feature, row[feature]))).collect()
}

/// For each split, a row that reaches it with the tested value replaced by each boundary case.
fn generate_probes(model: &Model, training_rows: &[Row], random: &mut Random) -> Vec<Row> {
    let (tree, features) = (model.tree(), model.schema().features());
    let mut probes = Vec::from_iter((0..60).map(|_| generate_row(random, 0.15)));
    let seed_rows = [training_rows, &probes].concat();
    let mut is_probed = vec![false; tree.nodes().len()];
    for (row, values) in seed_rows.iter().zip(encode_rows(model, &seed_rows)) {
        let mut stack = vec![0];
        while let Some(node) = stack.pop() {
            stack.extend(tree.branches(node, |feature| values[feature]).map(|(child, _)| child));
            let Some(Split { rule, .. }) = &tree.nodes()[node].split else { continue };
            if std::mem::replace(&mut is_probed[node], true) {
                continue;
            }
            let feature = rule.feature as usize;
            let replacements = match (&rule.test, feature) {
                (_, TOWN_FEATURE) => Vec::from_iter((0..=TOWNS.len()).map(|town| town as f64)),
                (_, STORE_FEATURE) => {
                    let stores = (0..6).map(|_| random.random_range(0..STORE_COUNT));
                    stores.chain([STORE_COUNT]).map(|store| store as f64).collect()
                }
                (Test::AtMost { threshold, .. }, _) => {
                    list_adjacent_values(&features[feature], *threshold)
                }
                (Test::Among(listed), _) => list_adjacent_values(&features[feature], listed[0]),
                _ => Vec::new(),
            };
            for replacement in replacements.into_iter().chain([f64::NAN]) {
                probes.push(*row);
                probes.last_mut().unwrap()[feature] = replacement;
            }
        }
    }
    probes
}

/// Checks that the text has each branch's condition, and that a row which has not been blended
/// meets only the condition of the branch that it takes.
fn assert_branches_agree(model: &Model, rows: &[Row]) {
    let (nodes, text) = (model.tree().nodes(), TextTree::new(model).to_string());
    let printed = TreeView::new(model).format_conditions(&Vec::from_iter(0..nodes.len()));
    let conditions = Vec::from_iter(printed.iter().map(|condition| {
        let condition = inert(condition.as_ref()?);
        assert!(text.contains(&*condition), "{condition} is not in:\n{text}");
        Some(Condition::parse(&condition, model.schema()))
    }));
    for values in encode_rows(model, rows) {
        let mut node = 0;
        while let Some(Split { rule, first_child, .. }) = &nodes[node].split {
            let value = values[rule.feature as usize];
            let Some(branch) = rule.branch(value) else { break };
            let passes =
                |&child: &usize| conditions[child].as_ref().unwrap().evaluate(value, &[]) > 0.0;
            let passing_children = Vec::from_iter(nodes[node].children().filter(passes));
            node = (first_child + branch) as usize;
            assert_eq!(passing_children, [node], "{values:?} in:\n{text}");
        }
    }
}

fn assert_printed_conditions_agree(model: &Model, training_rows: &[Row], random: &mut Random) {
    let probes = generate_probes(model, training_rows, random);
    assert_rules_agree(model, &build_frame(&probes));
    assert_branches_agree(model, &probes);
}

#[test]
fn printed_conditions_of_every_single_tree_learner_agree_with_predict() {
    let configurations: [(&str, &[(&str, &str)]); 8] = [
        ("cart", &[]),
        ("cart", &[("category_smoothing", "false")]),
        ("cart", &[("criterion", "squared_error"), ("max_leaf_nodes", "40")]),
        ("cart", &[("categorical_split", "one_vs_rest"), ("class_weight", "balanced")]),
        ("cart", &[("threshold", "observed"), ("prune", "cv")]),
        ("id3", &[("max_values", "300"), ("max_depth", "2"), ("category_smoothing", "false")]),
        ("c45", &[]),
        ("c45", &[("error_pruning", "false"), ("class_weight", "balanced")]),
    ];
    for seed in 0..4 {
        let random = &mut Random::seed_from_u64(seed);
        let missing_probability = [0.0, 0.1][seed as usize % 2];
        let mut rows = Vec::from_iter((0..160).map(|_| generate_row(random, missing_probability)));
        // With few stores, the other features are split too.
        let store_count = [STORE_COUNT as f64, 4.0][seed as usize / 2];
        rows.iter_mut().for_each(|row| row[STORE_FEATURE] %= store_count);
        let signals = Vec::from_iter(rows.iter().map(|row| {
            let terms =
                [row[0], row[1] * 3e8, row[2] % 3.0, row[3] % 2.0, row[5] / 3.0, row[8] / 2e15];
            terms.into_iter().map(|term| if term.is_nan() { 2.0 } else { term }).sum::<f64>()
        }));
        for (learner_name, parameters) in configurations {
            let mut learner = NamedLearner::find(learner_name).unwrap().create();
            for (name, value) in parameters {
                learner.set_parameter(name, value).unwrap();
            }
            let target = match parameters.contains(&("criterion", "squared_error")) {
                true => Target::numbers("y", &signals),
                false => {
                    Target::classes("y", signals.iter().map(|s| TOWNS[(s / 2.0) as usize % 3]))
                }
            };
            let model = learner.fit(&Dataset::new(build_frame(&rows), target).unwrap()).unwrap();
            assert_printed_conditions_agree(&model, &rows, random);
        }
    }
}

/// A split of any kind that the model format allows, and its number of branches.
fn generate_rule(features: &[Feature], random: &mut Random) -> (Rule, u32) {
    let feature = *[0, 0, 2, 3, 3, 3, 4, 5, 7, 8].choose(random).unwrap();
    let category_count = features[feature].levels().map(|categories| categories.len() as u32);
    let number = generate_row(random, 0.0)[feature];
    let (test, branch_count) = match (category_count, random.random_range(0..6)) {
        (None, 0) => (Test::Present, 2),
        (None, 1) => (Test::Among([number].into()), 2),
        (None, _) => (Test::at_most(number + f64::from(random.random_range(0..2)) / 2.0), 2),
        (Some(count), 0) => (Test::Equals(random.random_range(0..count)), 2),
        (Some(count), 1) if count < 20 => (Test::EachLevel, count),
        (Some(_), 2) => (Test::Among([1.0, 3.0].into()), 3),
        (Some(count), _) => {
            let density = *[0.05, 0.4, 1.0].choose(random).unwrap();
            let routes = (0..count).filter_map(|level| {
                let branch = random.random_range(0..2);
                random.random_bool(density).then_some(Route { level, branch })
            });
            (Test::Levels(routes.collect()), 2)
        }
    };
    let branch = random.random_range(0..branch_count);
    let missing = [Missing::Learned(branch), Missing::Heavier(branch), Missing::Blend];
    (
        Rule { feature: feature as u32, test, missing: *missing.choose(random).unwrap() },
        branch_count,
    )
}

#[test]
fn printed_conditions_of_arbitrary_trees_agree_with_predict() {
    let mut all_rules = String::new();
    for seed in 0..40 {
        let random = &mut Random::seed_from_u64(seed);
        let rows = Vec::from_iter((0..STORE_COUNT).map(|index| {
            let mut row = generate_row(random, 0.0);
            (row[TOWN_FEATURE], row[STORE_FEATURE]) = ((index % TOWNS.len()) as f64, index as f64);
            row
        }));
        let target = Target::classes("y", (0..STORE_COUNT).map(|row| row % 2));
        let schema = Dataset::new(build_frame(&rows), target).unwrap().schema();
        let mut nodes = vec![Node::leaf(1, 1.0, 0.0)];
        for _ in 0..20 {
            let leaves = Vec::from_iter((0..nodes.len()).filter(|&n| nodes[n].split.is_none()));
            let (&parent, first_child) = (leaves.choose(random).unwrap(), nodes.len() as u32);
            let (rule, children) = generate_rule(schema.features(), random);
            nodes[parent].split = Some(Split { rule, first_child, children });
            let unit = nodes[parent].weight / f64::from(children * (children + 1) / 2);
            nodes.extend((1..=children).map(|child| Node::leaf(1, f64::from(child) * unit, 0.0)));
        }
        let values = nodes.iter().map(|_| random.random::<f64>()).flat_map(|p| [p, 1.0 - p]);
        let values = Vec::from_iter(values);
        let model = Model::from_tree(schema, Tree::new(nodes, values).unwrap()).unwrap();
        assert_printed_conditions_agree(&model, &rows, random);
        all_rules += &TreeView::new(&model).to_rules();
    }
    for form in
        ["is in group 1 but not", "is known but not", "% if not ", "matches no value", " to "]
    {
        assert!(all_rules.contains(form), "no generated rule has {form:?}");
    }
}

#[test]
fn a_branch_lists_the_same_categories_in_the_tree_and_in_the_rules() {
    // Grades `c` and `d` occur only where x is 1, so the split on the grade has no rows of them.
    let x = Column::from(vec![0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
    let grades = Column::categorical(["a", "a", "b", "a", "a", "b", "c", "d"].map(Some));
    let frame = Frame::new([("x", x), ("grade", grades)]).unwrap();
    let target = Target::classes("y", [0, 0, 1, 2, 2, 2, 2, 2]);
    let model = Cart::new().fit(&Dataset::new(frame, target).unwrap()).unwrap();
    let (text, view) = (TextTree::new(&model).to_string(), TreeView::new(&model));
    for output in [text, view.to_rules(), view.to_svg(), view.to_html()] {
        assert!(output.contains("grade is a, c, d, missing or unseen"), "{output}");
    }
}

#[test]
fn text_and_rules_grow_linearly_with_the_category_count() {
    let measure_output = |category_count: usize, categorical_split| {
        let rows = 0..2 * category_count;
        let codes = Column::categorical(rows.clone().map(|row| Some(format!("c{:05}", row / 2))));
        let x = Vec::from_iter(rows.clone().map(|row| (row * 7919 % 10_007) as f64));
        let targets = rows.map(|row| (row / 2 % 2 * 1_000_000) as f64 + x[row].powi(2) / 1e4);
        let target = Target::numbers("y", Vec::from_iter(targets));
        let frame = Frame::new([("code", codes), ("x", x.into())]).unwrap();
        let data = Dataset::new(frame, target).unwrap();
        let model = Cart::new()
            .category_smoothing(false)
            .categorical_split(categorical_split)
            .fit(&data)
            .unwrap();
        [TextTree::new(&model).to_string().len(), TreeView::new(&model).to_rules().len()]
    };
    for split in [CategoricalSplit::Subset, CategoricalSplit::OneVsRest] {
        let (small, large) = (measure_output(400, split), measure_output(1600, split));
        // Four times the categories would give 16 times the output if it were quadratic.
        assert!(large[0] < 6 * small[0] && large[1] < 6 * small[1], "{small:?}, {large:?}");
    }
}
