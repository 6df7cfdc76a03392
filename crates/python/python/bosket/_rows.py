"""The columns of a matrix or a frame, and the features that a fit makes of them."""

import sys
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cached_property, partial
from itertools import compress
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from sklearn.utils import check_array

from bosket import _columns, _core, _dates
from bosket._columns import MISSING, Array, Values, is_from
from bosket._row_order import compute_together

Rows: TypeAlias = tuple[Array | list[Values], list[str]]

# Taking a column out of a frame takes as long as copying this many rows of it.
_FEW_ROWS = 1 << 11
# A copy of this many cells is too small to matter.
_FEW_CELLS = 1 << 19
# Finding a frame's plain columns takes as long as taking out this many.
_FEW_COLUMNS = 16
_POLARS_BITS = {"Float32": 32} | dict.fromkeys(["Float64", "Int8", "Int16", "Int32", "Int64"], 64)


def default_names(width: int) -> list[str]:
    return [f"x{place}" for place in range(width)]


class ColumnLabels(Enum):
    """What labels the columns of `X` have. Only text labels become `feature_names_in_`."""

    NONE = auto()
    TEXT = auto()
    OTHER = auto()


class Table:
    """The columns of whatever was passed as `X`. `names` has their labels as text, if any."""

    def __init__(self, x: Any) -> None:
        self.names: list[str] | None = None
        self.column_labels, self.has_default_labels = ColumnLabels.NONE, False
        x = x if type(x) is np.ndarray else _convert_frame(x)
        self.is_pandas = is_from("pandas", "DataFrame", x)
        self.is_frame = self.is_pandas or is_from("polars", "DataFrame", x)
        self.source: Any = x if self.is_frame else _matrix(x)
        self.height, self.width = self.source.shape
        if hasattr(x, "columns"):
            self._read_labels(x.columns.tolist() if self.is_pandas else list(x.columns))

    def _read_labels(self, labels: list[Any]) -> None:
        names = list(map(str, labels))
        if all(isinstance(label, str) for label in labels):
            self.names, self.column_labels = names, ColumnLabels.TEXT
        elif len(set(names)) == self.width:
            self.names, self.column_labels = names, ColumnLabels.OTHER
            self.has_default_labels = labels == list(range(self.width))

    def column(self, place: int) -> Any:
        if not self.is_frame:
            return self.source[:, place]
        return self.source.iloc[:, place] if self.is_pandas else self.source.to_series(place)

    def columns(self, places: Sequence[int], are_numbers: Iterable[bool]) -> list[Any]:
        """Some columns. Where that is quicker, those wanted as numbers are copied together."""
        together: dict[int, Array] = {}
        if self.is_frame and self._is_short and len(places) > _FEW_COLUMNS:
            numeric = list(compress(places, are_numbers))
            for bits in (32, 64):
                if plain := [place for place in numeric if self._bits[place] == bits]:
                    part = self.source.iloc[:, plain] if self.is_pandas else self.source[:, plain]
                    together |= zip(plain, part.to_numpy().T, strict=True)
        return [together[place] if place in together else self.column(place) for place in places]

    @property
    def _is_short(self) -> bool:
        return bool(self.height <= _FEW_ROWS or self.height * self.width <= _FEW_CELLS)

    @cached_property
    def _bits(self) -> list[int]:
        """For each column of a frame: 32 for `float32`, 64 for other NumPy numbers, or else 0.

        The two are never copied into one array, because each is compared in its own precision.
        """
        if not self.is_pandas:
            return [_POLARS_BITS.get(type(dtype).__name__, 0) for dtype in self.source.dtypes]
        return [
            0 if not isinstance(t, np.dtype) or t.kind not in "iuf" else 32 if t.char == "f" else 64
            for t in self.source.dtypes.tolist()
        ]

    def _is_one_array(self) -> bool:
        """Whether a frame of plain numbers can give them all without a copy."""
        if not self.is_pandas:
            return False
        return np.may_share_memory(self.source.iloc[:1].to_numpy(), self.column(0).to_numpy())

    def matrix(self, needs_f64_integers: bool = False) -> Array | None:
        """All of it at once, if it is plain numbers and no large frame has to be copied."""
        if not self.is_frame:
            is_numeric = self.source.dtype.kind in "biuf"
            return _columns.floats(self.source, needs_f64_integers) if is_numeric else None
        is_cheap = set(self._bits) in ({32}, {64}) and (self._is_short or self._is_one_array())
        return _columns.floats(self.source.to_numpy(), needs_f64_integers) if is_cheap else None

    def features(self, categorical: Any, is_partition: bool) -> Rows:
        """The rows to learn from. `categorical` is the parameter `categorical_features`."""
        names = self.names if self.names and not self.has_default_labels else None
        names, chosen = names or default_names(self.width), self._places(categorical)
        if not chosen and (matrix := self.matrix()) is not None:
            return matrix, names
        is_chosen = [place in chosen for place in range(self.width)]
        columns = self.columns(range(self.width), (not flag for flag in is_chosen))
        convert = partial(_convert_training_column, is_partition=is_partition)
        return list(map(convert, names, columns, is_chosen)), names

    def _places(self, chosen: Any) -> set[int]:
        if chosen is None or (isinstance(chosen, str) and chosen == "from_dtype"):
            return set()
        entries = [chosen] if np.ndim(chosen) == 0 else list(chosen)
        if len(entries) == self.width and np.asarray(entries).dtype == bool:
            return set(np.flatnonzero(entries).tolist())
        places: dict[Any, int] = {place: place for place in range(self.width)}
        places |= {name: place for place, name in enumerate(self.names or [])}
        for entry in entries:
            is_key = isinstance(entry, str | Integral) and not isinstance(entry, bool)
            if not is_key or entry not in places:
                raise ValueError(
                    "parameter `categorical_features` must be names or places of columns, or a "
                    f"flag for each of the {self.width}, found {entry!r}"
                )
        return {places[entry] for entry in entries}


