"""Yggdrasil Decision Forests (ydf) as an entrant. Its classification trees split by entropy."""

import logging
from typing import Any

import numpy as np
import ydf
from runner import THREADS, Library, serve


def columns(matrix: Any) -> dict[str, Any]:
    return {f"x{index}": np.ascontiguousarray(column) for index, column in enumerate(matrix.T)}


class Yggdrasil(Library):
    def __init__(self) -> None:
        super().__init__()
        ydf.verbose(0)
        logging.disable(logging.WARNING)
        target = self.target.astype(str if self.classes else np.float32)
        weights = {} if self.weights is None else {"weight": self.weights}
        self.train_set = ydf.create_vertical_dataset(
            columns(self.train) | {"y": target} | weights, label="y", min_vocab_frequency=1
        )
        self.test_set = ydf.create_vertical_dataset(
            columns(self.test), data_spec=self.train_set.data_spec(), required_columns=[]
        )

    def cart(self, max_depth: str | None = None) -> Any:
        return ydf.CartLearner(
            label="y",
            weights=None if self.weights is None else "weight",
            task=ydf.Task.CLASSIFICATION if self.classes else ydf.Task.REGRESSION,
            # ydf counts the root as a level.
            max_depth=int(max_depth) + 1 if max_depth else -1,
            min_examples=1,
            validation_ratio=0.0,
            num_threads=THREADS,
        )

    def fit(self, learner: Any) -> Any:
        return learner.train(self.train_set)

    def predict(self, model: Any) -> Any:
        return model.predict(self.test_set, num_threads=THREADS)

    def leaves(self, model: Any) -> int:
        return int(model.num_nodes() + model.num_trees()) // 2

    def numbers(self, model: Any, answers: Any) -> Any:
        if not self.classes:
            return answers
        # With two classes it gives only the second one's probability.
        best = answers.argmax(axis=1) if answers.ndim > 1 else (answers > 0.5).astype(int)
        return np.array(model.label_classes(), float)[best]


serve(Yggdrasil())
