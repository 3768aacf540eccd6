"""Seeded toy data. Each generator takes (rng, n, noise), with noise from 0 to 1, and gives (features, target)."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

Sample = tuple[np.ndarray, np.ndarray]


def line(rng: Generator, n: int, noise: float) -> Sample:
    x = rng.uniform(0, 10, n)
    return x, 2 * x + 3 + rng.normal(0, 10 * noise, n)


def curve(rng: Generator, n: int, noise: float) -> Sample:
    x = rng.uniform(-3, 3, n)
    return x, 3 * np.sin(1.3 * x) + 0.4 * x + rng.normal(0, 3 * noise, n)


def line_outliers(rng: Generator, n: int, noise: float) -> Sample:
    """A line whose outliers all lie low on the right, where they have the most pull on the slope."""
    x, y = line(rng, n, noise)
    outliers = rng.choice(np.argsort(x)[n * 3 // 4 :], max(1, n // 12), replace=False)
    y[outliers] -= rng.uniform(20, 35, len(outliers))
    return x, y


def plane(rng: Generator, n: int, noise: float) -> Sample:
    X = rng.uniform(0, 10, (n, 2))
    return X, X @ [2, -1] + 5 + rng.normal(0, 10 * noise, n)


def hills(rng: Generator, n: int, noise: float) -> Sample:
    X = rng.uniform(-3, 3, (n, 2))
    return X, 4 * np.sin(X[:, 0]) * np.cos(0.8 * X[:, 1]) + rng.normal(0, 2.5 * noise, n)


def blobs(rng: Generator, n: int, noise: float) -> Sample:
    return _clouds(rng, _turns(n, 3), [(-2.5, -1.5), (2.5, -1), (0, 2.5)], 0.45 + 2.25 * noise)


def two_blobs(rng: Generator, n: int, noise: float) -> Sample:
    """Two clouds with their tails cut off, so that a line always separates them up to a noise of 0.2."""
    y = _turns(n, 2)
    offsets = rng.normal(size=(n, 2))
    offsets /= np.maximum(1, np.linalg.norm(offsets, axis=1, keepdims=True) / 2.6)
    return np.array([(-1.8, -1.4), (1.8, 1.4)])[y] + offsets * (0.4 + 2 * noise), y


def moons(rng: Generator, n: int, noise: float) -> Sample:
    y = _turns(n, 2)
    arc = _polar(1, rng.uniform(0, np.pi, n))
    return np.where(y[:, None], (1, 0.5) - arc, arc) + rng.normal(0, 0.75 * noise, (n, 2)), y


def circles(rng: Generator, n: int, noise: float) -> Sample:
    y = _turns(n, 2)
    return _polar(np.where(y, 0.8, 2), rng.uniform(0, 2 * np.pi, n)) + rng.normal(0, 0.9 * noise, (n, 2)), y


def xor(rng: Generator, n: int, noise: float) -> Sample:
    quadrant = _turns(n, 4)
    signs = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])[quadrant]
    return signs * rng.uniform(0.2, 2, (n, 2)) + rng.normal(0, 0.75 * noise, (n, 2)), quadrant % 2


def spiral(rng: Generator, n: int, noise: float) -> Sample:
    y = _turns(n, 2)
    along = np.sqrt(rng.uniform(0.01, 1, n))  # the root spreads points evenly along an arm
    return _polar(3 * along, 3 * np.pi * along + np.pi * y) + rng.normal(0, 0.6 * noise, (n, 2)), y


def diagonal(rng: Generator, n: int, noise: float) -> Sample:
    X = rng.uniform(-3, 3, (n, 2))
    return X + rng.normal(0, noise, (n, 2)), (X[:, 1] > X[:, 0]).astype(int)


def stretched(rng: Generator, n: int, noise: float) -> Sample:
    """Three long parallel clouds, closer to each other than they are long."""
    X, y = _clouds(rng, _turns(n, 3), [(0, -2), (0, 0), (0, 2)], [[2.6, 0.12 + noise]] * 3)
    return X @ np.array([(0.8, 0.6), (-0.6, 0.8)]), y


def uneven(rng: Generator, n: int, noise: float) -> Sample:
    """One wide cloud with 70% of the rows, beside two tight ones."""
    y = np.array([0, 1, 2, 0, 0, 0, 1, 0, 0, 0])[_turns(n, 10)]
    return _clouds(rng, y, [(-1.5, 0), (3.6, 1.3), (3.6, -1.3)], np.array([[1.5], [0.4], [0.25]]) * (0.6 + 2 * noise))


def unscaled(rng: Generator, n: int, noise: float) -> Sample:
    """The classes differ only in the second column, and the first is thousands of times as wide."""
    y = _turns(n, 2)
    return np.column_stack([rng.normal(5000, 1500, n), rng.normal(0.3 + 0.4 * y, 0.02 + 0.15 * noise)]), y


def _turns(n: int, k: int) -> np.ndarray:
    return np.arange(n) % k


def _polar(radius: ArrayLike, angle: np.ndarray) -> np.ndarray:
    return (np.asarray(radius) * [np.cos(angle), np.sin(angle)]).T


def _clouds(rng: Generator, y: np.ndarray, centres: ArrayLike, spreads: ArrayLike) -> Sample:
    centres, spreads = np.broadcast_arrays(centres, spreads)
    return rng.normal(centres[y], spreads[y]), y
