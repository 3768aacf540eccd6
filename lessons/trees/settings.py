"""The settings that both tree lessons have, and their twin in scikit-learn."""

from importlib import import_module
from typing import Any

import numpy as np

from algorithms.base import Array
from datasets import Dataset
from locales import later, say

from ..kit import Choice, Number, Picks, Settings, Twin, fitscope_predictions, ladder
from .reading import TypedRow
from .recording import Run

SOURCE = [import_module(f"algorithms.tree.{name}") for name in ("grow", "search", "criteria", "pruning")]

MAX_DEPTH = Number(
    "max_depth",
    later("Greatest depth"),
    later("The most questions on the way to a leaf."),
    3,
    (*range(1, 11), 12, 15, 20, np.inf),
    {np.inf: later("no limit")},
)
MIN_SAMPLES_LEAF = Number(
    "min_samples_leaf",
    later("Fewest rows in a leaf"),
    later("Larger leaves follow the noise less."),
    1,
    (1, 2, 3, 5, 10, 20, 50, 100),
)
PRUNING = Choice(
    "pruning",
    later("Pruning"),
    later("How to drop the splits that only fit noise."),
    "none",
    {
        "none": later("None"),
        "pre": later("Pre-pruning"),
        "reduced_error": later("Reduced-error post-pruning"),
        "cost_complexity": later("Cost-complexity path"),
    },
)
FOLDED = [
    Number(
        "validation_fraction",
        later("Share of validation rows"),
        later("Training rows set aside to prune by."),
        0.3,
        (0.0, 0.1, 0.2, 0.3, 0.4, 0.5),
        {0.0: later("use the test rows")},
        folded=True,
        when=lambda settings: settings["pruning"] != "none",
    ),
    Number(
        "ccp_alpha",
        later("Cost of a leaf, α"),
        later("Cuts weakest links up to this α."),
        0.0,
        (0.0, *ladder(1e-4, 1e4)),
        folded=True,
        when=lambda settings: settings["pruning"] == "none",
    ),
    Number(
        "min_gain",
        later("Least gain, ε"),
        later("A node whose best score is lower becomes a leaf."),
        0.0,
        (0.0, *ladder(1e-3, 1e3, (1, 2, 5))),
        folded=True,
    ),
    Number(
        "min_samples_split",
        later("Fewest rows to split"),
        later("A smaller node becomes a leaf."),
        2,
        (2, 3, 5, 10, 20, 50, 100),
        folded=True,
    ),
    Picks("row", later("Row to follow"), later("A row's number. Or click the row."), (), folded=True, view=True),
    TypedRow(
        "typed_row",
        later("Follow a typed row"),
        later("A value for each feature, with commas between."),
        "",
        folded=True,
        view=True,
    ),
    Picks("fold", later("Folded nodes"), later("Click a node to fold or open it."), (), folded=True, view=True),
]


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
