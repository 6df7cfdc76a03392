"""Boosting on rows that stay on the workers. The trees grow on the client, from histograms."""

import pickle
from collections import defaultdict
from concurrent.futures import CancelledError
from functools import partial, reduce
from itertools import count
from typing import Any, Self

import dask
from distributed import KilledWorker, get_client

from bosket import _core
from bosket._ensembles import Boosting
from bosket._estimator import Classifier
from bosket._row_order import warn_if_reordered
from bosket._training import Data, Training, training
from bosket.dask import _cluster
from bosket.dask._partitions import Vocabulary, aligned


class Keeper:
    """An actor that keeps one worker's partitions, by their places in the table."""

    def __init__(self, places: list[int], parts: list[Training | None], n_jobs: int) -> None:
        self.parts = {place: part for place, part in zip(places, parts, strict=True) if part}
        self.n_jobs, self.turn = n_jobs, 0
        self.data: dict[int, Data] = {}
        self.dealt: list[tuple[Data, bytes]] = []

    def obey(self, order: bytes) -> Any:
        """Dask may repeat a call or remake an actor, and either would change the model."""
        turn, method, arguments = pickle.loads(order)
        if turn != self.turn:
            raise OSError("a worker has missed or repeated a step")
        self.turn += 1
        return getattr(self, method)(*arguments)

    def vocabulary(self) -> Vocabulary | None:
        return _merged([Vocabulary.of(part) for part in self.parts.values()])

    def conform(self, vocabulary: Vocabulary) -> list[int]:
        """Adopt the vocabulary of all, and list the partitions that have weight."""
        for place, part in self.parts.items():
            if part.data.weights is None or part.data.weights.any():
                self.data[place] = vocabulary.conform(part)
        return list(self.data)

    def census(self, place: int, earlier: bytes | None) -> bytes:
        try:
            return _core.census(self.data[place], earlier)
        except ValueError as error:
            raise ValueError(f"partition {place}: {error}") from None

    def deal(self, place: int, deal: bytes) -> bytes:
        self.dealt.append((self.data[place], deal))
        return _core.deal(self.data[place], deal)

    def survey(self) -> bytes:
        return _core.survey(self.dealt, self.n_jobs)

    def bin(self, edges: bytes) -> None:
        self.shards = _core.Shards(self.dealt, edges, self.n_jobs)

    def reply(self, message: bytes) -> bytes | None:
        return self.shards.reply(message)


def _merged(vocabularies: list[Vocabulary | None]) -> Vocabulary | None:
    present = [vocabulary for vocabulary in vocabularies if vocabulary]
    return reduce(Vocabulary.merge, present) if present else None


def _read(x: Any, y: Any, weights: Any, **options: Any) -> Training | None:
    return training(x, y, weights, is_partition=True, **options) if len(x) or len(y) else None


class Keepers:
    """A `Keeper` on each worker, as the client sees them."""

    def __init__(self, client: Any, parts: list[Any], n_jobs: int | None) -> None:
        self.client = client
        threads = _cluster.workers(client)
        self.futures = [
            client.submit(
                Keeper,
                places,
                [parts[place] for place in places],
                threads[worker] if n_jobs is None else n_jobs,
                actor=True,
                pure=False,
                workers=[worker],
                allow_other_workers=True,
            )
            for worker, places in _shares(parts, client.who_has(parts), list(threads)).items()
        ]
        self.actors = _cluster.results(client, self.futures)
        try:
            self.methods = {actor.key: actor.obey for actor in self.actors}
        except RuntimeError as lost:
            raise OSError(lost) from lost
        self.turns = {actor.key: count() for actor in self.actors}
        self.addresses = {actor._address for actor in self.actors}

    def ask(self, actors: list[Any], method: str, *arguments: Any) -> list[Any]:
        """Call a method of some actors at once."""
        # Replies are many and short. Dask is quickest with bytes, and without a change of thread.
        orders = [pickle.dumps((next(self.turns[a.key]), method, arguments)) for a in actors]
        calls = [
            partial(self.methods[actor.key], order, separate_thread=method != "reply")
            for actor, order in zip(actors, orders, strict=True)
        ]
        return list(_cluster.replies(self.client, calls, self.addresses))

    def ask_all(self, method: str, *arguments: Any) -> list[Any]:
        return self.ask(self.actors, method, *arguments)

    def pass_along(self, homes: dict[int, Any], method: str, value: Any) -> Any:
        """Give a value to each partition in turn, and what that returns to the next."""
        for place in sorted(homes):
            (value,) = self.ask([homes[place]], method, place, value)
        return value


def _shares(parts: list[Any], holders: Any, workers: list[str]) -> dict[str, list[int]]:
    """Leave each partition where it is, unless that worker has its share already."""
    shares: dict[str, list[int]] = defaultdict(list)
    most, homeless = -(-len(parts) // len(workers)), []
    for place, part in enumerate(parts):
        homes = (w for w in holders.get(part.key, ()) if w in workers and len(shares[w]) < most)
        if home := next(homes, None):
            shares[home].append(place)
        else:
            homeless.append(place)
    for place in homeless:
        shares[min(workers, key=lambda worker: len(shares[worker]))].append(place)
    return {worker: places for worker, places in shares.items() if places}


class ShardedBoosting(Boosting):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from Dask arrays or frames that have the same rows in each partition."""
        client, has_classes = get_client(), isinstance(self, Classifier)
        read = partial(_read, categorical=self.categorical_features, has_classes=has_classes)
        parts = [dask.delayed(read)(*partition) for partition in aligned(X, y, sample_weight)]
        futures = client.compute(parts)
        _cluster.finish(client, futures)
        try:
            return self._fit(Keepers(client, futures, self.n_jobs))
        except (CancelledError, KilledWorker, OSError) as error:
            raise _cluster.WorkerLostError(
                f"a Dask worker was lost with its rows, so the fit must start again: {error}"
            ) from error

    def _fit(self, keepers: Keepers) -> Self:
        if not (vocabulary := _merged(keepers.ask_all("vocabulary"))):
            raise ValueError("the data has no rows")
        warn_if_reordered(vocabulary.reordered_arguments, stacklevel=3)
        settings = self._settings(vocabulary.classes)
        kept = zip(keepers.actors, keepers.ask_all("conform", vocabulary), strict=True)
        if not (homes := {place: actor for actor, places in kept for place in places}):
            raise ValueError("all weights are zero")
        census = keepers.pass_along(homes, "census", None)
        deal = _core.first_deal(settings, vocabulary.class_names(), census)
        keepers.pass_along(homes, "deal", deal)
        edges = _core.edges(keepers.ask_all("survey"))
        keepers.ask_all("bin", edges)
        exchange = partial(keepers.ask_all, "reply")
        model = _core.fit_shards(settings, vocabulary.blank(), edges, exchange)
        return self._adopt(model, vocabulary.classes, vocabulary.column_labels)
