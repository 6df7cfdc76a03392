"""Fits XGBoost, and leaves its trees and SHAP values for benches/src/bin/race/shap.rs."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import xgboost
from runner import THREADS, read_table

NODE_FIELDS = ["left_children", "split_indices", "split_conditions", "default_left", "sum_hessian"]


def main(trees: int, depth: int, rows: int) -> None:
    train, test, target, classes = read_table()
    parameters: dict[str, object] = {"max_depth": depth, "eta": 0.1, "nthread": THREADS}
    if classes == 2:
        parameters["objective"] = "binary:logistic"
    elif classes:
        parameters |= {"objective": "multi:softprob", "num_class": classes}
        trees = -(-trees // classes)
    model = xgboost.train(parameters, xgboost.DMatrix(train, target), trees)

    forest = json.loads(model.save_raw("json"))["learner"]["gradient_booster"]["model"]
    for index, tree in enumerate(forest["trees"]):
        nodes = np.array([tree[field] for field in NODE_FIELDS], np.float32)
        nodes.T.tofile(Path(f"tree{index}.f32"))

    matrix, times = xgboost.DMatrix(test[:rows], nthread=THREADS), []
    for _ in range(3):
        start = time.perf_counter()
        values = model.predict(matrix, pred_contribs=True)
        times.append(time.perf_counter() - start)
    # Each row's last value is the base.
    values[..., :-1].astype(np.float64).tofile("answers.f64")
    print(len(forest["trees"]), min(times))


main(*map(int, sys.argv[1:]))
