"""Nearest neighbours and naive Bayes against scikit-learn. Run with `python -m benchmarks.probability`."""

import time
from collections.abc import Callable, Iterator
from itertools import accumulate
from timeit import repeat

import numpy as np
from sklearn import naive_bayes, neighbors
from sklearn.datasets import make_classification, make_moons

from algorithms.base import Array
from algorithms.naive_bayes import CategoricalNB, GaussianNB
from algorithms.neighbors import KNeighborsClassifier

Work = Callable[[], object]
LARGEST_K = 30


def neighbor_cases(X: Array, y: Array, queries: Array) -> Iterator[tuple[str, Work, Work]]:
    yield (
        "k-NN, k = 5",
        lambda: KNeighborsClassifier().fit(X, y).predict_proba(queries),
        lambda: neighbors.KNeighborsClassifier().fit(X, y).predict_proba(queries),
    )

    def one_search() -> Array:
        found = neighbors.NearestNeighbors(n_neighbors=LARGEST_K).fit(X).kneighbors(queries, return_distance=False)
        return np.eye(2)[y[found]].cumsum(axis=1) / np.arange(1, LARGEST_K + 1)[:, None]

    yield (
        f"k-NN, every k to {LARGEST_K}, one search",
        lambda: list(KNeighborsClassifier(LARGEST_K).fit(X, y).staged_predict_proba(queries)),
        one_search,
    )


def bayes_cases(X: Array, y: Array, queries: Array) -> Iterator[tuple[str, Work, Work]]:
    codes = np.digitize(X, [-0.5, 0, 0.5])
    features = range(1, X.shape[1] + 1)
    yield (
        "Gaussian NB",
        lambda: GaussianNB().fit(X, y).predict_proba(queries),
        lambda: naive_bayes.GaussianNB().fit(X, y).predict_proba(queries),
    )
    yield (
        "Gaussian NB, after each feature",
        lambda: list(accumulate(GaussianNB().fit(X, y).log_factors(queries))),
        lambda: [naive_bayes.GaussianNB().fit(X[:, :j], y).predict_joint_log_proba(queries[:, :j]) for j in features],
    )
    yield (
        "Categorical NB",
        lambda: CategoricalNB().fit(codes, y).predict_proba(codes),
        lambda: naive_bayes.CategoricalNB().fit(codes, y).predict_proba(codes),
    )


def main() -> None:
    print("Our time as a share of scikit-learn's, to fit and predict")
    for rows in (300, 5000):
        X, y = make_moons(rows, noise=0.3)
        grid = np.stack(np.meshgrid(*np.linspace(X.min(axis=0), X.max(axis=0), 100).T), axis=-1).reshape(-1, 2)
        wide, labels = make_classification(rows, 30)
        for name, data in {"100x100 surface": (X, y, grid), "30 features": (wide, labels, wide[::3] + 0.1)}.items():
            for case, *works in (*neighbor_cases(*data), *bayes_cases(*data)):
                ours, theirs = (min(repeat(work, timer=time.process_time, number=1, repeat=5)) for work in works)
                print(f"{rows:>5} rows  {name:<16} {case:<34} {ours * 1000:6.1f} ms  {ours / theirs:5.2f}x")


if __name__ == "__main__":
    main()
