"""hessboost as an entrant."""

from typing import Any

import hessboost
from boosters import LikeXGBoost
from runner import serve


class HessBoost(LikeXGBoost):
    library = hessboost

    def predict(self, model: Any) -> Any:
        return model.predict(self.test)


serve(HessBoost())
