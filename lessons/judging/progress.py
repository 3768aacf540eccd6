"""Progress through many fits."""

from algorithms.base import Array

from ..kit import Tick, frames


class Progress:
    """Called between a learner's own steps, so that even one long fit can be stopped."""

    def __init__(self, tick: Tick, parts: int) -> None:
        self.tick, self.parts, self.done = tick, parts, 0

    def __call__(self) -> None:
        self.tick(self.done / self.parts)

    def advance(self) -> None:
        self.done += 1
        self()


def counts_up_to(most: int, how_many: int) -> Array:
    """Whole numbers from 1 to `most`: all of them, or about `how_many`, densest at the start."""
    return frames(most, how_many) + 1
