"""The SVM, nearest neighbours and naive Bayes."""

from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np
from sklearn import naive_bayes, neighbors, svm

from algorithms import SVC, CategoricalNB, GaussianNB, KNeighborsClassifier
from algorithms.base import Array
from lessons.separating import running_scores

from .case import GRID, POINTS, Case, Race, drain, moons, wide

FRAMES, SAMPLED = 300, 3
LARGEST_K = 30


def svm_frames(kernel: str, surfaces: bool, X: Array, y: Array) -> Race:
    updates = int(SVC(kernel=kernel).fit(X, y).n_iter_[0])
    kept = set(np.linspace(1, updates, FRAMES).astype(int).tolist())

    def ours() -> None:
        models = [step.model for n, step in enumerate(SVC(kernel=kernel).steps(X, y)) if n in kept]
        if surfaces:
            drain(running_scores(models, partial(models[0].kernel.weighted_sum_on_grid, grid=GRID)))

    def theirs() -> None:
        for part in range(SAMPLED):  # the middle frame of each equal part of the run
            model = svm.SVC(kernel=kernel, max_iter=int(updates * (part + 0.5) / SAMPLED)).fit(X, y)
            if surfaces and kernel == "linear":
                POINTS @ model.coef_[0] + model.intercept_
            elif surfaces:
                model.decision_function(POINTS)

    return Race(ours, [theirs], SAMPLED / len(kept))


def queries_for(X: Array) -> Array:
    return POINTS if X.shape[1] == 2 else X[::3] + 0.1


def one_k(X: Array, y: Array) -> Race:
    def shares(learner: Any) -> Array:
        return learner.fit(X, y).predict_proba(queries_for(X))

    return Race(partial(shares, KNeighborsClassifier()), [partial(shares, neighbors.KNeighborsClassifier())])


def every_k(X: Array, y: Array) -> Race:
    queries = queries_for(X)

    def theirs() -> Array:
        found = neighbors.NearestNeighbors(n_neighbors=LARGEST_K).fit(X).kneighbors(queries, return_distance=False)
        return np.eye(y.max() + 1)[y[found]].cumsum(axis=1) / np.arange(1, LARGEST_K + 1)[:, None]

    return Race(lambda: drain(KNeighborsClassifier(LARGEST_K).fit(X, y).staged_predict_proba(queries)), [theirs])


def bayes(categorical: bool, X: Array, y: Array) -> Race:
    """Each row's joint probability after each feature. scikit-learn fits once, and the factors come from its tables."""
    X = np.digitize(X, [-0.5, 0, 0.5]) if categorical else X

    def counts() -> None:
        tables = naive_bayes.CategoricalNB().fit(X, y).feature_log_prob_
        drain(accumulate(table[:, x] for table, x in zip(tables, X.T, strict=True)))

    def gaussians() -> None:
        model = naive_bayes.GaussianNB().fit(X, y)
        features = zip(X.T, model.theta_.T[..., None], model.var_.T[..., None], strict=True)
        drain(accumulate(-0.5 * ((x - mean) ** 2 / var + np.log(2 * np.pi * var)) for x, mean, var in features))

    ours = CategoricalNB() if categorical else GaussianNB()
    return Race(lambda: drain(accumulate(ours.fit(X, y).log_factors(X))), [counts if categorical else gaussians])


REFITS = "refits with a growing `max_iter`"
CASES = [
    Case("SVM (RBF), 300 frames", REFITS, moons, partial(svm_frames, "rbf", False)),
    *(
        Case(f"SVM ({name}), 300 frames with surfaces", REFITS, moons, partial(svm_frames, kernel, True))
        for kernel, name in {"rbf": "RBF", "linear": "linear", "poly": "polynomial", "sigmoid": "sigmoid"}.items()
    ),
    Case("k-NN, one surface", "`predict_proba`", moons, one_k),
    Case("k-NN, a surface for every k to 30", "one search, running votes", moons, every_k),
    Case("k-NN, every k to 30, 13 features", "one search, running votes", wide, every_k),
    Case("Gaussian naive Bayes, every factor", "one fit, then NumPy", wide, partial(bayes, False)),
    Case("Categorical naive Bayes, every factor", "one fit, then NumPy", wide, partial(bayes, True)),
]
