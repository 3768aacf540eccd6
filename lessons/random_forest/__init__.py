"""/random-forest: members fitted to bootstrap samples, and their mean."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms import bagging, bagging_models
from algorithms.base import Array
from datasets import Dataset, Needs
from locales import later, say

from ..ensembling import BAGGING_AND_BOOSTING
from ..kit import Choice, DataUse, Lesson, Number, Preset, Setting, Settings, Switch, Twin
from ..learners import LEARNERS, as_scikit_learn, learner_choice, task_of
from ..trees.settings import MAX_DEPTH
from .pictures import film
from .recording import TREE, Run, record

ENSEMBLES = ("random-forest", "adaboost", "gradient-boosting")


def has_trees(settings: Settings) -> bool:
    return settings.get("learner", TREE) == TREE


def learner_settings(data: Dataset, _settings: Settings) -> Sequence[Setting]:
    """The learner, and the most telling setting of each, which shows while it is chosen."""
    choice = learner_choice(task_of(data), TREE)
    options = {id: title for id, title in choice.options.items() if id not in ENSEMBLES}
    knobs = [
        replace(LEARNERS[id].tunable[0], when=lambda settings, id=id: settings["learner"] == id)  # type: ignore[misc]
        for id in options
        if id != TREE
    ]
    return [replace(choice, options=options, help=later("Bagging takes any learner.")), *knobs]


def fitscope_out_of_bag(algorithm: Any, X: Array, y: Array, translate: Any) -> list[float]:
    return [algorithm.fit(X, y).oob_score_]


def scikit_learn_out_of_bag(algorithm: Any, X: Array, y: Array, translate: Any) -> list[float]:
    model = translate(algorithm)
    if hasattr(algorithm, "estimator"):
        model.set_params(estimator=translate(algorithm.estimator))
    return [model.fit(X, y).oob_score_]


def twin(data: Dataset, _settings: Settings, run: Run) -> Twin:
    X = run.scaler.transform(data.X_train)
    return Twin(
        say("Out-of-bag score"),
        fitscope_out_of_bag,
        scikit_learn_out_of_bag if np.isfinite(run.scores[-1, 2]) else None,
        {"algorithm": run.algorithm, "X": X, "y": data.y_train, "translate": as_scikit_learn},
        say(
            "The two draw different samples. With few members, scikit-learn also scores the rows that were never out "
            "of bag, which lowers its figure."
        ),
    )


def predictor(data: Dataset, _settings: Settings, run: Run) -> Any:
    """A forest is too large to keep with its run, so it is grown again."""
    return lambda X: run.algorithm.fit(run.scaler.transform(data.X_train), data.y_train).predict(
        run.scaler.transform(X)
    )


LESSON = Lesson(
    id="random-forest",
    title=later("Bagging and random forests"),
    question=later("Why is the mean of many overfitted trees so good?"),
    data=DataUse(Needs("either"), "moons", defaults={"n_samples": 200, "noise": 0.35}),
    settings=[
        Number(
            "n_estimators",
            later("Members"),
            later("Each is fitted to its own sample."),
            30,
            (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300),
        ),
        Choice(
            "max_features",
            later("Features per split"),
            later("Fewer than all turns bagged trees into a forest."),
            "sqrt",
            {"sqrt": later("The square root of their number"), "all": later("All: plain bagging")}
            | {str(count): str(count) for count in (1, 2, 3, 5, 10)},
            when=has_trees,
        ),
        replace(MAX_DEPTH, help=later("Deep trees have the most variance to lose."), default=np.inf, when=has_trees),
        Switch("bias_variance", later("Bias and variance"), later("Measured by refitting, on generated data."), False),
        Number(
            "min_samples_leaf",
            later("Fewest rows in a leaf"),
            later("Larger leaves make smoother members."),
            1,
            (1, 2, 3, 5, 10, 20),
            folded=True,
            when=has_trees,
        ),
    ],
    more_settings=learner_settings,
    presets=[
        Preset(
            "variance",
            later("Variance melts"),
            later("Which part of the error does averaging remove?"),
            later("The variance falls by half, while the bias stays near 0."),
            {"dataset": "curve", "n_samples": 100, "noise": 0.3, "bias_variance": True},
        ),
        Preset(
            "wine",
            later("What matters in wine"),
            later("Which of 13 features tell the cultivars apart?"),
            later("The bars settle on proline, flavanoids and colour."),
            {"dataset": "wine", "all_features": True, "n_estimators": 200},
        ),
        Preset(
            "spiral",
            later("Boxes make a curve"),
            later("Can rectangles follow a spiral?"),
            later("Each member is jagged, and their mean beats every one of them."),
            {"dataset": "spiral", "n_samples": 500, "noise": 0.3, "n_estimators": 50},
        ),
        Preset(
            "stable",
            later("Nothing to gain"),
            later("Does bagging help a straight line?"),
            later("Every sample gives much the same line: its error is bias, which stays."),
            {"learner": "logistic-regression", "n_estimators": 10, "bias_variance": True},
        ),
    ],
    poster=("spiral", 1.0),
    record=record,
    film=film,
    source=[bagging, bagging_models],
    twin=twin,
    reading=[
        BAGGING_AND_BOOSTING,
        later(
            "Averaging removes only the part of the variance that the members do not share. A forest lets each split "
            "choose from a few random features, which makes each tree a little worse and the trees less alike."
        ),
        later(
            "Books often count one vote for each tree. Like scikit-learn, this page averages the trees' class shares, "
            "which is the same when every leaf is pure."
        ),
    ],
    predictor=predictor,
)
