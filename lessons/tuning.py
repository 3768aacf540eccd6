"""A recorded grid search with its final test, and its validation curve. The workflow has one too."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.base import Array, r_squared
from algorithms.grid_search import Candidate, GridSearchCV, Search
from algorithms.splitters import KFold
from algorithms.validation import Pipeline
from datasets import Dataset
from locales import say
from player import (
    BAD,
    TEST,
    TRAIN,
    Axis,
    Caption,
    Field,
    Layer,
    PerStep,
    Plot,
    Points,
    Segments,
)

from .kit import (
    Number,
    Plane,
    num,
)
from .learners import Learner
from .validating import (
    LOWEST,
    Progress,
    lower_or_higher,
    off_scale_note,
    on_scale,
    picture,
    predictor,
    preparer,
    score_formula,
    score_name,
    score_range,
    score_text,
    small_plane,
)


@dataclass(frozen=True)
class Tuning:
    """`pictures` has each candidate's model in the first fold (None if it failed), and last the refitted one."""

    algorithm: Any
    grid: dict[str, Sequence[float]]
    folds: KFold
    search: Search
    pictures: list[Array | None]
    predicted: Array  # By the refitted model, for every row.

    @property
    def tried(self) -> tuple[Candidate, ...]:
        return self.search.tried

    @property
    def final(self) -> Pipeline:
        return self.search.best_estimator_

    @property
    def means(self) -> tuple[Array, Array]:
        """Each candidate's mean training and held-out score."""
        results = self.search.cv_results_
        return results["mean_train_score"], results["mean_test_score"]

    def score_on(self, data: Dataset, rows: Array) -> float:
        return score_of(data, rows, self.predicted)


def score_of(data: Dataset, rows: Array, predicted: Array) -> float:
    """From a prediction for every row. NaN if there are no `rows`."""
    y, guesses = np.asarray(data.y)[rows], predicted[rows]
    return float(np.nan if not len(rows) else np.mean(y == guesses) if data.classes else r_squared(y, guesses))


def tune(
    data: Dataset,
    learner: Learner,
    algorithm: Any,
    grid: Mapping[str, Sequence[float]],
    folds: KFold,
    scaling: str,
    progress: Progress,
) -> Tuning:
    """Only the training rows reach the search."""
    plane, pictures = small_plane(data), []
    searcher = GridSearchCV(algorithm, grid, cv=folds, prepare=preparer(data, scaling), callback=progress)
    for step in searcher.steps(data.raw[data.train], data.y_train):
        model = step.folds[0].model if step.folds else step.model.refitted
        pictures.append(picture(plane, model, learner) if model else None)
        progress.advance()
    search = step.model
    return Tuning(algorithm, dict(grid), folds, search, pictures, predictor(search.best_estimator_)(data.X))


def score_curves(
    data: Dataset, title: str, x_axis: Axis, xs: Array, train: Array, held: Array, since: Any = 0, **panel: Any
) -> Plot:
    """Mean training and held-out scores from (points, folds) scores, with the held-out spread as bars."""
    mean, spread, name = held.mean(axis=1), held.std(axis=1), score_name(data)
    since = np.broadcast_to(since, len(xs))
    layers: list[Layer] = [
        Segments(
            xs,
            on_scale(mean - spread),
            xs,
            np.clip(mean + spread, LOWEST, 1),
            color=TEST,
            opacity=0.3,
            width=5,
            since=since,
        )
    ]
    for label, scores, color in (say("training"), train.mean(axis=1), TRAIN), (say("held out"), mean, TEST):
        y, hover = on_scale(scores), [Field(f"{name}: {label}", scores)]
        layers += [
            Segments(xs[:-1], y[:-1], xs[1:], y[1:], color=color, width=2, dash=color == TEST, since=since[1:]),
            Points(xs, y, name=label, color=color, size=7, hover=hover, since=since),
        ]
    y_axis = Axis(name, panel.pop("y_range", None) or score_range(train.mean(axis=1), mean - spread, mean + spread))
    note = " ".join(filter(None, [panel.pop("note", ""), off_scale_note(mean)]))
    return Plot(title, x_axis, y_axis, layers, gridlines=True, note=note, **panel)


def values_axis(setting: Number, values: Sequence[float]) -> Axis:
    """The values evenly spaced, whatever their sizes."""
    ticks = [(float(place), num(value)) for place, value in enumerate(values)]
    return Axis(say(setting.label), (-0.5, len(values) - 0.5), ticks=ticks)


def validation_chart(
    data: Dataset, title: str, setting: Number, tuning: Tuning, cells: Sequence[int], first_step: int, **panel: Any
) -> Plot:
    """The candidates `cells`, which differ only in `setting`. Candidate n is tried at step `first_step` + n."""
    chosen = [tuning.tried[cell] for cell in cells]
    train, held = np.array([each.train_scores for each in chosen]), np.array([each.test_scores for each in chosen])
    x_axis = values_axis(setting, [each.params[setting.name] for each in chosen])
    return score_curves(data, title, x_axis, np.arange(len(cells)), train, held, first_step + np.array(cells), **panel)


def final_test(data: Dataset, tuning: Tuning, lines: Sequence[int]) -> Caption:
    estimate, score = tuning.search.best_score_, tuning.score_on(data, data.test)
    if not len(data.test):
        sentence = say(
            "No rows were held out, so there is no final test, and the winner's {estimate} flatters it. Set a share "
            "of test rows under Data settings.",
            estimate=score_text(estimate),
        )
        return Caption(say("Test"), sentence, lines=lines)
    scores = {"estimate": score_text(estimate), "score": score_text(score), "rows": len(data.test)}
    sentence = say(
        "The {rows} test rows are used for the first and only time, so their {score} is the score to report. "
        "Cross-validation, which picked the winner, gave {estimate}.",
        **scores,
    )
    ask = lower_or_higher(
        say("Cross-validation gave {estimate}. What will the test rows give?", **scores), estimate, score
    )
    return Caption(
        say("Test"), sentence, [score_formula(data, data.y_test, tuning.predicted[data.test], score)], lines, ask
    )


def tested_rows(data: Dataset, plane: Plane, tuning: Tuning, last: int) -> list[Layer]:
    """The training rows throughout. The test rows, hollow, and the rings on their mistakes, appear at step `last`."""
    held, predicted = np.isin(plane.rows, data.test), tuning.predicted[plane.rows]
    at = (np.arange(last + 1) == last).astype(int)
    guesses = PerStep(np.array([np.full(len(held), np.nan), predicted]), at)
    hover = [Field(say("predicted"), guesses, data.classes or None)]
    layers: list[Layer] = [plane.points(hover, hollow=held, since=held * last)]
    if data.classes:
        judged = held | plane.is_slice
        layers.append(plane.rings(judged & (predicted != plane.target), say("mistake"), BAD, since=last))
    return layers
