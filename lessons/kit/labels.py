"""How classes and predictions are named on a plot: in its legend, on its axes and on hover."""

from collections.abc import Sequence

from algorithms.base import Array
from datasets import Dataset
from locales import say
from player import MUTED, Field, Key, PerStep

from .wording import shorten


def class_keys(data: Dataset) -> list[Key]:
    return [Key(shorten(name), code, shape=code) for code, name in enumerate(data.classes)]


def held_out_keys(data: Dataset) -> list[Key]:
    return [Key(say("test row"), MUTED, "hollow")] * bool(len(data.test))


def level_ticks(levels: Sequence[str]) -> list[tuple[float, str]]:
    """For an axis of class or category codes."""
    return [(float(code), shorten(level, 14)) for code, level in enumerate(levels)]


def predicted_field(data: Dataset, predicted: Array | PerStep) -> Field:
    """From class codes or numbers."""
    return Field(say("predicted"), predicted, data.classes or None)
