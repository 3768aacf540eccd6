"""Rosenblatt's perceptron: whenever y (w·x + b) ≤ 0 for a row, w ← w + η y x and b ← b + η y.

With two classes there is one neuron, for which y = +1 is the second class. With more, each class has a neuron
that learns it against the rest, and the highest score wins.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .base import Algorithm, Array, Classifier, Step, as_classes, as_matrix, require

LOOK_AHEAD = 64  # rows scored at once in the search for the next mistake


@dataclass(frozen=True, eq=False)
class PerceptronModel(Classifier):
    classes_: Array
    weights: Array  # (neurons, features + 1): the bias b is the last weight, on an input that is always 1

    @property
    def coef_(self) -> Array:
        return self.weights[:, :-1]

    @property
    def intercept_(self) -> Array:
        return self.weights[:, -1]

    def decision_function(self, X: ArrayLike) -> Array:
        """w·x + b: (rows,) for one neuron, else (rows, classes)."""
        scores = as_matrix(X, columns=self.coef_.shape[1]) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.weights) == 1 else scores

    def class_scores(self, X: ArrayLike) -> Array:
        scores = self.decision_function(X)
        return np.column_stack([-scores, scores]) if len(self.classes_) == 2 else scores.reshape(len(scores), -1)


@dataclass(frozen=True, kw_only=True, eq=False)
class PerceptronStep(Step[PerceptronModel]):
    """One mistake and its correction. The first and the last step correct nothing, and have no `row`."""

    epoch: int
    row: int | None = None
    scores: Array | None = None  # each neuron's w·x + b for the row, before the correction
    pushes: Array | None = None  # η y for each neuron that was wrong, 0 for the others


@dataclass(frozen=True)
class Perceptron(Algorithm[PerceptronModel]):
    """Stops as "converged" (a pass without a mistake), "no_improvement", "max_iter" (passes) or "one_class".

    A neuron gives up when `n_iter_no_change` passes in a row fail to lower its best mean loss by `tol`.
    With `tol=None` it never does.
    """

    eta0: float = 1.0
    max_iter: int = 1000
    tol: float | None = 1e-3
    n_iter_no_change: int = 5
    shuffle: bool = True
    random_state: int | None = 0

    def __post_init__(self) -> None:
        require(0 < self.eta0 < np.inf, "eta0 must be a positive number.")
        require(self.tol is None or self.tol >= 0, "tol must be None, or at least 0.")
        for name in ("max_iter", "n_iter_no_change"):
            count = getattr(self, name)
            require(isinstance(count, int | np.integer) and count >= 1, f"{name} must be a whole number, at least 1.")

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[PerceptronStep]:
        classes, inputs, targets = self._inputs_and_targets(X, y)
        rng = np.random.default_rng(self.random_state)
        model = PerceptronModel(classes, np.zeros((targets.shape[1], inputs.shape[1])))
        if len(classes) == 1:
            yield PerceptronStep(model=model, epoch=0, stopped="one_class")
            return
        yield PerceptronStep(model=model, epoch=0)

        patience = _Patience(len(model.weights), self.tol, self.n_iter_no_change)
        for epoch in range(1, self.max_iter + 1):
            order = rng.permutation(len(inputs)) if self.shuffle else np.arange(len(inputs))
            xs, ys, learning = inputs[order], targets[order], patience.learning
            before, loss, at = model, np.zeros(len(learning)), -1
            while mistake := _next_mistake(model.weights, xs, ys, learning, at + 1):
                at, scores, wrong = mistake
                pushes = self.eta0 * ys[at] * wrong
                model = PerceptronModel(classes, model.weights + pushes[:, None] * xs[at])
                loss += np.abs(scores) * wrong
                yield PerceptronStep(model=model, epoch=epoch, row=int(order[at]), scores=scores, pushes=pushes)
            patience.note(loss / len(inputs))
            if model is before or not patience.learning.any():
                break

        separated = (targets * (inputs @ model.weights.T) > 0).all()
        gave_up = model is before or not patience.learning.any()
        stopped = "converged" if separated else "no_improvement" if gave_up else "max_iter"
        yield PerceptronStep(model=model, epoch=epoch, stopped=stopped)

    def _inputs_and_targets(self, X: ArrayLike, y: ArrayLike | None) -> tuple[Array, Array, Array]:
        """The classes, the rows with a 1 appended for the bias, and (rows, neurons) targets of ±1."""
        X = as_matrix(X)
        classes, codes = as_classes(y, len(X))
        largest = max(float(np.abs(X).max()), 1.0)
        require(self.eta0 * largest * largest < 1e280, "w·x would overflow: scale the features, or lower eta0.")
        neurons = [1] if len(classes) == 2 else range(len(classes))
        return classes, np.column_stack([X, np.ones(len(X))]), np.where(codes[:, None] == neurons, 1.0, -1.0)


def _next_mistake(weights: Array, xs: Array, ys: Array, learning: Array, start: int) -> tuple[int, Array, Array] | None:
    """The first row from `start` that a learning neuron gets wrong, its scores, and which neurons are wrong."""
    for first in range(start, len(xs), LOOK_AHEAD):
        scores = xs[first : first + LOOK_AHEAD] @ weights.T
        wrong = (ys[first : first + LOOK_AHEAD] * scores <= 0) & learning
        row, neuron = divmod(int(wrong.argmax()), len(weights))
        if wrong[row, neuron]:
            return first + row, scores[row].copy(), wrong[row]
    return None


class _Patience:
    """Which neurons are still learning: those whose loss has improved lately."""

    def __init__(self, neurons: int, tol: float | None, passes: int) -> None:
        self.tol, self.passes = tol, passes
        self.best, self.stale = np.full(neurons, np.inf), np.zeros(neurons)
        self.learning = np.ones(neurons, dtype=bool)

    def note(self, loss: Array) -> None:
        if self.tol is not None:
            self.stale = np.where(loss > self.best - self.tol, self.stale + 1, 0)
            self.best = np.minimum(self.best, loss)
            self.learning = self.learning & (self.stale < self.passes)
