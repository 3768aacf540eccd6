"""Data on which PCA's strength and its blind spot are plain to see."""

from functools import partial

import numpy as np
from numpy.random import Generator

from algorithms.base import Array
from datasets import Builtin, Message

from ..kit.tables import two_classes

TILT = np.array([[0.8, 0.6], [-0.6, 0.8]])
LEAN = np.array([[6, 3, 2], [-2, 6, -3], [-3, 2, 6]]) / 7


def _cigar(turn: Array, widths: list[float], rng: Generator, rows: int, noise: float) -> tuple[Array, Array]:
    """The classes lie at either end of the longest axis. Noise thickens the shortest."""
    is_b = np.arange(rows) % 2
    cloud = rng.normal(size=(rows, len(turn))) * [*widths, 0.1 + 2 * noise]
    cloud[:, 0] += 4 * is_b - 2
    return cloud @ turn + 3, is_b


def _side_by_side(rng: Generator, rows: int, noise: float) -> tuple[Array, Array]:
    is_b = np.arange(rows) % 2
    cloud = rng.normal(size=(rows, 2)) * [2.5, 0.05 + noise]
    cloud[:, 1] += 1.6 * is_b - 0.8
    return cloud @ TILT + 3, is_b


# Lindsay Smith, A Tutorial on Principal Components Analysis (2002).
SMITH = [
    (2.5, 2.4), (0.5, 0.7), (2.2, 2.9), (1.9, 2.2), (3.1, 3.0),
    (2.3, 2.7), (2.0, 1.6), (1.0, 1.1), (1.5, 1.6), (1.1, 0.9),
]  # fmt: skip

TABLES = {
    "tilted": two_classes(Message("Tilted cloud"), partial(_cigar, TILT, [1.1])),
    "pancake": two_classes(Message("Pancake in 3-D"), partial(_cigar, LEAN, [1.1, 1.4])),
    "side_by_side": two_classes(Message("Classes side by side"), _side_by_side),
    "ten_points": Builtin.from_rows(Message("Ten points (Smith)"), ["x", "y"], SMITH, "none", ("x", "y")),
}
