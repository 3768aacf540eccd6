"""/regression-tree: a staircase, built by the cuts that lower the squared error most, beside a straight line."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from algorithms import DecisionTreeRegressor
from algorithms.base import Array
from datasets import Builtin, Dataset, Message, Needs, fit_scaler
from locales import later, say
from player import GOOD, Film, Line, PerStep

from .kit import DataUse, Lesson, Plane, Preset, Settings, judged_rows, num
from .trees.filming import TreeFilm, has_plane, step_scores
from .trees.recording import Run, record
from .trees.settings import FOLDED, MAX_DEPTH, MIN_SAMPLES_LEAF, PRUNING, SOURCE, twin

MOST_LEVELS = 30


def straight_line(data: Dataset, rows: Array) -> Callable[[Array], Array]:
    """The least-squares fit to these rows. It needs a column for each category, where the tree does not."""
    assert data.y is not None
    scaler = fit_scaler(data.X[rows])
    numeric = [feature for feature in range(data.X.shape[1]) if feature not in data.categories]

    def design(X: Array) -> Array:
        marks = [X[:, [f]] == np.arange(min(len(levels), MOST_LEVELS)) for f, levels in data.categories.items()]
        return np.column_stack([np.ones(len(X)), scaler.transform(X)[:, numeric], *marks])

    weights = np.linalg.lstsq(design(data.X[rows]), data.y[rows])[0]
    return lambda X: design(X) @ weights


def film(data: Dataset, settings: Settings, run: Run) -> Film:
    assert data.y is not None
    line, judged, plane = straight_line(data, run.grown_on), judged_rows(data), Plane(data)
    line_error = float(np.square(line(data.X[judged]) - data.y[judged]).mean())
    template = (
        say("Test MSE: tree {tree}, straight line {line}.")
        if len(data.test)
        else say("Training MSE: tree {tree}, straight line {line}.")
    )
    notes = [template.format(tree=num(error, 3), line=num(line_error, 3)) for error in step_scores(data, run, judged)]
    ends = np.array(plane.grid.x)
    layers = []
    if plane.flat and has_plane(data):
        layers.append(Line(ends, line(plane.lift(ends[:, None])), name=say("straight line"), color=GOOD, dash=True))
    yardstick = say("line, test") if len(data.test) else say("line, training")
    return TreeFilm(data, settings, run, layers, PerStep(notes), [(yardstick, line_error)]).film()


def _rising() -> pd.DataFrame:
    months = np.arange(1, 81)
    return pd.DataFrame(
        {later("month"): months, later("sales"): 20 + months + np.random.default_rng(0).normal(0, 4, 80).round(1)}
    )


LESSON = Lesson(
    id="regression-tree",
    title=later("Regression tree"),
    question=later("How can yes-or-no questions predict a number?"),
    # Categories have no axis, so they join in only when they are asked for.
    data=DataUse(
        lambda settings: Needs("numbers", categories=bool(settings["features"])),
        "curve",
        {"rising": Builtin(Message("Rising sales (made up)"), _rising, "numbers", "sales", ("month",))},
    ),
    settings=[MAX_DEPTH, MIN_SAMPLES_LEAF, PRUNING, *FOLDED],
    presets=[
        Preset(
            "curve",
            later("The tree wins"),
            later("Who follows a curve better?"),
            later("The staircase. Its test error is under a quarter of the line's."),
            {"dataset": "curve", "max_depth": 4},
        ),
        Preset(
            "line",
            later("The line wins"),
            later("And if the truth is a line?"),
            later("Steps only approximate a slope, so the line has the lower test error."),
            {"dataset": "line", "n_samples": 100, "noise": 0.1},
        ),
        Preset(
            "extrapolate",
            later("Beyond the data"),
            later("What does the tree expect after month 60?"),
            later("Its last leaf's mean, for ever. The line keeps rising."),
            {"dataset": "rising", "test_rows": tuple(range(61, 81))},
        ),
        Preset(
            "surface",
            later("Two features"),
            later("What does a staircase become on a plane?"),
            later("Flat tiles, each at the mean of its rows."),
            {"dataset": "hills", "n_samples": 1000, "max_depth": 5},
        ),
        Preset(
            "prune",
            later("Prune the noise"),
            later("What is left of a leaf for every row?"),
            later("Along the α path the spikes go first, and the test error falls."),
            {"dataset": "curve", "n_samples": 200, "noise": 0.4, "max_depth": np.inf, "pruning": "cost_complexity"},
        ),
    ],
    record=partial(record, DecisionTreeRegressor),
    film=film,
    poster=("curve", 1.0),
    source=SOURCE,
    twin=twin,
    predictor=lambda _data, _settings, run: run.model.predict,
    reading=[
        later(
            "The constant with the least squared error is the mean, so each leaf predicts the mean of its rows. A "
            "split is scored by the squared error that is left around the two new means."
        ),
        later(
            "Some books add up the squared errors, where this page takes their mean. Multiply by the node's rows to "
            "get their figure. The best threshold is the same."
        ),
        later(
            "A tree needs no scaling and finds bends by itself. But it is flat inside each leaf and beyond the data, "
            "so it needs many leaves for a slope, and cannot extrapolate."
        ),
    ],
)
