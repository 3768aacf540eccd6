"""The run, as numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

import algorithms as ours
from algorithms.bagging import Bootstrap
from algorithms.base import Array
from datasets import BUILTINS, Builtin, Dataset, Scaler, fit_scaler

from ..ensembling import Surfaces, Timeline, leaves_on
from ..kit import Plane, Settings, Tick, configure
from ..kit.refusals import refusals_explained
from ..kit.scores import score_pair
from ..learners import LEARNERS, task_of
from ..trees.settings import depth_limit

PHASES = ("sample", "fit", "vote")
TREE = "decision-tree"
REDRAWS, FRESH_ROWS, MOST_REDRAWN_MEMBERS = 12, 500, 30
MOST_SHUFFLED_CELLS = 4_000_000


@dataclass(frozen=True)
class Member:
    """Arrays of rows are for the drawn ones. Importances are the bag's so far."""

    number: int
    drawn: Array
    left_out: int
    leaves: int  # 0 if it is not a tree
    own: Array  # what it predicts
    own_scores: tuple[float, float]
    together: Array  # what the bag so far predicts
    share: Array  # of the vote, for that class; or the number again
    impurity: Array | None
    permutation: Array


@dataclass(frozen=True)
class Run:
    algorithm: Bootstrap[Any]
    scaler: Scaler
    timeline: Timeline
    members: list[Member]
    scores: Array  # training, test and out-of-bag, at the start and with each member shown
    predicted: Array
    each: Surfaces
    totals: Surfaces
    bias_and_variance: Array | None  # (2, members)


def ensemble_for(data: Dataset, settings: Settings) -> Bootstrap[Any]:
    if settings["learner"] != TREE:
        estimator = LEARNERS[settings["learner"]].make(task_of(data), settings)
        bagging: Any = ours.BaggingClassifier if data.classes else ours.BaggingRegressor
        return configure(bagging, {**settings, "max_features": 1.0}, estimator=estimator, oob_score=True)
    forest: Any = ours.RandomForestClassifier if data.classes else ours.RandomForestRegressor
    chosen, max_depth = settings["max_features"], depth_limit(settings)
    max_features = min(int(chosen), data.X.shape[1]) if chosen.isdigit() else {"all": None}.get(chosen, chosen)
    return configure(forest, settings, max_features=max_features, max_depth=max_depth, oob_score=True)


@refusals_explained()
def record(data: Dataset, settings: Settings, tick: Tick) -> Run:
    algorithm, plane = ensemble_for(data, settings), Plane(data)
    scaler = fit_scaler(data.X_train, "none" if settings["learner"] == TREE else "standard")
    X, cells, leaves = scaler.transform(data.X), scaler.transform(plane.cells), leaves_on(plane)
    X_train, classes = X[data.train], np.unique(data.y_train) if data.classes else None
    timeline, rng = Timeline(algorithm.n_estimators, PHASES), np.random.default_rng(settings["seed"])
    each, totals = Surfaces(plane, classes), Surfaces(plane, classes)
    members, scores = [], [(np.nan,) * 3]
    on_cells = on_rows = np.zeros(1)
    rises, n_shuffled = np.zeros(X.shape[1]), 0

    def decided(outputs: Array) -> Array:
        return outputs[:, 0] if classes is None else classes[outputs.round(12).argmax(axis=1)]

    for number, step in enumerate(algorithm.steps(X_train, data.y_train), 1):
        tick(number / algorithm.n_estimators)
        bag, member = step.model, step.model.estimators_[-1]
        if settings["learner"] == TREE:
            surface = member.grown.value.take(leaves(member.grown), axis=0).reshape(len(cells), -1)
        else:
            surface = bag.output(member, cells)
        outputs, left_out = bag.output(member, X), np.flatnonzero(step.drawn == 0)
        on_cells, on_rows = on_cells + surface, on_rows + outputs
        if len(left_out):
            some = rng.permutation(left_out)[: np.clip(MOST_SHUFFLED_CELLS // X.shape[1] ** 2, 10, 200)]
            rises, n_shuffled = rises + bag.permutation_rises(X_train, some, rng), n_shuffled + 1
        if not timeline.admit(number, PHASES, step.stopped):
            continue

        each.add(surface)
        totals.add(on_cells / number)
        own, predicted = decided(outputs), decided(on_rows / number)
        scores.append((*score_pair(data, predicted), bag.oob_score_ if n_shuffled else np.nan))
        members.append(
            Member(
                number=number,
                drawn=plane.from_train(step.drawn),
                left_out=len(left_out),
                leaves=member.get_n_leaves() if settings["learner"] == TREE else 0,
                own=own[plane.rows],
                own_scores=score_pair(data, own),
                together=predicted[plane.rows],
                share=on_rows[plane.rows].max(axis=1) / number,
                impurity=bag.feature_importances_ if settings["learner"] == TREE else None,
                permutation=rises / max(n_shuffled, 1),
            )
        )
    source = generator_of(data, settings) if settings["bias_variance"] else None
    parts = None if source is None else bias_and_variance(data, settings, source, scaler, tick)
    return Run(algorithm, scaler, timeline, members, np.array(scores), predicted, each, totals, parts)


def generator_of(data: Dataset, settings: Settings) -> Builtin | None:
    """What can draw fresh rows like these, if anything can."""
    builtin = BUILTINS.get(settings["dataset"])
    return builtin if builtin and builtin.generated and builtin.target == data.target else None


def is_noise_free(data: Dataset, settings: Settings) -> bool:
    """Whether the true values can be drawn. Where they cannot, bias cannot be told from noise."""
    return not data.classes and settings["dataset"] != "line_outliers"


def bias_and_variance(data: Dataset, settings: Settings, source: Builtin, scaler: Scaler, tick: Tick) -> Array:
    """Refit on fresh training sets. Variance is how the fits differ, and bias² how their mean misses the truth."""

    def fresh(n_rows: int, noise: float, draw: int) -> tuple[Array, Array]:
        frame = source.make(n_rows, noise, settings["seed"] + 1 + draw)
        y = frame[data.target].map(data.classes.index) if data.classes else frame[data.target]
        return scaler.transform(frame[list(data.features)].to_numpy()), y.to_numpy()

    X, y = fresh(FRESH_ROWS, 0 if is_noise_free(data, settings) else settings["noise"], REDRAWS)
    size = min(settings["n_estimators"], MOST_REDRAWN_MEMBERS)

    def outputs(draw: int) -> Iterator[Array]:
        algorithm = ensemble_for(data, {**settings, "n_estimators": size, "seed": settings["seed"] + 1 + draw})
        for step in algorithm.steps(*fresh(max(len(data.train), 10), settings["noise"], draw)):
            tick(draw / REDRAWS)
            yield step.model.output(step.model.estimators_[-1], X)

    means = np.cumsum([list(outputs(draw)) for draw in range(REDRAWS)], axis=1) / np.arange(1, size + 1)[:, None, None]
    truth = np.eye(len(data.classes))[y] if data.classes else y[:, None]
    variance = means.var(axis=0, ddof=1).sum(axis=-1).mean(axis=-1)
    # The mean of a few fits still holds a part of their variance.
    bias = np.square(means.mean(axis=0) - truth).sum(axis=-1).mean(axis=-1) - variance / REDRAWS
    return np.array([bias.clip(min=0), variance])
