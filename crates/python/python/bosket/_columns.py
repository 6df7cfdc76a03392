"""One column from NumPy, pandas or polars, as numbers or as coded values."""

import sys
from itertools import compress
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

MISSING = np.iinfo(np.uint32).max
_FLOATS = (float, np.floating)
# polars cannot declare a fixed set without an order, and a longer list is rarely a scale.
_MAX_ORDERED_ENUM_SIZE = 32


class Coded(NamedTuple):
    """Distinct values, and for each row its value's place or `MISSING`."""

    values: list[Any]
    codes: Array
    is_ordered: bool = False

    def recoded(self, places: Any, values: list[Any]) -> "Coded":
        """The same rows, where the value at `i` has become `values[places[i]]`."""
        table = np.append(np.asarray(places, np.uint32), np.uint32(MISSING))
        return Coded(values, table.take(self.codes, mode="clip"))

    def named(self) -> "Coded":
        """The same rows with each value as text."""
        if all(type(value) is str for value in self.values):
            return self
        # Values such as 1 and "1" have the same text.
        codes: dict[str, int] = {}
        new_codes = [codes.setdefault(text(value), len(codes)) for value in self.values]
        merged = self if len(codes) == len(new_codes) else self.recoded(new_codes, [])
        return Coded(list(codes), merged.codes, self.is_ordered)


class Dates(NamedTuple):
    """Microseconds since 1970 with NaN for missing values, and whether times of day matter."""

    timestamps: Array
    has_times: bool
    # The day/month order that the source text proves, if any.
    is_day_first: bool | None = None
    # The source text of a partition whose order only other partitions can prove.
    ambiguous_text: Coded | None = None


Values: TypeAlias = Array | Coded | Dates


def is_from(library: str, kind: str, value: object) -> bool:
    """Test for a class of an optional library, without importing it."""
    return library in sys.modules and isinstance(value, getattr(sys.modules[library], kind))


def text(value: Any) -> str:
    """The name of a level or class. Whole numbers turn to floats beside a gap, yet keep theirs."""
    is_whole = isinstance(value, _FLOATS) and float(value).is_integer()
    return str(int(value) if is_whole else value)


def is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ == "NAType" or bool(value != value)  # noqa: PLR0124


def floats(array: Array, needs_f64_integers: bool = False) -> Array:
    """The array itself if Rust can read it in place, or else a copy that loses nothing."""
    is_narrow = np.can_cast(array.dtype, np.float32)
    is_narrow &= array.dtype.kind == "f" or not needs_f64_integers
    return array.astype(np.float32 if is_narrow else np.float64, copy=False)


def _alone(array: Array) -> Array:
    """The same memory, with no base array. Rust checks each view against all others of its base."""
    return array if array.base is None else np.asarray(array.data)


def holds_text(column: Any) -> bool:
    """Whether any value of a column may be a string."""
    if is_from("polars", "Series", column):
        pl = sys.modules["polars"]
        return column.dtype in (pl.String, pl.Categorical, pl.Enum)
    if column.dtype.kind != "O":
        return column.dtype.kind in "UT"
    return any(issubclass(kind, str) for kind in set(map(type, np.asarray(column, object))))


def has_categorical_dtype(column: Any) -> bool:
    if is_from("polars", "Series", column):
        pl = sys.modules["polars"]
        return column.dtype in (pl.Categorical, pl.Enum)
    return is_from("pandas", "CategoricalDtype", column.dtype) or hasattr(
        getattr(column.dtype, "pyarrow_dtype", None), "ordered"
    )


def holds_categories(name: str, column: Any) -> bool:
    """Whether a column's type, or failing that its values, make it categorical."""
    if is_from("polars", "Series", column):
        pl, dtype = sys.modules["polars"], column.dtype
        is_number = dtype.is_numeric() or dtype == pl.Null
        kind = "f" if is_number else "T" if dtype in (pl.String, pl.Categorical, pl.Enum) else "?"
        kind = "b" if dtype == pl.Boolean else kind
    else:
        is_declared = column.dtype.kind in "OU" and not isinstance(column.dtype, np.dtype)
        kind = "T" if is_declared and column.dtype.name[:7] != "decimal" else column.dtype.kind
    if kind == "O":
        return _are_categories(name, np.asarray(column, object))
    if kind in "US":
        return not _spells_numbers(column)
    if kind not in "fiubT":
        raise TypeError(
            f"column `{name}` has the type {column.dtype}; convert it to numbers or to text"
        )
    return kind in "bT"


