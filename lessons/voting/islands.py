"""Six clusters, placed so that a line, a stump and naive Bayes each misjudge their own."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from datasets import Builtin, Message

Centres = Sequence[tuple[float, float]]


def islands(title: Message, class_a: Centres, class_b: Centres) -> Builtin:
    centres, labels = np.array([*class_a, *class_b]), np.repeat(["A", "B"], [len(class_a), len(class_b)])

    def make(n_samples: int, noise: float, seed: int) -> pd.DataFrame:
        island = np.arange(n_samples) % len(centres)
        x1, x2 = np.random.default_rng(seed).normal(centres[island], 0.1 + 0.75 * noise).T
        return pd.DataFrame({"x1": x1, "x2": x2, "class": labels[island]})

    return Builtin(title, make, "classes", "class", ("x1", "x2"), generated=True)


TABLES = {
    # No island fools more than one of the three, so their majority is right on all.
    "islands": islands(Message("Six islands"), [(0, 6), (1, 5), (6, 0)], [(2, 4), (2, 6), (4, 5)]),
    # Half of the islands fool two of them, so the one that is right must be found out place by place.
    "hard_islands": islands(Message("Six harder islands"), [(0, 1), (4, 4), (6, 4)], [(2, 4), (4, 2), (5, 2)]),
}
