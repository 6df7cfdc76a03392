//! Rust errors as Python exceptions. Any error that is not listed here is a `ValueError`.

use std::path::Path;

use bosket::data::OutOfMemory;
use bosket::explain::ExplainError;
use bosket::format::FormatError;
use bosket::{FitError, PredictError};
use pyo3::exceptions::{PyMemoryError, PyOSError};
use pyo3::prelude::*;

use crate::invalid;

pub fn convert_memory_error(error: OutOfMemory) -> PyErr {
    PyMemoryError::new_err(error.to_string())
}

pub fn convert_predict_error(error: PredictError) -> PyErr {
    match error {
        PredictError::OutOfMemory(error) => convert_memory_error(error),
        other => invalid(other),
    }
}

pub fn convert_explain_error(error: ExplainError) -> PyErr {
    match error {
        ExplainError::Predict(error) => convert_predict_error(error),
        other => invalid(other),
    }
}

pub fn convert_fit_error(error: FitError) -> PyErr {
    match error {
        FitError::OutOfMemory(error) => convert_memory_error(error),
        FitError::Predict(error) => convert_predict_error(error),
        other => invalid(other),
    }
}

/// An I/O error becomes the subclass of `OSError` that `open` would raise, with the same fields.
pub fn convert_file_error(error: FormatError, path: &Path) -> PyErr {
    let FormatError::Io(error) = error else {
        return invalid(format!("{}: {error}", path.display()));
    };
    let Some(code) = error.raw_os_error() else { return error.into() };
    let message = error.to_string().replace(&format!(" (os error {code})"), "");
    let winerror = cfg!(windows).then_some(code);
    PyOSError::new_err((code, message, path.as_os_str().to_owned(), winerror))
}
