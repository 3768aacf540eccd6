"""Gradient descent: θ ← θ − α·∇J(θ). Both regressions run on this one loop."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Literal, Protocol, get_args

import numpy as np
from numpy.typing import ArrayLike

from .base import Array, Model, Step, last_model, require, require_count

Optimizer = Literal["plain", "momentum", "adam", "nesterov"]
BLOW_UP = 1e6  # An objective this many times its starting size is not coming back.


class Cost(Protocol):
    def __call__(self, theta: Array, rows: Array | None, /) -> tuple[float, Array]:
        """The cost at θ and its gradient, over the given rows or over all of them."""


@dataclass(frozen=True, kw_only=True, eq=False)
class DescentStep(Step[Model]):
    """Where `n_iter` updates have led. `gradient` is the one that the last update used, taken over `rows`."""

    n_iter: int
    theta: Array
    gradient: Array
    rows: Array | None
    cost: float
    penalty: float
    learning_rate: float

    @property
    def objective(self) -> float:
        return self.cost + self.penalty


@dataclass(frozen=True)
class Penalty:
    """Σ l1·|θ| + ½·l2·θ², with one strength for each entry of θ."""

    l1: Array
    l2: Array

    def __call__(self, theta: Array) -> float:
        return float(np.vdot(self.l1, np.abs(theta)) + np.vdot(self.l2 * theta, theta) / 2)

    def shrink(self, theta: Array, rate: float) -> Array:
        """The proximal step. Unlike a gradient step it lands on exact zeros, and no strength makes it overshoot."""
        return np.copysign(np.maximum(np.abs(theta) - rate * self.l1, 0), theta) / (1 + rate * self.l2) + 0.0


@dataclass(frozen=True, kw_only=True)
class GradientDescent:
    """Walk downhill until the objective drops by less than `tol`, for at most `max_iter` updates.

    Stops with "converged", "max_iter" or "diverged". Momentum keeps a share of the last move; Adam also divides
    each coordinate by the typical size of its gradient. Nesterov's method coasts on after each plain step.
    """

    learning_rate: float = 0.1
    optimizer: Optimizer = "plain"
    momentum: float = 0.9
    max_iter: int = 1000
    tol: float = 1e-9

    def __post_init__(self) -> None:
        require(self.learning_rate > 0, "learning_rate must be above 0.")
        require(self.optimizer in get_args(Optimizer), "optimizer must be plain, momentum, adam or nesterov.")
        require(0 <= self.momentum < 1, "momentum must be at least 0 and below 1.")
        require_count("max_iter", self.max_iter)
        require(self.tol >= 0, "tol must be at least 0.")

    def descend(
        self,
        cost_of: Cost,
        theta: Array,
        as_model: Callable[[Array], Model],
        penalty: Penalty | None = None,
        batches: Iterator[tuple[Array | None, bool]] | None = None,
    ) -> Iterator[DescentStep[Model]]:
        """The start, then every update. `batches` gives each update's rows, and whether they end a pass."""
        rate, direction = self.learning_rate, self._directions()

        def snapshot(stopped: str | None = None) -> DescentStep[Model]:
            return DescentStep(
                model=as_model(theta), stopped=stopped, n_iter=n_iter, theta=theta, gradient=gradient, rows=rows,
                cost=cost, penalty=paid, learning_rate=rate,
            )  # fmt: skip

        def moved(along: Array) -> Array:
            return penalty.shrink(theta - rate * along, rate) if penalty else theta - rate * along

        coast = _Coasting(lambda theta: cost_of(theta, None)[0] + (penalty(theta) if penalty else 0.0), theta)
        n_iter, rows, paid = 0, None, penalty(theta) if penalty else 0.0
        cost, slope = cost_of(theta, None)
        gradient, before, limit = slope, cost + paid, BLOW_UP * (abs(cost + paid) + 1)
        require(np.isfinite(limit), "The cost overflows: rescale the data.")
        yield snapshot()

        for rows, ends_pass in batches or repeat((None, True)):
            with np.errstate(over="ignore", invalid="ignore"):
                gradient = slope if rows is None else cost_of(theta, rows)[1]
                ahead = moved(direction(gradient))
                if self.optimizer == "nesterov":
                    ahead = coast.past(ahead, ceiling=cost + paid)
                cost_ahead, slope = cost_of(ahead, None)
            if not np.isfinite(cost_ahead):
                yield snapshot("diverged")
                return
            n_iter, theta, cost, paid = n_iter + 1, ahead, cost_ahead, penalty(ahead) if penalty else 0.0

            stopped = "diverged" if abs(cost + paid) > limit else "max_iter" if n_iter == self.max_iter else None
            if ends_pass:
                # Bouncing between two equal heights drops nothing either, so the ground must be level too.
                if abs(before - cost - paid) < self.tol and np.square(moved(slope) - theta).sum() < 2 * rate * self.tol:
                    stopped = "converged"
                before = cost + paid
            yield snapshot(stopped)
            if stopped:
                return

    def _directions(self) -> Callable[[Array], Array]:
        """Turns each gradient into the direction to move against, remembering what the optimiser needs."""
        beta, mean, square, count = self.momentum, np.zeros(()), np.zeros(()), 0

        def momentum(gradient: Array) -> Array:
            nonlocal mean
            mean = beta * mean + gradient
            return mean

        def adam(gradient: Array) -> Array:
            nonlocal mean, square, count
            count += 1
            mean = beta * mean + (1 - beta) * gradient
            square = 0.999 * square + 0.001 * gradient**2
            return mean / (1 - beta**count) / (np.sqrt(square / (1 - 0.999**count)) + 1e-8)

        return {"momentum": momentum, "adam": adam}.get(self.optimizer, lambda gradient: gradient)

    def steps(self, function: Callable[[Array], tuple[float, Array]], start: ArrayLike) -> Iterator[DescentStep[Array]]:
        """Minimise any function that returns its value and gradient. The model is θ itself."""
        return self.descend(lambda theta, _rows: function(theta), np.array(start, dtype=float), np.asarray)

    def fit(self, function: Callable[[Array], tuple[float, Array]], start: ArrayLike) -> Array:
        return last_model(self.steps(function, start))


@dataclass
class _Coasting:
    """The longer the descent goes well, the more of its last move is repeated. That crosses long, flat valleys."""

    objective: Callable[[Array], float]
    landed: Array  # where the last plain step ended
    streak: int = 0

    def past(self, landed: Array, ceiling: float) -> Array:
        further = landed + self.streak / (self.streak + 3) * (landed - self.landed)
        downhill = self.objective(further) <= ceiling
        self.landed, self.streak = landed, self.streak + 1 if downhill else 0
        return further if downhill else landed


def shuffled_batches(rows: int, size: int, random_state: int | None) -> Iterator[tuple[Array, bool]]:
    """Pass over the rows again and again in a fresh order: each batch, and whether it ends a pass."""
    random = np.random.default_rng(random_state)
    while True:
        order = random.permutation(rows)
        for start in range(0, rows, size):
            yield order[start : start + size], start + size >= rows
