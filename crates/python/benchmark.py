"""Times what only the Python package has. Run it where a release build is installed.

python benchmark.py row
python benchmark.py dask --rows 2000000 --rounds 100
"""

import argparse
import time
import timeit
from functools import partial
from typing import Any

import bosket
import numpy as np

SHAPES: dict[str, dict[str, Any]] = {
    "depth 6": {"max_depth": 6, "max_leaf_nodes": None},
    "31 leaves": {},
}


def waves(rows: int) -> tuple[Any, Any]:
    """The race's synthetic table, with its two classes."""
    rng = np.random.default_rng(0)
    table = rng.standard_normal((rows, 28), np.float32)
    x = table.T
    y = 2 * np.sin(x[0] * x[1]) + x[2] ** 2 - 1 + x[3] + x[4] * x[5] / 2 + 0.3 * x[6:14].sum(0)
    return table, y + rng.standard_normal(rows) > 0


def one_row() -> None:
    x, y = waves(20_000)
    for model in [
        bosket.GradientBoostingClassifier(early_stopping=False, **SHAPES["depth 6"]).fit(x, y),
        bosket.RandomForestClassifier(max_depth=6).fit(x, y),
    ]:
        for method in (model.predict, model.predict_proba):
            rows = [x[row : row + 1] for row in range(2000)]
            best = min(timeit.repeat(partial(each, method, rows), number=1, repeat=7))
            print(f"{type(model).__name__}.{method.__name__}: {best / len(rows) * 1e6:.1f} µs")


def each(method: Any, rows: list[Any]) -> None:
    for row in rows:
        method(row)


def sharded(rows: int, rounds: int, shapes: list[str], is_direct: bool) -> None:
    import dask.array
    from bosket.dask import GradientBoostingClassifier, _boosting
    from distributed import Client, LocalCluster, wait

    ask_all, traffic = _boosting.Keepers.ask_all, []

    def count(keepers: Any, method: str, *arguments: Any) -> list[Any]:
        replies = ask_all(keepers, method, *arguments)
        if method == "reply":
            traffic.append((len(arguments[0]), len(replies[0])))
        return replies

    _boosting.Keepers.ask_all = count  # type: ignore[method-assign, assignment]
    x, y = waves(rows)
    place = {"host": "127.0.0.1", "dashboard_address": None}
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, **place)
    with cluster, Client(cluster, direct_to_workers=is_direct) as client:
        halves = zip(np.array_split(x, 2), np.array_split(y, 2), client.nthreads(), strict=True)
        parts = [
            [dask.array.from_delayed(client.scatter(a, worker), a.shape, a.dtype) for a in arrays]
            for *arrays, worker in halves
        ]
        spread = client.persist([dask.array.concatenate(one) for one in zip(*parts, strict=True)])
        wait(spread)
        client.run(_import)
        for shape in shapes:
            options: Any = dict(SHAPES[shape], n_estimators=rounds, early_stopping=False)
            local = bosket.GradientBoostingClassifier(n_jobs=2, **options)
            remote = GradientBoostingClassifier(**options)
            traffic.clear()
            here, there = seconds(local.fit, x, y), seconds(remote.fit, *spread)
            assert (local.predict_proba(x[:1000]) == remote.predict_proba(x[:1000])).all()
            sent, received = np.sum(traffic, 0) / rounds
            trips = len(traffic) / rounds
            print(f"{shape}: local {here:.2f} s, sharded {there:.2f} s, {there / here:.2f}x")
            print(f"  per tree: {trips:.1f} trips, {sent:.0f} B out, {received:.0f} B back")


def _import() -> None:
    """Keep a worker's first import out of the timings."""
    __import__("bosket.dask")


def seconds(fit: Any, x: Any, y: Any) -> float:
    start = time.perf_counter()
    fit(x, y)
    return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["row", "dask"])
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--through-scheduler", action="store_true")
    given = parser.parse_args()
    if given.job == "row":
        one_row()
    else:
        sharded(given.rows, given.rounds, given.shapes, not given.through_scheduler)
