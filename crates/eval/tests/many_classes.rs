//! Scoring many classes. The counting allocator needs a test program of its own.

use bosket_data::{Column, Dataset, Frame, Target};
use bosket_eval::{EvalError, Evaluation, Folds, cross_validate};
use bosket_model::{Missing, Model, Node, Rule, Split, Test, Tree};

const CLASS_COUNT: usize = 200;

fn build_dataset(row_count: usize) -> Dataset<'static> {
    let x = Column::from(Vec::from_iter((0..row_count).map(|row| (row % 7) as f64)));
    let target = Target::classes("y", (0..row_count).map(|row| (row + row % 7) % CLASS_COUNT));
    let weights = (0..row_count).map(|row| (row % 3) as f64);
    Dataset::new(Frame::new([("x", x)]).unwrap(), target).unwrap().with_weights(weights).unwrap()
}

fn build_stump(data: &Dataset<'_>) -> Result<Model, EvalError> {
    let rule = Rule { feature: 0, test: Test::at_most(2.5), missing: Missing::Heavier(0) };
    let split = Some(Split { rule, first_child: 1, children: 2 });
    let leaf = Node::leaf(1, 1.0, 0.0);
    let nodes = vec![Node { split, ..Node::leaf(2, 2.0, 0.0) }, leaf.clone(), leaf];
    let values = (1..=3).flat_map(|node| {
        let weights = (0..CLASS_COUNT).map(move |class| (class * node % 5) as f64);
        weights.map(|weight| weight / (2 * CLASS_COUNT) as f64)
    });
    Ok(Model::from_tree(data.schema(), Tree::new(nodes, values.collect()).unwrap()).unwrap())
}

#[test]
fn scores_by_blocks_equal_those_of_the_whole_probability_matrix() {
    let data = build_dataset(6000);
    let model = build_stump(&data).unwrap();
    let probabilities = model.predict_proba(&data).unwrap();
    let expected = Evaluation::from_outputs(&data, probabilities.view()).unwrap().scores();
    assert_eq!(Evaluation::new(&model, &data).unwrap().scores(), expected);
    assert_eq!(expected.len(), 9);
    for (metric, score) in expected {
        assert_eq!(Evaluation::score_model(&model, &data, metric), Ok(score));
    }
}

#[test]
fn memory_does_not_grow_with_rows_times_classes() {
    let data = build_dataset(30_000);
    // Only the allocations of the measuring thread are counted.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let allocations = pool.install(|| {
        allocation_counter::measure(|| {
            let model = build_stump(&data).unwrap();
            assert_eq!(Evaluation::new(&model, &data).unwrap().scores().len(), 9);
            let folds = Folds::plain(&data, 2, None).unwrap();
            assert_eq!(
                cross_validate(&data, &folds, build_stump).unwrap().pooled().scores().len(),
                9
            );
        })
    });
    let matrix_bytes = data.rows() * CLASS_COUNT * size_of::<f64>();
    assert!(allocations.bytes_max < matrix_bytes as u64 / 5, "{allocations:?}");
}
