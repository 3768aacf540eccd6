"""The perceptron and the SVM against scikit-learn's fastest way to the same steps: python -m benchmarks.margins"""

import warnings
from collections.abc import Callable
from functools import partial
from time import process_time

import numpy as np
from sklearn import linear_model, svm
from sklearn.datasets import make_moons
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from algorithms.base import Array
from algorithms.perceptron import Perceptron
from algorithms.svm import SVC
from lessons.separating import running_scores

FRAMES = 300
SAMPLES = 8  # scikit-learn is timed on this many evenly spread frames, and scaled up to all of them
GRID = np.stack(np.meshgrid(np.linspace(-2, 3, 100), np.linspace(-1.5, 2, 100)), axis=-1)


def seconds(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return process_time() - start


def spread(last: int, count: int) -> list[int]:
    return np.unique(np.linspace(1, last, count).astype(int)).tolist()


def svm_ratio(X: Array, y: Array, kernel: str, surfaces: bool) -> float:
    """Every kept frame, with or without its surface, against a refit with a growing `max_iter`."""
    updates = int(SVC(kernel=kernel).fit(X, y).n_iter_[0])
    kept = set(spread(updates, FRAMES))

    def ours() -> None:
        models = [step.model for n, step in enumerate(SVC(kernel=kernel).steps(X, y)) if n in kept]
        if surfaces:
            list(running_scores(models, partial(models[0].kernel.weighted_sum_on_grid, grid=GRID)))

    def theirs() -> None:
        for n in spread(updates, SAMPLES):
            model = svm.SVC(kernel=kernel, max_iter=n).fit(X, y)
            if surfaces:
                model.decision_function(GRID.reshape(-1, 2))

    return seconds(theirs) * len(kept) / SAMPLES / seconds(ours)


def perceptron_ratio(X: Array, y: Array) -> float:
    """The weights after every mistake, against `partial_fit` on just the rows that are mistakes."""
    learner = Perceptron(max_iter=5, tol=None)
    rows = [step.row for step in learner.steps(X, y) if step.row is not None]
    model = linear_model.Perceptron().partial_fit(X[:1], y[:1], classes=[0, 1])
    theirs = seconds(lambda: [model.partial_fit(X[[row]], y[[row]]) for row in rows[:100]]) / len(rows[:100])
    return theirs * len(rows) / seconds(lambda: learner.fit(X, y))


def main() -> None:
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for rows in 300, 2000, 5000:
            X, y = make_moons(rows, noise=0.3)
            print(f"perceptron, {rows} rows, every mistake: {perceptron_ratio(X, y):.1f}x")
            for kernel in "rbf", "linear", "poly", "sigmoid":
                steps, frames = (svm_ratio(X, y, kernel, surfaces) for surfaces in (False, True))
                print(f"SVM ({kernel}), {rows} rows: {steps:.1f}x for the steps, {frames:.1f}x with their surfaces")


if __name__ == "__main__":
    main()
