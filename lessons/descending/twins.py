"""The two regressions in scikit-learn."""

from typing import Any

import numpy as np

from algorithms.base import Array
from locales import say

from ..kit import Twin, fitscope_predictions, fitscope_probabilities


def linear_twin(algorithm: Any, X: Array, y: Array) -> Twin:
    arguments = {"algorithm": algorithm, "X": X, "y": y}
    return Twin(say("Predictions"), fitscope_predictions, scikit_learn_linear, arguments, _remark())


def logistic_twin(algorithm: Any, X: Array, y: Array) -> Twin:
    arguments = {"algorithm": algorithm, "X": X, "y": y}
    return Twin(say("Probabilities"), fitscope_probabilities, scikit_learn_logistic, arguments, _remark())


def _remark() -> str:
    return say("scikit-learn goes all the way to the minimum. More updates and a lower tolerance close the gap.")


def scikit_learn_linear(algorithm: Any, X: Array, y: Array) -> Array:
    from sklearn.linear_model import ElasticNet, LinearRegression, Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures, StandardScaler

    alpha = algorithm.alpha / len(X) if algorithm.cost == "sum" else algorithm.alpha
    if alpha and algorithm.l1_ratio:
        model = ElasticNet(alpha, l1_ratio=algorithm.l1_ratio, tol=1e-8, max_iter=10_000)
    else:
        model = Ridge(alpha * len(X)) if alpha else LinearRegression()
    terms = PolynomialFeatures(algorithm.degree, include_bias=False)
    return make_pipeline(terms, StandardScaler() if algorithm.scale_terms else None, model).fit(X, y).predict(X)


def scikit_learn_logistic(algorithm: Any, X: Array, y: Array) -> Array:
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures, StandardScaler

    terms = make_pipeline(
        PolynomialFeatures(algorithm.degree, include_bias=False),
        StandardScaler(with_mean=not algorithm.penalize_intercept) if algorithm.scale_terms else None,
    ).fit_transform(X)
    if algorithm.penalize_intercept:  # As a column of ones, the intercept is a weight like any other.
        terms = np.column_stack([np.ones(len(X)), terms])
    model = LogisticRegression(
        C=algorithm.C,
        l1_ratio=algorithm.l1_ratio,
        fit_intercept=not algorithm.penalize_intercept,
        solver="saga" if algorithm.l1_ratio else "lbfgs",
        tol=1e-6,
        max_iter=2000,
        random_state=0,
    )
    return (OneVsRestClassifier(model) if algorithm.multi_class == "ovr" else model).fit(terms, y).predict_proba(terms)
