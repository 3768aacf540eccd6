"""Logistic regression: P(class) = g(Xθ), with θ chosen to make the observed labels likely."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .base import Algorithm, Array, ProbabilisticClassifier, as_classes, as_matrix, require, sigmoid, softmax
from .descent import DescentStep, GradientDescent, Optimizer
from .terms import Terms, choose_rate


@dataclass(frozen=True, eq=False)
class LogisticModel(ProbabilisticClassifier):
    """θ has a column for each class, or with two classes just one, which speaks for the second."""

    classes_: Array
    terms: Terms
    one_vs_rest: bool
    theta: Array

    def decision_function(self, X: ArrayLike) -> Array:
        A = self.terms(X) @ self.theta
        return A[:, 0] if len(self.classes_) == 2 else A

    def class_scores(self, X: ArrayLike) -> Array:
        """Log-probabilities, up to a constant in each row."""
        A = self.terms(X) @ self.theta
        if len(self.classes_) == 2:
            return np.hstack([np.zeros_like(A), A])
        return -softplus(-A) if self.one_vs_rest else A

    def predict_proba(self, X: ArrayLike) -> Array:
        return softmax(self.class_scores(X))

    @property
    def n_features_in_(self) -> int:
        return self.terms.features

    @property
    def coef_(self) -> Array:
        return self.terms.unscaled(self.theta)[1:].T

    @property
    def intercept_(self) -> Array:
        return self.terms.unscaled(self.theta)[0]


@dataclass(frozen=True, kw_only=True)
class LogisticRegression(Algorithm[LogisticModel]):
    """Minimise the mean log loss + penalty / (C·m), starting from θ = 0.

    g is the sigmoid for two classes, and for more the softmax, or a sigmoid each with `multi_class="ovr"`.
    `C` and `l1_ratio` are scikit-learn's; `penalize_intercept` is liblinear's convention. With `scale_terms`
    the penalty falls on the weights of the standardised terms. `learning_rate="auto"` descends on standardised
    terms at a safe rate, with Nesterov's coasting, towards the same answer.
    """

    learning_rate: float | Literal["auto"] = "auto"
    max_iter: int = 20_000
    tol: float = 1e-10
    degree: int = 1
    scale_terms: bool = False
    C: float = 1.0
    l1_ratio: float = 0.0
    multi_class: Literal["multinomial", "ovr"] = "multinomial"
    penalize_intercept: bool = False

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator[DescentStep[LogisticModel]]:
        require(self.C > 0, "C must be above 0.")
        require(self.multi_class in ("multinomial", "ovr"), "multi_class must be multinomial or ovr.")
        X = as_matrix(X)
        classes, codes = as_classes(y, len(X))
        require(len(classes) > 1, "y has a single class, so there is nothing to tell apart.")
        standardise = self.scale_terms or self.learning_rate == "auto"
        # Centring would move the intercept that the penalty is meant for.
        terms = Terms.of(X, self.degree, centre=standardise and not self.penalize_intercept, scale=standardise)
        design, Y = terms(X), indicators(codes, len(classes))
        sigmoids = len(classes) == 2 or self.multi_class == "ovr"

        theta = np.zeros((design.shape[1], Y.shape[1]))
        penalty = terms.penalty(
            1 / (self.C * len(X)), self.l1_ratio, theta, scaled=self.scale_terms, intercept=self.penalize_intercept
        )
        rate = choose_rate(self.learning_rate, design, 0.25 if sigmoids else 0.5, None)
        optimizer: Optimizer = "nesterov" if self.learning_rate == "auto" else "plain"
        yield from GradientDescent(
            learning_rate=rate, optimizer=optimizer, max_iter=self.max_iter, tol=self.tol
        ).descend(
            lambda theta, _rows: log_loss(design, Y, theta, sigmoids),
            theta,
            partial(LogisticModel, classes, terms, self.multi_class == "ovr"),
            penalty,
        )


def log_loss(X: Array, Y: Array, theta: Array, sigmoids: bool) -> tuple[float, Array]:
    """The mean of −ln P(the row's own label), and its gradient XᵀE/m."""
    A = np.asfortranarray(X @ theta)  # Column by column, sums across a few classes are many times faster.
    if sigmoids:
        E, normaliser = sigmoid(A) - Y, softplus(A).sum()
    else:
        P = softmax(A)
        E, normaliser = P - Y, (A.max(axis=1) - np.log(P.max(axis=1))).sum()
    return float(normaliser - (A * Y).sum()) / len(X), X.T @ E / len(X)


def indicators(codes: Array, classes: int) -> Array:
    """(rows, classes) with a 1 under each row's class. Two classes need only the second column."""
    return (np.arange(1 if classes == 2 else 0, classes)[:, None] == codes).T.astype(float)


def softplus(z: Array) -> Array:
    """ln(1 + e^z), in a form that cannot overflow."""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))
