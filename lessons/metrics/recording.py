"""One fitted model, and its output for every row."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.base import Array, sigmoid
from algorithms.losses import LEAST_PROBABILITY
from datasets import Dataset, Scaler, fit_scaler

from ..judging.choosing import chosen_learner
from ..kit import Settings, Tick
from ..kit.refusals import failures_explained


@dataclass(frozen=True)
class Run:
    """For every row of the data. Classes have `scores` from 0 to 1 and `evidence` around 0, a column for each."""

    scaler: Scaler
    model: Any
    predicted: Array
    scores: Array
    evidence: Array

    @property
    def probabilities(self) -> bool:
        return hasattr(self.model, "predict_proba")


def record(data: Dataset, settings: Settings, tick: Tick) -> Run:
    scaler = fit_scaler(data.X_train)
    X = scaler.transform(data.X)
    with failures_explained():
        for count, step in enumerate(chosen_learner(data, settings).steps(X[data.train], data.y_train)):
            tick(count / (count + 100))  # How many steps a learner takes is not known beforehand.
            model = step.model
        outputs = _outputs(model, X, len(data.classes)) if data.classes else (np.empty(0), np.empty(0))
        return Run(scaler, model, model.predict(X), *outputs)


def _outputs(model: Any, X: Array, classes: int) -> tuple[Array, Array]:
    """Scores and evidence. A class that the training rows lack scores 0."""
    scores, evidence = np.zeros((2, len(X), classes))
    if hasattr(model, "predict_proba"):
        scores[:, model.classes_] = model.predict_proba(X)
        unsure = np.clip(scores, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
        return scores, np.log(unsure / (1 - unsure))
    values = model.decision_function(X)
    values = np.column_stack([-values, values]) if values.ndim == 1 else values
    evidence[:, model.classes_] = values
    # arcsinh grows like a logarithm, which keeps the sigmoid from rounding large values to the same 1.
    scores[:, model.classes_] = sigmoid(np.arcsinh(values))
    return scores, evidence


def predictor(data: Dataset, settings: Settings, run: Run) -> Callable[[Array], Array]:
    """With two classes the threshold decides. Otherwise the model's first guess does."""

    def predict(X: Array) -> Array:
        X = run.scaler.transform(X)
        if len(data.classes) != 2:
            return run.model.predict(X)
        positive = int(settings["positive"])
        return np.where(_outputs(run.model, X, 2)[0][:, positive] >= settings["threshold"], positive, 1 - positive)

    return predict
