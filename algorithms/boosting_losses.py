"""The losses that gradient boosting descends. Targets and raw scores F are (outputs, rows).

For each, the negative gradient with respect to F is the residual: target − prediction.
"""

from abc import ABC, abstractmethod

import numpy as np

from .base import Array, sigmoid, softmax


class Loss(ABC):
    # The scores of K classes move together, so a full Newton step for each would overshoot. Friedman takes
    # (K − 1)/K of it, and XGBoost doubles the hessian.
    newton_share = 1.0
    xgboost_curvature = 1.0

    @abstractmethod
    def best_constant(self, target: Array) -> Array:
        """(outputs,)"""

    @abstractmethod
    def predict(self, raw: Array) -> Array: ...

    @abstractmethod
    def by_row(self, target: Array, raw: Array) -> Array:
        """(rows,)"""

    def hessian(self, predicted: Array) -> Array:
        return predicted * (1 - predicted)


class SquaredLoss(Loss):
    """(y − F)². Its derivatives are taken of half of it, which drops a factor of 2."""

    def best_constant(self, target: Array) -> Array:
        return target.mean(axis=1)

    def predict(self, raw: Array) -> Array:
        return raw

    def by_row(self, target: Array, raw: Array) -> Array:
        return np.square(target[0] - raw[0])

    def hessian(self, predicted: Array) -> Array:
        return np.ones(predicted.shape)


class BinaryLogLoss(Loss):
    """−ln p(true class), where F is the log-odds of the second class."""

    def best_constant(self, target: Array) -> Array:
        share = target.mean(axis=1)
        return np.log(share / (1 - share))

    def predict(self, raw: Array) -> Array:
        return sigmoid(raw)

    def by_row(self, target: Array, raw: Array) -> Array:
        against = raw[0] * (1 - 2 * target[0])
        return np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))


class MulticlassLogLoss(Loss):
    """−ln p(true class), where p is the softmax of a score F for each class."""

    xgboost_curvature = 2.0

    def __init__(self, n_classes: int) -> None:
        self.newton_share = (n_classes - 1) / n_classes

    def best_constant(self, target: Array) -> Array:
        logs = np.log(target.mean(axis=1))
        return logs - logs.mean()

    def predict(self, raw: Array) -> Array:
        return softmax(raw, axis=0)

    def by_row(self, target: Array, raw: Array) -> Array:
        below_top = raw - raw.max(axis=0)
        return np.log(np.exp(below_top).sum(axis=0)) - (target * below_top).sum(axis=0)
