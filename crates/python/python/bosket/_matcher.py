"""Extracts a model's columns from new rows. Rust matches their names and values to the model."""

from collections import Counter
from typing import Any

import numpy as np

from bosket import _columns, _core, _dates
from bosket._columns import Array, Dates, Values
from bosket._rows import ColumnLabels, Rows, Table, default_names


class Matcher:
    """Finds a model's columns: by name if both sides have labels, or else by position."""

    def __init__(self, model: _core.Model, column_labels: ColumnLabels) -> None:
        self.model, self.column_labels = model, column_labels
        features = model.features()
        self.names = [name for name, _, _ in features]
        # The parts of a date share one column.
        self.kinds = {column: kind for _, column, kind in features}
        self.columns = list(self.kinds)
        indices = {column: index for index, column in enumerate(self.columns)}
        self.column_indices = np.array([indices[column] for _, column, _ in features])
        used = {features[feature][1] for feature in model.used_features()}
        self.used = [index for index, column in enumerate(self.columns) if column in used]
        self.is_numeric = all(kind == "number" for kind in self.kinds.values())
        self.needs_f64_integers = model.needs_f64_integers()
        # The features of a frame with the labels 0, 1, ... are named x0, x1, ...
        is_renamed = column_labels is ColumnLabels.OTHER and self.columns == default_names(
            len(self.columns)
        )
        self.labels = list(map(str, range(len(self.columns)))) if is_renamed else self.columns

    def rows(self, x: Any, estimator: str) -> Rows:
        table = Table(x)
        indices = self._find_columns(table, estimator)
        if self.is_numeric and indices is None:
            matrix = table.matrix(self.needs_f64_integers)
            if matrix is not None:
                return matrix, self.names
        # The model reports a column that is absent.
        found = {
            self.columns[used]: index
            for used in self.used
            if (index := used if indices is None else indices[used]) is not None
        }
        # A frame needs a column to have rows.
        if not found:
            return [np.full(table.height, np.nan)], [""]
        columns = table.columns(list(found.values()), (self.kinds[n] == "number" for n in found))
        return list(map(self._convert_column, found, columns)), list(found)

    def sum_by_column(self, values: Array) -> Array:
        """Reduce axis 1 of `values` from features to columns, by summing the parts of each date."""
        if len(self.columns) == len(self.names):
            return values
        sums = np.zeros((len(values), len(self.columns), *values.shape[2:]))
        for feature_index, column_index in enumerate(self.column_indices):
            sums[:, column_index] += values[:, feature_index]
        return sums

    def _find_columns(self, table: Table, estimator: str) -> list[int | None] | None:
        """The index in `table` of each column, or `None` if each is at its own index."""
        given = table.names
        known = self.labels if table.column_labels is ColumnLabels.OTHER else self.columns
        if given == known:
            return None
        if given is None or not self._should_match_by_name(table, set(given), known):
            if table.width != len(known):
                raise ValueError(
                    f"X has {table.width} features, but {estimator} is expecting "
                    f"{len(known)} features as input"
                )
            return None
        indices = _core.find_columns(known, given)
        if len(counts := Counter(given)) < len(given):
            for index in (indices[used] for used in self.used):
                if index is not None and counts[given[index]] > 1:
                    raise ValueError(f"two columns are named `{given[index]}`")
        return indices

    def _should_match_by_name(self, table: Table, given: set[str], known: list[str]) -> bool:
        if given.issuperset(known):
            return True
        if self.column_labels is ColumnLabels.NONE or table.has_default_labels:
            return False
        return table.column_labels is self.column_labels or not given.isdisjoint(known)

    def _convert_column(self, name: str, column: Any) -> Values:
        kind = self.kinds[name]
        if kind == "number" and not _columns.holds_text(column):
            return _columns.numbers(name, column, self.needs_f64_integers)
        if kind == "date" and _dates.has_date_dtype(column):
            return Dates(_dates.convert_dates(column), has_times=True)
        coded = _columns.coded(column)
        if kind == "category":
            return coded.named()
        if kind == "date" and _dates.holds_date_objects(column):
            return Dates(_dates.convert_date_objects(coded), has_times=True)
        # The table reader parses text, and rejects a unit other than that of the fit.
        cells, codes, _ = coded.named()
        values = _core.parse_text_column(name, cells, codes, kind == "date", self.model)
        return Dates(values, has_times=True) if kind == "date" else values
