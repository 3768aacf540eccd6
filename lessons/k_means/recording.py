"""The rounds of one start, and on request the best of a few for each k."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from algorithms import KMeans, MiniBatchKMeans
from algorithms.base import Array
from algorithms.kmeans import KMeansStep
from datasets import Dataset, Scaler, fit_scaler
from locales import say

from ..kit import Plane, Problem, Settings, Tick, configure, thin

SILHOUETTE_ROWS = 2000


@dataclass(frozen=True)
class Run:
    algorithm: KMeans
    scaler: Scaler
    steps: list[KMeansStep]  # Empty while the start is still being clicked.
    by_k: Array | None  # Columns of k, inertia and silhouette.

    @property
    def first_assignment(self) -> int:
        return next(index for index, step in enumerate(self.steps) if step.phase == "assign")


def record(data: Dataset, settings: Settings, tick: Tick) -> Run:
    scaler, k = fit_scaler(data.X_train, settings["scaling"]), settings["n_clusters"]
    X = scaler.transform(data.X_train)
    if k > len(X):
        raise Problem(say("{rows} rows cannot make {k} clusters. Lower k, or add rows.", rows=len(X), k=k))
    kind = MiniBatchKMeans if settings["batch_size"] else KMeans
    algorithm = configure(kind, settings)
    if settings["init"] == "click":
        if len(settings["centroids"]) < k:
            return Run(algorithm, scaler, [], None)
        algorithm = replace(algorithm, init=scaler.transform(Plane(data).lift(settings["centroids"][-k:])))
    steps = thin_rounds(algorithm.steps(X), tick, algorithm.max_iter)
    return Run(algorithm, scaler, steps, choosing_k(X, settings["seed"], tick) if settings["choose_k"] else None)


def thin_rounds(steps: Iterable[KMeansStep], tick: Tick, expected: int) -> list[KMeansStep]:
    """Thins whole rounds, so that a move always follows its own assignment."""
    rounds = (list(group) for _number, group in groupby(steps, lambda step: step.n_iter))
    return [step for kept in thin(rounds, tick, expected, most=140) for step in kept]


def choosing_k(X: Array, seed: int, tick: Tick) -> Array:
    from sklearn.metrics import silhouette_score

    sample = np.random.default_rng(seed).permutation(len(X))[:SILHOUETTE_ROWS]
    rows = []
    for k in range(1, min(10, len(X)) + 1):
        tick(k / 10)
        best = min(
            (KMeans(k, random_state=seed + start).fit(X) for start in range(3)), key=lambda model: model.inertia_
        )
        labels = best.labels_[sample]
        defined = 1 < len(np.unique(labels)) < len(sample)
        rows.append((k, best.inertia_, silhouette_score(X[sample], labels) if defined else np.nan))
    return np.array(rows).T
