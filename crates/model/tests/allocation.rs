//! Predicting one row allocates nothing. The counting allocator needs a test program of its own.

use bosket_data::{Cell, Feature, Kind, Levels, Schema, Task};
use bosket_model::{Link, Member, Missing, Model, Node, Rule, Split, Test, Tree};

fn stump(feature: u32, test: Test, missing: Missing, width: usize) -> Member {
    let split = Some(Split { rule: Rule { feature, test, missing }, first_child: 1, children: 2 });
    let nodes = vec![
        Node { split, ..Node::leaf(2, 2.0, 1.0) },
        Node::leaf(1, 1.0, 0.0),
        Node::leaf(1, 1.0, 0.0),
    ];
    Member { tree: Tree::new(nodes, vec![0.5; 3 * width]).unwrap(), weight: 1.0, first_output: 0 }
}

#[test]
fn one_row_allocates_nothing() {
    let towns = Kind::Categorical(Levels::new(vec!["Ghent".into(), "Lille".into()]).unwrap());
    let features = vec![Feature::new("age", Kind::Numeric), Feature::new("town", towns)];
    let classes = Task::Classify(["no", "yes"].map(String::from).into());
    for (task, link, trees) in [
        (classes.clone(), Link::Identity, 1),
        (classes, Link::Softmax, 200),
        (Task::Regress, Link::Median, 200),
    ] {
        let width = task.outputs();
        let missing = if link == Link::Median { Missing::Heavier(0) } else { Missing::Blend };
        let pair = [
            stump(0, Test::at_most(1.0), missing, width),
            stump(1, Test::Equals(0), Missing::Learned(1), width),
        ];
        let members = pair.into_iter().cycle().take(trees).collect();
        let model = Model::new(
            Schema::new(features.clone(), "y", task).unwrap(),
            members,
            vec![0.0; width],
            link,
        )
        .unwrap();
        let used = allocation_counter::measure(|| {
            model.predict_row(&[Cell::Missing, Cell::Level("Lille")]).unwrap();
        });
        assert_eq!(used.count_total, 0);
    }
}
