//! Learners by name, with settings as text.

use bosket::{Cart, Forest, Learner, NamedLearner, Parameters};
use numpy::{PyArray2, ToPyArray};
use pyo3::prelude::*;

use crate::data::Data;
use crate::errors::convert_fit_error;
use crate::invalid;
use crate::model::Fitted;
use crate::threads::{here, in_pool};

/// The name and value of each parameter that is not left at its default.
pub type Settings = Vec<(String, String)>;

pub fn configured<L: Parameters>(settings: &Settings) -> PyResult<L> {
    let mut learner = L::default();
    settings.iter().try_for_each(|(name, text)| learner.set(name, text)).map_err(invalid)?;
    Ok(learner)
}

fn named(name: &str, settings: &Settings) -> PyResult<Box<dyn Learner>> {
    let unknown = || invalid(format!("there is no learner `{name}`"));
    let mut learner = NamedLearner::find(name).ok_or_else(unknown)?.create();
    for (name, text) in settings {
        learner.set_parameter(name, text).map_err(invalid)?;
    }
    Ok(learner)
}

/// The name, default, values and meaning of each of a learner's parameters.
#[pyfunction]
pub fn parameters(learner: &str) -> PyResult<Vec<(&'static str, String, String, &'static str)>> {
    let all = named(learner, &Settings::new())?.parameters();
    Ok(all.iter().map(|one| (one.name, one.default_text(), one.expected(), one.help)).collect())
}

/// Raises if a setting is out of range.
#[pyfunction]
pub fn check(learner: &str, settings: Settings) -> PyResult<()> {
    named(learner, &settings).map(drop)
}

#[pyfunction]
pub fn fit(
    py: Python<'_>,
    learner: &str,
    settings: Settings,
    data: Data<'_>,
    n_jobs: Option<isize>,
) -> PyResult<Fitted> {
    let (learner, data) = (named(learner, &settings)?, data.dataset()?);
    in_pool(py, n_jobs, |caller| {
        learner.fit_watched(&data, caller.progress).map_err(convert_fit_error)
    })
    .map(Fitted)
}

/// The alphas of a CART's subtrees, and their risks.
#[pyfunction]
pub fn pruning_path(
    py: Python<'_>,
    settings: Settings,
    data: Data<'_>,
    n_jobs: Option<isize>,
) -> PyResult<(Vec<f64>, Vec<f64>)> {
    let (cart, data) = (configured::<Cart>(&settings)?, data.dataset()?);
    let steps = in_pool(py, n_jobs, |caller| {
        cart.pruning_path_with_progress(&data, caller.progress).map_err(convert_fit_error)
    })?;
    Ok(steps.iter().map(|step| (step.alpha, step.risk)).unzip())
}

/// One of so many equal parts of a forest. There must be a tree for each.
#[pyfunction]
pub fn fit_trees(
    py: Python<'_>,
    settings: Settings,
    data: Data<'_>,
    part: usize,
    parts: std::num::NonZeroUsize,
    n_jobs: Option<isize>,
) -> PyResult<Fitted> {
    let (forest, data) = (configured::<Forest>(&settings)?, data.dataset()?);
    in_pool(py, n_jobs, |caller| {
        let [start, end] = [part, part + 1].map(|part| forest.n_estimators * part / parts);
        forest.fit_trees(&data, start..end, caller.progress).map(Fitted).map_err(convert_fit_error)
    })
}

#[pyfunction]
pub fn join_trees(parts: Vec<PyRef<'_, Fitted>>) -> PyResult<Fitted> {
    let parts = Vec::from_iter(parts.iter().map(|part| &part.0));
    here(|| Forest::join(&parts).map(Fitted).map_err(invalid))
}

/// If the settings ask for them, the forest with its out-of-bag score, and each row's outputs.
#[pyfunction]
pub fn out_of_bag<'py>(
    py: Python<'py>,
    settings: Settings,
    data: Data<'_>,
    model: &Fitted,
    n_jobs: Option<isize>,
) -> PyResult<Option<(Fitted, Bound<'py, PyArray2<f64>>)>> {
    let forest = configured::<Forest>(&settings)?;
    if !forest.oob_score {
        return Ok(None);
    }
    let data = data.dataset()?;
    let (model, scored) = in_pool(py, n_jobs, |caller| {
        forest
            .out_of_bag_with_progress(model.0.clone(), &data, caller.progress)
            .map_err(convert_fit_error)
    })?;
    Ok(Some((Fitted(model), scored.outputs().to_pyarray(py))))
}
