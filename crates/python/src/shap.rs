//! A model, prepared once for SHAP values. Preparing takes longer than explaining a row.

use bosket::explain::Shap;
use numpy::{IntoPyArray, PyArray3};
use pyo3::prelude::*;
use self_cell::self_cell;

use crate::alignment::raise_warnings;
use crate::data::{Cells, Rows, with_input};
use crate::errors::{convert_explain_error, convert_predict_error};
use crate::model::Fitted;
use crate::threads::in_pool;

self_cell!(
    struct Prepared {
        owner: Py<Fitted>,
        #[covariant]
        dependent: Shap,
    }
);

#[pyclass(frozen, module = "bosket._core")]
pub struct Explainer(Prepared);

#[pymethods]
impl Explainer {
    #[new]
    fn new(py: Python<'_>, model: Py<Fitted>, n_jobs: Option<isize>) -> PyResult<Self> {
        Ok(Self(Prepared::try_new(model, |model| {
            let model = &model.get().0;
            in_pool(py, n_jobs, |_| Shap::new(model).map_err(convert_explain_error))
        })?))
    }

    /// The scores that the values add to.
    fn base(&self) -> &[f64] {
        self.0.borrow_dependent().base()
    }

    /// Indexed by row, feature and class.
    fn values<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'_>,
        n_jobs: Option<isize>,
    ) -> PyResult<Bound<'py, PyArray3<f64>>> {
        let shap = self.0.borrow_dependent();
        let model = &self.0.borrow_owner().get().0;
        let (values, report) = with_input!(rows, |x, _rows| in_pool(py, n_jobs, |caller| {
            let input = &x;
            let values = shap.values_until(input, &|| caller.progress.advance(0.0).is_err());
            let values = values.map_err(convert_explain_error)?;
            Ok((values, model.check_input(input).map_err(convert_predict_error)?))
        }))?;
        raise_warnings(py, report.format_warnings())?;
        Ok(values.into_pyarray(py))
    }
}
