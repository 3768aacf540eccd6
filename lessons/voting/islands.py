"""Six clusters, placed so that a line, a stump and naive Bayes each misjudge their own."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from algorithms.base import Array
from datasets import Builtin, Message

from ..kit.tables import two_classes

Centres = Sequence[tuple[float, float]]


def islands(title: Message, class_a: Centres, class_b: Centres) -> Builtin:
    centres = np.array([*class_a, *class_b])

    def sample(rng: Generator, rows: int, noise: float) -> tuple[Array, Array]:
        island = np.arange(rows) % len(centres)
        return rng.normal(centres[island], 0.1 + 0.75 * noise), island >= len(class_a)

    return two_classes(title, sample)


TABLES = {
    # No island fools more than one of the three, so their majority is right on all.
    "islands": islands(Message("Six islands"), [(0, 6), (1, 5), (6, 0)], [(2, 4), (2, 6), (4, 5)]),
    # Half of the islands fool two of them, so the one that is right must be found out place by place.
    "hard_islands": islands(Message("Six harder islands"), [(0, 1), (4, 4), (6, 4)], [(2, 4), (4, 2), (5, 2)]),
}
