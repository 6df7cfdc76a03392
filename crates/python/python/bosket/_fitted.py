"""The result of one fit."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from bosket import _core
from bosket._columns import MISSING, Array, coded
from bosket._labels import format_label
from bosket._matcher import Matcher
from bosket._rows import ColumnLabels

T = TypeVar("T")


class FittedState:
    """Everything that predictions depend on.

    A refit replaces this object and never modifies it. A method that reads it from the estimator
    once therefore uses a single fit, even while another thread refits.
    """

    def __init__(
        self, model: _core.Model, labels: Array | None, column_labels: ColumnLabels
    ) -> None:
        self.model, self.column_labels = model, column_labels
        self.matcher = Matcher(model, column_labels)
        # `labels` is in the model's order. scikit-learn requires `classes_` to be sorted.
        self.labels = self.classes = labels
        self._class_order: Array | None = None
        if labels is not None and (labels[1:] < labels[:-1]).any():
            self._class_order = np.argsort(labels)
            self.classes = labels[self._class_order]
        self._cache: dict[str, Any] = {}

    def sort_class_axis(self, values: Array) -> Array:
        """Reorder the last axis of `values` from the order of `labels` to that of `classes`."""
        return values if self._class_order is None else values[..., self._class_order]

    def align_labels(self, y: Any) -> Any:
        """`y`, with each label that spells a class differently replaced by that class."""
        given = np.asarray(y)
        if self.labels is None or given.ndim != 1:
            return y
        values, codes, _ = coded(given)
        matches = self.model.find_classes(list(map(format_label, values)))
        aligned = [v if c is None else self.labels[c] for v, c in zip(values, matches, strict=True)]
        return y if aligned == values or (codes == MISSING).any() else np.array(aligned)[codes]

    def get_cached(self, key: str, compute: Callable[[], T]) -> T:
        """The result of `compute`, which runs on the first use of `key`."""
        if key not in self._cache:
            self._cache[key] = compute()
        value: T = self._cache[key]
        return value

    def __reduce__(self) -> tuple[Any, ...]:
        # `matcher` and the cache can hold the categories of unused columns.
        return FittedState, (self.model, self.labels, self.column_labels)
