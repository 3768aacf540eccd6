"""Dealing rows into folds, and the preparation that is learnt inside each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.base import Array
from algorithms.splitters import KFold, StratifiedKFold
from algorithms.univariate import k_best
from algorithms.validation import Pipeline, Prepare
from datasets import Dataset, Scaler, fit_scaler
from datasets.preparing import Transform
from locales import later, say

from ..kit import Number, Problem, Settings, shorten

FOLDS = Number("n_splits", later("Folds"), later("Each is held out once."), 5, (2, 3, 4, 5, 6, 8, 10, 15, 20))


def usual_folds(data: Dataset, settings: Settings) -> KFold:
    """Shuffled folds of the training rows, stratified if there are classes."""
    check_folds(data, data.train, settings["n_splits"], bool(data.classes))
    kind = StratifiedKFold if data.classes else KFold
    return kind(settings["n_splits"], shuffle=True, random_state=settings["seed"])


def check_folds(data: Dataset, rows: Array, folds: int, stratified: bool) -> None:
    counts = {"rows": len(rows), "folds": folds}
    if not data.classes and len(rows) < 2 * folds:
        raise Problem(
            say("R² needs two rows in each fold, and {rows} rows are too few for {folds} folds. Use fewer.", **counts)
        )
    if len(rows) < folds:
        raise Problem(say("{rows} rows are too few for {folds} folds. Use fewer folds, or more rows.", **counts))
    if stratified and np.bincount(np.asarray(data.y)[rows]).max() < folds:
        raise Problem(say("No class has a row for each of {folds} folds. Use fewer folds, or more rows.", folds=folds))


def rare_class(data: Dataset, folds: int) -> str:
    """A sentence if some class cannot be in every fold."""
    counts = np.bincount(data.y_train) if data.classes else np.zeros(0)
    if not ((counts > 0) & (counts < folds)).any():
        return ""
    rarest = int(np.where(counts > 0, counts, folds).argmin())
    return say(
        "“{name}” has fewer rows ({rows}) than there are folds ({folds}), so some folds do not test it at all.",
        name=shorten(data.classes[rarest]),
        rows=counts[rarest],
        folds=folds,
    )


@dataclass(frozen=True, eq=False)
class Preparation:
    """What some training rows teach: to fill and encode raw rows, to scale them, and which columns to keep."""

    encode: Transform
    scaler: Scaler
    kept: Array | slice
    columns: Array  # Where its encoded columns stand in `Dataset.X`.

    def __call__(self, raw: Array) -> Array:
        return self.scaler.transform(self.encode(raw))[:, self.kept]

    def from_encoded(self, X: Array) -> Array:
        """The same for rows like those of `Dataset.X`, such as the cells of a plot."""
        return self.scaler.transform(X[:, self.columns])[:, self.kept]


def preparer(data: Dataset, scaling: Any, keep: int = 0, leak: bool = False) -> Prepare:
    """`keep` takes that many of the most telling columns. `leak` is the mistake of choosing them on all rows."""
    places = {output: place for place, output in enumerate(data.transform.outputs)}
    first_of_source = {source: place for (source, _level), place in reversed(places.items())}
    classes = bool(data.classes)
    leaked = k_best(data.X, np.asarray(data.y), keep, classes=classes) if leak else None

    def prepare(raw: Array, y: Array) -> Preparation:
        encode = data.transform if leak else data.prepare(raw)
        X = encode(raw)
        kept = leaked if leaked is not None else k_best(X, y, keep, classes=classes) if keep else slice(None)
        # Rows with just one level of a category may mark a level that `Dataset.X` does not. That column is constant.
        columns = np.array([places.get(output, first_of_source[output[0]]) for output in encode.outputs])
        return Preparation(encode, fit_scaler(X, scaling), kept, columns)

    return prepare


def predictor(pipeline: Pipeline) -> Callable[[Array], Array]:
    """The fitted model, for rows like those of `Dataset.X`."""
    preparation: Any = pipeline.transform
    return lambda X: pipeline.model.predict(preparation.from_encoded(X))