def _are_categories(name: str, objects: Array) -> bool:
    words = (str, bool, np.bool_)
    if not any(issubclass(kind, words) for kind in set(map(type, objects))):
        return False
    values = coded(objects).values
    if strays := [value for value in values if not isinstance(value, words)]:
        word = next(value for value in objects if isinstance(value, words))
        raise ValueError(
            f"column `{name}` mixes values such as {strays[0]!r} and {word!r}; "
            "clean it, or list it in `categorical_features`"
        )
    return True


def _spells_numbers(column: Array) -> bool:
    """NumPy turns numbers into text when they share an array with some."""
    try:
        column.astype(np.float64)
    except ValueError:
        return False
    return True


def numbers(name: str, column: Any, needs_f64_integers: bool = False) -> Array:
    """A column as floats, with NaN for its gaps."""
    if type(column) is np.ndarray and column.dtype.char in "fd" and column.dtype.isnative:
        return _alone(column)
    if is_from("polars", "Series", column):
        is_plain = column.dtype.is_float() or column.dtype.is_integer()
        is_cast = not is_plain and (column.dtype.is_numeric() or column.null_count() == len(column))
        column = (column.cast(float) if is_cast else column).to_numpy()
    elif column.dtype.kind in "biuf" and not isinstance(column.dtype, np.dtype):
        is_float32 = column.dtype.kind == "f" and column.dtype.itemsize == 4
        column = column.to_numpy(np.float32 if is_float32 else np.float64, na_value=np.nan)
    array = np.asarray(column)
    if array.dtype.kind in "mMc":
        raise TypeError(f"column `{name}` has the type {array.dtype}, but must hold numbers")
    if array.dtype == object:
        array = np.where([is_missing(value) for value in array], np.nan, array)
    try:
        return _alone(floats(array, needs_f64_integers))
    except (ValueError, TypeError) as error:
        raise type(error)(f"column `{name}` must hold numbers: {error}") from None


def encode_ordered(column: Any) -> Coded | None:
    """Every declared category of an ordered column, in order. `None` for any other column."""
    if is_from("polars", "Series", column):
        pl = sys.modules["polars"]
        if column.dtype != pl.Enum or len(column.dtype.categories) > _MAX_ORDERED_ENUM_SIZE:
            return None
        codes = column.to_physical().cast(pl.UInt32).fill_null(MISSING).to_numpy()
        return Coded(column.dtype.categories.to_list(), codes, is_ordered=True)
    if getattr(getattr(column.dtype, "pyarrow_dtype", None), "ordered", False):
        column = sys.modules["pyarrow"].array(column).to_pandas()
    if not getattr(column.dtype, "ordered", False):
        return None
    codes = column.cat.codes.to_numpy().astype(np.uint32)
    return Coded(_to_list(column.cat.categories), codes, is_ordered=True)


def _to_list(values: Any) -> list[Any]:
    """Python objects, except that a `float32` keeps its type, so that 0.1 prints as 0.1."""
    listed: list[Any] = values.tolist() if hasattr(values, "tolist") else list(values)
    if listed and isinstance(listed[0], float) and np.asarray(values).dtype == np.float32:
        return list(np.asarray(values))
    return listed


def coded(column: Any) -> Coded:
    """The values that occur in a column, in no particular order."""
    if is_from("pandas", "Series", column):
        codes, values = column.factorize()
    elif is_from("polars", "Series", column):
        pl = sys.modules["polars"]
        column = column.cast(pl.String) if column.dtype in (pl.Categorical, pl.Enum) else column
        values = column.drop_nulls().unique()
        codes = np.full(len(column), -1)
        if len(values):
            places = pl.Series(np.arange(len(values)))
            codes = column.replace_strict(values, places, default=-1).to_numpy()
    elif column.dtype == object:
        seen: dict[Any, int] = {}
        codes = np.array([seen.setdefault(value, len(seen)) for value in column], np.intp)
        values = seen
    else:
        values, codes = np.unique(column, return_inverse=True)
    listed = _to_list(values)
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        is_kept = ~np.isnan(values)
    else:
        is_kept = np.array([not is_missing(value) for value in listed], bool)
    places = np.where(is_kept, is_kept.cumsum() - 1, MISSING)
    kept = list(compress(listed, is_kept.tolist()))
    return Coded(listed, codes.astype(np.uint32)).recoded(places, kept)
