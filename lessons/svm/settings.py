"""The SVM lesson's settings, presets and tables."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from datasets import Builtin, Dataset, Message, fit_scaler
from locales import later

from ..kit import SCALING, Choice, Number, Preset, Setting, Settings, ladder
from ..separating import AS_IN_THE_BOOK, THREE_POINTS


class Gamma(Number):
    """The default is scikit-learn's "scale", which is also its name in a link. It is 0 until the data is known."""

    def parse(self, texts: Sequence[str]) -> float:
        return self.default if texts[-1] == "scale" else Number.parse(GAMMA, texts) or self.default

    def texts(self, value: float) -> list[str]:
        return ["scale"] if value == self.default else super().texts(value)


def gamma_in_its_place(data: Dataset, settings: Settings) -> list[Setting]:
    """γ with "scale" worked out, so that it stands among the other stops by size, on the slider and in a sweep."""
    X = fit_scaler(data.X_train, settings["scaling"]).transform(data.X_train)
    with np.errstate(all="ignore"):
        scale = float(1 / (X.shape[1] * X.var()))
    if not 0 < scale < np.inf:
        return []
    stops = sorted([scale, *(stop for stop in GAMMA.stops[1:] if not np.isclose(stop, scale, atol=0))])
    return [replace(GAMMA, default=scale, stops=stops, names={scale: later("from the data")})]


GAMMA = Gamma(
    "gamma",
    later("γ"),
    later("Larger bends the boundary more."),
    0.0,
    (0.0, *ladder(1e-3, 100)),
    {0.0: later("from the data")},
    when=lambda settings: settings["kernel"] != "linear",
)
PRICE = Number(
    "C",
    later("C"),
    later("The price of entering the margin."),
    1.0,
    (*ladder(1e-3, 1e4), np.inf),
    {np.inf: later("hard margin")},
)
MOST_UPDATES = Number(
    "max_iter",
    later("Most pair updates"),
    later("Ends a fit that would not end."),
    10_000,
    [int(stop) for stop in ladder(1, 1e6)],
    folded=True,
)
SETTINGS = [
    PRICE,
    Choice(
        "kernel",
        later("Kernel"),
        later("How alike two rows count as."),
        "linear",
        {
            "linear": later("Linear"),
            "poly": later("Polynomial"),
            "rbf": later("RBF (Gaussian)"),
            "sigmoid": later("Sigmoid"),
        },
    ),
    GAMMA,
    Number(
        "degree",
        later("Degree"),
        later("d in (γ a·b + c)^d."),
        3,
        range(1, 9),
        when=lambda settings: settings["kernel"] == "poly",
    ),
    Number(
        "coef0",
        later("Constant"),
        later("c, which is added to γ a·b."),
        1.0,
        (-3.0, -2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0, 3.0),
        when=lambda settings: settings["kernel"] in ("poly", "sigmoid"),
    ),
    MOST_UPDATES,
    Number(
        "tol",
        later("Tolerance"),
        later("A smaller conflict than this is let be."),
        1e-3,
        ladder(1e-6, 1, (1,)),
        folded=True,
    ),
    SCALING,
]

_LEFT = [(1, 1), (1.5, 3), (2, 1.8), (0.5, 2.4), (2.4, 0.6), (1.2, 4), (2.2, 3.6), (0.4, 0.5), (2.5, 2.5), (1.6, 0.2)]
_RIGHT = [(6, 1), (6.5, 3), (7, 1.8), (5.6, 2.2), (7.4, 0.6), (6.2, 4), (7.2, 3.6), (5.8, 0.2), (7.6, 2.6), (5.7, 3.3)]
OUTLIER = Builtin.from_rows(
    Message("Two groups and an outlier"),
    ["x1", "x2", "class"],
    [*((*spot, "A") for spot in [*_LEFT, (5.2, 0.9)]), *((*spot, "B") for spot in _RIGHT)],
    features=("x1", "x2"),
)
TABLES = {"three_points": THREE_POINTS, "outlier": OUTLIER}
_OUTLIER = {"dataset": "outlier", "scaling": "none", "test_size": 0.0}
_MOONS = {"dataset": "moons", "noise": 0.25, "n_samples": 150, "kernel": "rbf"}

PRESETS = [
    Preset(
        "book",
        later("Worked example"),
        later("Which of three points matter?"),
        later("Rows 1 and 3, each with α = 0.25: w = (0.5, 0.5) and b = −2, as in Li Hang's example 7.2."),
        {**AS_IN_THE_BOOK, "C": np.inf},
    ),
    Preset(
        "large-c",
        later("Outlier, large C"),
        later("What can one stray row do?"),
        later("It squeezes the whole street, since slack costs too much."),
        {**_OUTLIER, "C": 1000.0, "tol": 1e-6},
    ),
    Preset(
        "small-c",
        later("Outlier, small C"),
        later("And if slack is cheap?"),
        later("The stray row is given up, and the street is wide again."),
        {**_OUTLIER, "C": 0.1},
    ),
    Preset(
        "large-gamma",
        later("γ too large"),
        later("What if each row reaches only its neighbours?"),
        later("Islands: perfect on training rows, worse on test rows."),
        {**_MOONS, "gamma": 100.0},
    ),
    Preset(
        "small-gamma",
        later("γ too small"),
        later("What if each row reaches everywhere?"),
        later("The boundary is nearly straight, and misses the moons. Then try γ = 1."),
        {**_MOONS, "gamma": 0.01},
    ),
    Preset(
        "vote",
        later("Three classes"),
        later("How can a two-class machine tell three apart?"),
        later("One is trained for each pair, and they vote."),
        {"dataset": "iris"},
    ),
]
