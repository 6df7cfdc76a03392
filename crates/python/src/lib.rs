//! `bosket._core`: translates arrays, settings, results and errors. Knows no default, range or
//! algorithm. `python/bosket/_core.pyi` has its Python signatures.

mod alignment;
mod data;
mod errors;
mod export;
mod fit;
mod labels;
mod model;
mod nodes;
mod shap;
mod shards;
mod threads;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pymodule]
mod _core {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::alignment::{check_text_column, find_columns, parse_text_column};
    #[pymodule_export]
    use crate::export::{to_onnx, to_sql, to_svg, to_text};
    #[pymodule_export]
    use crate::fit::{check, fit, fit_trees, join_trees, out_of_bag, parameters, pruning_path};
    #[pymodule_export]
    use crate::model::Fitted;
    #[pymodule_export]
    use crate::shap::Explainer;
    #[pymodule_export]
    use crate::shards::{Shards, census, deal, edges, first_deal, fit_shards, survey};

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}

/// A `ValueError` with the message of a Rust error.
fn invalid(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}
