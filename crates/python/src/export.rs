//! A model as text, a picture, SQL or ONNX.

use bosket::export::{self, Sql, TextTree, TreeView};
use pyo3::prelude::*;

use crate::invalid;
use crate::model::{Fitted, run_on_model};

#[pyfunction]
pub fn to_text(
    model: &Bound<'_, Fitted>,
    tree: usize,
    max_depth: Option<usize>,
) -> PyResult<String> {
    run_on_model(model, move |model| {
        let text = TextTree::new(model).tree(tree).map_err(invalid)?;
        Ok(max_depth.map_or(text, |depth| text.max_depth(depth)).to_string())
    })
}

#[pyfunction]
pub fn to_svg(
    model: &Bound<'_, Fitted>,
    tree: usize,
    max_depth: Option<usize>,
) -> PyResult<String> {
    run_on_model(model, move |model| {
        let view = TreeView::new(model).tree(tree).map_err(invalid)?;
        Ok(max_depth.map_or(view, |depth| view.max_depth(depth)).to_svg())
    })
}

#[pyfunction]
pub fn to_sql(
    model: &Bound<'_, Fitted>,
    table: Option<String>,
    schema: Option<String>,
    keep: Vec<String>,
    probabilities: bool,
) -> PyResult<String> {
    let table = table.unwrap_or(Sql::default().table);
    let sql = Sql::new().table(table).schema(schema).keep(keep).probabilities(probabilities);
    run_on_model(model, move |model| sql.query(model).map_err(invalid))
}

#[pyfunction]
pub fn to_onnx(model: &Bound<'_, Fitted>, float32: bool) -> PyResult<Vec<u8>> {
    let encode_model = if float32 { export::to_onnx_f32 } else { export::to_onnx };
    run_on_model(model, move |model| encode_model(model).map_err(invalid))
}
