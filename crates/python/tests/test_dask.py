"""A real cluster of two worker processes gives the models of a local fit."""

import os
import pickle
import signal
import time
from contextlib import contextmanager

import bosket
import bosket.dask
import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from bosket.dask import WorkerLostError, _boosting, _forest
from conftest import as_bytes, shop, waves
from distributed import Client, LocalCluster

# Seconds. It only bounds a hang: on a loaded machine, a worker can take a minute to start.
TIMEOUT = 300


@contextmanager
def start_cluster(worker_count):
    """A cluster on loopback, whose timeouts tolerate a heavily loaded machine."""
    keys = ["comm.timeouts.connect", "comm.timeouts.tcp", "deploy.lost-worker-timeout"]
    with (
        dask.config.set({f"distributed.{key}": f"{TIMEOUT}s" for key in keys}),
        LocalCluster(
            n_workers=worker_count,
            threads_per_worker=1,
            memory_limit=None,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=50,
        ) as cluster,
    ):
        yield cluster


@pytest.fixture(scope="module")
def shared_cluster():
    with start_cluster(2) as cluster:
        yield cluster


@pytest.fixture
def client(shared_cluster):
    """For tests that leave the workers alive."""
    with Client(shared_cluster) as client:
        client.wait_for_workers(2, timeout=TIMEOUT)
        yield client


@pytest.fixture
def disposable_client():
    """For tests that kill a worker: a cluster of their own, which does not restart it."""
    with start_cluster(2) as cluster, Client(cluster) as client:
        client.wait_for_workers(2, timeout=TIMEOUT)
        for nanny in cluster.workers.values():
            nanny.close_gracefully()
        yield client


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def both(name, **parameters):
    parameters = {"n_estimators": 4, "random_state": 3} | parameters
    return [getattr(library, name)(**parameters) for library in (bosket, bosket.dask)]


@pytest.mark.parametrize("trees", [1, 5])
def test_a_forest_is_the_local_one(client, trees):
    x, y = shop()
    local, spread = both("RandomForestClassifier", n_estimators=trees, oob_score=True)
    assert as_bytes(spread.fit(x, y > 4)) == as_bytes(local.fit(x, y > 4))
    np.testing.assert_array_equal(spread.oob_decision_function_, local.oob_decision_function_)
    local, spread = both("RandomForestRegressor", n_estimators=trees)
    spread.fit(dd.from_pandas(x, 3), dd.from_pandas(y, 3))
    assert as_bytes(spread) == as_bytes(local.fit(x, y))


@pytest.mark.parametrize("chunks", [(40_000,), (15_000, 25_000), (7, 0, 9993, 20_000, 10_000)])
@pytest.mark.parametrize(
    "parameters",
    [
        {"max_leaf_nodes": 6},
        {"max_depth": 3, "max_leaf_nodes": None, "subsample": 0.5, "loss": "huber"},
    ],
)
def test_boosting_is_the_local_one_however_rows_are_cut(client, chunks, parameters):
    x, y = waves(40_000)
    local, sharded = both("GradientBoostingRegressor", **parameters)
    sharded.fit(da.from_array(x, (chunks, 4)), da.from_array(y, 11_000))
    assert as_bytes(sharded) == as_bytes(local.fit(x, y))
    assert len(sharded.validation_score_) == 4


def test_partition_with_only_ambiguous_dates(client):
    days = pd.date_range("2020-03-01", periods=60)
    x, y = pd.DataFrame({"when": days.strftime("%m/%d/%Y")}), pd.Series(np.arange(60.0))
    x_partitions, y_partitions = dd.from_pandas(x, 6), dd.from_pandas(y, 6)
    local, sharded = both("GradientBoostingRegressor")
    assert as_bytes(sharded.fit(x_partitions, y_partitions)) == as_bytes(local.fit(x, y))
    np.testing.assert_array_equal(sharded.predict(x_partitions).compute(), local.predict(x))


