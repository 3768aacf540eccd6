"""/adaboost: each weak learner's mistakes grow heavier for the next."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from algorithms import adaboost, ensemble
from algorithms.base import Array
from datasets import BUILTINS, Builtin, Dataset, Message, Needs
from locales import later, say

from ..ensembling import BAGGING_AND_BOOSTING, ROUNDS
from ..kit import Choice, DataUse, Lesson, Number, Picks, Preset, Settings, Twin, plain_predictor
from .pictures import film
from .recording import Run, record

FLIPPED_EVERY = 15
TEN_POINTS = Builtin.from_rows(
    Message("Ten points (Li Hang)"),
    ["x", "y"],
    list(enumerate(["+1", "+1", "+1", "−1", "−1", "−1", "+1", "+1", "+1", "−1"])),
    features=("x",),
)
PICTURE = Builtin.from_rows(
    Message("A picture for three stumps"),
    ["x1", "x2", "class"],
    [(x, y, "A") for x, y in [(1, 5.5), (2, 2), (4, 7), (5.5, 8.5), (7, 7.5)]]
    + [(x, y, "B") for x, y in [(3, 3), (5, 5), (6.5, 1.5), (8.5, 8), (9, 3.5)]],
    features=("x1", "x2"),
)


def _mislabelled(n_samples: int, noise: float, seed: int) -> pd.DataFrame:
    frame = BUILTINS["two_blobs"].make(n_samples, noise, seed)
    flipped = frame.index % FLIPPED_EVERY == FLIPPED_EVERY - 1
    return frame.assign(**{"class": np.where((frame["class"] == "A") != flipped, "A", "B")})


MISLABELLED = replace(BUILTINS["two_blobs"], title=Message("Two blobs, some labels wrong"), make=_mislabelled)


def fitscope_weights(algorithm: Any, X: Array, y: Array) -> Array:
    return 2 * algorithm.fit(X, y).alphas_


def scikit_learn_weights(algorithm: Any, X: Array, y: Array) -> Array:
    from sklearn.ensemble import AdaBoostClassifier
    from sklearn.tree import DecisionTreeClassifier

    learner = DecisionTreeClassifier(max_depth=algorithm.estimator.max_depth)
    rounds = len(algorithm.fit(X, y).alphas_)  # scikit-learn pads a run that ends early with zeros
    model = AdaBoostClassifier(learner, n_estimators=rounds, learning_rate=algorithm.learning_rate, random_state=0)
    return model.fit(X, y).estimator_weights_


def twin(data: Dataset, settings: Settings, run: Run) -> Twin:
    theirs, remark = None, say("scikit-learn has no stump chosen by weighted error. Choose Gini to compare the two.")
    if not run.model.voters:
        remark = say("scikit-learn refuses to fit when the first learner is no better than chance.")
    elif settings["criterion"] == "gini":
        theirs = scikit_learn_weights
        remark = say("Where two splits tie, scikit-learn picks one at random, and the runs may part from there.")
    arguments = {"algorithm": run.algorithm, "X": data.X_train, "y": data.y_train}
    return Twin(say("Each round's 2α"), fitscope_weights, theirs, arguments, remark)


LESSON = Lesson(
    id="adaboost",
    title=later("AdaBoost"),
    question=later("How do weak learners add up to a strong one?"),
    data=DataUse(
        Needs("classes"),
        "moons",
        {"ten_points": TEN_POINTS, "three_stumps": PICTURE, "mislabelled": MISLABELLED},
        {"n_samples": 100},
    ),
    settings=[
        ROUNDS,
        Choice(
            "criterion",
            later("Choose splits by"),
            later("The books use the weighted error, scikit-learn Gini."),
            "gini",
            {"gini": later("Gini"), "error": later("Weighted error")},
        ),
        Number("max_depth", later("Depth of a learner"), later("A stump asks one question."), 1, range(1, 7)),
        Number(
            "learning_rate",
            later("Learning rate"),
            later("Multiplies each α."),
            1.0,
            (0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 1.5, 2.0),
        ),
        Picks(
            "row",
            later("Row to follow"),
            later("Click a training point, or type its number."),
            (),
            view=True,
            folded=True,
        ),
    ],
    presets=[
        Preset(
            "book",
            later("The book's ten points"),
            later("Can you work three rounds by hand?"),
            later("α is 0.4236, 0.6496 and 0.752, and the third round leaves no mistake."),
            {"dataset": "ten_points", "criterion": "error", "n_estimators": 3, "test_size": 0.0},
        ),
        Preset(
            "three-stumps",
            later("Three stumps"),
            later("Can three straight cuts draw a corner?"),
            later("Each stump gets 2 or 3 rows wrong, and their vote gets none."),
            {"dataset": "three_stumps", "criterion": "error", "n_estimators": 3, "test_size": 0.0},
        ),
        Preset(
            "wrong-labels",
            later("Wrong labels"),
            later("What if every 15th label is wrong?"),
            later("Those few rows soak up about 40% of the weight, and the vote bends to fit them."),
            {"dataset": "mislabelled", "n_estimators": 50, "noise": 0.3},
        ),
        Preset(
            "margins",
            later("Past zero error"),
            later("Is there anything to gain once no row is wrong?"),
            later("Under Margins, below, the smallest go on rising."),
            {"dataset": "circles", "n_estimators": 100},
        ),
        Preset(
            "xor",
            later("Stumps fail"),
            later("Can a sum of stumps learn XOR?"),
            later("The test error stays near a half. Then set the depth to 2."),
            {"dataset": "xor", "n_samples": 300, "n_estimators": 30},
        ),
    ],
    poster=("", 0.14),
    record=record,
    film=film,
    source=[adaboost, ensemble],
    twin=twin,
    reading=[
        BAGGING_AND_BOOSTING,
        later(
            "α here is the books': ½ ln((1−ε)/ε) for two classes, with ½ ln(K−1) added for K. scikit-learn's "
            "estimator_weights_ are twice as large, which changes no vote."
        ),
        later(
            "Many books multiply mistakes by exp(α) and the rest by exp(−α). Once the weights are normalised that is "
            "the same as multiplying only the mistakes by exp(2α), though the normaliser Z differs."
        ),
        later(
            "Li Hang's example 8.1 prints a third α of 0.7514, from rounded weights. The error is exactly 2/11, which "
            "gives 0.7520. In its first round the cuts at 2.5 and 8.5 tie, and the lower is taken."
        ),
    ],
    predictor=plain_predictor,
)
