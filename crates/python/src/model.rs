//! A fitted model: its answers, its description and its files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use bosket::data::Unit;
use bosket::data::alignment::narrow_threshold;
use bosket::data::memory::try_zeroed_vec;
use bosket::format;
use bosket::model::{Input, Link, MonitoredInput, Test};
use bosket::{Model, PredictError};
use numpy::{Element, IntoPyArray, PyArray2};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

use crate::alignment::raise_warnings;
use crate::data::{Cells, Rows, with_input};
use crate::errors::{convert_file_error, convert_memory_error, convert_predict_error};
use crate::labels::{LabelDtype, to_label_dtype};
use crate::threads::{here, in_pool, run_in_background};
use crate::{invalid, nodes};

/// Fewer walks of a tree than this take less time than waking a pool.
const FEW_WALKS: usize = 1 << 13;

/// Encoding, decoding or exporting fewer nodes than this is too brief to need cancellation.
const MIN_BACKGROUND_NODES: usize = 1 << 14;

/// A feature's name, the column that it is read from, and the kind of that column.
type Feature<'a> = (&'a str, &'a str, &'static str);

type PredictMethod<I, T> = fn(&Model, I, &(dyn Fn() -> bool + Sync)) -> Result<T, PredictError>;

#[pyclass(frozen, name = "Model", module = "bosket._core")]
pub struct Fitted(pub Model);

impl Fitted {
    fn answer<'a, I: Input + Sync, T: Send>(
        &self,
        (py, n_jobs): (Python<'_>, Option<isize>),
        (input, rows): (&'a MonitoredInput<I>, usize),
        method: PredictMethod<&'a MonitoredInput<I>, T>,
    ) -> PyResult<T> {
        let predict = |is_cancelled: &(dyn Fn() -> bool + Sync)| {
            let outputs = method(&self.0, input, is_cancelled)?;
            Ok((outputs, input.collect_warnings(&self.0)?))
        };
        let (outputs, warnings) = if rows.saturating_mul(self.0.members().len()) < FEW_WALKS {
            here(|| predict(&|| false).map_err(convert_predict_error))?
        } else {
            in_pool(py, n_jobs, |caller| {
                predict(&|| caller.progress.advance(0.0).is_err()).map_err(convert_predict_error)
            })?
        };
        raise_warnings(py, warnings)?;
        Ok(outputs)
    }
}

/// Runs a job whose time depends on the size of `model`, so that Ctrl-C interrupts a long one.
pub fn run_on_model<T: Send + 'static>(
    model: &Bound<'_, Fitted>,
    job: impl FnOnce(&Model) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let node_counts = model.get().0.members().iter().map(|member| member.tree.nodes().len());
    if node_counts.sum::<usize>() < MIN_BACKGROUND_NODES {
        return here(|| job(&model.get().0));
    }
    let owned = model.clone().unbind();
    run_in_background(model.py(), move || job(&owned.get().0))
}

#[pymethods]
impl Fitted {
    #[new]
    fn from_bytes(py: Python<'_>, bytes: PyBackedBytes) -> PyResult<Self> {
        // A node takes at least one byte.
        let is_small = bytes.len() < MIN_BACKGROUND_NODES;
        let decode = move || format::from_bytes(&bytes).map(Self).map_err(invalid);
        if is_small { here(decode) } else { run_in_background(py, decode) }
    }

    fn __getnewargs__(this: &Bound<'_, Self>) -> PyResult<(Vec<u8>,)> {
        run_on_model(this, |model| Ok((format::to_bytes(model),)))
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        run_in_background(py, move || {
            format::load(&path).map(Self).map_err(|error| convert_file_error(error, &path))
        })
    }

    fn save(this: &Bound<'_, Self>, path: PathBuf) -> PyResult<()> {
        let owned_path = path.clone();
        let encoded =
            run_on_model(this, move |model| Ok(format::encode_for_path(model, &owned_path)))?;
        // Only this thread writes, so an interrupted call cannot replace the file later.
        let write = |bytes: Vec<u8>| Ok(format::replace(&path, |file| file.write_all(&bytes))?);
        let result = this.py().detach(|| encoded.and_then(write));
        result.map_err(|error| convert_file_error(error, &path))
    }

