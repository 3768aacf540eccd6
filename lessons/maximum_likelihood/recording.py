"""One column, its most likely distribution, and the steps of the chosen method."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.base import Array
from algorithms.likelihood import BayesianCoin, BayesianMean, Beta, Coin, Gaussian, MaximumLikelihood
from datasets import Dataset
from locales import say

from ..kit import Problem, Settings, Tick, configure, thin

MOST_STEPS = 80
# The part of the hill that is drawn, in standard deviations of the data.
MEAN_REACH, STD_RANGE = 2.5, (0.25, 2.75)


@dataclass(frozen=True)
class Run:
    x: Array
    best: Coin | Gaussian
    algorithm: Any
    steps: list[tuple[int, Any]]  # Each with its number: of updates, or of rows seen.


def column_of(data: Dataset) -> Array:
    return data.X[:, data.plotted[0]]


def is_coin(data: Dataset) -> bool:
    return bool(np.isin(column_of(data), (0, 1)).all())


def record(data: Dataset, settings: Settings, tick: Tick) -> Run:
    x = column_of(data)[: settings["first_rows"] or None]
    if not is_coin(data) and not np.ptp(x):
        raise Problem(
            say(
                "These rows all have one value. The narrower the bell, the likelier they are, so none is best. Use "
                "more rows."
            )
        )
    best = Coin.most_likely(x) if is_coin(data) else Gaussian.most_likely(x)
    if settings["method"] == "bayes":
        algorithm = updater(best, settings)
        return Run(x, best, algorithm, thin(enumerate(algorithm.steps(x)), tick, len(x), MOST_STEPS))
    climber = configure(MaximumLikelihood, settings, init=start(best, settings), tol=1e-5)
    return Run(x, best, climber, thin(enumerate(climber.steps(x)), tick, climber.max_iter, MOST_STEPS))


def start(best: Coin | Gaussian, settings: Settings) -> Coin | Gaussian:
    """Where the hill was clicked. A spot off the hill was meant for other data."""
    ((across, up),) = settings["start"][-1:] or [(np.nan, np.nan)]
    if isinstance(best, Coin):
        return Coin(across if 0 < across < 1 else 0.15)
    if abs(across - best.mean) <= MEAN_REACH * best.std and STD_RANGE[0] <= up / best.std <= STD_RANGE[1]:
        return Gaussian(across, up)
    return Gaussian(best.mean - 1.8 * best.std, 0.6 * best.std)


def updater(best: Coin | Gaussian, settings: Settings) -> BayesianCoin | BayesianMean:
    """The prior is as sure of its guess as `prior_rows` rows would make it."""
    rows = settings["prior_rows"]
    if isinstance(best, Coin):
        return BayesianCoin(Beta(rows * settings["prior_p"], rows * (1 - settings["prior_p"])))
    return BayesianMean(Gaussian(settings["prior_mean"], best.std / rows**0.5), best.std)
