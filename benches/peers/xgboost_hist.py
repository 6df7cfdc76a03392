"""XGBoost's histogram boosting as an entrant."""

from typing import Any

import xgboost
from boosters import LikeXGBoost
from runner import THREADS, serve


class XGBoost(LikeXGBoost):
    library = xgboost

    def matrix(self) -> Any:
        return xgboost.QuantileDMatrix(
            self.train, self.target, weight=self.weights, nthread=THREADS
        )

    def predict(self, model: Any) -> Any:
        return model.inplace_predict(self.test)

    def leaves(self, model: Any) -> int:
        return sum(tree.count("leaf=") for tree in model.get_dump())


serve(XGBoost())
