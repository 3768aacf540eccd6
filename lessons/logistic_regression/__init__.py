"""/logistic-regression: a probability surface, tilted and bent by gradient descent."""

from dataclasses import replace

import numpy as np

from algorithms import LogisticRegression as LogisticRegression
from algorithms import descent, logistic_regression
from algorithms.base import Array as Array
from algorithms.base import sigmoid as sigmoid
from algorithms.base import softmax as softmax
from algorithms.descent import DescentStep as DescentStep
from algorithms.logistic_regression import LogisticModel as LogisticModel
from algorithms.logistic_regression import indicators as indicators
from algorithms.logistic_regression import softplus as softplus
from datasets import Dataset as Dataset
from datasets import Needs
from datasets import Scaler as Scaler
from datasets import fit_scaler as fit_scaler
from locales import later
from locales import say as say
from player import ACCENT as ACCENT
from player import BAD as BAD
from player import INK as INK
from player import MUTED as MUTED
from player import Axis as Axis
from player import Caption as Caption
from player import Field as Field
from player import Film as Film
from player import Formula as Formula
from player import Line as Line
from player import Link as Link
from player import Note as Note
from player import PerStep as PerStep
from player import Plot as Plot
from player import Points as Points
from player import Scores as Scores

from .. import descending as descending
from ..descending import DEGREE, L1_RATIO, LEARNING_RATE, MAX_ITER, TOL
from ..kit import (
    SCALING,
    Choice,
    DataUse,
    Lesson,
    Number,
    Preset,
    Switch,
    ladder,
)
from ..kit import Plane as Plane
from ..kit import Settings as Settings
from ..kit import Tick as Tick
from ..kit import configure as configure
from ..kit import confusion_table as confusion_table
from ..kit import curve_chart as curve_chart
from ..kit import num as num
from ..kit import score_chart as score_chart
from ..kit import span as span
from ..kit import thin as thin
from ..kit import vector as vector
from ..linear_twins import logistic_twin
from .pictures import convexity_plot as convexity_plot
from .pictures import film
from .pictures import sigmoid_plot as sigmoid_plot
from .recording import Run as Run
from .recording import activations as activations
from .recording import record
from .recording import winners as winners
from .words import UPDATE as UPDATE
from .words import UPDATE_AND_SHRINK as UPDATE_AND_SHRINK
from .words import captions as captions
from .words import story as story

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
        Switch("penalize_intercept", later("Penalise the intercept"), later("As liblinear does."), False, folded=True),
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
    predictor=lambda _data, _settings, run: lambda X: run.model.predict(run.scaler.transform(X)),
    twin=lambda data, _settings, run: logistic_twin(run.algorithm, run.scaler.transform(data.X_train), data.y_train),
)
