use bosket_export::{Sql, TreeView};
use bosket_model::{Missing, Route, Test};

use crate::text::{chain, mixed};

#[test]
fn a_rule_has_one_condition_for_each_feature() {
    let groups = [(0, 0), (1, 1), (2, 1), (3, 1)].map(|(level, branch)| Route { level, branch });
    let model = chain([
        (0, Test::at_most(1.0), Missing::Learned(1), 2),
        (1, Test::Levels(groups.into()), Missing::Heavier(1), 2),
        (0, Test::at_most(3.0), Missing::Heavier(1), 2),
        (1, Test::Equals(3), Missing::Heavier(1), 2),
    ]);
    let rules = TreeView::new(&model).to_rules();
    let rules = Vec::from_iter(rules.split("\n\n"));
    let third = r#"Rule 3: support 50% (4 rows), confidence 100%
  if   1 < x <= 3
  and  town is Oslo, "Paris, TX", 北京, missing or unseen
  then y is no"#;
    let last = r#"Rule 5: support 50% (4 rows), confidence 75%
  if   x > 3 or missing
  and  town is Oslo, "Paris, TX", missing or unseen
  then y is yes
"#;
    assert_eq!([rules[2], rules[4]], [third, last]);
    assert!(TreeView::new(&chain([])).to_rules().ends_with("\n  always y is yes\n"));
}

#[test]
fn rules_name_gaps_and_exceptions() {
    assert!(
        TreeView::new(&mixed()).to_rules().contains("if   x is missing\n  and  town is Oslo\n")
    );
    let listed = chain([(0, Test::Among([1.5, 4.0].into()), Missing::Blend, 3)]);
    assert!(
        TreeView::new(&listed).to_rules().contains("if   x is not 1.5 or 4 (50% if missing)\n")
    );
}

#[test]
fn limits_fold_subtrees_and_count_their_leaves() {
    let model = mixed();
    let view = TreeView::new(&model);
    let cards = |view: TreeView<'_>| view.to_svg().matches("class=\"node\"").count();
    assert_eq!([0, 2, 3, 5, 6].map(|leaves| cards(view.max_leaves(leaves))), [3, 3, 5, 5, 9]);
    assert_eq!([0, 1, 2, 3].map(|depth| cards(view.max_depth(depth))), [1, 3, 5, 9]);
    assert!(view.max_depth(1).to_dot().contains(r"\n… 5 leaves"));
}

#[test]
fn dot_keeps_quotes_inside_labels_and_marks_the_missing_side() {
    let dot = TreeView::new(&mixed()).to_dot();
    assert!(dot.contains(r#"[label="town is \"Paris, TX\"\n→ no, 100% of 4","#), "{dot}");
    let is_marked = |edge| dot.lines().any(|line| line.contains(edge) && line.contains("missing"));
    assert_eq!(["0 -> 1 ", "0 -> 2 "].map(is_marked), [false, true]);
}

#[test]
fn every_format_of_a_chain_takes_linear_room_and_little_stack() {
    let write = || {
        let model =
            chain((0..20_000).map(|x| (0, Test::at_most(x.into()), Missing::Heavier(1), 2)));
        let view = TreeView::new(&model);
        #[cfg(feature = "onnx")]
        assert!(bosket_export::to_onnx(&model).unwrap().len() < 2 << 20);
        [
            view.to_rules(),
            view.to_svg(),
            view.to_dot(),
            view.to_html(),
            Sql::default().query(&model).unwrap(),
        ]
    };
    let texts = std::thread::Builder::new().stack_size(128 << 10).spawn(write).unwrap().join();
    assert!(texts.unwrap().iter().all(|text| text.len() < 3 << 20));
}
