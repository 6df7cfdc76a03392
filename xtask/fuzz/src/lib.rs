//! What the fuzzers share: above all, what must hold for any model that a reader accepts.

use bosket_data::{Categories, Cell, Column, Frame};
use bosket_explain::{Shap, decision_path};
use bosket_export::{Sql, TextTree, TreeView, to_onnx};
use bosket_format::{from_bytes, from_json, to_bytes, to_json};
use bosket_model::{Model, Test};
use bosket_prune::{Risk, Sequence};

/// Enough for the layouts that only batches use.
const ROWS: usize = 70;

/// Keeps all work on the fuzzer's thread, so that an input always takes the same way.
pub fn stay_on_this_thread() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
}

/// Does all that a user can do with a model. An error is fine, and a panic is a finding.
pub fn exercise(model: &Model) {
    assert_eq!(&from_bytes(&to_bytes(model)).unwrap(), model);
    assert_eq!(&from_json(&to_json(model)).unwrap(), model);
    let rows = rows(model);
    predict(model, &rows);
    let few = rows.select(&[0, 1, 2]).unwrap();
    model.importances();
    let _ = Shap::new(model).map(|shap| shap.values(&few).unwrap());
    for tree in [0, model.members().len() - 1] {
        decision_path(model, tree, &few, 0).unwrap();
        let text = TextTree::new(model).tree(tree).unwrap();
        drop((text.to_string(), text.max_levels(2).max_depth(text.depth_within(5)).to_string()));
    }
    let view = TreeView::new(model);
    drop((view.to_rules(), view.to_dot(), view.max_leaves(3).to_svg(), view.to_html()));
    let sql = Sql::new().probabilities(model.base().len() > 1);
    drop((sql.query(model), to_onnx(model)));
    for sequence in
        [Risk::Impurity, Risk::Error].iter().flat_map(|&r| Sequence::from_model(model, r))
    {
        sequence.subtree(sequence.step_within_leaves(2));
        sequence.subtree(sequence.step_at_alpha(0.01));
    }
}

/// A batch and a single row must get the same answers.
fn predict(model: &Model, rows: &Frame<'_>) {
    model.apply(rows).unwrap();
    let answers = match model.predict(rows).unwrap().numbers() {
        Some(numbers) => numbers.to_vec(),
        None => model.predict_proba(rows).unwrap().into_iter().collect(),
    };
    let mut alone = model.base().to_vec();
    for (row, answer) in answers.chunks(alone.len()).enumerate().take(12) {
        let cells = Vec::from_iter(rows.columns().iter().map(|column| cell(column, row)));
        model.predict_row_into(&cells, &mut alone).unwrap();
        let is_same = |(a, b): (&f64, &f64)| a == b || (a.is_nan() && b.is_nan());
        assert!(alone.iter().zip(answer).all(is_same), "{alone:?} alone, {answer:?} in a batch");
    }
}

/// A value as a user would give it.
pub fn cell<'a>(column: &'a Column<'_>, row: usize) -> Cell<'a> {
    match (column, column.value(row)) {
        (_, gap) if gap.is_nan() => Cell::Missing,
        (Column::Categorical(text), code) => Cell::Level(&text.levels()[code as usize]),
        (_, number) => Cell::Number(number),
    }
}

/// Gaps, extremes, unseen levels, and the values that the trees test for.
fn rows(model: &Model) -> Frame<'static> {
    let mut numbers = vec![f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0];
    let nodes = model.members().iter().flat_map(|member| member.tree.nodes());
    for split in nodes.flat_map(|node| &node.split) {
        match &split.rule.test {
            Test::AtMost { threshold, .. } => numbers.extend([*threshold, threshold.next_up()]),
            Test::Among(values) => numbers.extend(values),
            _ => {}
        }
    }
    let columns = model.schema().features().iter().zip(1..).map(|(feature, stride)| {
        let places = |count: usize| (0..ROWS).map(move |row| (row * stride + row / 7) % count);
        let column: Column<'_> = match feature.levels() {
            None => Vec::from_iter(places(numbers.len()).map(|at| numbers[at])).into(),
            Some(levels) => {
                let known = levels.iter().map(|level| Some(level.as_str()));
                let all = Vec::from_iter([None, Some("unseen")].into_iter().chain(known));
                Categories::from_text(places(all.len()).map(|at| all[at])).into()
            }
        };
        (&feature.name, column)
    });
    Frame::new(columns).unwrap()
}
