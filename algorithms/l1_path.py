"""The L1 path: loosen an L1 penalty little by little, and see in which order the weights leave zero."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .base import Algorithm, Array, Model, Step, as_classes, as_matrix, as_numbers, require, require_count, sigmoid
from .linear_regression import LinearModel
from .logistic_regression import LogisticModel, indicators, softplus
from .terms import Terms

# From the rows' weighted sums a = Xθ: the mean loss, and each row's first and second derivative.
Loss = Callable[[Array], tuple[float, Array, Array]]
ROUNDING = 1e-14


@dataclass(frozen=True, kw_only=True, eq=False)
class PathStep(Step[Model]):
    """The best model for this C, or if not `converged`, the closest that `max_iter` updates came."""

    C: float
    converged: bool


@dataclass(frozen=True, kw_only=True)
class _Path(Algorithm[Model]):
    """For each of `Cs`, minimise C·Σ loss + ‖w‖₁, starting from the last answer.

    A fit has converged when no weight's slope exceeds `tol` times the pull of its penalty.
    """

    Cs: tuple[float, ...] = tuple(10 ** (tenth / 10) for tenth in range(-40, 21))
    penalize_intercept: bool = False
    max_iter: int = 200
    tol: float = 1e-6

    def _walk(
        self, X: Array, losses: list[Loss], as_model: Callable[[Terms, Array], Model]
    ) -> Iterator[PathStep[Model]]:
        """θ has a column for each of `losses`."""
        require(len(self.Cs) and all(0 < C < np.inf for C in self.Cs), "Cs must hold at least one C, each above 0.")
        require_count("max_iter", self.max_iter)
        require(self.tol >= 0, "tol must be at least 0.")
        terms = Terms.of(X, 1, centre=not self.penalize_intercept, scale=True)
        design = terms(X)
        theta = np.zeros((design.shape[1], len(losses)))
        for count, C in enumerate(self.Cs, start=1):
            pull = terms.penalty(1 / (C * len(X)), 1, theta[:, 0], scaled=False, intercept=self.penalize_intercept).l1
            fits = [self._minimise(loss, design, pull, start) for loss, start in zip(losses, theta.T, strict=True)]
            theta = np.column_stack([weights for weights, _ in fits])
            yield PathStep(
                model=as_model(terms, theta),
                C=C,
                converged=all(converged for _, converged in fits),
                stopped="last_C" if count == len(self.Cs) else None,
            )

    def _minimise(self, loss: Loss, X: Array, pull: Array, theta: Array) -> tuple[Array, bool]:
        """Newton's method on loss + Σ pull·|θ|, which is smooth so long as no weight changes sign."""
        level = self.tol * np.where(pull > 0, pull, pull.min(where=pull > 0, initial=1)) + ROUNDING
        cost, error, bend = loss(X @ theta)
        for _ in range(self.max_iter):
            gradient = error @ X / len(X)
            # A weight at zero stays there unless the loss tugs at it harder than the penalty holds it.
            side = np.where(theta == 0, -np.sign(gradient) * (np.abs(gradient) > pull), np.sign(theta))
            slope = (gradient + pull * side) * np.abs(side)
            if (np.abs(slope) <= level).all():
                return theta, True
            side *= pull > 0  # An unpenalised intercept may cross zero.
            before = cost + pull @ np.abs(theta)
            for ahead in _shorter_and_shorter(theta, _newton_move(X, bend, slope, theta, side), side):
                cost, error, bend = loss(X @ ahead)
                if cost + pull @ np.abs(ahead) <= before + ROUNDING:
                    break
            theta = ahead
        return theta, False


@dataclass(frozen=True, kw_only=True)
class L1Path(_Path[LogisticModel]):
    """For classes. Each model is that of `LogisticRegression(l1_ratio=1, C=C, multi_class="ovr")`."""

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[PathStep[LogisticModel]]:
        X = as_matrix(X)
        classes, codes = as_classes(y, len(X))
        require(len(classes) > 1, "y has a single class, so there is nothing to tell apart.")
        losses: list[Loss] = [partial(_log_loss, is_own) for is_own in indicators(codes, len(classes)).T]
        return self._walk(X, losses, lambda terms, theta: LogisticModel(classes, terms, True, theta))


@dataclass(frozen=True, kw_only=True)
class LassoPath(_Path[LinearModel]):
    """For numbers, counted in standard deviations σ of y. Each model is the lasso's with alpha = σ / (C·rows)."""

    predicts_numbers = True

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[PathStep[LinearModel]]:
        X = as_matrix(X)
        target = as_numbers(y, len(X))
        reach = np.abs(target).max() or 1
        sigma = reach * ((target / reach).std() or 1)  # Shrunk first, so that no square overflows.
        losses: list[Loss] = [partial(_squared_loss, target / sigma)]
        return self._walk(X, losses, lambda terms, theta: LinearModel(terms, theta[:, 0] * sigma))


def _newton_move(X: Array, bend: Array, slope: Array, theta: Array, side: Array) -> Array:
    """−H⁻¹·slope for the weights that are free to move, leaving out any that would leave zero on the wrong side."""
    free = np.flatnonzero((theta != 0) | (slope != 0))
    weighted = X[:, free] * np.sqrt(bend / len(X))[:, None]
    hessian = weighted.T @ weighted
    # Damping keeps H invertible when columns repeat, and fades as the slope does.
    hessian.flat[:: len(free) + 1] += 1e-2 * np.abs(slope).max() + ROUNDING
    while True:
        move = np.zeros_like(theta)
        move[free] = -np.linalg.solve(hessian, slope[free])
        stay = ((theta != 0) | (move * side >= 0))[free]
        if stay.all():
            return move
        free, hessian = free[stay], hessian[np.ix_(stay, stay)]


def _shorter_and_shorter(theta: Array, move: Array, side: Array) -> Iterator[Array]:
    """θ + move, then half as far, and so on. A weight that would cross zero stops exactly there."""
    crossing = move * side < 0
    reaches_zero = np.divide(-theta, move, out=np.full(len(theta), np.inf), where=crossing)
    length, first = 1.0, reaches_zero.min()
    for _ in range(50):
        yield np.where(length >= reaches_zero, 0, theta + length * move)
        length = first if length > first > length / 8 else length / 2


def _log_loss(is_own: Array, a: Array) -> tuple[float, Array, Array]:
    p = sigmoid(a)
    return float((softplus(a) - is_own * a).sum()) / len(a), p - is_own, p * (1 - p)


def _squared_loss(y: Array, a: Array) -> tuple[float, Array, Array]:
    error = a - y
    return float(error @ error) / (2 * len(a)), error, np.ones_like(a)
