"""The same tree in scikit-learn."""

from typing import Any

from algorithms.base import Array
from datasets import Dataset
from locales import say

from ..kit import Settings, Twin, fitscope_predictions
from .recording import Run


def twin(data: Dataset, _settings: Settings, run: Run) -> Twin:
    assert data.y is not None
    algorithm = run.algorithm
    arguments = {"algorithm": algorithm, "X": data.X[run.grown_on], "y": data.y[run.grown_on]}
    if algorithm.pruning:
        arguments |= {"X_validation": data.X[run.validation], "y_validation": data.y[run.validation]}
    compared, ours = say("Predictions on the training rows"), pruned_tree if algorithm.pruning else fitscope_predictions
    if algorithm.pruning or algorithm.min_gain or data.categories or run.tree.multiway:
        remark = say("scikit-learn has only CART on numbers, with no threshold ε and no pruning by validation rows.")
        return Twin(compared, ours, None, arguments, remark)
    remark = say("scikit-learn works in single precision and breaks ties at random, so deep trees may differ.")
    return Twin(compared, ours, scikit_learn_tree, arguments, remark)


def pruned_tree(algorithm: Any, X: Array, y: Array, X_validation: Array, y_validation: Array) -> Array:
    return algorithm.fit(X, y, validation=(X_validation, y_validation)).predict(X)


def scikit_learn_tree(algorithm: Any, X: Array, y: Array) -> Array:
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    kind = DecisionTreeRegressor if algorithm.criterion == "squared_error" else DecisionTreeClassifier
    names = "criterion", "max_depth", "min_samples_split", "min_samples_leaf", "ccp_alpha"
    return kind(random_state=0, **{name: getattr(algorithm, name) for name in names}).fit(X, y).predict(X)
