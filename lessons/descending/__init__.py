"""What the lessons on gradient descent share. Here are their settings."""

from locales import later

from ..kit import Number, Switch, ladder

RATES = ladder(1e-6, 30, (1, 2, 3, 5))
LEARNING_RATE = Number("learning_rate", later("Learning rate"), later("α: how far each update moves."), 0.1, RATES)
MAX_ITER = Number(
    "max_iter",
    later("Most updates"),
    later("The run stops here at the latest."),
    200,
    (1, 2, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10_000, 20_000),
)
TOL = Number(
    "tol",
    later("Tolerance"),
    later("The run stops when an update gains less than this."),
    1e-6,
    (0.0, *ladder(1e-12, 0.1, (1,))),
    folded=True,
)
DEGREE = Number(
    "degree", later("Polynomial degree"), later("Above 1, powers of the features join in."), 1, range(1, 13)
)
L1_RATIO = Number(
    "l1_ratio",
    later("L1 share of the penalty"),
    later("0 is L2, which shrinks weights. 1 is L1, which zeroes some."),
    0.0,
    (0.0, 0.25, 0.5, 0.75, 1.0),
    folded=True,
)
PENALIZE_INTERCEPT = Switch(
    "penalize_intercept", later("Penalise the intercept"), later("As liblinear does."), False, folded=True
)
SHRINKING = later(
    "With a penalty, each update ends with “shrink”: L1 moves every weight a fixed distance towards 0 and stops it "
    "there, and L2 divides it by a little more than 1. Adding the penalty to the gradient, as many books do, has the "
    "same minimum, but never lands on an exact 0."
)
