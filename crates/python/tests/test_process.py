"""Threads, Ctrl-C and forks. A script that could hang runs in a process of its own."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import bosket
import numpy as np
import pytest
from conftest import as_bytes, waves

PRELUDE = """
import os, pickle, signal, threading, bosket, numpy as np
from conftest import as_bytes, waves

def assert_interrupted(function, *arguments):
    # The timer cannot fire while `function` holds the GIL.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
        function(*arguments)
    except KeyboardInterrupt:
        return
    raise AssertionError(f"{function} returned before the interrupt")
"""


def run(script):
    command = [sys.executable, "-c", PRELUDE + script]
    subprocess.run(command, cwd=Path(__file__).parent, timeout=300, check=True)


# Each call in the Ctrl-C tests would far outlast the timeout of `run` if it ignored the signal.
def test_a_fit_releases_the_gil_and_stops_on_ctrl_c():
    run("""
x, y = waves(50_000)
for estimator in [
    bosket.RandomForestRegressor(10**6, max_depth=6),
    bosket.GradientBoostingRegressor(n_estimators=10**7, early_stopping=False),
    bosket.DecisionTreeRegressor(prune="cv", prune_folds=50_000),
]:
    assert_interrupted(estimator.fit, x, y)
    assert not hasattr(estimator, "n_features_in_")
assert bosket.DecisionTreeRegressor(max_depth=2).fit(x, y).get_n_leaves() == 4
""")


def test_the_pruning_path_stops_on_ctrl_c():
    # With alternating classes each split removes one row, so growth takes quadratic time.
    run("""
rows = np.arange(3_000_000)
tree = bosket.DecisionTreeClassifier()
assert_interrupted(tree.cost_complexity_pruning_path, rows[:, None] * 1.0, rows % 2)
""")


def test_predictions_and_shap_values_stop_on_ctrl_c():
    run("""
x, y = waves(50, width=3)
forest = bosket.RandomForestClassifier(20_000, max_depth=2, n_jobs=1).fit(x, y > 0)
# A broadcast row takes no memory, nor does the part of a result that is never written.
rows = np.broadcast_to(x[:1], (20_000_000, 3))
forest.shap_values(x[:1])
for method in (forest.predict, forest.predict_proba, forest.shap_values):
    assert_interrupted(method, rows)
""")


@pytest.mark.skipif(sys.platform == "win32", reason="there are no named pipes")
def test_a_blocked_load_stops_on_ctrl_c(tmp_path):
    path = str(tmp_path / "pipe")
    run(f"os.mkfifo({path!r}); assert_interrupted(bosket.load, {path!r})")


@pytest.mark.parametrize("method", ["predict", "predict_proba", "apply", "shap_values"])
def test_a_result_that_exceeds_memory_raises_memory_error(method):
    x, y = waves(50)
    forest = bosket.RandomForestClassifier(3).fit(x, y > 0)
    with pytest.raises(MemoryError, match=r"cannot allocate \d+ bytes"):
        getattr(forest, method)(np.broadcast_to(x[:1], (2**46, x.shape[1])))


def test_a_refit_during_predict_does_not_mix_two_fits():
    x, tree = np.array([[0.0], [1.0]]), bosket.DecisionTreeClassifier()

    class RefittingInput:
        """Refits `tree` in another thread, after `predict` has started and before it ends."""

        def __array__(self, dtype=None, copy=None):
            with ThreadPoolExecutor(1) as pool:
                pool.submit(tree.fit, x, ["d", "c"]).result()
            return x

    assert tree.fit(x, ["a", "b"]).predict(RefittingInput()).tolist() == ["a", "b"]
    assert tree.predict(x).tolist() == ["d", "c"]


@pytest.mark.skipif(sys.platform == "win32", reason="there is no fork")
def test_a_forked_child_fits_and_predicts():
    run("""
x, y = waves(5000)
def work():
    forest = bosket.RandomForestRegressor(4, n_jobs=2, random_state=0).fit(x, y)
    forest = pickle.loads(pickle.dumps(forest))
    return as_bytes(forest), [forest.predict(x[:rows]).tolist() for rows in (1, 2000, 5000)]
expected = work()
if child := os.fork():
    assert os.waitpid(child, 0)[1] == 0
else:
    signal.alarm(60)
    os._exit(work() != expected)
""")


def test_threads_change_no_model():
    def fitted(n_jobs):
        forest = bosket.RandomForestRegressor(4, n_jobs=n_jobs, random_state=0)
        return as_bytes(forest.fit(*waves(3000)))

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(fitted, [None, 1, 2, -1, -9, 10**6]))) == 1
