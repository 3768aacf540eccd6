"""Cross-validation and searching, with Fitscope and with scikit-learn. Each function stands alone in a script."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from algorithms.base import Array
from algorithms.splitters import Splitter
from datasets import Dataset
from locales import say

from ..kit import Twin
from ..learners import as_scikit_learn


def search_twin(
    data: Dataset,
    rows: Array,
    searches: Sequence[tuple[Any, Mapping[str, Sequence[float]]]],
    cv: Splitter,
    scaling: str,
    keep: int = 0,
) -> Twin:
    """Every fold's score for each (algorithm, grid). An empty grid is plain cross-validation."""
    names = " ".join(type(algorithm).__name__ for algorithm, _grid in searches)
    remarks: list[Any] = [
        any(word in names for word in ("Tree", "Forest", "Boost", "Perceptron"))
        and say("The folds are the same, but trees break ties, and random learners draw, in their own ways."),
        not np.array_equal(data.raw, data.X)
        and say("Here both start from filled and encoded rows; the lesson does that too inside each fold."),
    ]
    arguments = {
        "searches": list(searches),
        "X": data.X[rows],
        "y": np.asarray(data.y)[rows],
        "cv": cv,
        "scaling": scaling,
        "keep": keep,
        "convert": as_scikit_learn,
    }
    return Twin(say("Fold scores"), fitscope_scores, scikit_learn_scores, arguments, " ".join(filter(None, remarks)))


def fitscope_scores(searches: Any, X: Array, y: Array, cv: Any, scaling: Any, keep: int, convert: Any) -> Array:
    from algorithms.grid_search import GridSearchCV
    from algorithms.univariate import k_best
    from datasets import fit_scaler

    def prepare(X_train: Array, y_train: Array) -> Any:
        scaler = fit_scaler(X_train, scaling)
        kept = k_best(X_train, y_train, keep or X.shape[1], classes=y.dtype.kind != "f")
        return lambda rows: scaler.transform(rows)[:, kept]

    done = [GridSearchCV(algorithm, grid, cv=cv, prepare=prepare).fit(X, y) for algorithm, grid in searches]
    return np.array([candidate.test_scores for search in done for candidate in search.tried])


def scikit_learn_scores(searches: Any, X: Array, y: Array, cv: Any, scaling: Any, keep: int, convert: Any) -> Array:
    from dataclasses import replace

    from sklearn import model_selection
    from sklearn.feature_selection import SelectKBest, f_classif, f_regression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MinMaxScaler, StandardScaler

    folds = getattr(model_selection, type(cv).__name__)(**vars(cv))
    scaler = {"standard": StandardScaler(), "minmax": MinMaxScaler(), "none": None}[scaling]
    chooser = SelectKBest(f_regression if y.dtype.kind == "f" else f_classif, k=keep) if keep else None
    pipelines = [
        make_pipeline(scaler, chooser, convert(replace(algorithm, **params)))
        for algorithm, grid in searches
        for params in model_selection.ParameterGrid(grid)
    ]
    return np.array([model_selection.cross_val_score(pipeline, X, y, cv=folds) for pipeline in pipelines])
