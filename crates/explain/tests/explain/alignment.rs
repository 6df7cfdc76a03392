//! Explanations of rows whose names and precision differ from the schema's.

use bosket_data::{Column, Dataset, Feature, Frame, Kind, Schema, Target, Task};
use bosket_explain::{Permutation, Shap, decision_path};
use bosket_model::{Missing, Model, Node, Rule, Split, Test, Tree};

#[test]
fn explanations_align_rows_as_prediction_does() {
    let rule = Rule { feature: 0, test: Test::at_most(0.1), missing: Missing::Heavier(0) };
    let split = Some(Split { rule, first_child: 1, children: 2 });
    let leaf = Node::leaf(1, 1.0, 0.0);
    let nodes = vec![Node { split, ..Node::leaf(2, 2.0, 1.0) }, leaf.clone(), leaf];
    let schema = Schema::new(vec![Feature::new("dose", Kind::Numeric)], "y", Task::Regress);
    let tree = Tree::new(nodes, vec![1.0, 0.0, 2.0]).unwrap();
    let model = Model::from_tree(schema.unwrap(), tree).unwrap();
    let create_dataset = |name: &str, column: Column<'static>| {
        let target = Target::numbers("y", [0.0, 2.0].repeat(10));
        Dataset::new(Frame::new([(name, column)]).unwrap(), target).unwrap()
    };
    let exact = create_dataset("dose", [0.1, 0.2].repeat(10).into());
    let narrowed = create_dataset("Dose", [0.1_f32, 0.2].repeat(10).into());

    let turn = decision_path(&model, 0, &narrowed, 0).unwrap()[0];
    assert_eq!((turn.child, turn.value), (1, 0.1));
    assert_eq!(Shap::new(&model).unwrap().values(&narrowed).unwrap()[[0, 0, 0]], -1.0);
    let [expected, found] = [exact, narrowed]
        .map(|data| Permutation::new().importances(&model, &data).unwrap()[0].mean);
    assert!(expected > 0.0);
    assert_eq!(found, expected);
}
