"""The entrant's side of the race, for libraries that are called from Python.

benches/src/bin/race/runner/mod.rs describes the commands.
"""

import gc
import math
import os
import sys
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import numpy as np

THREADS = int(os.environ["OMP_NUM_THREADS"])
FEATURES, CLASSES, FORM = Path("shape.txt").read_text().split()


def read_table() -> tuple[Any, Any, Any, int]:
    """Read the training and test rows, the target, and the number of classes (0 for numbers)."""
    features, classes = int(FEATURES), int(CLASSES)
    train: Any = np.fromfile("train.f32", np.float32).reshape(-1, features)
    test: Any = np.fromfile("test.f32", np.float32).reshape(-1, features)
    if FORM == "doubles":
        train, test = train.astype(np.float64) / 3, test.astype(np.float64) / 3
    return train, test, np.fromfile("target.f64").astype(int if classes else float), classes


class Library(ABC):
    """A library and the table. Only `fit` and `predict` are timed."""

    def __init__(self) -> None:
        self.train, self.test, self.target, self.classes = read_table()
        self.weights = np.fromfile("weights.f64") if FORM == "weighted" else None

    def fill_gaps(self) -> None:
        """Put a value below all others in place of NaN, for a learner that takes no gaps."""
        if np.isnan(self.train).any() or np.isnan(self.test).any():
            lowest = np.float32(np.nanmin(self.train) - 1)
            self.train = np.nan_to_num(self.train, nan=float(lowest))
            self.test = np.nan_to_num(self.test, nan=float(lowest))

    @abstractmethod
    def fit(self, learner: Any) -> Any:
        """Fit what the method named after the job's learner, such as `cart`, returned."""

    @abstractmethod
    def predict(self, model: Any) -> Any:
        """Predict the test rows in the library's cheapest way."""

    @abstractmethod
    def leaves(self, model: Any) -> float:
        """Count the model's leaves."""

    def numbers(self, _model: Any, answers: Any) -> Any:
        """Turn what `predict` returned into a number or class code for each row."""
        return answers


def serve(library: Library) -> None:
    """Obey commands until standard input ends."""
    learner = model = answers = None
    print("= nan", flush=True)
    for line in sys.stdin:
        number, start = math.nan, time.perf_counter()
        match line.split():
            case ["prepare", name, *settings]:
                learner = model = None
                gc.collect(1)
                learner = getattr(library, name)(**dict(s.split("=") for s in settings))
            case ["fit"]:
                model = library.fit(learner)
                number = time.perf_counter() - start
            case ["predict"]:
                answers = library.predict(model)
                number = time.perf_counter() - start
            case ["leaves"]:
                number = library.leaves(model)
            case ["save"]:
                np.asarray(library.numbers(model, answers), np.float64).tofile("answers.f64")
        print("=", number, flush=True)