    /// Each row's number, or the code of its class.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'_>,
        n_jobs: Option<isize>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let all = with_input!(rows, |x, n| {
            self.answer((py, n_jobs), (&MonitoredInput::new(x), n), Model::predict_until)
        })?;
        match all.codes() {
            Some(codes) => copy_to_numpy(py, codes),
            None => copy_to_numpy(py, all.numbers().unwrap_or_default()),
        }
    }

    fn predict_proba<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'_>,
        n_jobs: Option<isize>,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        with_input!(rows, |x, n| {
            self.answer((py, n_jobs), (&MonitoredInput::new(x), n), Model::predict_proba_until)
        })
        .map(|shares| shares.into_pyarray(py))
    }

    fn apply<'py>(
        &self,
        py: Python<'py>,
        rows: Rows<'_>,
        n_jobs: Option<isize>,
    ) -> PyResult<Bound<'py, PyArray2<u32>>> {
        with_input!(rows, |x, n| {
            self.answer((py, n_jobs), (&MonitoredInput::new(x), n), Model::apply_until)
        })
        .map(|nodes| nodes.into_pyarray(py))
    }

    fn features(&self) -> Vec<Feature<'_>> {
        let schema = self.0.schema();
        Vec::from_iter(schema.features().iter().map(|feature| {
            let kind = match (feature.levels(), &feature.derived) {
                (Some(_), _) => "category",
                (_, Some(_)) => "date",
                _ if Unit::Plain.is_compatible_with(schema.get_unit(&feature.name)) => "number",
                _ => "number with unit",
            };
            (&feature.name[..], feature.column(), kind)
        }))
    }

    /// Whether some threshold rounds up to an integer in single precision, so that a small integer
    /// would take the wrong branch if it were converted to `f32`.
    fn needs_f64_integers(&self) -> bool {
        let nodes = self.0.members().iter().flat_map(|member| member.tree.nodes());
        nodes.filter_map(|node| node.split.as_ref()).any(|split| match split.rule.test {
            Test::AtMost { threshold, .. } => {
                let narrowed = narrow_threshold(threshold);
                narrowed as i32 as f32 == narrowed && f64::from(narrowed) > threshold
            }
            _ => false,
        })
    }

    /// The code of the class that each label spells.
    fn find_classes(&self, labels: Vec<String>) -> Vec<Option<u32>> {
        self.0.schema().task().find_classes(&labels)
    }

    fn used_features(&self) -> &[usize] {
        self.0.used_features()
    }

    fn classes(&self) -> Option<&[String]> {
        self.0.schema().task().classes()
    }

    fn label_type(&self) -> LabelDtype {
        to_label_dtype(self.0.schema().label_type())
    }

    fn has_softmax_link(&self) -> bool {
        self.0.link() == Link::Softmax
    }

    fn importances(&self) -> Vec<f64> {
        self.0.importances()
    }

    fn trees(&self) -> usize {
        self.0.members().len()
    }

    fn leaves(&self) -> usize {
        self.0.leaves()
    }

    fn is_single_tree(&self) -> bool {
        self.0.is_single_tree()
    }

    /// Each tree as a model of its own.
    fn members(&self) -> PyResult<Vec<Self>> {
        let members = self.0.members().iter().map(|member| member.tree.clone());
        let alone = |tree| Model::from_tree(self.0.schema().clone(), tree).map_err(invalid);
        here(|| members.map(|tree| alone(tree).map(Self)).collect())
    }

    fn depth(&self) -> usize {
        self.0.tree().depth()
    }

    fn nodes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        nodes::arrays(py, self.0.tree())
    }

    fn scores(&self) -> &BTreeMap<String, f64> {
        &self.0.notes().scores
    }

    fn curve(&self, heading: &str) -> Option<&[f64]> {
        self.0.notes().column("rounds", heading)
    }
}

/// Unlike `to_pyarray`, which panics, this raises `MemoryError` if the allocation fails.
fn copy_to_numpy<'py, T: Element + bytemuck::Pod>(
    py: Python<'py>,
    values: &[T],
) -> PyResult<Bound<'py, PyAny>> {
    let mut copy = try_zeroed_vec(&[values.len()]).map_err(convert_memory_error)?;
    copy.copy_from_slice(values);
    Ok(copy.into_pyarray(py).into_any())
}
