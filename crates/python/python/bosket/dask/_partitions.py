"""The partitions of a Dask array or frame, and the vocabulary that they agree on."""

from itertools import repeat
from typing import Any, NamedTuple, TypeAlias

import dask
import dask.array
import numpy as np

from bosket._columns import MISSING, Array, Coded, Dates, Values
from bosket._dates import parse_training_dates
from bosket._labels import format_labels, get_label_type
from bosket._rows import ColumnLabels
from bosket._training import Data, Training


def aligned(x: Any, *others: Any) -> list[list[Any]]:
    """The delayed partitions of `x`, each with those of the other collections or `None`."""
    for given in (x, *others):
        if given is not None and not dask.is_dask_collection(given):
            raise TypeError(
                f"X, y and sample_weight must be Dask arrays or frames, found "
                f"{type(given).__name__}; bosket's own estimators take data that is in memory"
            )
    x = by_rows(x)
    columns = [_delayed(x)]
    for other in others:
        if _has_known_rows(x) and _has_known_rows(other) and len(x) == len(other):
            other = other.rechunk({0: x.chunks[0]})
        columns.append([None] * len(columns[0]) if other is None else _delayed(by_rows(other)))
        if len(columns[-1]) != len(columns[0]):
            raise ValueError(
                f"X has {len(columns[0])} partitions, but y or sample_weight has {len(columns[-1])}"
            )
    return [list(partition) for partition in zip(*columns, strict=True)]


def by_rows(x: Any) -> Any:
    """The same collection, with whole rows in each partition."""
    return x.rechunk({1: -1}) if isinstance(x, dask.array.Array) and x.ndim > 1 else x


def _has_known_rows(x: Any) -> bool:
    return isinstance(x, dask.array.Array) and not np.isnan(x.shape[0])


def _delayed(x: Any) -> list[Any]:
    # Optimising each collection apart could merge its partitions in another way than the rest.
    partitions = x.to_delayed(optimize_graph=False)
    return list(partitions.ravel() if isinstance(x, dask.array.Array) else partitions)


class _DateType(NamedTuple):
    has_times: bool
    is_day_first: bool | None


# Categories, ordered categories, dates, numbers (`True`), or only missing values (`False`).
_ColumnType: TypeAlias = set[str] | list[str] | _DateType | bool


class Vocabulary(NamedTuple):
    """What partitions must share."""

    names: list[str]
    column_labels: ColumnLabels
    target_name: str
    columns: list[_ColumnType]
    classes: Array | None
    reordered_arguments: frozenset[str]

    @staticmethod
    def of(part: Training) -> "Vocabulary":
        cells, names = part.data.rows
        columns: list[_ColumnType] = [True] * len(names)
        if isinstance(cells, list):
            columns = list(map(_get_column_type, cells))
        target_name, reordered = part.data.target_name, part.reordered_arguments
        return Vocabulary(names, part.column_labels, target_name, columns, part.classes, reordered)

    def merge(self, other: "Vocabulary") -> "Vocabulary":
        if other.names != self.names:
            raise ValueError(f"partitions have different columns: {self.names} and {other.names}")
        columns = list(map(_merge_column_types, self.names, self.columns, other.columns))
        classes = self.classes
        if classes is not None and other.classes is not None:
            classes = np.union1d(classes, other.classes)
        reordered = self.reordered_arguments | other.reordered_arguments
        return self._replace(columns=columns, classes=classes, reordered_arguments=reordered)

    def class_names(self) -> list[str] | None:
        return None if self.classes is None else format_labels(self.classes)

    def conform(self, part: Training) -> Data:
        """A partition's data with the levels and classes of all."""
        (cells, names), _, target, weights, _ = part.data
        if isinstance(cells, list):
            cells = list(map(_convert_column, names, cells, self.columns))
        if (classes := self.class_names()) is not None:
            target = _recoded(target, classes)
        return Data((cells, names), self.target_name, target, weights, get_label_type(self.classes))

    def blank(self) -> Data:
        """One empty row, which tells Rust the schema."""
        zero = np.zeros(1, np.uint32)
        cells = list(map(_convert_column, self.names, repeat(np.zeros(1)), self.columns))
        classes = self.class_names()
        target = np.zeros(1) if classes is None else Coded(classes, zero)
        label_type = get_label_type(self.classes)
        return Data((cells, self.names), self.target_name, target, None, label_type)


def _get_column_type(values: Values) -> _ColumnType:
    if isinstance(values, Coded):
        return values.values if values.is_ordered else set(values.values)
    if isinstance(values, Dates):
        return _DateType(values.has_times, values.is_day_first)
    return not np.isnan(values).all()


def _merge_column_types(name: str, ours: _ColumnType, theirs: _ColumnType) -> _ColumnType:
    if isinstance(ours, set) and isinstance(theirs, set):
        return ours | theirs
    if isinstance(ours, _DateType) and isinstance(theirs, _DateType):
        orders = {ours.is_day_first, theirs.is_day_first} - {None}
        if len(orders) > 1:
            raise ValueError(
                f"column `{name}` has day-first dates in some partitions, month-first in others"
            )
        return _DateType(ours.has_times or theirs.has_times, next(iter(orders), None))
    if not ours or not theirs or ours == theirs:
        return ours or (ours if theirs is False else theirs)
    if type(ours) is type(theirs):
        raise ValueError(f"column `{name}` has different ordered categories in some partitions")
    kinds = {set: "text", list: "ordered categories", _DateType: "dates", bool: "numbers"}
    first, second = sorted(kinds[type(column_type)] for column_type in (ours, theirs))
    raise ValueError(f"column `{name}` has {first} in some partitions, {second} in others")


def _convert_column(name: str, values: Values, column_type: _ColumnType) -> Values:
    """`values` as `column_type`. Values of another type are all missing."""
    if isinstance(column_type, set):
        return _recoded(values, sorted(column_type))
    if isinstance(column_type, list):
        return _recoded(values, column_type)._replace(is_ordered=True)
    if isinstance(values, Coded):
        values = np.full(len(values.codes), np.nan)
    numbers = values.timestamps if isinstance(values, Dates) else values
    if isinstance(column_type, _DateType):
        has_times, is_day_first = column_type
        if isinstance(values, Dates) and values.ambiguous_text is not None:
            numbers = parse_training_dates(name, values.ambiguous_text, is_day_first).timestamps
        return Dates(numbers.astype(np.float64, copy=False), has_times, is_day_first)
    return numbers


def _recoded(values: Values, levels: list[str]) -> Coded:
    if not isinstance(values, Coded):
        return Coded(levels, np.full(len(values), MISSING, np.uint32))
    places = {level: place for place, level in enumerate(levels)}
    return values.recoded([places[level] for level in values.values], levels)
