"""How much each feature says about the target, taken alone."""

import numpy as np
from numpy.typing import ArrayLike

from .base import Array, as_classes, as_matrix, as_numbers, require


def explained_shares(X: ArrayLike, y: ArrayLike, *, classes: bool) -> Array:
    """The share of each feature's variance that the class accounts for (η²), or that a line in y does (r²).

    They rank the features as the F statistics of scikit-learn's `f_classif` and `f_regression` do.
    """
    X = _centred(as_matrix(X))
    if classes:
        labels, codes = as_classes(y, len(X))
        directions = (codes[:, None] == np.arange(len(labels))).astype(float)
    else:
        directions = _centred(as_numbers(y, len(X))[:, None])
    lengths = np.square(directions).sum(axis=0)
    explained = (1 / np.where(lengths > 0, lengths, 1)) @ np.square(directions.T @ X)
    total = np.square(X).sum(axis=0)
    return explained / np.where(total > 0, total, 1)


def k_best(X: ArrayLike, y: ArrayLike, k: int, *, classes: bool) -> Array:
    """The numbers of the k most telling columns, in their own order. It looks at y: give it training rows only."""
    require(k >= 1, "k must be 1 or more.")
    return np.sort(np.argsort(-explained_shares(X, y, classes=classes).round(12), kind="stable")[:k])


def _centred(X: Array) -> Array:
    """Also shrunk to within ±1, so that squares cannot overflow. A constant column becomes exactly 0."""
    width = np.ptp(X, axis=0)
    X = (X - X[0]) / np.where(width > 0, width, 1)
    return X - X.mean(axis=0)
