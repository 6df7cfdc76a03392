"""Predictions that are mapped over the partitions of a Dask array or frame."""

import copy
from typing import Any

import dask
import dask.array
import numpy as np
import pandas as pd

from bosket._estimator import Estimator
from bosket._row_order import compute_together, find_reordered_arguments, warn_if_reordered
from bosket.dask._partitions import by_rows


class LazyPredictions(Estimator):
    def predict(self, X: Any) -> Any:
        """A lazy array for a Dask array, and a lazy series for a Dask frame."""
        if not dask.is_dask_collection(X):
            return super().predict(X)
        return self._map("predict", X)

    def _predict_for_scoring(self, x: Any, y: Any, weights: Any) -> tuple[Any, Any, Any]:
        # The rows of a Dask collection stay on the workers. Its predictions have its index.
        predictions, y, weights = compute_together(self.predict(x), y, weights)
        indexed = predictions if dask.is_dask_collection(x) else x
        warn_if_reordered(find_reordered_arguments(indexed, y, weights), stacklevel=3)
        return predictions, self._get_state().align_labels(y), weights

    def _map(self, method: str, x: Any) -> Any:
        # A copy, so that a later fit cannot change these predictions.
        snapshot = copy.copy(self)
        classes = snapshot._get_state().classes
        labels = np.empty(0) if classes is None else classes
        columns = None if method == "predict" else labels.tolist()
        blank = labels[:0] if columns is None else np.empty((0, len(columns)))
        # A delayed object is sent only once.
        estimator = dask.delayed(snapshot, traverse=False)
        if not isinstance(x, dask.array.Array):
            meta = _labelled(blank, x._meta.index, columns)
            return x.map_partitions(_of_frame, estimator, method, columns, meta=meta)
        x = by_rows(x)
        shape = {"drop_axis": 1} if columns is None else {"chunks": (x.chunks[0], (len(columns),))}
        return x.map_blocks(_of_array, estimator, method, meta=blank, dtype=blank.dtype, **shape)


class LazyClassifier(LazyPredictions):
    def predict_proba(self, X: Any) -> Any:
        """A lazy array for a Dask array, and a lazy frame with a column a class for a frame."""
        if not dask.is_dask_collection(X):
            return super().predict_proba(X)
        return self._map("predict_proba", X)


def _of_array(x: Any, estimator: Estimator, method: str) -> Any:
    return getattr(estimator, method)(x)


def _of_frame(x: Any, estimator: Estimator, method: str, columns: Any) -> Any:
    return _labelled(getattr(estimator, method)(x), x.index, columns)


def _labelled(answers: Any, index: Any, columns: Any) -> Any:
    if columns is None:
        return pd.Series(answers, index, name="prediction")
    return pd.DataFrame(answers, index, columns)
