"""What one row costs. A margin is y·f(x) with y = ±1: above 0 when the prediction is right."""

import numpy as np
from numpy.typing import ArrayLike

from .base import Array, as_matrix, require
from .logistic_regression import softplus
from .metrics import as_codes

LEAST_PROBABILITY = np.finfo(float).eps  # As in scikit-learn: certainty in a wrong answer costs 36, not infinity.


def zero_one(margin: ArrayLike) -> Array:
    return (np.asarray(margin) <= 0) * 1.0


def hinge(margin: ArrayLike) -> Array:
    return np.maximum(0, 1 - np.asarray(margin, dtype=float))


def squared(margin: ArrayLike) -> Array:
    """(y − f)², which is (1 − y·f)² because y² = 1."""
    return np.square(1 - np.asarray(margin, dtype=float))


def binary_cross_entropy(margin: ArrayLike) -> Array:
    """−ln P(the row's own class), where that probability is the sigmoid of the margin."""
    return softplus(-np.asarray(margin, dtype=float))


def categorical_cross_entropy(one_hot: ArrayLike, probabilities: ArrayLike) -> Array:
    """−Σ yₖ ln pₖ, for labels written as one-hot rows."""
    Y, P = np.asarray(one_hot, dtype=float), as_matrix(probabilities)
    require(Y.shape == P.shape, "Categorical cross-entropy takes one-hot labels. For integers, use the sparse one.")
    return (Y * _surprise(P)).sum(axis=1)


def sparse_categorical_cross_entropy(codes: ArrayLike, probabilities: ArrayLike) -> Array:
    """The same value, for labels written as integers."""
    P = as_matrix(probabilities)
    return _surprise(P)[np.arange(len(P)), as_codes(codes, P)]


def _surprise(P: Array) -> Array:
    require(((P >= 0) & (P <= 1)).all(), "Probabilities must lie between 0 and 1.")
    return 0.0 - np.log(np.maximum(P, LEAST_PROBABILITY))
