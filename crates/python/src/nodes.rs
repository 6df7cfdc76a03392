//! A tree as the arrays of scikit-learn's `tree_`.

use bosket::model::{Node, Test, Tree};
use numpy::{PyArray1, PyArrayMethods, ToPyArray};
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// What a leaf has for a child, and for a feature or threshold.
const NO_CHILD: i64 = -1;
const NO_TEST: i64 = -2;

pub fn arrays<'py>(py: Python<'py>, tree: &Tree) -> PyResult<Bound<'py, PyDict>> {
    let (nodes, all) = (tree.nodes(), PyDict::new(py));
    let whole = |of: fn(&Node) -> i64| PyArray1::from_iter(py, nodes.iter().map(of));
    let real = |of: fn(&Node) -> f64| PyArray1::from_iter(py, nodes.iter().map(of));
    all.set_item("children_left", whole(|node| child(node.children().next())))?;
    all.set_item("children_right", whole(|node| child(node.children().next_back())))?;
    all.set_item(
        "feature",
        whole(|n| n.split.as_ref().map_or(NO_TEST, |s| s.rule.feature.into())),
    )?;
    all.set_item("threshold", real(threshold))?;
    all.set_item("impurity", real(|node| node.impurity))?;
    all.set_item("n_node_samples", whole(|node| node.rows.into()))?;
    all.set_item("weighted_n_node_samples", real(|node| node.weight))?;
    all.set_item("value", tree.values().to_pyarray(py).reshape([nodes.len(), 1, tree.width()])?)?;
    Ok(all)
}

fn child(node: Option<usize>) -> i64 {
    node.map_or(NO_CHILD, |node| node as i64)
}

fn threshold(node: &Node) -> f64 {
    match node.split.as_ref().map(|split| &split.rule.test) {
        None => NO_TEST as f64,
        Some(Test::AtMost { threshold, .. }) => *threshold,
        Some(Test::Present) => f64::INFINITY,
        Some(_) => f64::NAN,
    }
}
