"""Cross-validation and grid search against scikit-learn's own: python -m benchmarks.validation

Both sides standardise inside each fold, and score the training rows too, as the lessons show both scores.
"""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn import model_selection
from sklearn.datasets import make_moons
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from algorithms.base import Array
from algorithms.grid_search import GridSearchCV
from algorithms.validation import Transform, cross_validate
from benchmarks.margins import seconds
from datasets import fit_scaler
from lessons.learners import Learner, as_scikit_learn, fitting

Rivals = tuple[Callable[[], object], Callable[[], object]]  # ours, scikit-learn's


def standardise(X: Array, _y: Array) -> Transform:
    return fit_scaler(X).transform


def pipeline(algorithm: Any) -> Pipeline:
    estimator = as_scikit_learn(algorithm)
    if isinstance(estimator, Pipeline):  # Logistic regression: the fastest way to it needs no polynomial terms.
        estimator = estimator[-1].set_params(solver="lbfgs", tol=1e-4)
    return Pipeline([("scale", StandardScaler()), ("fit", estimator)])


def cross_validation(learner: Learner, X: Array, y: Array) -> Rivals:
    ours = learner.make("classes", {})
    theirs = pipeline(ours)
    return (
        lambda: cross_validate(ours, X, y, prepare=standardise),
        lambda: model_selection.cross_validate(theirs, X, y, return_train_score=True),
    )


def grid_search(learner: Learner, X: Array, y: Array) -> Rivals:
    algorithm, setting = learner.make("classes", {}), learner.tunable[0]
    values = setting.stops[1::2]
    ours = GridSearchCV(algorithm, {setting.name: values}, cv=3, prepare=standardise)
    grid = {f"fit__{setting.name}": values}
    theirs = model_selection.GridSearchCV(pipeline(algorithm), grid, cv=3, return_train_score=True)
    return lambda: ours.fit(X, y), lambda: theirs.fit(X, y)


def main() -> None:
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for rows, repeats in (300, 3), (5000, 1):
            X, y = make_moons(rows, noise=0.3)
            for job in cross_validation, grid_search:
                for id, learner in fitting("classes").items():
                    ours, theirs = (np.median([seconds(work) for _ in range(repeats)]) for work in job(learner, X, y))
                    print(f"{job.__name__}, {id}, {rows} rows: {theirs / ours:.1f}x")


if __name__ == "__main__":
    main()