def _convert_training_column(
    name: str, column: Any, is_categorical: bool, is_partition: bool
) -> Values:
    # Booleans come as an array only from a matrix, where they are numbers.
    if not is_categorical and type(column) is np.ndarray and column.dtype.kind in "biuf":
        return _columns.numbers(name, column)
    if is_categorical or _columns.has_categorical_dtype(column):
        return (_columns.encode_ordered(column) or _columns.coded(column)).named()
    if _dates.has_date_dtype(column):
        return _dates.describe_dates(_dates.convert_dates(column))
    if not _columns.holds_categories(name, column):
        if _dates.holds_date_objects(column):
            return _dates.describe_dates(_dates.convert_date_objects(_columns.coded(column)))
        return _columns.numbers(name, column)
    cells, codes, _ = named = _columns.coded(column).named()
    counts = np.bincount(codes[codes != MISSING], minlength=len(cells))
    if (date_order := _core.check_text_column(name, cells, counts.tolist())) is None:
        return named
    is_day_first, is_ambiguous = date_order
    if is_ambiguous and is_partition:
        # `has_times` is the same in either order. `Vocabulary.conform` parses the text again.
        provisional = _dates.parse_training_dates(name, named, is_day_first=True)
        return provisional._replace(is_day_first=None, ambiguous_text=named)
    return _dates.parse_training_dates(name, named, is_day_first)


def _convert_frame(x: Any) -> Any:
    """A pandas or polars frame for a Dask, lazy or Arrow one. Anything else is unchanged."""
    if is_from("pandas", "DataFrame", x) or is_from("polars", "DataFrame", x):
        return x
    if is_from("polars", "LazyFrame", x):
        return x.collect()
    if "pyarrow" in sys.modules and hasattr(x, "__arrow_c_stream__") and hasattr(x, "columns"):
        return sys.modules["pyarrow"].table(x).to_pandas(date_as_object=False)
    return compute_together(x)[0]


def _matrix(x: Any) -> Array:
    if type(x) is np.ndarray and x.ndim == 2 and x.size and x.dtype.kind in "biuf":
        return x
    if isinstance(x, np.ma.MaskedArray):
        x = np.ma.filled(x.astype(np.float64 if x.dtype.kind in "biuf" else object), np.nan)
    elif isinstance(x, Sequence):
        array = np.asarray(x)
        x = np.asarray(x, object) if array.dtype.kind == "U" else array
        if x.ndim == 2 and x.size:
            return _matrix(x)
    # This words the errors as scikit-learn's users know them.
    return np.asarray(check_array(x, dtype=None, ensure_all_finite=False, ensure_min_samples=0))
