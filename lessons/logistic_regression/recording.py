"""Descent, scored at every kept step."""

from dataclasses import dataclass

import numpy as np

from algorithms import LogisticRegression, logistic_regression
from algorithms.base import Array
from algorithms.descent import DescentStep
from algorithms.logistic_regression import LogisticModel, indicators
from datasets import Dataset, Scaler, fit_scaler

from ..descending.terms import check_terms
from ..descending.updates import thin_updates
from ..kit import Settings, Tick, configure


@dataclass(frozen=True)
class Run:
    algorithm: LogisticRegression
    scaler: Scaler
    steps: list[DescentStep[LogisticModel]]
    befores: list[DescentStep[LogisticModel]]  # What each step followed, which thinning may have left out.
    thetas: Array  # (steps, terms, columns)
    accuracy: tuple[Array, Array | None]
    test_loss: Array | None
    predicted: Array  # The last model's class for every row.
    column: int  # The one that panels on a single z follow: of several, the commonest class's.

    @property
    def model(self) -> LogisticModel:
        return self.steps[-1].model

    @property
    def subject(self) -> int:
        """The class whose probability that column gives."""
        return int(self.model.classes_[self.column])

    def design(self, X: Array) -> Array:
        return self.model.terms(self.scaler.transform(X))


def record(data: Dataset, settings: Settings, tick: Tick) -> Run:
    scaler = fit_scaler(data.X_train, settings["scaling"])
    X = scaler.transform(data.X)
    check_terms(X, settings["degree"])
    algorithm = configure(
        LogisticRegression, settings, scale_terms=settings["degree"] > 1 and settings["scaling"] != "none"
    )
    steps, befores = thin_updates(algorithm.steps(X[data.train], data.y_train), tick, algorithm.max_iter)
    model, thetas = steps[-1].model, np.array([step.theta for step in steps])

    def accuracy(rows: Array, y: Array) -> Array:
        design, right = model.terms(X[rows]), []
        for some in np.array_split(thetas, 1 + len(rows) * thetas[:, 0].size // 10**6):
            tick(1)
            right += [(model.classes_[winners(activations(design, some))] == y).mean(axis=1)] * bool(len(some))
        return np.concatenate(right)

    test_loss = None
    if len(data.test) and np.isin(data.y_test, model.classes_).all():
        design, Y = (
            model.terms(X[data.test]),
            indicators(np.searchsorted(model.classes_, data.y_test), len(model.classes_)),
        )
        sigmoids = Y.shape[1] == 1 or model.one_vs_rest
        test_loss = np.array([logistic_regression.log_loss(design, Y, theta, sigmoids)[0] for theta in thetas])
    scores = accuracy(data.train, data.y_train), accuracy(data.test, data.y_test) if len(data.test) else None
    column = int(np.bincount(data.y_train)[model.classes_].argmax()) if thetas.shape[2] > 1 else -1
    return Run(algorithm, scaler, steps, befores, thetas, scores, test_loss, model.predict(X), column)


def activations(design: Array, thetas: Array) -> Array:
    """A = Xθ at every step, as (steps, columns, rows)."""
    flat = thetas.transpose(0, 2, 1).reshape(-1, design.shape[1]) @ design.T
    return flat.reshape(len(thetas), thetas.shape[2], len(design))


def winners(A: Array) -> Array:
    return (A[:, 0] > 0).view(np.uint8) if A.shape[1] == 1 else A.argmax(axis=1)
