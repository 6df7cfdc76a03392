"""oneDAL's boosting as an entrant, through daal4py."""

from typing import Any

import daal4py
import numpy as np
from boosters import Booster, Settings
from runner import THREADS, serve


class OneDal(Booster):
    def __init__(self) -> None:
        super().__init__()
        daal4py.daalinit(THREADS)
        # With gaps left in, it trains but predicts far worse.
        self.fill_gaps()
        self.target = self.target.astype(np.float32).reshape(-1, 1)

    def algorithm(self, step: str, **options: Any) -> Any:
        if self.classes:
            kind = getattr(daal4py, f"gbt_classification_{step}")
            return kind(self.classes, fptype="float", **options)
        return getattr(daal4py, f"gbt_regression_{step}")(fptype="float", **options)

    def fit(self, learner: Settings) -> Any:
        training = self.algorithm(
            "training",
            splitMethod="inexact",
            maxIterations=learner.rounds,
            maxTreeDepth=learner.depth,
            shrinkage=learner.rate,
            lambda_=learner.l2,
            minObservationsInLeafNode=learner.leaf_rows,
        )
        return training.compute(self.train, self.target).model

    def predict(self, model: Any) -> Any:
        return self.algorithm("prediction").compute(self.test, model).prediction

    def numbers(self, _model: Any, answers: Any) -> Any:
        return answers


serve(OneDal())
