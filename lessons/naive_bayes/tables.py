"""The tables of the worked examples, and one that breaks the assumption."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.random import Generator

from algorithms.base import Array
from datasets import Builtin, Message
from datasets.tree_tables import TREE_TABLES

from ..kit.tables import two_classes

# Li Hang, Statistical Learning Methods, example 4.1. All three columns are categories.
LI_HANG = list(
    zip("111112222233333", "SMMSSSMMLLLMMLL", ("1" if sign == "+" else "-1" for sign in "--++---+++++++-"), strict=True)
)

# Zhou Zhihua, Machine Learning (2016), table 4.3: table 4.1 with two more columns, here in thousandths.
DENSITY = 697, 774, 634, 608, 556, 403, 481, 437, 666, 243, 245, 343, 639, 657, 360, 593, 719
SUGAR = 460, 376, 264, 318, 215, 237, 149, 211, 91, 267, 57, 99, 161, 198, 370, 42, 103


def _measured_watermelons() -> pd.DataFrame:
    frame = TREE_TABLES["watermelon"].make()
    ripe = frame.pop("ripe")
    return frame.assign(density=pd.Series(DENSITY) / 1000, sugar=pd.Series(SUGAR) / 1000, ripe=ripe)


def _correlated(rng: Generator, rows: int, noise: float) -> tuple[Array, Array]:
    """The class shows in x1 − x2, and hardly in either alone."""
    shared, stray = rng.normal(size=(2, rows))
    is_b = np.arange(rows) % 2
    return np.column_stack([1.5 * shared + 1.2 * is_b + (0.05 + noise) * stray, 1.5 * shared]), is_b


TABLES = {
    "correlated": two_classes(Message("Correlated features"), _correlated),
    "fifteen_rows": Builtin.from_rows(
        Message("Fifteen rows (Li Hang)"), ["x1", "x2", "y"], LI_HANG, features=("x1", "x2")
    ),
    "watermelon_3": replace(
        TREE_TABLES["watermelon"],
        title=Message("Watermelons 3.0 (Zhou Zhihua)"),
        make=_measured_watermelons,
        features=("density", "sugar"),
    ),
    "play_tennis": TREE_TABLES["play_tennis"],
}
