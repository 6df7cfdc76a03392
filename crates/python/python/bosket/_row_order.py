"""Keeps the rows of `X`, `y` and `sample_weight` paired. They are always matched by position."""

import sys
import warnings
from collections.abc import Iterable
from typing import Any

from bosket._columns import is_from


def compute_together(*arguments: Any) -> list[Any]:
    """Replace the Dask collections among `arguments` with their values, from one computation.

    Separate computations would repeat a shared step such as `sample`, each with another row order.
    """
    dask = sys.modules.get("dask")
    if dask is None or not any(map(dask.is_dask_collection, arguments)):
        return list(arguments)
    frames = {
        index: argument.to_delayed(optimize_graph=False)
        for index, argument in enumerate(arguments)
        if is_from("dask.dataframe", "DataFrame", argument)
        or is_from("dask.dataframe", "Series", argument)
    }
    # A scheduler releases the results of a computation one by one, so the next could reuse `X` and
    # recompute `y`. A single result with a unique key cannot be reused in part.
    bundle = dask.delayed(dict, pure=False)(frames)
    others = [None if index in frames else argument for index, argument in enumerate(arguments)]
    partitions, *values = dask.compute(bundle, *others, traverse=False)
    for index, parts in partitions.items():
        values[index] = sys.modules["dask.dataframe"].dispatch.concat(parts)
    return list(values)


def find_reordered_arguments(x: Any, y: Any, sample_weight: Any) -> frozenset[str]:
    """The names of the arguments that have the pandas index of `x` in another order."""
    arguments = {"y": y, "sample_weight": sample_weight}
    return frozenset(name for name, value in arguments.items() if _is_reordered(x, value))


def _is_reordered(x: Any, other: Any) -> bool:
    if not (_has_index(x) and _has_index(other)) or x.index.equals(other.index):
        return False
    if len(x) != len(other) or x.index.nlevels != other.index.nlevels:
        return False
    return bool(x.index.isin(other.index).all() and other.index.isin(x.index).all())


def _has_index(value: Any) -> bool:
    return is_from("pandas", "Series", value) or is_from("pandas", "DataFrame", value)


def warn_if_reordered(names: Iterable[str], stacklevel: int) -> None:
    """Warn about each result of `find_reordered_arguments`. `stacklevel` counts from the caller."""
    for name in sorted(names):
        warnings.warn(
            f"`{name}` has the index of `X` in another order, but rows are matched by position. "
            f"Pass `{name}.loc[X.index]` to match by index, or `{name}.to_numpy()` if the order "
            "is intended.",
            UserWarning,
            stacklevel=stacklevel + 1,
        )
