use bosket_data::{DatePart, Derived, Feature, Kind, Levels, Schema, Task};
use bosket_export::terminal::inert;
use bosket_export::{ExportError, TextTree, Wording};
use bosket_model::{Missing, Model, Node, Route, Rule, Split, Test, Tree};

fn schema() -> Schema {
    let levels = Levels::new(["Bern", "Oslo", "Paris, TX", "北京"].map(String::from).to_vec());
    let town = Feature::new("town", Kind::Categorical(levels.unwrap()));
    let classes = Task::Classify(["no", "yes"].map(String::from).into());
    Schema::new(vec![Feature::new("x", Kind::Numeric), town], "y", classes).unwrap()
}

/// A tree in which each split divides the last child of the one before.
pub fn chain(splits: impl IntoIterator<Item = (u32, Test, Missing, u32)>) -> Model {
    let mut nodes = vec![Node::leaf(8, 8.0, 0.0)];
    for (feature, test, missing, children) in splits {
        let (rule, first_child) = (Rule { feature, test, missing }, nodes.len() as u32);
        nodes.last_mut().unwrap().split = Some(Split { rule, first_child, children });
        nodes.extend((0..children).map(|_| Node::leaf(4, 4.0, 0.0)));
    }
    let values = [0.25, 0.75, 1.0, 0.0].into_iter().cycle().take(2 * nodes.len()).collect();
    Model::from_tree(schema(), Tree::new(nodes, values).unwrap()).unwrap()
}

pub fn mixed() -> Model {
    chain([
        (0, Test::Present, Missing::Learned(1), 2),
        (1, Test::Equals(0), Missing::Learned(0), 2),
        (1, Test::EachLevel, Missing::Blend, 4),
    ])
}

#[test]
fn parts_of_dates_are_dates_and_names() {
    let cases = [
        (DatePart::Day, 18_335.5, ["t <= 2020-03-14", "t > 2020-03-14"]),
        (DatePart::Day, -0.5, ["t <= 1969-12-31", "t > 1969-12-31"]),
        (DatePart::Timestamp, 90e6, ["t <= 1970-01-01 00:01:30", "t > 1970-01-01 00:01:30"]),
        (DatePart::Weekday, 6.5, ["t is Monday to Saturday", "t is Sunday"]),
        (DatePart::Month, 3.0, ["t is January to March", "t is April to December"]),
        (DatePart::Hour, 8.5, ["t is 0 to 8", "t is 9 to 23"]),
        (DatePart::Month, 40.0, ["t <= 40", "t > 40"]),
    ];
    for (part, threshold, expected) in cases {
        let feature = Feature::from_date("t", Derived { column: "when".into(), part });
        let schema = Schema::new(vec![feature], "y", Task::Regress).unwrap();
        let rule = Rule { feature: 0, test: Test::at_most(threshold), missing: Missing::Blend };
        assert_eq!(Wording::new(&schema).conditions(&rule, 2), expected);
    }
}

#[test]
fn every_branch_has_a_line() {
    let expected = r#"x is not missing                    → no    100% of 4
x is missing
├─ town is Bern, missing or unseen  → no    100% of 4
└─ town is Oslo, "Paris, TX" or 北京
   ├─ town matches no value         → no    100% of 4
   ├─ town is Oslo                  → yes    75% of 4
   ├─ town is "Paris, TX"           → no    100% of 4
   └─ town is 北京                  → yes    75% of 4
A missing or unseen value meets no condition, and follows each branch by its fraction of the weight.
"#;
    assert_eq!(TextTree::new(&mixed()).to_string(), expected);
    assert_eq!(TextTree::new(&chain([])).to_string(), "all rows  → yes    75% of 8\n");
}

#[test]
fn a_depth_limit_folds_the_rest() {
    let model = mixed();
    let text = TextTree::new(&model);
    assert!(text.max_depth(1).to_string().contains("→ yes    75% of 4  … 5 leaves\n"));
    assert_eq!([0, 3, 4, 7, 8, 99].map(|lines| text.depth_within(lines)), [1, 1, 2, 2, 3, 3]);
    assert_eq!(text.tree(1).unwrap_err(), ExportError::NoSuchTree { tree: 1, trees: 1 });
}

#[test]
fn groups_of_levels_are_listed_or_counted() {
    let schema = schema();
    let test = Test::Levels((0..4).map(|level| Route { level, branch: 0 }).collect());
    let rule = Rule { feature: 1, test, missing: Missing::Learned(1) };
    let all = [r#"town is Bern, Oslo, "Paris, TX" or 北京"#, "town is missing or unseen"];
    assert_eq!(Wording::new(&schema).conditions(&rule, 2), all);
    let few = Wording::new(&schema).max_levels(2).conditions(&rule, 2);
    assert_eq!(few[0], "town is Bern, Oslo or 2 others");
}

#[test]
fn only_active_characters_are_spelled_out() {
    assert_eq!(inert("a\nb\u{1b}[2J\u{9b}\u{202e}"), r"a\nb\u{1b}[2J\u{9b}\u{202e}");
    let ordinary = "R&D <x> O'Hara\\ \"hi\" é שלום 👩\u{200d}🔬";
    assert_eq!(inert(ordinary), ordinary);
}

#[test]
fn a_chain_takes_linear_room_and_little_stack() {
    let show = || {
        let splits = (0..20_000).map(|x| (0, Test::at_most(x.into()), Missing::Heavier(1), 2));
        TextTree::new(&chain(splits)).to_string()
    };
    let text =
        std::thread::Builder::new().stack_size(128 << 10).spawn(show).unwrap().join().unwrap();
    assert_eq!(text.lines().count(), 40_000);
    assert!(text.lines().all(|line| line.chars().count() < 130));
    assert!(text.lines().last().unwrap().starts_with("[depth 20000]"));
}

#[test]
fn listed_values_have_a_branch_each_and_shared_rows_count_in_part() {
    let rule = Rule { feature: 0, test: Test::Among([1.5, 4.0].into()), missing: Missing::Blend };
    let split = Some(Split { rule, first_child: 1, children: 3 });
    let leaves =
        [(3, 2.25), (7, 6.75), (0, 0.0)].map(|(rows, weight)| Node::leaf(rows, weight, 0.0));
    let nodes = [Node { split, ..Node::leaf(9, 9.0, 0.0) }].into_iter().chain(leaves).collect();
    let tree = Tree::new(nodes, vec![0.25, 0.75, 1.0, 0.0, 0.0, 1.0, 0.25, 0.75]).unwrap();
    let expected = "x is 1.5           → no    100% of 2.2
x is 4             → yes   100% of 6.8
x is not 1.5 or 4  → yes   0 rows
A missing or unseen value meets no condition, and follows each branch by its fraction of the weight.
";
    assert_eq!(TextTree::new(&Model::from_tree(schema(), tree).unwrap()).to_string(), expected);
}
