"""/kernel-trick: what no line can part, a plane can, one dimension up."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from algorithms import kernels, smo
from algorithms.base import Array
from datasets import Builtin, Dataset, Message, Needs
from locales import later, say

from ..kit import Choice, DataUse, Lesson, Number, Picks, Preset, Problem, Setting, Settings, class_choice, ladder
from ..separating import MOST_UPDATES, PRICE
from .pictures import film
from .recording import Run, record
from .twin import twin

SETTINGS = [
    Choice(
        "lift",
        later("Lift"),
        later("The map φ into more dimensions."),
        "paraboloid",
        {
            "paraboloid": later("Bowl: x₁² + x₂²"),
            "saddle": later("Saddle: x₁·x₂"),
            "cone": later("Cone: (a·b)²"),
            "quadratic": later("Full degree 2: (a·b + c)²"),
            "rbf": later("RBF: bumps"),
        },
    ),
    Number(
        "gamma",
        later("γ"),
        later("Larger makes the bumps narrower."),
        1.0,
        ladder(0.03, 10, (1, 2, 3, 5)),
        when=lambda settings: settings["lift"] == "rbf",
    ),
    Number(
        "coef0",
        later("Constant"),
        later("c: the weight of the plain features."),
        1.0,
        ladder(0.1, 10),
        when=lambda settings: settings["lift"] == "quadratic",
    ),
    replace(PRICE, default=10.0, stops=ladder(0.01, 1000), names=None),
    Picks("pair", later("Rows a and b"), later("Click the flat plot, or type 3,8."), (), view=True),
    MOST_UPDATES,
]


def class_to_cut_out(data: Dataset, _settings: Settings) -> list[Setting]:
    choice = class_choice(data, "positive", later("Class to cut out"), later("Against all the others."), 1)
    return [choice] * (len(data.classes) > 2)


def _doses(n_samples: int, noise: float, seed: int) -> pd.DataFrame:
    """Only a middling dose works."""
    rng, band = np.random.default_rng(seed), np.resize([-1, 0, 1, 0], n_samples)
    dose = 50 + 32 * band + rng.uniform(-12, 12, n_samples) + rng.normal(0, 12 * noise, n_samples)
    return pd.DataFrame({"x": dose, "class": np.where(band, "A", "B")})


TABLES = {"middle": Builtin(Message("A class in the middle"), _doses, "classes", "class", ("x",), generated=True)}

PRESETS = [
    Preset(
        "line",
        later("One into two"),
        later("Can one cut free the middle of a line?"),
        later("On a parabola it can: one line above is two thresholds below."),
        {"dataset": "middle", "n_samples": 50},
    ),
    Preset(
        "xor",
        later("XOR"),
        later("What do opposite corners share?"),
        later("The sign of x₁·x₂: one class rises and the other sinks."),
        {"dataset": "xor", "noise": 0.05, "lift": "saddle"},
    ),
    Preset(
        "wrong-lift",
        later("The wrong lift"),
        later("Does any extra axis help?"),
        later("No: the bowl lifts all four corners of XOR alike, and no plane parts them."),
        {"dataset": "xor", "noise": 0.05, "C": 1.0},
    ),
    Preset(
        "quadratic",
        later("Full degree 2"),
        later("Must we guess the right lift?"),
        later("This map holds both bowl and saddle. For XOR the SVM weighs x₁x₂ most."),
        {"dataset": "xor", "noise": 0.05, "lift": "quadratic"},
    ),
    Preset(
        "bumps",
        later("Bumps"),
        later("What does the RBF kernel build?"),
        later("A hill or a hollow on each support vector. The boundary is the shoreline."),
        {"dataset": "moons", "noise": 0.1, "lift": "rbf", "gamma": 3.0},
    ),
]


def predictor(data: Dataset, settings: Settings, run: Run) -> Callable[[Array], Array]:
    if len(data.classes) > 2:
        raise Problem(say("This lesson cuts one class from the rest. To predict all of them, use the SVM lesson."))
    return lambda X: (run.decisions(run.scaler.transform(X[:, list(data.plotted[:2])]))[-2] > 0).astype(int)


LESSON = Lesson(
    id="kernel-trick",
    title=later("The kernel trick"),
    question=later("How can a flat cut draw a circle?"),
    data=DataUse(Needs("classes", max_rows=2000), "circles", TABLES, {"n_samples": 200, "noise": 0.15}),
    settings=SETTINGS,
    more_settings=class_to_cut_out,
    presets=PRESETS,
    record=record,
    film=film,
    source=[kernels, smo],
    twin=twin,
    poster=("", 1),
    reading=[
        later(
            "Lifting is not yet the trick. The trick is that the SVM touches its rows only through dot products, so a "
            "kernel that gives φ(a)·φ(b) from a and b can stand in for φ, even when φ has millions of coordinates, or "
            "no end."
        ),
        later(
            "A kernel is like a hidden layer. In f(x) = Σ αᵢ yᵢ k(xᵢ, x) + b each support vector is a hidden unit, "
            "which fires by how alike x is to it, and a single neuron weighs those units. A neural network learns "
            "what its hidden units respond to. The SVM takes them from the training rows and learns only the last "
            "neuron, which is why it has one optimum."
        ),
        later(
            "The bowl (x₁, x₂, x₁² + x₂²) is often drawn as the polynomial kernel, but its kernel is a·b + ‖a‖²‖b‖². "
            "The map that gives (a·b + c)² has six coordinates. With c = 0 three remain, and make the cone."
        ),
    ],
    links=lambda _data, _settings, _run: [(say("Watch SMO train on this data"), "svm", {"kernel": "rbf"})],
    predictor=predictor,
)
