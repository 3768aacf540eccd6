"""Learners that ignore the features. A model that cannot beat them has learnt nothing."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .base import Algorithm, Array, Classifier, Regressor, Step, as_classes, as_matrix, as_numbers


@dataclass(frozen=True)
class DummyClassifier(Algorithm["Commonest"]):
    """Always says the commonest class."""

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[Step["Commonest"]]:
        classes, codes = as_classes(y, len(as_matrix(X, allow_missing=True)))
        yield Step(model=Commonest(classes, np.bincount(codes) / len(codes)), stopped="counted")


@dataclass(frozen=True)
class DummyRegressor(Algorithm["Mean"]):
    """Always says the mean."""

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[Step["Mean"]]:
        numbers = as_numbers(y, len(as_matrix(X, allow_missing=True)))
        yield Step(model=Mean(float(numbers.mean())), stopped="averaged")


@dataclass(frozen=True, eq=False)
class Commonest(Classifier):
    classes_: Array
    class_prior_: Array

    def class_scores(self, X: ArrayLike) -> Array:
        return np.tile(self.class_prior_, (len(as_matrix(X, allow_missing=True)), 1))

    predict_proba = class_scores


@dataclass(frozen=True, eq=False)
class Mean(Regressor):
    constant_: float

    def predict(self, X: ArrayLike) -> Array:
        return np.full(len(as_matrix(X, allow_missing=True)), self.constant_)
