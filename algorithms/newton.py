"""Logistic regression by Newton's method: the same model in about ten updates, for work that refits it many times."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from .base import Algorithm, Array, Step, as_classes, as_matrix, require, sigmoid, softmax
from .logistic_regression import LogisticModel, LogisticRegression, indicators, log_loss
from .terms import Terms

MOST_WEIGHTS = 1500  # The Hessian holds the square of this. Past it, gradient descent is the cheaper way.
MOST_UPDATES = 100
TOL = 1e-12


@dataclass(frozen=True, kw_only=True)
class NewtonLogisticRegression(Algorithm[LogisticModel]):
    """Minimise the mean log loss + ‖w‖² / (2·C·m) on standardised terms, by θ ← θ − H⁻¹∇.

    The Hessian H says how the slope bends, so each update jumps to the bottom of the bowl that fits best where it is.
    """

    C: float = 1.0
    degree: int = 1

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[Step[LogisticModel]]:
        require(self.C > 0, "C must be above 0.")
        X = as_matrix(X)
        classes, codes = as_classes(y, len(X))
        require(len(classes) > 1, "y has a single class, so there is nothing to tell apart.")
        terms = Terms.of(X, self.degree, centre=True, scale=True)
        design, Y = terms(X), indicators(codes, len(classes))
        theta = np.zeros((design.shape[1], Y.shape[1]))
        if theta.size > MOST_WEIGHTS:
            descent = LogisticRegression(C=self.C, degree=self.degree, scale_terms=True, max_iter=2000, tol=1e-7)
            yield from descent.steps(X, y)
            return
        ridge = np.full_like(theta, 1 / (self.C * len(X)))
        ridge[0] = 0  # The intercept goes free.

        def objective(theta: Array) -> tuple[float, Array]:
            loss, gradient = log_loss(design, Y, theta, sigmoids=len(classes) == 2)
            return loss + float(np.vdot(ridge * theta, theta)) / 2, gradient + ridge * theta

        cost, gradient = objective(theta)
        for update in range(1, MOST_UPDATES + 1):
            # The softmax ignores a shift of all its scores, so H is singular but for the small constant.
            H = hessian(design, theta) + np.diag(ridge.ravel() + 1e-10)
            move = np.linalg.solve(H, gradient.ravel()).reshape(theta.shape)
            promised = np.vdot(move, gradient) / 2
            while (reached := objective(theta - move))[0] > cost + TOL:  # Far from the bottom, a jump can overshoot.
                move = move / 2
            theta, (cost, gradient) = theta - move, reached
            stopped = "converged" if promised < TOL else "max_iter" if update == MOST_UPDATES else None
            yield Step(model=LogisticModel(classes, terms, False, theta), stopped=stopped)
            if stopped:
                return


def hessian(X: Array, theta: Array) -> Array:
    """The log loss's second derivatives. Between classes a and b they are Xᵀ·diag(pₐ([a = b] − p_b))·X / m."""
    terms, columns = theta.shape
    P = sigmoid(X @ theta) if columns == 1 else softmax(np.asfortranarray(X @ theta))
    H = np.empty((terms, columns, terms, columns))
    for a, b in combinations_with_replacement(range(columns), 2):
        H[:, a, :, b] = H[:, b, :, a] = (X.T * (P[:, a] * ((a == b) - P[:, b]))) @ X
    return H.reshape(theta.size, theta.size) / len(X)
