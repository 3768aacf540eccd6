"""/logistic-regression: a probability surface, tilted and bent by gradient descent."""

from dataclasses import replace

import numpy as np

from algorithms import descent, logistic_regression
from datasets import Needs
from locales import later

from ..descending import DEGREE, L1_RATIO, LEARNING_RATE, MAX_ITER, PENALIZE_INTERCEPT, SHRINKING, TOL
from ..descending.twins import logistic_twin
from ..kit import SCALING, Choice, DataUse, Lesson, Number, Preset, ladder, scaled_predictor
from .pictures import film
from .recording import record

LESSON = Lesson(
    id="logistic-regression",
    title=later("Logistic regression"),
    question=later("How does a weighted sum become a probability?"),
    data=DataUse(Needs("classes"), "two_blobs"),
    settings=[
        replace(LEARNING_RATE, default=0.3),
        DEGREE,
        Number(
            "C",
            later("C"),
            later("A smaller C holds the weights closer to 0."),
            1.0,
            (*ladder(1e-4, 1e4), np.inf),
            {np.inf: later("no penalty")},
        ),
        MAX_ITER,
        L1_RATIO,
        Choice(
            "multi_class",
            later("Several classes"),
            later("One softmax over all, or a sigmoid for each against the rest."),
            "multinomial",
            {"multinomial": later("Softmax"), "ovr": later("One against the rest")},
            folded=True,
        ),
        TOL,
        SCALING,
        PENALIZE_INTERCEPT,
    ],
    presets=[
        Preset(
            "xor",
            later("A line fails"),
            later("Can a straight boundary learn XOR?"),
            later("The loss stays near ln 2 = 0.693, a coin's. Then set the degree to 2."),
            {"dataset": "xor", "noise": 0.2},
        ),
        Preset(
            "moons",
            later("Bend the boundary"),
            later("How can a linear model follow the moons?"),
            later("It weighs powers of the features. The sum is still linear in the weights."),
            {"dataset": "moons", "noise": 0.2, "degree": 3, "learning_rate": 1.0, "C": 100.0, "max_iter": 2000},
        ),
        Preset(
            "zeros",
            later("L1 finds zeros"),
            later("Which of 14 terms does a circle need?"),
            later("Under Weights, below, most bars end at exactly 0 and the squares remain."),
            {"dataset": "circles", "noise": 0.2, "degree": 4, "l1_ratio": 1.0, "C": 0.1, "max_iter": 2000},
        ),
        Preset(
            "softmax",
            later("Three classes"),
            later("How do three species share the plane?"),
            later("Each has its own weighted sum, and the softmax turns the three into probabilities."),
            {"dataset": "iris", "max_iter": 500},
        ),
        Preset(
            "too-fast",
            later("Too fast"),
            later("What does a huge learning rate do?"),
            later("The boundary swings about, and the loss jumps instead of settling."),
            {"dataset": "diagonal", "noise": 1.0, "learning_rate": 30.0, "max_iter": 30},
        ),
    ],
    record=record,
    film=film,
    source=[logistic_regression, descent],
    poster=("moons", 1),
    reading=[
        later(
            "Despite its name, it classifies. As in scikit-learn, it has a penalty unless C is infinite, and C is the "
            "inverse of the λ in books. With no penalty, on classes that a line can part, the weights grow for ever."
        ),
        SHRINKING,
    ],
    predictor=scaled_predictor,
    twin=lambda data, _settings, run: logistic_twin(run.algorithm, run.scaler.transform(data.X_train), data.y_train),
)
