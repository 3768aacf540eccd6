"""What is said when an algorithm refuses the rows."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from locales import later, say

from .lesson import Problem

TOO_LARGE = later("The numbers grew too large to work with. Scale the features, or the target.")
CAUSES = [
    (
        "single class|two classes",
        later("Some training part holds a single class. Shuffle and stratify the rows, or use more of them."),
    ),
    ("n_neighbors", later("There are more neighbours than training rows. Ask for fewer neighbours, or use more rows.")),
    ("terms", later("That degree makes too many terms, or too large ones. Lower it, or use fewer features.")),
    ("too small", later("Some values are too large or too small to square. Change their units.")),
    ("overflow|too large|infinite", TOO_LARGE),
    ("does not vary", later("A feature does not vary within a class. Add some variance, or try another learner.")),
    ("too few|two or more|test_size", later("There are too few rows to set some aside for scoring. Use more rows.")),
]
OTHER_CAUSE = later("The learner cannot be fitted to these rows. Try another learner, or more rows.")


def why_unfit(error: str) -> str:
    """An algorithm's refusal is in English and names its parameters, so its cause is said afresh."""
    return say(next((cause for signs, cause in CAUSES if re.search(signs, error)), OTHER_CAUSE))


@contextmanager
def refusals_explained() -> Iterator[None]:
    """An algorithm's ValueError as a Problem."""
    try:
        yield
    except ValueError as error:
        raise Problem(why_unfit(str(error))) from None


@contextmanager
def failures_explained() -> Iterator[None]:
    """The same, and numbers beyond floating point too."""
    try:
        with refusals_explained(), np.errstate(over="raise", invalid="raise"):
            yield
    except FloatingPointError:
        raise Problem(say(TOO_LARGE)) from None
