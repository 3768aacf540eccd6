"""Keeping a long run short."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

from algorithms.base import Array

# Called often with the share of the work done. It shows progress, and raises to stop work that nobody waits for.
Tick = Callable[[float], None]
Item = TypeVar("Item")
FRAMES = 300


def frames(steps: int, most: int = FRAMES) -> Array:
    """Up to `most` of the numbers below `steps`: at first every one, then ever fewer, and the last."""
    if steps <= most:
        return np.arange(steps)
    share = np.linspace(0, 1, most)
    return np.arange(most) + np.rint((steps - most) * share**4).astype(int)


def thin(steps: Iterable[Item], tick: Tick, expected: int, most: int = FRAMES) -> list[Item]:
    """Up to `most` of the steps, densest at the start, holding few more than that while they are made."""
    kept: dict[int, Item] = {}
    due = 0.0
    for index, step in enumerate(steps):
        tick(min(index / expected, 1))
        if index >= due:
            kept[index], due = step, index + max(1, (index - most) / 100)
    kept[index] = step
    numbers = np.array(list(kept))
    return [kept[number] for number in np.unique(numbers[np.searchsorted(numbers, frames(index + 1, most))])]
