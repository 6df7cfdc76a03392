//! The steps of boosting on rows that are spread over processes. What passes between them is bytes,
//! which only the same build can read.

use std::sync::Arc;

use bosket::data::bins::{Edges, Survey};
use bosket::ensemble::boost::{Answer, Census, Deal, Hand, Message, Shard};
use bosket::grow::binned::Histogram;
use bosket::{Boost, Dataset, Schema, Task};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde::{Deserialize, Serialize};

use crate::data::Data;
use crate::errors::convert_fit_error;
use crate::fit::{Settings, configured};
use crate::invalid;
use crate::model::Fitted;
use crate::threads::{here, in_pool};

fn pack(value: &impl Serialize) -> PyResult<Vec<u8>> {
    postcard::to_vec(value).map_err(invalid)
}

fn unpack<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> PyResult<T> {
    postcard::from_bytes(bytes).map_err(invalid)
}

/// Histograms are nearly all of the traffic, so they follow the rest as they lie in memory.
fn pack_answer(mut answer: Answer) -> PyResult<Vec<u8>> {
    let histograms = std::mem::take(&mut answer.histograms);
    let mut bytes = pack(&(answer, Vec::from_iter(histograms.iter().map(|one| one.0.len()))))?;
    bytes.reserve(histograms.iter().map(|one| size_of_val(&one.0[..])).sum());
    histograms.iter().for_each(|one| bytes.extend_from_slice(bytemuck::cast_slice(&one.0)));
    Ok(bytes)
}

fn unpack_answer(bytes: &[u8]) -> Option<Answer> {
    let ((answer, lengths), mut rest): ((_, Vec<usize>), _) =
        postcard::take_from_bytes(bytes).ok()?;
    let histogram = |length: usize| {
        Some(Histogram(bytemuck::pod_collect_to_vec(rest.split_off(..length * size_of::<i64>())?)))
    };
    Some(Answer {
        histograms: lengths.into_iter().map(histogram).collect::<Option<_>>()?,
        ..answer
    })
}

/// The census of the parts so far, and this one.
#[pyfunction]
pub fn census(data: Data<'_>, earlier: Option<&[u8]>) -> PyResult<Vec<u8>> {
    let (data, earlier) = (data.dataset()?, earlier.map(unpack::<Census>).transpose()?);
    here(|| pack(&earlier.unwrap_or_default().with(&data)))
}

/// The deal of the first part.
#[pyfunction]
pub fn first_deal(
    settings: Settings,
    classes: Option<Vec<String>>,
    census: &[u8],
) -> PyResult<Vec<u8>> {
    let task = classes.map_or(Task::Regress, |classes| Task::Classify(classes.into()));
    here(|| pack(&configured::<Boost>(&settings)?.deal(&task, unpack(census)?).map_err(invalid)?))
}

/// The deal of the part after this one.
#[pyfunction]
pub fn deal(data: Data<'_>, own: &[u8]) -> PyResult<Vec<u8>> {
    let (data, mut deal) = (data.dataset()?, unpack::<Deal>(own)?);
    here(|| deal.hand(&data).map_err(invalid).and_then(|_| pack(&deal)))
}

/// Some parts of a table, each with its deal.
type Parts<'py> = Vec<(Data<'py>, PyBackedBytes)>;

/// Applies a step to each part that has weight.
fn each_hand<T: Send>(
    py: Python<'_>,
    parts: &Parts<'_>,
    n_jobs: Option<isize>,
    step: impl Fn(&Hand<'_>) -> T + Sync,
) -> PyResult<Vec<T>> {
    let mut results = Vec::new();
    for (data, deal) in parts {
        let (data, mut deal): (Dataset<'_>, Deal) = (data.dataset()?, unpack(deal)?);
        results.extend(in_pool(py, n_jobs, |_| {
            Ok(deal.hand(&data).map_err(invalid)?.as_ref().map(&step))
        })?);
    }
    Ok(results)
}

#[pyfunction]
pub fn survey(py: Python<'_>, parts: Parts<'_>, n_jobs: Option<isize>) -> PyResult<Vec<u8>> {
    let surveys = each_hand(py, &parts, n_jobs, |hand| hand.survey())?;
    pack(&surveys.into_iter().reduce(Survey::merge))
}

/// The edges that all surveys together call for.
#[pyfunction]
pub fn edges(py: Python<'_>, surveys: Vec<PyBackedBytes>) -> PyResult<Vec<u8>> {
    in_pool(py, None, |_| {
        let all: Vec<Option<Survey>> =
            surveys.iter().map(|one| unpack(one)).collect::<PyResult<_>>()?;
        let merged = all.into_iter().flatten().reduce(Survey::merge);
        pack(&merged.ok_or_else(|| invalid(bosket::DataError::ZeroWeights))?.edges())
    })
}

/// The binned rows of one worker.
#[pyclass(frozen, module = "bosket._core")]
pub struct Shards {
    all: Vec<Shard>,
    n_jobs: Option<isize>,
}

#[pymethods]
impl Shards {
    #[new]
    fn new(
        py: Python<'_>,
        parts: Parts<'_>,
        edges: &[u8],
        n_jobs: Option<isize>,
    ) -> PyResult<Self> {
        let edges: Arc<[Edges]> = unpack(edges)?;
        Ok(Self { all: each_hand(py, &parts, n_jobs, |hand| hand.shard(&edges))?, n_jobs })
    }

    /// The answer of all together, or `None` if there are none.
    fn reply(&self, py: Python<'_>, message: &[u8]) -> PyResult<Option<Vec<u8>>> {
        in_pool(py, self.n_jobs, |_| {
            let message = unpack(message)?;
            let answers = self.all.iter().map(|shard| shard.reply(&message));
            answers.reduce(Answer::merge).map(pack_answer).transpose()
        })
    }
}

/// Grows the trees. `blank` is one row with the table's schema, and `exchange` takes a message to
/// every [`Shards`] and returns their replies.
#[pyfunction]
pub fn fit_shards(
    py: Python<'_>,
    settings: Settings,
    blank: Data<'_>,
    edges: &[u8],
    exchange: Py<PyAny>,
) -> PyResult<Fitted> {
    let (boost, exchange) = (configured::<Boost>(&settings)?, &exchange);
    let (schema, edges): (Schema, Vec<Edges>) = (blank.dataset()?.schema(), unpack(edges)?);
    in_pool(py, None, |caller| {
        let round_trip = |message: &Message| {
            let message = pack(message).ok()?;
            let replies: Vec<Option<PyBackedBytes>> =
                caller.ask(move |py| exchange.call1(py, (message,))?.extract(py))?;
            replies.iter().flatten().map(|reply| unpack_answer(reply)).collect::<Option<_>>()
        };
        let exchange = |message: &_| round_trip(message).ok_or("a reply is damaged".to_owned());
        boost
            .fit_shards(schema, &edges, exchange, caller.progress)
            .map(Fitted)
            .map_err(convert_fit_error)
    })
}
