"""The work that does not depend on the query: the regions, and the scores for every k."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from algorithms.base import Array
from algorithms.neighbors import KNeighborsClassifier, Neighborhood
from datasets import Dataset, Scaler, fit_scaler
from locales import say
from player import Grid

from ..kit import Plane, Problem, Settings, Tick, configure

CHARTED_K = 30
WORK_BETWEEN_TICKS = 10**8


@dataclass(frozen=True)
class Run:
    algorithm: KNeighborsClassifier
    scaler: Scaler
    model: Neighborhood
    shares: Array  # (cells, classes)
    predicted: Array  # For every row that is drawn or held out.
    by_k: tuple[Array, Array | None]  # Training and test accuracy, from k = 1.
    contested: Array  # The query to begin with.


def record(data: Dataset, settings: Settings, tick: Tick) -> Run:
    algorithm, rows = configure(KNeighborsClassifier, settings), len(data.train)
    if (k := algorithm.n_neighbors) > rows:
        raise Problem(say("{rows} training rows cannot give {k} neighbours. Lower k, or add rows.", rows=rows, k=k))
    scaler = fit_scaler(data.X_train, settings["scaling"])
    model, plane = algorithm.fit(scaler.transform(data.X_train), data.y_train), Plane(data, units=scaler.scale)

    def in_parts(X: Array, start: float) -> Iterator[Array]:
        # On a plane, the search skips most rows, and the more queries it has at once the more it skips.
        size = 10_000 if X.shape[1] <= 2 else max(WORK_BETWEEN_TICKS // model.rows.size, 20)
        for first in range(0, len(X), size):
            tick(start + first / len(X) / 2)
            yield scaler.transform(X[first : first + size])

    shares = np.concatenate([model.predict_proba(part) for part in in_parts(plane.cells, 0)])
    scored = np.union1d(plane.rows, data.test)
    widest = replace(model, n_neighbors=min(max(k, CHARTED_K), rows))
    winners = np.hstack([winners_by_k(widest, part) for part in in_parts(data.X[scored], 0.5)])
    assert data.y is not None
    right, held_out = winners == data.y[scored], np.isin(scored, data.test)
    by_k = right[:, ~held_out].mean(axis=1), right[:, held_out].mean(axis=1) if held_out.any() else None
    predicted = np.zeros(len(data.X), dtype=int)
    predicted[scored] = winners[k - 1]
    return Run(algorithm, scaler, model, shares, predicted, by_k, contested_spot(plane, scaler, model))


def winners_by_k(model: Neighborhood, X: Array) -> Array:
    classes = model.classes_.astype(np.uint8)
    return np.array([classes[shares.argmax(axis=1)] for shares in model.staged_predict_proba(X)])


def contested_spot(plane: Plane, scaler: Scaler, model: Neighborhood) -> Array:
    """Among the rows, with room around it, where the classes meet. It stays put when k or the vote changes."""
    across, up = np.quantile([plane.x, plane.y], [0.15, 0.85], axis=1).T
    spots = plane.lift(Grid(across, up, 9, 9).cells)
    probe = replace(model, n_neighbors=min(5, len(model.rows)), weights="uniform", p=2)
    X = scaler.transform(spots)
    agreement, room = probe.predict_proba(X).max(axis=1), probe.kneighbors(X)[0][:, 0]
    return spots[np.lexsort([-room, agreement])[0]]
