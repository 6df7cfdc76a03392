"""scikit-learn as an entrant."""

from types import ModuleType
from typing import Any

import sklearn.ensemble
from runner import THREADS, Library, serve
from sklearn.ensemble import AdaBoostClassifier, AdaBoostRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor


class ScikitLearn(Library):
    forests: ModuleType = sklearn.ensemble

    def cart(self, max_depth: str | None = None) -> Any:
        kind = DecisionTreeClassifier if self.classes else DecisionTreeRegressor
        return kind(max_depth=int(max_depth) if max_depth else None, random_state=0)

    def forest(self, n_estimators: str, max_features: str) -> Any:
        name = "RandomForestClassifier" if self.classes else "RandomForestRegressor"
        kind = getattr(self.forests, name)
        return kind(int(n_estimators), max_features=max_features, n_jobs=THREADS, random_state=0)

    def adaboost(self, n_estimators: str) -> Any:
        self.fill_gaps()
        kind = AdaBoostClassifier if self.classes else AdaBoostRegressor
        return kind(n_estimators=int(n_estimators), random_state=0)

    def fit(self, learner: Any) -> Any:
        return learner.fit(self.train, self.target, sample_weight=self.weights)

    def predict(self, model: Any) -> Any:
        return model.predict(self.test)

    def leaves(self, model: Any) -> int:
        return sum(int(tree.tree_.n_leaves) for tree in getattr(model, "estimators_", [model]))


if __name__ == "__main__":
    serve(ScikitLearn())
