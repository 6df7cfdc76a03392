"""XGBoost as an entrant: one exact round without shrinkage or penalty is a regression tree."""

from typing import Any

import xgboost
from runner import THREADS, Library, serve


class XGBoostExact(Library):
    # The exact method insists on a limit.
    def cart(self, max_depth: str = "60") -> Any:
        parameters = {
            "tree_method": "exact",
            "max_depth": int(max_depth),
            "eta": 1,
            "lambda": 0,
            "nthread": THREADS,
        }
        # A matrix keeps its sorted columns, so each fit gets a new one.
        matrix = xgboost.DMatrix(self.train, self.target, weight=self.weights, nthread=THREADS)
        return parameters, matrix

    def fit(self, learner: Any) -> Any:
        return xgboost.train(*learner, num_boost_round=1)

    def predict(self, model: Any) -> Any:
        return model.inplace_predict(self.test)

    def leaves(self, model: Any) -> int:
        return sum(tree.count("leaf=") for tree in model.get_dump())


serve(XGBoostExact())
