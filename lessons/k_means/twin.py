"""The same start in scikit-learn."""

from typing import Any

from algorithms.base import Array
from datasets import Dataset
from locales import say

from ..kit import Problem, Settings, Twin
from .recording import Run


def fitscope_clusters(algorithm: Any, X: Array, start: Array) -> Array:
    return algorithm.fit(X).labels_


def scikit_learn_clusters(algorithm: Any, X: Array, start: Array) -> Array:
    from sklearn.cluster import KMeans, MiniBatchKMeans

    settings = {"n_clusters": algorithm.n_clusters, "init": start, "max_iter": algorithm.max_iter, "tol": algorithm.tol}
    if hasattr(algorithm, "batch_size"):
        return MiniBatchKMeans(batch_size=algorithm.batch_size, random_state=0, **settings).fit(X).labels_
    return KMeans(**settings).fit(X).labels_


def twin(data: Dataset, _settings: Settings, run: Run) -> Twin:
    if not run.steps:
        raise Problem(say("Place the centroids first."))
    start = run.steps[run.first_assignment].model.cluster_centers_
    arguments = {"algorithm": run.algorithm, "X": run.scaler.transform(data.X_train), "start": start}
    remark = say("Both begin at the same centroids. Mini-batches are drawn at random, so those may differ a little.")
    return Twin(say("Cluster labels"), fitscope_clusters, scikit_learn_clusters, arguments, remark)
