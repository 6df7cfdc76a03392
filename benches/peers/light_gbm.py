"""LightGBM as an entrant."""

from typing import Any

import lightgbm
from boosters import Booster, Settings
from runner import THREADS, serve


class LightGBM(Booster):
    def fit(self, learner: Settings) -> Any:
        parameters = {
            "max_depth": learner.depth,
            "num_leaves": 2**learner.depth,
            "learning_rate": learner.rate,
            "lambda_l2": learner.l2,
            "min_data_in_leaf": learner.leaf_rows,
            "min_sum_hessian_in_leaf": learner.leaf_hessian,
            "num_threads": THREADS,
            "verbose": -1,
            **self.objective("l2", "binary", "multiclass"),
        }
        data = lightgbm.Dataset(self.train, self.target, weight=self.weights)
        return lightgbm.train(parameters, data, learner.rounds)

    def predict(self, model: Any) -> Any:
        return model.predict(self.test, num_threads=THREADS)

    def leaves(self, model: Any) -> int:
        return sum(tree["num_leaves"] for tree in model.dump_model()["tree_info"])


serve(LightGBM())
