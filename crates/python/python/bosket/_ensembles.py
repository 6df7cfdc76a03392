"""Forests, AdaBoost and gradient boosting."""

import sys
from typing import Any, Self

import numpy as np

from bosket import _core, _parameters
from bosket._columns import Array
from bosket._estimator import Classifier, Estimator, Regressor
from bosket._parameters import Settings
from bosket._training import Data
from bosket._trees import Cart, DecisionTreeClassifier, DecisionTreeRegressor


class Vote(Estimator):
    """An ensemble in which every tree has an answer of its own."""

    @property
    def estimators_(self) -> list[Cart]:
        """A copy of each tree. They predict labels, and their parameters are the defaults."""
        state = self._get_state()
        kind = DecisionTreeRegressor if state.labels is None else DecisionTreeClassifier

        def build_trees() -> list[Cart]:
            members = state.model.members()
            return [kind()._adopt(member, state.labels, state.column_labels) for member in members]

        return state.get_cached("estimators_", build_trees)


class Forest(Vote):
    _positional = "n_estimators"

    n_estimators: int
    oob_score_: float
    oob_decision_function_: Array
    oob_prediction_: Array

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from an array or a pandas or polars frame. NaN and null are missing values."""
        given = self._training(X, y, sample_weight)
        model, outputs = self._grow(self._settings(given.classes), given.data)
        attributes: dict[str, Any] = {}
        if outputs is not None:
            attributes["oob_score_"] = model.scores().get("oob_score", np.nan)
            if given.classes is None:
                attributes["oob_prediction_"] = outputs[:, 0]
            else:
                attributes["oob_decision_function_"] = outputs
        return self._adopt(model, given.classes, given.column_labels, **attributes)

    def _grow(self, settings: Settings, data: Data) -> tuple[_core.Model, Array | None]:
        """The forest and, if asked for, its out-of-bag outputs."""
        model = _core.fit_trees(settings, data, 0, 1, self.n_jobs)
        return _core.out_of_bag(settings, data, model, self.n_jobs) or (model, None)


class RandomForestClassifier(Classifier, Forest, learner="forest"):
    """The mean class shares of many trees, each grown on its own sample of the rows."""


class RandomForestRegressor(Regressor, Forest, learner="forest", without=("class_weight",)):
    """The mean of many trees, each grown on its own sample of the rows."""


class AdaBoost(Vote):
    _own_keywords = (_parameters.ESTIMATOR,)
    _positional = "estimator"

    estimator: Any

    @property
    def estimator_weights_(self) -> Array:
        """The vote of each tree."""
        return np.array(self._model.curve("vote"))

    @property
    def estimator_errors_(self) -> Array:
        """The weighted error of each tree."""
        return np.array(self._model.curve("error"))

    def _changed(self) -> dict[str, Any]:
        own = super()._changed()
        if (tree := own.pop("estimator", None)) is None:
            return own
        if not isinstance(tree, Cart) or isinstance(tree, Classifier) != isinstance(
            self, Classifier
        ):
            raise TypeError(
                "parameter `estimator` must be bosket's decision tree for the same task, "
                f"found {type(tree).__module__}.{type(tree).__name__}"
            )
        lent = tree._changed()
        del lent["random_state"]
        # A tree without a limit is whole, where AdaBoost's own would be a stump.
        lent.setdefault("max_depth", sys.maxsize)
        if "categorical_features" in lent:
            raise ValueError("set `categorical_features` on AdaBoost, not on its `estimator`")
        if twice := lent.keys() & own.keys() - {"n_jobs"}:
            raise ValueError(f"`{min(twice)}` is set by both AdaBoost and its `estimator`")
        return own | lent


class AdaBoostClassifier(Classifier, AdaBoost, learner="adaboost", without=("loss",)):
    """SAMME: a weighted vote of small trees, each of which attends to the errors before it."""


class AdaBoostRegressor(Regressor, AdaBoost, learner="adaboost", without=("class_weight",)):
    """AdaBoost.R2: the weighted median of small trees, each attending to the errors before it."""


class Boosting(Estimator):
    @property
    def n_iter_(self) -> int:
        """The number of rounds that were kept."""
        return int(self._model.scores()["rounds"])

    n_estimators_ = n_iter_

    @property
    def train_score_(self) -> Array:
        """The mean training loss after each round that was run."""
        return np.array(self._model.curve("training_loss"))[1:]

    @property
    def validation_score_(self) -> Array:
        """The mean held-out loss after each round. It is empty if no rows were held out."""
        return np.array(self._model.curve("validation_loss") or [])[1:]


class GradientBoostingClassifier(Classifier, Boosting, learner="boost", without=("quantile",)):
    """Histogram gradient boosting for classes."""


class GradientBoostingRegressor(Regressor, Boosting, learner="boost", without=("class_weight",)):
    """Histogram gradient boosting for numbers."""
