"""Forests and gradient boosting on the current Dask client. Needs the extra `bosket[dask]`.

Each estimator takes the parameters, and fits the very model, of its namesake in `bosket`.
"""

import bosket
from bosket.dask._boosting import ShardedBoosting
from bosket.dask._cluster import WorkerLostError
from bosket.dask._forest import SpreadForest
from bosket.dask._lazy import LazyClassifier, LazyPredictions

__all__ = [
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "WorkerLostError",
]


class RandomForestClassifier(LazyClassifier, SpreadForest, bosket.RandomForestClassifier):
    """A forest for classes. Every worker gets all rows, and grows a share of the trees."""


class RandomForestRegressor(LazyPredictions, SpreadForest, bosket.RandomForestRegressor):
    """A forest for numbers. Every worker gets all rows, and grows a share of the trees."""


class GradientBoostingClassifier(
    LazyClassifier, ShardedBoosting, bosket.GradientBoostingClassifier
):
    """Boosting for classes, on a Dask array or frame whose rows stay on the workers."""


class GradientBoostingRegressor(LazyPredictions, ShardedBoosting, bosket.GradientBoostingRegressor):
    """Boosting for numbers, on a Dask array or frame whose rows stay on the workers."""
