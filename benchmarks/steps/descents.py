"""Learners that improve one set of weights or centroids, update after update."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import cluster, linear_model, neural_network

from algorithms import KMeans, LinearRegression, LogisticRegression, MiniBatchKMeans, Perceptron
from algorithms.base import Array

from .case import Case, Race, bands, blobs, drain, moons, wave

UPDATES, SAMPLED = 200, 20


def descent(learner: Any, X: Array, y: Array) -> Race:
    """A network with no hidden layer takes the very same steps. A pass of SGD is not the same, but may be quicker."""
    network = {"hidden_layer_sizes": (), "solver": "sgd", "batch_size": len(X), "momentum": 0, "shuffle": False}
    if learner is LinearRegression:
        models, labels = (neural_network.MLPRegressor(**network), linear_model.SGDRegressor(shuffle=False)), {}
    else:
        models = neural_network.MLPClassifier(**network), linear_model.SGDClassifier("log_loss", shuffle=False)
        labels = {"classes": np.unique(y)}

    def theirs(model: Any) -> None:
        drain(model.partial_fit(X, y, **labels) for _ in range(SAMPLED))

    ours = learner(learning_rate=0.01, max_iter=UPDATES, tol=0)
    return Race(lambda: drain(ours.steps(X, y)), [partial(theirs, model) for model in models], SAMPLED / UPDATES)


def perceptron(X: Array, y: Array) -> Race:
    """scikit-learn is told which rows are mistakes, and sees only those."""
    ours, theirs = Perceptron(max_iter=5, tol=None), linear_model.Perceptron().partial_fit(X, y, classes=[0, 1])
    mistakes = [[step.row] for step in ours.steps(X, y) if step.row is not None]
    return Race(
        lambda: drain(ours.steps(X, y)),
        [lambda: drain(theirs.partial_fit(X[row], y[row]) for row in mistakes[:SAMPLED])],
        SAMPLED / len(mistakes),
    )


def lloyd(X: Array, y: Array) -> Race:
    ours = KMeans(5, init=X[:5])
    rounds = sum(step.phase == "move" for step in ours.steps(X))

    def theirs() -> None:
        centroids = X[:5]
        for _ in range(rounds):
            centroids = cluster.KMeans(5, init=centroids, max_iter=1, tol=0).fit(X).cluster_centers_

    return Race(lambda: drain(ours.steps(X)), [theirs])


def mini_batches(X: Array, y: Array) -> Race:
    """Each step shows every row's cluster."""
    ours = MiniBatchKMeans(5, init=X[:5], batch_size=50)
    batches = [step.rows for step in ours.steps(X) if step.phase == "move"]

    def theirs() -> Iterator[Array]:
        model = cluster.MiniBatchKMeans(5, init=X[:5], compute_labels=False)
        return (model.partial_fit(X[rows]).predict(X) for rows in batches)

    return Race(lambda: drain(ours.steps(X)), [lambda: drain(theirs())])


CASES = [
    Case("Linear regression, 200 updates", "`partial_fit`", wave, partial(descent, LinearRegression)),
    Case("Logistic regression, 200 updates", "`partial_fit`", moons, partial(descent, LogisticRegression)),
    Case("Logistic regression, 3 classes", "`partial_fit`", bands, partial(descent, LogisticRegression)),
    Case("Perceptron, every mistake", "`partial_fit` on the mistakes", moons, perceptron),
    Case("k-means, every round", "`max_iter=1` from the last centroids", blobs, lloyd),
    Case("Mini-batch k-means, every batch", "`partial_fit`, `predict`", blobs, mini_batches),
]
