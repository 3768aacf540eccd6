"""A line w·x + b: where it crosses the plot, and its equation."""

import numpy as np

from algorithms.base import Array
from datasets import Dataset, Scaler

from ..kit import Plane, shorten, weighted_sum


def level_lines(plane: Plane, scaler: Scaler, weights: Array, level: float = 0) -> Array:
    """Where w·x + b = level on the plot, for each row (w…, b): x0, y0, x1, y1 of a line from beyond edge to edge."""
    ends = np.array([plane.grid.x, plane.grid.y])
    centre, half = ends.mean(axis=1), np.ptp(ends, axis=1) / 2
    probes = scaler.transform(plane.lift(centre + np.vstack([[0, 0], np.diag(half)])))
    height, slope = weights[:, :-1] @ probes[0] + weights[:, -1], weights[:, :-1] @ (probes[1:] - probes[0]).T
    steepness = np.hypot(*slope.T)
    steepness[steepness == 0] = np.nan  # With w = 0 there is no line.
    normal = slope / steepness[:, None]
    foot = normal * (np.clip(level - height, -3 * steepness, 3 * steepness) / steepness)[:, None]
    along = 2 * normal[:, ::-1] * [1, -1]
    return np.hstack([centre + half * (foot - along), centre + half * (foot + along)]).T


def equation(data: Dataset, scaler: Scaler, weights: Array) -> str:
    """w·x + b in the data's own units and names, from (w…, b) on scaled features."""
    w = weights[:-1] / scaler.scale
    text = weighted_sum([weights[-1] - w @ scaler.offset, *w[:8]], ["", *map(shorten, data.features)])
    return text + " + …" * (len(w) > 8)
