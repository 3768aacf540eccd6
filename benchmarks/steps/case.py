"""What a row of the table is, and the data that it runs on. No generator is seeded, so each run has fresh data."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.datasets import make_blobs, make_classification, make_moons

from algorithms.base import Array

from ..measuring import Work

Data = tuple[Array, Array]
XS, YS = np.linspace(-2, 3, 100), np.linspace(-1.5, 2, 100)
GRID = np.stack(np.meshgrid(XS, YS), axis=-1)
POINTS = GRID.reshape(-1, 2)


class Race(NamedTuple):
    ours: Work
    theirs: Sequence[Work]  # the fastest counts
    share: float = 1.0  # of the steps that scikit-learn is timed on, where all would take minutes


class Case(NamedTuple):
    name: str
    rival: str
    data: Callable[[int], Data]
    race: Callable[[Array, Array], Race]


def drain(steps: Iterable[object]) -> None:
    deque(steps, maxlen=0)


def moons(rows: int) -> Data:
    return make_moons(rows, noise=0.3)


def wave(rows: int) -> Data:
    X = moons(rows)[0]
    return X, np.sin(2 * X[:, 0]) + X[:, 1] + np.random.default_rng().normal(0, 0.3, rows)


def bands(rows: int) -> Data:
    """Three classes."""
    X, y = wave(rows)
    return X, np.digitize(y, [0, 1])


def blobs(rows: int) -> Data:
    return make_blobs(rows, centers=5, cluster_std=2.5)


def wide(rows: int) -> Data:
    """13 features and three classes, like the wine data."""
    return make_classification(rows, 13, n_informative=6, n_classes=3)


def wide_numbers(rows: int) -> Data:
    X = wide(rows)[0]
    return X, np.sin(2 * X[:, 0]) + X[:, 1] + np.random.default_rng().normal(0, 0.5, rows)