def test_partitions_agree_on_levels_classes_and_weights(client, tmp_path):
    x, y = shop()
    # Sorted, so that partitions lack classes and levels. One has no weight, and one only gaps.
    table = x.assign(y=np.digitize(y, [3, 6]), w=np.arange(len(y)) % 7 / 3)
    table = table.sort_values(["y", "town"], ignore_index=True)
    table.loc[100:199, "w"], table.loc[200:299, "town"] = 0, None
    dd.from_pandas(table, chunksize=100).to_parquet(tmp_path)
    parts = dd.read_parquet(tmp_path)
    options = {"class_weight": "balanced", "early_stopping": True, "max_leaf_nodes": 5}
    local, sharded = both("GradientBoostingClassifier", categorical_features=["visits"], **options)
    sharded.fit(parts[list(x)], parts.y, parts.w)
    assert as_bytes(sharded) == as_bytes(local.fit(table[list(x)], table.y, table.w))

    lazy = sharded.predict(parts), sharded.predict_proba(parts)
    labels, shares = dask.compute(*lazy)
    pd.testing.assert_series_equal(labels, pd.Series(local.predict(table), name="prediction"))
    pd.testing.assert_frame_equal(
        shares, pd.DataFrame(local.predict_proba(table), columns=[0, 1, 2])
    )


def test_rows_stay_apart_and_a_level_is_one_round_trip(client, monkeypatch):
    ask, methods, held = _boosting.Keepers.ask, [], []

    def count(keepers, actors, method, *arguments):
        replies = ask(keepers, actors, method, *arguments)
        methods.append(method)
        held.extend(replies if method == "conform" else [])
        return replies

    monkeypatch.setattr(_boosting.Keepers, "ask", count)
    _, sharded = both("GradientBoostingRegressor", max_depth=4, max_leaf_nodes=None)
    sharded.fit(*(da.from_array(array, 1000) for array in waves(4000)))
    assert [len(places) for places in held] == [2, 2]
    assert methods.count("reply") == 3 + 4 * (4 + 3)


def test_predictions_are_lazy(client):
    x, y = waves(500)
    local, spread = (
        e.fit(x, np.where(y > 0, "up", "down")) for e in both("RandomForestClassifier")
    )
    spread, rows = pickle.loads(pickle.dumps(spread)), da.from_array(x, (200, 4))
    assert (spread.predict(rows).compute() == local.predict(x)).all()
    assert (spread.predict_proba(rows).compute() == local.predict_proba(x)).all()
    assert (spread.predict(x) == local.predict(x)).all()
    lazy = spread.predict(rows[:, :2])
    with pytest.raises(ValueError, match="X has 2 features"):
        lazy.compute()


