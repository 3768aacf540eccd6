"""/gradient-boosting: each small tree is fitted to what the sum still gets wrong."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from algorithms import boosting_losses, boosting_models, gradient_boosting
from algorithms.base import Array
from datasets import Dataset, Needs
from locales import later, say

from ..ensembling import BAGGING_AND_BOOSTING, ROUNDS, VALIDATION_FRACTION
from ..kit import (
    DataUse,
    Lesson,
    Number,
    Preset,
    Setting,
    Settings,
    Switch,
    Twin,
    class_choice,
    ladder,
    plain_predictor,
)
from ..learners import as_scikit_learn
from .pictures import film
from .recording import Run, record


def is_second_order(settings: Settings) -> bool:
    return settings["second_order"]


def class_to_follow(data: Dataset, _settings: Settings) -> Sequence[Setting]:
    if len(data.classes) < 3:
        return []
    hint = later("Whose residuals and trees are shown.")
    return [class_choice(data, "follow", later("Class to follow"), hint)]


def fitscope_outputs(algorithm: Any, X: Array, y: Array, translate: Any) -> Array:
    model = algorithm.fit(X, y)
    return getattr(model, "predict_proba", model.predict)(X)


def scikit_learn_outputs(algorithm: Any, X: Array, y: Array, translate: Any) -> Array:
    model = translate(algorithm).fit(X, y)
    return getattr(model, "predict_proba", model.predict)(X)


def twin(data: Dataset, settings: Settings, run: Run) -> Twin:
    remark = say("Where two splits tie, scikit-learn picks one at random, and the runs may part from there.")
    if settings["second_order"]:
        remark = say("scikit-learn has no such mode. This one follows XGBoost's exact method.")
    elif settings["subsample"] < 1 or settings["n_iter_no_change"]:
        remark = say("The two draw different random samples, so they agree only as two seeds would.")
    return Twin(
        say("Probabilities") if data.classes else say("Predictions"),
        fitscope_outputs,
        None if settings["second_order"] else scikit_learn_outputs,
        {"algorithm": run.algorithm, "X": data.X_train, "y": data.y_train, "translate": as_scikit_learn},
        remark,
    )


PENALTIES = (0.0, *ladder(0.1, 100))

LESSON = Lesson(
    id="gradient-boosting",
    title=later("Gradient boosting"),
    question=later("What if each tree fits only what is still wrong?"),
    data=DataUse(Needs("either"), "curve", defaults={"n_samples": 100}),
    settings=[
        replace(ROUNDS, help=later("Each adds one small tree.")),
        Number(
            "learning_rate",
            later("Learning rate"),
            later("ν: the share of each tree's step that is taken."),
            0.3,
            (0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.1, 3.0),
        ),
        Number("max_depth", later("Depth of a tree"), later("Deeper trees take bolder steps."), 2, range(1, 7)),
        Switch("second_order", later("XGBoost mode"), later("Uses the curvature too, with penalties."), False),
        Number("reg_lambda", later("λ"), later("Holds each leaf's weight back."), 1.0, PENALTIES, when=is_second_order),
        Number("gamma", later("γ"), later("The gain that a split must reach."), 0.0, PENALTIES, when=is_second_order),
        Number(
            "min_child_weight",
            later("Least H in a branch"),
            later("Forbids branches with less curvature."),
            1.0,
            PENALTIES,
            folded=True,
            when=is_second_order,
        ),
        Number(
            "subsample",
            later("Share of rows per tree"),
            later("Under 1, each tree sees a random part."),
            1.0,
            (0.1, 0.25, 0.5, 0.75, 1.0),
            folded=True,
        ),
        Number(
            "n_iter_no_change",
            later("Early stopping"),
            later("Rounds to wait for a lower validation loss."),
            0,
            (0, 1, 2, 3, 5, 10, 20),
            {0: later("off")},
            folded=True,
        ),
        replace(VALIDATION_FRACTION, default=0.25, when=lambda settings: settings["n_iter_no_change"]),
    ],
    more_settings=class_to_follow,
    presets=[
        Preset(
            "overfit",
            later("Too many rounds"),
            later("Do more trees always help?"),
            later("The training loss goes to 0 while the test loss turns and rises."),
            {"noise": 0.5, "max_depth": 3, "n_estimators": 100},
        ),
        Preset(
            "early-stopping",
            later("Stop in time"),
            later("Can the run tell when to stop?"),
            later("The validation loss turns, and it ends with a lower test loss."),
            {"noise": 0.5, "max_depth": 3, "n_estimators": 100, "n_iter_no_change": 3},
        ),
        Preset(
            "classes",
            later("Two classes"),
            later("What is a residual of a class?"),
            later("It is y − p. Only rows near the boundary keep long sticks."),
            {"dataset": "moons", "n_samples": 200, "noise": 0.3, "n_estimators": 30},
        ),
        Preset(
            "xgboost",
            later("XGBoost"),
            later("What do λ and γ do?"),
            later("Late splits gain less than γ, and the trees wither to one leaf."),
            {"dataset": "moons", "n_samples": 200, "noise": 0.3, "second_order": True, "gamma": 3.0},
        ),
        Preset(
            "overshoot",
            later("Too fast"),
            later("What if each step is more than twice too long?"),
            later("The residuals flip and grow, and the loss rises."),
            {"learning_rate": 2.1, "n_estimators": 10},
        ),
    ],
    poster=("", 0.07),
    record=record,
    film=film,
    source=[gradient_boosting, boosting_losses, boosting_models],
    twin=twin,
    reading=[
        BAGGING_AND_BOOSTING,
        later(
            "This is gradient descent on the predictions themselves. The residuals say which way each row's F should "
            "move, and the tree carries that step over to rows that it has never seen. AdaBoost does the same for an "
            "exponential loss."
        ),
        later(
            "The XGBoost paper writes the gain with a factor of ½ and then subtracts γ. The library leaves the ½ out "
            "and compares with γ, as this page does. A split under γ stays if a stronger one hangs below it."
        ),
    ],
    predictor=plain_predictor,
)
