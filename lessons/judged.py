"""What the lessons share that judge one chosen learner: on components, on chosen features, or by many metrics."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from algorithms.base import Algorithm, Array
from datasets import Builtin, Dataset, Message
from locales import say
from player import (
    Plot,
)

from .kit import (
    Plane,
    Problem,
    Setting,
    Settings,
    frames,
)
from .learners import LEARNERS, NEIGHBORS, learner_choice, task_of


def learner_settings(data: Dataset, preferred: str) -> list[Setting]:
    few = min(NEIGHBORS.default, max(1, len(data.train) // 2))  # So that a tiny table opens on a run.
    neighbors = replace(NEIGHBORS, default=few, folded=True, when=lambda settings: settings["learner"] == "knn")
    return [learner_choice(task_of(data), preferred), neighbors]


def chosen_learner(data: Dataset, settings: Settings) -> Algorithm[Any]:
    """It gets only its own settings, since the lesson's C or n_estimators may belong to another algorithm."""
    own = {name: settings[name] for name in ("seed", "n_neighbors")}
    return LEARNERS[settings["learner"]].make(task_of(data), own)


@contextmanager
def refusals() -> Iterator[None]:
    """An algorithm that refuses its input ends the run with its reason."""
    try:
        yield
    except ValueError as error:
        raise Problem(say("These rows cannot be fitted with these settings. {reason}", reason=error)) from error


def scores_of(model: Any, X: Array, data: Dataset) -> tuple[float, float]:
    """Its training and test score when X stands in for `data.X`. With no test rows, the second is NaN."""
    test = model.score(X[data.test], data.y_test) if len(data.test) else np.nan
    return model.score(X[data.train], data.y_train), test


def score_name(data: Dataset) -> str:
    return say("accuracy") if data.classes else "R²"


def held_out(data: Dataset, test_scores: Array) -> Array | None:
    return test_scores if len(data.test) else None


def counts_up_to(most: int, how_many: int) -> Array:
    """Whole numbers from 1 to `most`: all of them, or about `how_many`, densest at the start."""
    return frames(most, how_many) + 1


def drawing_board(data: Dataset) -> Sequence[Plot]:
    """Somewhere to go on drawing, for a lesson whose own plots are not on the features."""
    if not data.limits:
        return []
    plane = Plane(data)
    return [plane.plot(say("Drawn points"), [plane.points()])]


def two_classes(title: Message, sample: Callable[[np.random.Generator, int, float], tuple[Array, Array]]) -> Builtin:
    """A generated table. `sample` takes (rng, rows, noise), and gives the features and whether each row is a B."""

    def make(n_samples: int, noise: float, seed: int) -> pd.DataFrame:
        X, is_b = sample(np.random.default_rng(seed), n_samples, noise)
        return pd.DataFrame({f"x{j + 1}": column for j, column in enumerate(X.T)} | {"class": np.where(is_b, "B", "A")})

    return Builtin(title, make, "classes", "class", ("x1", "x2"), generated=True)
