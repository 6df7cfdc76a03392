"""What the gradient boosting entrants share. Each bins the table inside its timed fit."""

from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np
from runner import THREADS, Library


@dataclass
class Settings:
    """The job's parameters."""

    rounds: int
    depth: int
    rate: float
    l2: float
    leaf_rows: int
    leaf_hessian: float


class Booster(Library):
    def boost(self, **given: str) -> Settings:
        return Settings(
            rounds=int(given["n_estimators"]),
            depth=int(given["max_depth"]),
            rate=float(given["learning_rate"]),
            l2=float(given["l2_regularization"]),
            leaf_rows=int(given["min_samples_leaf"]),
            leaf_hessian=float(given["min_hessian_leaf"]),
        )

    def objective(self, regression: str, binary: str, multiclass: str) -> dict[str, Any]:
        """Choose among a library's names for its losses."""
        if self.classes > 2:
            return {"objective": multiclass, "num_class": self.classes}
        return {"objective": binary if self.classes else regression}

    def leaves(self, _model: Any) -> float:
        """Not every library tells."""
        return np.nan

    def numbers(self, _model: Any, answers: Any) -> Any:
        if self.classes > 2:
            return np.argmax(answers, axis=1)
        return answers > 0.5 if self.classes else answers


class LikeXGBoost(Booster):
    """A library with XGBoost's interface."""

    library: ModuleType

    def fit(self, learner: Settings) -> Any:
        parameters = {
            "max_depth": learner.depth,
            "eta": learner.rate,
            "lambda": learner.l2,
            "min_child_weight": learner.leaf_hessian,
            "nthread": THREADS,
            **self.objective("reg:squarederror", "binary:logistic", "multi:softprob"),
        }
        return self.library.train(parameters, self.matrix(), learner.rounds)

    def matrix(self) -> Any:
        return self.library.DMatrix(self.train, self.target, weight=self.weights)
