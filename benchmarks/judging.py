"""PCA, metrics and feature selection against scikit-learn's way to the same steps: python -m benchmarks.judging"""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn import decomposition, linear_model, metrics, neighbors
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.model_selection import ShuffleSplit
from threadpoolctl import threadpool_limits

from algorithms.backward_selection import SequentialBackwardSelection
from algorithms.base import Array
from algorithms.l1_path import L1Path
from algorithms.metrics import sweep_threshold
from algorithms.neighbors import KNeighborsClassifier
from algorithms.pca import PCA
from benchmarks.margins import seconds

Rivals = tuple[Callable[[], object], Callable[[], object]]  # ours, scikit-learn's


def pca(X: Array, y: Array) -> Rivals:
    return lambda: PCA(2).fit(X), lambda: decomposition.PCA(2).fit_transform(X)


def thresholds(X: Array, y: Array) -> Rivals:
    def ours() -> object:
        sweep = sweep_threshold(y == 1, X[:, 0])
        return sweep.accuracy, sweep.f1, sweep.roc_auc, sweep.average_precision

    # Its counts alone, leaving the ratios and areas out.
    return ours, lambda: metrics.confusion_matrix_at_thresholds(y == 1, X[:, 0])


def l1_path(X: Array, y: Array) -> Rivals:
    path = L1Path(penalize_intercept=True)
    liblinear = linear_model.LogisticRegression(l1_ratio=1, solver="liblinear")
    return lambda: path.fit(X, y), lambda: [liblinear.set_params(C=C).fit(X, y == k) for C in path.Cs for k in set(y)]


def backward_selection(X: Array, y: Array) -> Rivals:
    ours = SequentialBackwardSelection(KNeighborsClassifier(2))
    theirs = SequentialFeatureSelector(
        neighbors.KNeighborsClassifier(2),
        n_features_to_select=1,
        direction="backward",
        cv=ShuffleSplit(1, test_size=ours.test_size, random_state=ours.random_state),
    )
    return lambda: ours.fit(X, y), lambda: theirs.fit(X, y)


def main() -> None:
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for rows in 300, 5000:
            X, y = make_classification(rows, 13, n_informative=6, n_classes=3)
            for job, repeats in (pca, 50), (thresholds, 50), (l1_path, 1), (backward_selection, 1):
                ours, theirs = (np.median([seconds(work) for _ in range(repeats)]) for work in job(X, y))
                print(f"{job.__name__}, {rows} rows: {theirs / ours:.1f}x")


if __name__ == "__main__":
    main()
