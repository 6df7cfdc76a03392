"""Spreads a forest's trees over the workers."""

from concurrent.futures import CancelledError
from typing import Any

from distributed import KilledWorker, get_client

from bosket import _core
from bosket._columns import Array
from bosket._ensembles import Forest
from bosket._parameters import Settings
from bosket._training import Data
from bosket.dask import _cluster


class SpreadForest(Forest):
    def _grow(self, settings: Settings, data: Data) -> tuple[_core.Model, Array | None]:
        _core.check(self._learner, settings)
        client = get_client()
        threads = _cluster.workers(client)
        chosen = list(threads)[: int(self.n_estimators)]

        def run(worker: str, task: Any, *arguments: Any) -> Any:
            n_jobs = threads[worker] if self.n_jobs is None else self.n_jobs
            place = {"workers": [worker], "allow_other_workers": True}
            return client.submit(task, settings, rows, *arguments, n_jobs, pure=False, **place)

        try:
            (rows,) = client.scatter([data], workers=chosen, broadcast=True, hash=False)
            parts = [
                run(worker, _fit_trees, part, len(chosen)) for part, worker in enumerate(chosen)
            ]
            whole = run(chosen[0], _join, parts)
            ((model, outputs),) = _cluster.results(client, [whole])
        except (CancelledError, KilledWorker, OSError) as error:
            raise _cluster.WorkerLostError(f"Dask lost the rows or trees: {error}") from error
        return model, outputs


def _fit_trees(settings: Settings, data: Data, part: int, parts: int, n_jobs: int) -> _core.Model:
    return _core.fit_trees(settings, data, part, parts, n_jobs)


def _join(
    settings: Settings, data: Data, parts: list[_core.Model], n_jobs: int
) -> tuple[_core.Model, Array | None]:
    model = _core.join_trees(parts)
    return _core.out_of_bag(settings, data, model, n_jobs) or (model, None)
