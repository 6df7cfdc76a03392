"""Keywords, defaults and their documentation, all taken from the Rust declarations."""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from sklearn.utils import check_random_state

from bosket import _core
from bosket._labels import format_label

Settings: TypeAlias = list[tuple[str, str]]


class Keyword(NamedTuple):
    name: str
    default: Any
    values: str
    meaning: str


# Those that only Python has.
ESTIMATOR = Keyword(
    "estimator",
    None,
    "a decision tree of this package, or `none`",
    "Gives the parameters of each tree, in place of the keywords for them.",
)
_RANDOM_STATE = Keyword(
    "random_state",
    None,
    "a whole number, a RandomState, or `none`",
    "Decides everything that is random. `none` draws a seed from NumPy's global generator.",
)
_COMMON = [
    Keyword(
        "categorical_features",
        None,
        "a list of names, places or flags, `from_dtype`, or `none`",
        "Columns that are categorical besides those of text, categories and booleans.",
    ),
    Keyword(
        "n_jobs",
        None,
        "a whole number, or `none`",
        "The threads for fitting and predicting: -1 is all cores, and -2 all but one. `none` is "
        "OMP_NUM_THREADS if that is set, or else all cores. It never changes a result.",
    ),
]
_WORDS = {"none": None, "true": True, "false": False}


def keywords(learner: str, without: Iterable[str]) -> list[Keyword]:
    declared = [
        _RANDOM_STATE if name == "seed" else Keyword(name, _value(default, values), values, meaning)
        for name, default, values, meaning in _core.parameters(learner)
        if name not in without
    ]
    return declared + _COMMON


def _value(text: str, values: str) -> Any:
    if text[0].isdigit():
        return int(text) if text.isdigit() and "whole" in values else float(text)
    return _WORDS.get(text, text)


def initializer(owner: str, keywords: list[Keyword], positional: str | None) -> Callable[..., None]:
    """An `__init__` that stores its keywords, with the signature that scikit-learn inspects."""
    kind = inspect.Parameter
    first = [kind("self", kind.POSITIONAL_OR_KEYWORD)]
    rest = []
    for name, default, _, _ in keywords:
        if name == positional:
            first.append(kind(name, kind.POSITIONAL_OR_KEYWORD, default=default))
        else:
            rest.append(kind(name, kind.KEYWORD_ONLY, default=default))
    signature = inspect.Signature(first + rest)
    defaults = {keyword.name: keyword.default for keyword in keywords}

    def __init__(self: Any, *arguments: Any, **named: Any) -> None:
        try:
            given = signature.bind(self, *arguments, **named).arguments
        except TypeError as error:
            raise TypeError(f"{owner}() {error}") from None
        del given["self"]
        vars(self).update(defaults, **given)

    __init__.__signature__ = signature  # type: ignore[attr-defined]
    return __init__


def documentation(keywords: list[Keyword]) -> str:
    """The section `Parameters` of a docstring."""
    lines = ["Parameters", "----------"]
    for name, default, values, meaning in keywords:
        lines.append(f"{name} : {values}, default={default!r}")
        lines += textwrap.wrap(meaning, 88, initial_indent="    ", subsequent_indent="    ")
    section = "\n".join(lines)
    for word, value in _WORDS.items():
        section = section.replace(f"`{word}`", str(value))
    return section


def settings(changed: Mapping[str, Any], classes: Any) -> Settings:
    """Parameters as the text that Rust reads and checks."""
    return [
        ("seed", _seed(value)) if name == "random_state" else (name, _text(value, classes))
        for name, value in changed.items()
        if name not in ("categorical_features", "n_jobs")
    ]


def _seed(random_state: Any) -> str:
    if isinstance(random_state, Integral) and int(random_state) >= 0:
        return str(random_state)
    return str(check_random_state(random_state).randint(np.iinfo(np.int32).max))


def _quote_label(label: Any) -> str:
    """A `class_weight` key in double quotes, which preserve its whitespace and commas."""
    return '"' + format_label(label).replace('"', '""') + '"'


def _text(value: Any, classes: Any) -> str:
    if value is None or isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, Mapping):
        # Through the labels, so that the key 1 finds the class True.
        labels = {label: label for label in ([] if classes is None else classes)}
        pairs = [f"{_quote_label(labels.get(key, key))}={value[key]}" for key in value]
        return ",".join(pairs) or "none"
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(str, value))
    return str(value)
