"""How much one column says about another, whatever their types and the shape of the relation."""

import numpy as np
import pandas as pd

from .columns import Column

ENOUGH_ROWS = 2000


def thinned(rows: np.ndarray) -> np.ndarray:
    """Evenly spaced rows, enough to judge by."""
    return rows[:: max(1, len(rows) // ENOUGH_ROWS)]


def outcome(values: np.ndarray, as_classes: bool) -> np.ndarray:
    """The centred matrix to explain: a column for each class, or one of ranks, which outliers cannot sway."""
    if as_classes:
        matrix = (values[:, None] == np.unique(values)).astype(float)
    else:
        matrix = pd.Series(values).rank(na_option="bottom").to_numpy()[:, None]
    return matrix - matrix.mean(axis=0)


def groups(column: Column, rows: np.ndarray) -> np.ndarray:
    """A group number for each row: its level, or its quantile of a continuous column. Gaps are a group."""
    values = column.values[rows]
    ordered = np.sort(values[~np.isnan(values)])
    if column.continuous and len(ordered):
        count = int(np.clip(np.sqrt(len(ordered) / 2), 2, 12))
        edges = ordered[np.arange(1, count) * len(ordered) // count]
        return np.where(np.isnan(values), count, np.searchsorted(edges, values, side="right"))
    return np.unique(values, return_inverse=True)[1]


def explained(group: np.ndarray, matrix: np.ndarray) -> float:
    """The share of the matrix's variance between the groups, less what so many groups would explain by chance."""
    total, spare = np.square(matrix).sum(), len(group) - np.count_nonzero(np.bincount(group))
    if total < 1e-12 or not spare:
        return 0.0
    return float(1 - np.square(remainder(group, matrix)).sum() / spare / (total / (len(group) - 1)))


def by_relevance(columns: list[Column], target: Column) -> list[Column]:
    """The columns, those that say most about the target first."""
    scores = relevances(columns, target)
    return sorted(columns, key=lambda column: (column is not target, -scores[column]))


def relevances(columns: list[Column], target: Column) -> dict[Column, float]:
    rows = thinned(np.flatnonzero(~np.isnan(target.values)))
    matrix = outcome(target.values[rows], target.like_classes)
    return {column: explained(groups(column, rows), matrix) for column in columns}


def remainder(group: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """What is left of the matrix once each group's mean is taken off."""
    sums = np.column_stack([np.bincount(group, weights) for weights in matrix.T])
    return matrix - (sums / np.maximum(1, np.bincount(group))[:, None])[group]
