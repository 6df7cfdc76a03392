"""The arguments of `fit`, as the compiled module takes them."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import column_or_1d

from bosket import _columns
from bosket._columns import MISSING, Array, Coded, Values
from bosket._labels import LabelType, format_labels, get_label_type
from bosket._row_order import find_reordered_arguments
from bosket._rows import ColumnLabels, Rows, Table

# Whole labels below this are counted, which is much quicker than sorting them.
_SMALL_LABELS = 1 << 12


class Data(NamedTuple):
    rows: Rows
    target_name: str
    target: Values
    weights: Array | None
    label_type: LabelType


class Training(NamedTuple):
    """Data, and what Python must remember of it."""

    data: Data
    classes: Array | None
    column_labels: ColumnLabels
    reordered_arguments: frozenset[str]


def training(
    x: Any, y: Any, weights: Any, categorical: Any, has_classes: bool, is_partition: bool = False
) -> Training:
    if y is None:
        raise ValueError("fitting requires y to be passed, but the target y is None")
    reordered = find_reordered_arguments(x, y, weights)
    table, name = Table(x), getattr(y, "name", None)
    name = name if isinstance(name, str) and name else "y"
    rows, y = table.features(categorical, is_partition), _vector(y)
    classes, target = _classes(name, y) if has_classes else (None, _columns.numbers(name, y))
    if weights is not None:
        weights = np.asarray(weights, np.float64)
        weights = np.full(table.height, weights) if weights.ndim == 0 else weights
        if weights.ndim > 1:
            raise ValueError(f"sample_weight must have one dimension, found {weights.shape}")
    data = Data(rows, name, target, weights, get_label_type(classes))
    return Training(data, classes, table.column_labels, reordered)


def _vector(y: Any) -> Array:
    if np.ma.is_masked(y):
        raise ValueError("the target has masked values, but every row needs one")
    array = np.asarray(y)
    if array.dtype.kind == "U" and isinstance(y, list) and any(map(_columns.is_missing, y)):
        array = np.asarray(y, object)
    is_plain = array.ndim == 1 and array.dtype.kind != "c"
    return array if is_plain else np.asarray(column_or_1d(array, warn=True))


def _classes(name: str, y: Array) -> tuple[Array, Coded]:
    """The sorted labels, and each row's place among them."""
    if y.dtype.kind in "iu" and y.size and y.min() >= 0 and y.max() < _SMALL_LABELS:
        labels = y.astype(np.intp, copy=False)
        occurs = np.bincount(labels) > 0
        classes = occurs.nonzero()[0].astype(y.dtype)
        codes = (occurs.cumsum() - 1).astype(np.uint32).take(labels)
        return classes, Coded(format_labels(classes), codes)
    coded = _columns.coded(y)
    if (gaps := coded.codes == MISSING).any():
        raise ValueError(f"target `{name}`, row {gaps.argmax()}: expected a class, found NaN")
    for label in coded.values:
        if isinstance(label, float | np.floating) and not float(label).is_integer():
            raise ValueError(
                f"Unknown label type: continuous. Target `{name}` has the value {label}, "
                "which is no class; a regressor predicts numbers"
            )
    is_text = [all(isinstance(label, kind) for label in coded.values) for kind in (str, bytes)]
    if not any(is_text) and any(isinstance(label, str | bytes) for label in coded.values):
        raise TypeError(f"target `{name}` mixes text with other values")
    labels = np.array(coded.values, y.dtype if any(is_text) or y.dtype != object else None)
    classes, indices = np.unique(labels, return_inverse=True)
    return classes, coded.recoded(indices, format_labels(classes))
