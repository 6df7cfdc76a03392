"""Warnings that point at the user's code."""

import inspect
import warnings
from collections.abc import Iterable


def raise_warnings(messages: Iterable[str]) -> None:
    """Raise each message as a `UserWarning` from the nearest caller outside this package."""
    frame, stacklevel = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("bosket."):
        frame, stacklevel = frame.f_back, stacklevel + 1
    for message in messages:
        warnings.warn(message, UserWarning, stacklevel=stacklevel)
