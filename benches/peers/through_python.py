"""bosket's Python package as an entrant."""

from typing import Any

import bosket
from runner import FORM, THREADS, Library, serve


class ThroughPython(Library):
    def estimator(self, family: str, settings: dict[str, str]) -> Any:
        """Jobs give parameters in bosket's own words, which the estimators pass on."""
        kind = getattr(bosket, family + ("Classifier" if self.classes else "Regressor"))
        codes = [0] if FORM == "categories" else None
        return kind(n_jobs=THREADS, random_state=0, categorical_features=codes, **settings)

    def cart(self, **settings: str) -> Any:
        return self.estimator("DecisionTree", settings)

    def forest(self, **settings: str) -> Any:
        return self.estimator("RandomForest", settings)

    def adaboost(self, **settings: str) -> Any:
        return self.estimator("AdaBoost", settings)

    def boost(self, **settings: str) -> Any:
        return self.estimator("GradientBoosting", settings)

    def fit(self, learner: Any) -> Any:
        return learner.fit(self.train, self.target, sample_weight=self.weights)

    def predict(self, model: Any) -> Any:
        return model.predict(self.test)

    def leaves(self, model: Any) -> float:
        return float(model._model.leaves())


if __name__ == "__main__":
    serve(ThroughPython())
