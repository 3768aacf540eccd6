"""Descent, and the closed form that it is heading for."""

from dataclasses import dataclass

import numpy as np

from algorithms import LinearRegression, linear_regression
from algorithms.base import Array, r_squared
from algorithms.descent import DescentStep
from algorithms.linear_regression import LinearModel
from datasets import Dataset, Scaler, fit_scaler

from ..descending.terms import check_terms
from ..descending.updates import thin_updates
from ..kit import Settings, Tick, configure


@dataclass(frozen=True)
class Run:
    algorithm: LinearRegression
    scaler: Scaler
    steps: list[DescentStep[LinearModel]]
    befores: list[DescentStep[LinearModel]]  # What each step followed, which thinning may have left out.
    thetas: Array
    destination: Array  # The closed form's θ, which leaves any L1 penalty out.
    r_squared: tuple[Array, Array | None]

    def design(self, X: Array) -> Array:
        return self.steps[0].model.terms(self.scaler.transform(X))


def record(data: Dataset, settings: Settings, tick: Tick) -> Run:
    scaler = fit_scaler(data.X_train, settings["scaling"])
    X, y = scaler.transform(data.X_train), data.y_train
    check_terms(scaler.transform(data.X), settings["degree"])
    scale_terms = settings["degree"] > 1 and settings["scaling"] != "none"
    algorithm = configure(
        LinearRegression, settings, batch_size=settings["batch_size"] or None, scale_terms=scale_terms
    )
    steps, befores = thin_updates(algorithm.steps(X, y), tick, algorithm.max_iter)
    thetas, terms = np.array([step.theta for step in steps]), steps[0].model.terms

    design = terms(X)
    ridge = algorithm.alpha * (1 - algorithm.l1_ratio) * (len(X) if algorithm.cost == "mean" else 1)
    destination = linear_regression.least_squares(design, y, np.r_[0, np.full(design.shape[1] - 1, ridge)])

    def scores(design: Array, y: Array) -> Array:
        return np.concatenate([r_squared(y, some @ design.T) for some in np.array_split(thetas, 1 + len(y) // 5000)])

    test = scores(terms(scaler.transform(data.X_test)), data.y_test) if len(data.test) > 1 else None
    return Run(algorithm, scaler, steps, befores, thetas, destination, (scores(design, y), test))
