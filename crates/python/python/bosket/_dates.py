"""A date column from NumPy, pandas or polars, as timestamps."""

import sys
from datetime import date, datetime
from typing import Any

import numpy as np

from bosket import _core
from bosket._columns import Array, Coded, Dates, is_from, is_missing

_MICROSECONDS_PER_DAY = 86_400e6


def has_date_dtype(column: Any) -> bool:
    if is_from("polars", "Series", column):
        pl = sys.modules["polars"]
        return column.dtype in (pl.Date, pl.Datetime)
    return column.dtype.kind == "M" or is_from("pandas", "PeriodDtype", column.dtype)


def convert_dates(column: Any) -> Array:
    """Timestamps in the column's own time zone, for a date dtype. A period gives its start."""
    if is_from("polars", "Series", column):
        if getattr(column.dtype, "time_zone", None):
            column = column.dt.replace_time_zone(None)
    elif is_from("pandas", "PeriodDtype", column.dtype):
        column = column.dt.start_time
    elif is_from("pandas", "Series", column):
        if getattr(getattr(column.dtype, "pyarrow_dtype", column.dtype), "tz", None):
            column = column.dt.tz_localize(None)
        column = column.astype("datetime64[us]")
    return _to_timestamps(np.asarray(column))


def holds_date_objects(column: Any) -> bool:
    """Whether a column has the `object` dtype, and all its values are dates or datetimes."""
    if not isinstance(column.dtype, np.dtype) or column.dtype.kind != "O":
        return False
    are_dates = (isinstance(value, date) for value in column if not is_missing(value))
    return next(are_dates, False) and all(are_dates)


def convert_date_objects(coded: Coded) -> Array:
    """Like `convert_dates`, for `date` and `datetime` objects."""
    naive = [v.replace(tzinfo=None) if isinstance(v, datetime) else v for v in coded.values]
    timestamps = _to_timestamps(np.array([*naive, "NaT"], "datetime64[us]"))
    return timestamps.take(coded.codes, mode="clip")


def describe_dates(timestamps: Array) -> Dates:
    return Dates(timestamps, bool((timestamps % _MICROSECONDS_PER_DAY > 0).any()))


def parse_training_dates(name: str, text: Coded, is_day_first: bool | None) -> Dates:
    """Raises `ValueError` if a cell depends on the day/month order and `is_day_first` is `None`."""
    timestamps = _core.parse_text_column(name, text.values, text.codes, True, None, is_day_first)
    return describe_dates(timestamps)._replace(is_day_first=is_day_first)


def _to_timestamps(dates: Array) -> Array:
    microseconds = dates.astype("datetime64[us]", copy=False).view(np.int64)
    return np.where(np.isnat(dates), np.nan, microseconds)
