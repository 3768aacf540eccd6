"""Generated tables that make one point."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from algorithms.base import Array
from datasets import Builtin, Message


def two_classes(title: Message, sample: Callable[[np.random.Generator, int, float], tuple[Array, Array]]) -> Builtin:
    """A generated table. `sample` takes (rng, rows, noise), and gives the features and whether each row is a B."""

    def make(n_samples: int, noise: float, seed: int) -> pd.DataFrame:
        X, is_b = sample(np.random.default_rng(seed), n_samples, noise)
        return pd.DataFrame({f"x{j + 1}": column for j, column in enumerate(X.T)} | {"class": np.where(is_b, "B", "A")})

    return Builtin(title, make, "classes", "class", ("x1", "x2"), generated=True)
