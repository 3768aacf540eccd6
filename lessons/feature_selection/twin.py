"""The chosen way in scikit-learn. With all three, the L1 path."""

from typing import Any

import numpy as np

from algorithms.base import Array
from datasets import Dataset
from locales import say

from ..kit import Settings, Twin
from ..learners import as_scikit_learn
from .recording import Run, standardised


def twin(data: Dataset, _settings: Settings, run: Run) -> Twin:
    way, made = next(iter(run.ways.items()))
    arguments = {"algorithm": made.algorithm, "X": standardised(data)[data.train], "y": data.y_train}
    if way == "l1":
        remark = say("Where columns repeat each other, several sets of weights are equally good.")
        return Twin(say("L1 weights at the last C"), fitscope_weights, scikit_learn_weights, arguments, remark)
    arguments["convert"] = as_scikit_learn
    if way == "backward":
        remark = say("With few features many rows are equally near, and learners may break such ties differently.")
        return Twin(say("Scores of the subsets"), fitscope_subset_scores, scikit_learn_subset_scores, arguments, remark)
    remark = say("The two draw different random samples, so they agree more closely with more trees.")
    return Twin(say("Importances"), fitscope_importances, scikit_learn_importances, arguments, remark)


def fitscope_weights(algorithm: Any, X: Array, y: Array) -> Array:
    return np.atleast_2d(algorithm.fit(X, y).coef_)


def scikit_learn_weights(algorithm: Any, X: Array, y: Array) -> Array:
    from sklearn.linear_model import Lasso, LogisticRegression

    C = algorithm.Cs[-1]
    if type(algorithm).__name__ == "LassoPath":
        return np.atleast_2d(Lasso(y.std() / (C * len(y)), tol=1e-10, max_iter=100_000).fit(X, y).coef_)
    # liblinear always penalises the intercept, but hardly at all if its column is a large constant.
    column = 1 if algorithm.penalize_intercept else 10_000
    model = LogisticRegression(l1_ratio=1, C=C, solver="liblinear", intercept_scaling=column, random_state=0)
    model.set_params(tol=1e-10, max_iter=1000)
    classes = np.unique(y)
    return np.array([model.fit(X, y == label).coef_[0] for label in classes[len(classes) == 2 :]])


def fitscope_subset_scores(algorithm: Any, X: Array, y: Array, convert: Any) -> Array:
    return np.array([step.score for step in algorithm.steps(X, y) if step.phase != "try"])


def scikit_learn_subset_scores(algorithm: Any, X: Array, y: Array, convert: Any) -> Array:
    from itertools import combinations

    from sklearn.model_selection import train_test_split

    split = train_test_split(X, y, test_size=algorithm.test_size, random_state=algorithm.random_state)
    X_fit, X_score, y_fit, y_score = split
    learner = convert(algorithm.estimator)

    def score(columns: tuple[int, ...]) -> float:
        return learner.fit(X_fit[:, columns], y_fit).score(X_score[:, columns], y_score)

    kept = [tuple(range(X.shape[1]))]
    while len(kept[-1]) > 1:
        kept.append(max(combinations(kept[-1], len(kept[-1]) - 1), key=score))
    return np.array([score(columns) for columns in kept])


def fitscope_importances(algorithm: Any, X: Array, y: Array, convert: Any) -> Array:
    return algorithm.fit(X, y).feature_importances_


def scikit_learn_importances(algorithm: Any, X: Array, y: Array, convert: Any) -> Array:
    return convert(algorithm).fit(X, y).feature_importances_
