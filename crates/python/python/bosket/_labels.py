"""Class labels, to and from the text and the type that a model stores."""

import re
from typing import Any, NamedTuple

import numpy as np

from bosket._columns import Array

# No leading zeros, because "01000" is a code and not a number.
_INTEGER = re.compile(r"[+-]?(0|[1-9][0-9]*)")
_FLOAT = re.compile(r"[+-]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")
_BOOLEANS = {"false": False, "true": True}


class LabelType(NamedTuple):
    """A NumPy kind code, where "O" is unspecified, and the size of a number in bits."""

    kind: str = "O"
    bits: int = 0


def get_label_type(labels: Array | None) -> LabelType:
    """The type to store for `labels`. Objects that a model file cannot restore are text."""
    if labels is None:
        return LabelType()
    if (kind := labels.dtype.kind) in "iuf":
        return LabelType(kind, 8 * labels.dtype.itemsize)
    if kind in "bM":
        return LabelType(kind)
    if all(isinstance(label, bytes) for label in labels):
        return LabelType("S")
    # Integers that overflow 64 bits are inferred from their text.
    return LabelType() if all(type(label) is int for label in labels) else LabelType("U")


def format_labels(labels: Array) -> list[str]:
    return [format_label(label) for label in labels]


def format_label(label: Any) -> str:
    """The class name that a model stores, and that the command line and the exports print."""
    if isinstance(label, bytes):
        return label.replace(b"\\", b"\\\\").decode(errors="backslashreplace")
    is_integer = isinstance(label, float | np.floating) and float(label).is_integer()
    return str(int(label) if is_integer else label)


def parse_labels(names: list[str], label_type: LabelType) -> Array:
    """The inverse of `format_labels`. An unspecified type is inferred from `names`."""
    if label_type.kind == "O":
        return _infer_labels(names)
    try:
        labels = _convert_labels(names, label_type)
    except (KeyError, OverflowError, TypeError, ValueError) as error:
        raise ValueError(f"the model's `classes` do not match its `label_type`: {error}") from None
    if len(np.unique(labels)) < len(names):
        raise ValueError("the model's `classes` have duplicates when converted to its `label_type`")
    return labels


def _convert_labels(names: list[str], label_type: LabelType) -> Array:
    match label_type.kind:
        case "S":
            unescaped = [name.encode().decode("unicode_escape") for name in names]
            return np.array([name.encode("latin-1") for name in unescaped], object)
        case "b":
            return np.array([_BOOLEANS[name.lower()] for name in names])
        case "i" | "u" | "f" as kind:
            parse = float if kind == "f" else int
            return np.array([parse(name) for name in names], f"{kind}{label_type.bits // 8}")
        case "M":
            return np.array(names, np.datetime64)
        case _:
            return np.array(names, object)


def _infer_labels(names: list[str]) -> Array:
    labels: list[Any] = []
    if all(name.lower() in _BOOLEANS for name in names):
        labels = [_BOOLEANS[name.lower()] for name in names]
    elif all(map(_INTEGER.fullmatch, names)):
        labels = [int(name) for name in names]
        # NumPy would round a mix of int64 and uint64 values to floats.
        if not all(-(2**63) <= label < 2**63 for label in labels):
            return np.array(labels if len(set(labels)) == len(names) else names, object)
    elif all(map(_FLOAT.fullmatch, names)):
        labels = [float(name) for name in names]
    # Classes such as "1.1" and "1.10" are only distinct as text.
    return np.array(labels) if len(set(labels)) == len(names) else np.array(names, object)
