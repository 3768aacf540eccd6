"""/regression-tree: a staircase, built by the cuts that lower the squared error most, beside a straight line."""

from functools import partial

import numpy as np
import pandas as pd

from algorithms import DecisionTreeRegressor
from datasets import Builtin, Message, Needs
from locales import later

from ..kit import DataUse, Lesson, Preset, plain_predictor
from ..trees.recording import record
from ..trees.settings import FOLDED, MAX_DEPTH, MIN_SAMPLES_LEAF, PRUNING, SOURCE
from ..trees.twin import twin
from .pictures import film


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
    predictor=plain_predictor,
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
