"""What a lesson takes, and what the user chose."""

from dataclasses import dataclass
from typing import Literal

Task = Literal["classes", "numbers", "either", "none"]
GapStrategy = Literal["drop", "zero", "mean", "median", "most_frequent", "constant", "neighbour"]


@dataclass(frozen=True)
class Needs:
    task: Task  # the kind of target; "none" is unsupervised
    features: int = 2  # how many it plots and trains on by default; 0: it uses all
    categories: bool = False  # the learner takes category codes as they are
    gaps: bool = False  # the learner takes NaN as it is
    max_rows: int = 5000  # training rows beyond these are sampled


@dataclass(frozen=True)
class Recipe:
    """How gaps and categories become numbers."""

    # None: the median, unless the learner takes gaps. Where a strategy gives a number, text gets its commonest value.
    gaps: GapStrategy | None = None
    constant: float = 0.0
    orders: tuple[tuple[str, tuple[str, ...]], ...] = ()  # (column, its levels from lowest to highest)


@dataclass(frozen=True)
class Choices:
    """None leaves a choice to be guessed."""

    target: str | None = None
    features: tuple[str, ...] | None = None
    all_features: bool = False
    all_rows: bool = False
    test_size: float | None = None  # automatic: a quarter, or none of a tiny table or without a target
    stratify: bool = True
    seed: int = 0
    test_rows: tuple[int, ...] | None = None  # row numbers, from 1, held out in place of a random split
    recipe: Recipe = Recipe()
