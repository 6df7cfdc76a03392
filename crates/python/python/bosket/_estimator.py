"""What all estimators share, and what classifiers and regressors add."""

import inspect
from collections.abc import Sequence
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score, r2_score

from bosket import _core, _parameters
from bosket._columns import Array
from bosket._fitted import FittedState
from bosket._parameters import Keyword, Settings
from bosket._row_order import compute_together, find_reordered_arguments, warn_if_reordered
from bosket._rows import ColumnLabels, Rows
from bosket._training import Training, training


class Estimator(BaseEstimator):  # type: ignore[misc]
    """A subclass that names a `learner` gets that learner's parameters as its keywords."""

    _learner: ClassVar[str]
    _keywords: ClassVar[list[Keyword]]
    _own_keywords: ClassVar[tuple[Keyword, ...]] = ()
    _positional: ClassVar[str | None] = None

    categorical_features: Any
    n_jobs: int | None

    _state: FittedState
    n_features_in_: int
    feature_names_in_: Array
    n_outputs_: int
    classes_: Array
    n_classes_: int

    def __init_subclass__(
        cls, learner: str | None = None, without: tuple[str, ...] = (), **others: Any
    ) -> None:
        if learner:
            cls._learner = learner
            cls._keywords = [*cls._own_keywords, *_parameters.keywords(learner, without)]
            initializer = _parameters.initializer(cls.__name__, cls._keywords, cls._positional)
            cls.__init__ = initializer  # type: ignore[method-assign]
            summary = inspect.cleandoc(cls.__doc__ or "")
            cls.__doc__ = f"{summary}\n\n{_parameters.documentation(cls._keywords)}"
        super().__init_subclass__(**others)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from an array or a pandas or polars frame. NaN and null are missing values."""
        given = self._training(X, y, sample_weight)
        model = _core.fit(self._learner, self._settings(given.classes), given.data, self.n_jobs)
        return self._adopt(model, given.classes, given.column_labels)

    def apply(self, X: Any) -> Array:
        """The node at which each row ends: a column for each tree, if this is an ensemble."""
        state = self._get_state()
        return state.model.apply(self._align_rows(state, X), self.n_jobs).astype(np.intp)

    @property
    def feature_importances_(self) -> Array:
        """For each column of `X`, its fraction of the total impurity decrease."""
        state = self._get_state()
        return np.asarray(state.matcher.sum_by_column(np.array([state.model.importances()]))[0])

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file for `bosket.load`, the command line or Rust: JSON if it ends in `.json`."""
        self._model.save(path)

    def export_text(self, *, tree: int = 0, max_depth: int | None = None) -> str:
        """One tree as text, folded below `max_depth`."""
        return _core.to_text(self._model, tree, max_depth)

    def to_svg(self, *, tree: int = 0, max_depth: int | None = None) -> str:
        """One tree as a picture. Its lightest subtrees are folded if it has many leaves."""
        return _core.to_svg(self._model, tree, max_depth)

    def to_sql(
        self,
        table: str | None = None,
        *,
        schema: str | None = None,
        keep: Sequence[str] = (),
        probabilities: bool = False,
    ) -> str:
        """One SELECT of `prediction` and the columns to `keep`, by default from table `data`."""
        return _core.to_sql(self._model, table, schema, keep, probabilities)

    def to_onnx(self, *, float32: bool = False) -> bytes:
        """The contents of an ONNX file, whose numeric inputs are float64 unless `float32`."""
        return _core.to_onnx(self._model, float32)

    def shap_values(self, X: Any) -> Array:
        """What each column adds to `expected_value()`: by row, column and, if any, class.

        For boosted classes and the Poisson loss, the sum is the logarithmic score. Boosting with
        two classes has no class axis: the sum is the log-odds of `classes_[1]`.
        """
        state = self._get_state()
        values = self._get_explainer(state).values(self._align_rows(state, X), self.n_jobs)
        return _select_shap_outputs(state, state.matcher.sum_by_column(values))

    def expected_value(self) -> Any:
        """The score when no feature is known: for each class if `shap_values` has a class axis."""
        state = self._get_state()
        return _select_shap_outputs(state, np.array(self._get_explainer(state).base()))[()]

    def _training(self, x: Any, y: Any, weights: Any) -> Training:
        x, y, weights = compute_together(x, y, weights)
        given = training(x, y, weights, self.categorical_features, isinstance(self, Classifier))
        warn_if_reordered(given.reordered_arguments, stacklevel=3)
        return given

    def _predict_for_scoring(self, x: Any, y: Any, weights: Any) -> tuple[Any, Any, Any]:
        """The predictions for `x`, with `y` and `weights` in memory."""
        x, y, weights = compute_together(x, y, weights)
        warn_if_reordered(find_reordered_arguments(x, y, weights), stacklevel=3)
        return self.predict(x), y, weights

    def _changed(self) -> dict[str, Any]:
        """The parameters that Rust must be told."""
        return {
            name: value
            for name, default, _, _ in self._keywords
            if type(value := getattr(self, name)) is not type(default)
            or value != default
            or name == "random_state"
        }

    def _settings(self, classes: Array | None) -> Settings:
        return _parameters.settings(self._changed(), classes)

    def _adopt(
        self,
        model: _core.Model,
        labels: Array | None,
        column_labels: ColumnLabels,
        **attributes: Any,
    ) -> Self:
        """Become the estimator that has fitted this model. `labels` is in the model's order."""
        state = FittedState(model, labels, column_labels)
        attributes |= {"n_features_in_": len(state.matcher.columns), "n_outputs_": 1}
        if column_labels is ColumnLabels.TEXT:
            attributes["feature_names_in_"] = np.array(state.matcher.columns, object)
        if state.classes is not None:
            attributes |= {"classes_": state.classes, "n_classes_": len(state.classes)}
        # One update, so that another thread never finds the estimator unfitted.
        self.__dict__.update(attributes, _state=state)
        for name in list(self.__dict__):
            if name.endswith("_") and name[0] != "_" and name not in attributes:
                self.__dict__.pop(name, None)
        return self

    def _get_state(self) -> FittedState:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call `fit` first.")
        return self._state

    @property
    def _model(self) -> _core.Model:
        return self._get_state().model

    def _get_explainer(self, state: FittedState) -> _core.Explainer:
        return state.get_cached("explainer", lambda: _core.Explainer(state.model, self.n_jobs))

    def _align_rows(self, state: FittedState, x: Any) -> Rows:
        return state.matcher.rows(x, type(self).__name__)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_state")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _select_shap_outputs(state: FittedState, values: Array) -> Array:
    """Reduce the last axis, which has the model's scores, as the `shap` package does."""
    if state.classes is None:
        return values[..., 0]
    values = state.sort_class_axis(values)
    if len(state.classes) == 2 and state.model.has_softmax_link():
        return np.asarray(values[..., 1] - values[..., 0])
    return values


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    def predict(self, X: Any) -> Array:
        """The most probable class of each row."""
        state = self._get_state()
        assert state.labels is not None
        return state.labels.take(state.model.predict(self._align_rows(state, X), self.n_jobs))

    def predict_proba(self, X: Any) -> Array:
        """The probability of each of `classes_`, for each row."""
        state = self._get_state()
        probabilities = state.model.predict_proba(self._align_rows(state, X), self.n_jobs)
        return state.sort_class_axis(probabilities)

    def predict_log_proba(self, X: Any) -> Array:
        """The logarithms of `predict_proba`."""
        with np.errstate(divide="ignore"):
            logarithms: Array = np.log(self.predict_proba(X))
        return logarithms

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy of `predict(X)`."""
        predictions, y, sample_weight = self._predict_for_scoring(X, y, sample_weight)
        y = self._get_state().align_labels(y)
        return float(accuracy_score(y, predictions, sample_weight=sample_weight))


class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    def predict(self, X: Any) -> Array:
        """The predicted number of each row."""
        state = self._get_state()
        return state.model.predict(self._align_rows(state, X), self.n_jobs)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The coefficient of determination, R², of `predict(X)`."""
        predictions, y, sample_weight = self._predict_for_scoring(X, y, sample_weight)
        return float(r2_score(y, predictions, sample_weight=sample_weight))
