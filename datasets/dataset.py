"""A table made ready for one lesson."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from .preparing import Preparer, Transform
from .table import Message, Table


@dataclass(frozen=True, eq=False)
class Dataset:
    X: np.ndarray  # (rows, features) in original units, in the table's order of rows
    y: np.ndarray | None  # codes into `classes`, or numbers
    features: tuple[str, ...]  # the names of X's columns
    sources: tuple[str, ...]  # the table's columns that were chosen
    plotted: tuple[int, ...]  # the columns of X on the axes
    categories: dict[int, tuple[str, ...]]  # the levels of each column of X that holds codes
    target: str | None
    classes: tuple[str, ...]
    train: np.ndarray  # indices into X
    test: np.ndarray
    rows: np.ndarray  # each row's number in the table, from 1
    total_rows: int
    sampled: bool
    notes: tuple[Message, ...]
    raw: np.ndarray  # X before filling and encoding: a column for each source, with codes and NaN
    transform: Transform  # raw rows to rows of X, as learnt from the training rows
    limits: tuple[tuple[float, float], ...] = ()  # fixed ranges for the axes, as drawn points need; else they fit X

    @property
    def X_train(self) -> np.ndarray:
        return self.X[self.train]

    @property
    def X_test(self) -> np.ndarray:
        return self.X[self.test]

    @property
    def y_train(self) -> np.ndarray:
        return self._targets(self.train)

    @property
    def y_test(self) -> np.ndarray:
        return self._targets(self.test)

    @property
    def prepare(self) -> Preparer:
        """For validation loops: `transform = data.prepare(data.raw[fold])`, then `transform(data.raw[any_rows])`."""
        return self.transform.preparer

    def encode(self, table: Table) -> np.ndarray:
        """New rows, with X's columns. None is dropped: where the recipe drops gaps, these get the median."""
        return self.transform(self.prepare.read(table))

    def renamed(self, translate: Callable[[str], str]) -> Self:
        """The same data, with every name of a column, level or class passed through `translate`."""
        return replace(
            self,
            features=self.transform.names(translate),
            sources=tuple(map(translate, self.sources)),
            categories={index: tuple(map(translate, levels)) for index, levels in self.categories.items()},
            target=self.target and translate(self.target),
            classes=tuple(map(translate, self.classes)),
        )

    def _targets(self, rows: np.ndarray) -> np.ndarray:
        if self.y is None:
            raise ValueError("This dataset has no target.")
        return self.y[rows]
