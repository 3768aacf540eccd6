"""Grid search: cross-validate every combination of some settings, then refit the best on all the rows given."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .base import Algorithm, Array, Step, require
from .validation import Callback, Fold, FoldStep, Pipeline, Prepare, make_folds

Grid = Mapping[str, Sequence[Any]]
TIE = 1e-12


@dataclass(frozen=True)
class GridSearchCV(Algorithm["Search"]):
    """A step for each candidate, in scikit-learn's order (names sorted, the last changing fastest), then the refit.

    The first of equals wins. A candidate that cannot be fitted scores NaN. The best score flatters the winner, as it
    was chosen for it: judge the result on rows that were never passed in.
    """

    estimator: Algorithm[Any]
    param_grid: Grid | Sequence[Grid]
    _: KW_ONLY
    cv: Any = 5
    prepare: Prepare | None = None
    callback: Callback | None = None

    def steps(self, X: ArrayLike, y: ArrayLike | None = None) -> Iterator["SearchStep"]:
        folds = make_folds(self.estimator, X, y, self.cv, self.prepare)
        search = Search(())
        for params in self.candidates():
            turns, error = self._validate(params, folds)
            scores = [(turn.train_score, turn.test_score) for turn in turns] or [(np.nan, np.nan)] * len(folds)
            train_scores, test_scores = zip(*scores, strict=True)
            search = Search((*search.tried, Candidate(params, train_scores, test_scores, error)))
            yield SearchStep(model=search, folds=turns)

        require(not all(tried.error for tried in search.tried), f"No candidate can be fitted. {error}")
        rows = np.arange(len(folds[0].X))
        everything = Fold.of(folds[0].X, folds[0].y, rows, rows[:0], self.prepare)
        best = everything.fit(_with(self.estimator, search.best_params_), self.callback)
        yield SearchStep(model=replace(search, refitted=best), stopped="refitted")

    @property
    def predicts_numbers(self) -> bool:
        return self.estimator.predicts_numbers

    def candidates(self) -> list[dict[str, Any]]:
        grids = [self.param_grid] if isinstance(self.param_grid, Mapping) else self.param_grid
        require(len(grids), "param_grid must hold at least one grid.")
        return [params for grid in grids for params in self._combinations(grid)]

    def _combinations(self, grid: Grid) -> list[dict[str, Any]]:
        names, known = sorted(grid), {field.name for field in fields(self.estimator)}  # type: ignore[arg-type]
        for name in names:
            require(name in known, f"{type(self.estimator).__name__} has no setting named {name}.")
            values = grid[name]
            require(np.iterable(values) and not isinstance(values, str) and len(values), f"List the values of {name}.")
        return [dict(zip(names, values, strict=True)) for values in product(*map(grid.__getitem__, names))]

    def _validate(self, params: dict[str, Any], folds: list[Fold]) -> tuple[tuple[FoldStep, ...], str]:
        try:
            return tuple(fold.validate(_with(self.estimator, params), self.callback) for fold in folds), ""
        except ValueError as error:
            return (), str(error)


@dataclass(frozen=True)
class Candidate:
    """One combination of settings and its score in each fold, or else the `error` that kept it from being fitted."""

    params: dict[str, Any]
    train_scores: tuple[float, ...]
    test_scores: tuple[float, ...]
    error: str = ""


@dataclass(frozen=True, eq=False)
class Search:
    """The candidates tried so far. It predicts once the best has been refitted."""

    tried: tuple[Candidate, ...]
    refitted: Pipeline | None = None

    @property
    def best_index_(self) -> int:
        return int(self.cv_results_["rank_test_score"].argmin())

    @property
    def best_params_(self) -> dict[str, Any]:
        return dict(self.tried[self.best_index_].params)

    @property
    def best_score_(self) -> float:
        return float(np.mean(self.tried[self.best_index_].test_scores))

    @property
    def best_estimator_(self) -> Pipeline:
        if self.refitted is None:
            raise ValueError("The search has not finished, so the best candidate is not refitted yet.")
        return self.refitted

    @property
    def cv_results_(self) -> dict[str, Any]:
        results: dict[str, Any] = {"params": [dict(candidate.params) for candidate in self.tried]}
        for part in "train", "test":
            scores = np.array([getattr(candidate, f"{part}_scores") for candidate in self.tried])
            results |= {f"mean_{part}_score": scores.mean(axis=1), f"std_{part}_score": scores.std(axis=1)}
            results |= {f"split{fold}_{part}_score": column for fold, column in enumerate(scores.T)}
        means = np.nan_to_num(results["mean_test_score"], nan=-np.inf)
        return results | {"rank_test_score": 1 + len(means) - np.sort(means).searchsorted(means + TIE, "right")}

    @property
    def classes_(self) -> Array:
        return self.best_estimator_.classes_

    def decision_function(self, X: ArrayLike) -> Array:
        return self.best_estimator_.decision_function(X)

    def predict(self, X: ArrayLike) -> Array:
        return self.best_estimator_.predict(X)

    def predict_proba(self, X: ArrayLike) -> Array:
        return self.best_estimator_.predict_proba(X)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        return self.best_estimator_.score(X, y)


@dataclass(frozen=True, kw_only=True, eq=False)
class SearchStep(Step[Search]):
    """`folds` has the newest candidate's model in each fold. It is empty if that failed, and at the refit."""

    folds: tuple[FoldStep, ...] = ()


def validation_curve(
    estimator: Algorithm[Any],
    X: ArrayLike,
    y: ArrayLike,
    *,
    param_name: str,
    param_range: Sequence[Any],
    cv: Any = 5,
    prepare: Prepare | None = None,
) -> tuple[Array, Array]:
    """The (values, folds) training and held-out scores along one setting."""
    tried = GridSearchCV(estimator, {param_name: param_range}, cv=cv, prepare=prepare).fit(X, y).tried
    return np.array([each.train_scores for each in tried]), np.array([each.test_scores for each in tried])


def _with(estimator: Any, params: Mapping[str, Any]) -> Algorithm[Any]:
    return replace(estimator, **params)