def test_errors_arrive_from_the_workers(client):
    x, y = (da.from_array(array, 50) for array in waves(100))
    boosting, forest = bosket.dask.GradientBoostingRegressor, bosket.dask.RandomForestRegressor
    for estimator, arguments, message in [
        (boosting(), (x, y * np.nan), "partition 0: target `y`, row 0"),
        (boosting(), (x, y, y * 0), "all weights are zero"),
        (boosting(), (x, y[:50]), "X has 2 partitions"),
        (boosting(learning_rate=-1), (x, y), "`learning_rate` must be"),
        (forest(0), (x, y), "`n_estimators` must be"),
        (forest(max_samples=101), (x, y), "`max_samples` must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            estimator.fit(*arguments)
    with pytest.raises(TypeError, match="must be Dask arrays or frames"):
        boosting().fit(*waves(100))


@pytest.mark.parametrize("name", ["RandomForestRegressor", "GradientBoostingRegressor"])
def test_x_y_and_weights_come_from_one_computation(client, name):
    table = pd.DataFrame({"x": np.arange(400) % 2, "y": np.arange(400) % 2 * 1.0, "weight": 1.0})
    # Rows of weight 0 have the wrong target, so misaligned weights lower the score too.
    table.loc[::5, ["y", "weight"]] = 9, 0
    shuffled = dd.from_pandas(table, 4).map_partitions(lambda partition: partition.sample(frac=1))
    lazy = shuffled[["x"]], shuffled.y, shuffled.weight
    in_memory = table[["x"]], table.y, table.weight
    for estimator in both(name, **({"learning_rate": 1.0} if "Boosting" in name else {})):
        assert estimator.fit(*lazy).score(*in_memory) == pytest.approx(1)
        # Each computation starts while the scheduler is still releasing the previous results.
        assert [estimator.score(*lazy) for _ in range(10)] == pytest.approx([1] * 10)


@pytest.mark.parametrize("name", ["RandomForestClassifier", "GradientBoostingClassifier"])
def test_warns_when_partitions_of_y_are_in_another_order(client, name):
    table = dd.from_pandas(pd.DataFrame({"x": np.arange(80), "y": np.arange(80) % 2}), 2)
    reversed_y = table.y.map_partitions(lambda partition: partition.iloc[::-1])
    _, estimator = both(name)
    for method in (estimator.fit, estimator.score):
        with pytest.warns(UserWarning, match="`y` has the index of `X` in another order"):
            method(table[["x"]], reversed_y)


@pytest.mark.parametrize("name", ["RandomForestClassifier", "GradientBoostingClassifier"])
def test_label_types_and_unused_categories_match_a_local_fit(client, name):
    rows = np.arange(200)
    x = pd.DataFrame({"x": rows % 2, "constant": "private"})
    y = pd.Series(rows % 2, dtype=np.int8)
    local, distributed = both(name)
    distributed.fit(dd.from_pandas(x, 2), dd.from_pandas(y, 2))
    assert as_bytes(distributed) == as_bytes(local.fit(x, y))
    assert b"private" not in pickle.dumps(distributed)


@pytest.mark.parametrize(("step", "call"), [("survey", 1), ("reply", 9)])
def test_a_killed_worker_ends_boosting_with_an_error(disposable_client, monkeypatch, step, call):
    ask, calls = _boosting.Keepers.ask, []
    worker_pid = min(disposable_client.run(os.getpid).values())

    def kill_and_ask(keepers, actors, method, *arguments):
        calls.append(method)
        if method == step and calls.count(step) == call:
            os.kill(worker_pid, signal.SIGKILL)
        return ask(keepers, actors, method, *arguments)

    monkeypatch.setattr(_boosting.Keepers, "ask", kill_and_ask)
    (local, sharded), (x, y) = both("GradientBoostingRegressor", max_depth=2), waves(2000)
    arrays = da.from_array(x, 500), da.from_array(y, 500)
    with pytest.raises(WorkerLostError, match="must start again"):
        sharded.fit(*arrays)
    assert not hasattr(sharded, "n_features_in_")
    wait_until(lambda: len(disposable_client.nthreads()) == 1)
    assert as_bytes(sharded.fit(*arrays)) == as_bytes(local.fit(x, y))


def test_a_forest_outlives_a_killed_worker(disposable_client, monkeypatch):
    worker_pid = min(disposable_client.run(os.getpid).values())

    # The worker dies inside its task, so the fit cannot finish before the kill.
    def kill_or_fit_trees(*arguments):
        if os.getpid() == worker_pid:
            os.kill(worker_pid, signal.SIGKILL)
        return bosket._core.fit_trees(*arguments)

    monkeypatch.setattr(_forest, "_fit_trees", kill_or_fit_trees)
    (local, spread), data = both("RandomForestRegressor"), waves(500)
    assert as_bytes(spread.fit(*data)) == as_bytes(local.fit(*data))
    assert len(disposable_client.nthreads()) == 1


def test_a_cluster_without_workers_is_an_error():
    _, spread = both("RandomForestRegressor")
    with (
        start_cluster(0) as cluster,
        Client(cluster),
        dask.config.set({"distributed.comm.timeouts.connect": "1s"}),
        pytest.raises(WorkerLostError, match="no worker for 1 s"),
    ):
        spread.fit(*waves(100))
