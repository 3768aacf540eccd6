"""Learners that ignore the features. A model that cannot beat them has learnt nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .base import Algorithm, Array, ProbabilisticClassifier, Regressor, Step, as_classes, as_matrix, as_numbers


@dataclass(frozen=True)
class DummyClassifier(Algorithm["Commonest"]):
    """Always says the commonest class."""

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[Step["Commonest"]]:
        rows, columns = as_matrix(X, allow_missing=True).shape
        classes, codes = as_classes(y, rows)
        yield Step(model=Commonest(classes, np.bincount(codes) / rows, columns), stopped="counted")


@dataclass(frozen=True)
class DummyRegressor(Algorithm["Mean"]):
    """Always says the mean."""

    predicts_numbers = True

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[Step["Mean"]]:
        rows, columns = as_matrix(X, allow_missing=True).shape
        yield Step(model=Mean(float(as_numbers(y, rows).mean()), columns), stopped="averaged")


@dataclass(frozen=True, eq=False)
class Commonest(ProbabilisticClassifier):
    classes_: Array
    class_prior_: Array
    n_features_in_: int

    def class_scores(self, X: ArrayLike) -> Array:
        return np.tile(self.class_prior_, (len(as_matrix(X, columns=self.n_features_in_, allow_missing=True)), 1))

    predict_proba = class_scores


@dataclass(frozen=True, eq=False)
class Mean(Regressor):
    constant_: float
    n_features_in_: int

    def predict(self, X: ArrayLike) -> Array:
        return np.full(len(as_matrix(X, columns=self.n_features_in_, allow_missing=True)), self.constant_)
