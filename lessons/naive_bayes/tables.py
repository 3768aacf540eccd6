"""The tables of the worked examples, and one that breaks the assumption."""

from dataclasses import replace

import numpy as np
import pandas as pd

from datasets import Builtin, Message
from datasets.tree_tables import TREE_TABLES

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


def _correlated(n_samples: int, noise: float, seed: int) -> pd.DataFrame:
    """The class shows in x1 − x2, and hardly in either alone."""
    shared, stray = np.random.default_rng(seed).normal(size=(2, n_samples))
    y = np.arange(n_samples) % 2
    x1 = 1.5 * shared + 1.2 * y + (0.05 + noise) * stray
    return pd.DataFrame({"x1": x1, "x2": 1.5 * shared, "class": np.array(["A", "B"])[y]})


TABLES = {
    "correlated": Builtin(
        Message("Correlated features"), _correlated, "classes", "class", ("x1", "x2"), generated=True
    ),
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
