"""From raw rows (numbers, category codes and NaN) to what a learner takes, learnt from training rows alone."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .choices import GapStrategy
from .table import Message, Table, TableError

MAX_PREPARED_CELLS = 25_000_000  # one-hot columns can make a table thirty times its size


@dataclass(frozen=True)
class Source:
    """A column of the raw rows, and what becomes of it."""

    name: str
    levels: tuple[str, ...] = ()  # what its codes stand for; empty for numbers
    one_hot: bool = False
    only: int | None = None  # the one level that gets a yes-or-no column, when there is room for no more

    def read(self, cells: pd.Series) -> np.ndarray:
        """Raw values of new cells. A level never seen before lights no one-hot column; as a code, it is a gap."""
        if self.levels:
            # A file whose labels all happen to be numbers is read as numbers.
            text = cells.map(label) if pd.api.types.is_float_dtype(cells) else cells.astype(object)
            codes = text.map({level: code for code, level in enumerate(self.levels)}).to_numpy(float)
            return np.where(np.isnan(codes) & cells.notna() & self.one_hot, -1, codes)
        if cells.notna().any() and not pd.api.types.is_numeric_dtype(cells):
            raise TableError(Message("“{name}” should hold numbers, as it does in the training rows.", name=self.name))
        values = cells.to_numpy(float, na_value=np.nan)
        return np.where(np.isfinite(values), values, np.nan)


@dataclass(frozen=True, eq=False)
class Preparer:
    """Call it with raw training rows to get the Transform that they teach."""

    sources: tuple[Source, ...]
    gaps: GapStrategy | None  # None leaves them
    constant: float = 0.0

    def __call__(self, raw_train: np.ndarray, _y_train: object = None) -> "Transform":
        """Validation loops pass the targets too, which filling and encoding do not need."""
        fills, outputs = [], list[tuple[int, int | None]]()
        for place, (source, values) in enumerate(zip(self.sources, raw_train.T, strict=True)):
            known = values[~np.isnan(values)]
            fills.append(self._fill(source, known))
            outputs += [(place, level) for level in _indicators(source, known)]
        return Transform(self, np.array(fills), tuple(outputs))

    def read(self, table: Table) -> np.ndarray:
        """The raw rows of another table with the same columns."""
        for source in self.sources:
            if source.name not in table.frame:
                raise TableError(Message("The new rows have no column named “{name}”.", name=source.name))
        return np.column_stack([source.read(table.frame[source.name]) for source in self.sources])

    def _fill(self, source: Source, known: np.ndarray) -> float:
        if self.gaps is None:
            return np.nan
        if self.gaps in ("zero", "constant") and not source.levels:
            return self.constant if self.gaps == "constant" else 0.0
        if not len(known):
            return 0.0
        if source.levels or self.gaps == "most_frequent":
            values, counts = np.unique(known, return_counts=True)
            return values[counts.argmax()]
        return float(known.mean() if self.gaps == "mean" else np.median(known))


@dataclass(frozen=True, eq=False)
class Transform:
    """Call it with any raw rows to fill and encode them."""

    preparer: Preparer
    fills: np.ndarray  # for each raw column
    outputs: tuple[tuple[int, int | None], ...]  # for each column made: its raw column, and the level that it marks

    def __call__(self, raw: np.ndarray) -> np.ndarray:
        return self.encode(self.fill(raw))

    def encode(self, filled: np.ndarray) -> np.ndarray:
        places, levels = zip(*self.outputs, strict=True)
        if len(filled) * len(places) > MAX_PREPARED_CELLS:
            advice = Message(
                "{rows:,} rows of {columns:,} encoded columns are too many. Use fewer features or rows.",
                rows=len(filled),
                columns=len(places),
            )
            raise TableError(advice)
        X = filled.take(places, axis=1)
        marks = [index for index, level in enumerate(levels) if level is not None]
        X[:, marks] = X[:, marks] == [levels[index] for index in marks]
        return X

    def fill(self, raw: np.ndarray) -> np.ndarray:
        if self.preparer.gaps == "neighbour":  # the row above among those given, or failing that the one below
            raw = pd.DataFrame(raw).ffill().bfill().to_numpy()
        return np.where(np.isnan(raw), self.fills, raw)

    def fill_around(self, raw: np.ndarray, train: np.ndarray) -> np.ndarray:
        """Fill training and test rows at once. Training rows have only each other as neighbours."""
        filled = self.fill(raw)
        if self.preparer.gaps == "neighbour":
            filled[np.sort(train)] = self.fill(raw[np.sort(train)])
        return filled

    def names(self, translate: Callable[[str], str] = str) -> tuple[str, ...]:
        made = [(self.preparer.sources[place], level) for place, level in self.outputs]
        return tuple(
            translate(source.name) + ("" if level is None else f" = {translate(source.levels[level])}")
            for source, level in made
        )


def label(number: float) -> str:
    """A number as the name of a class: 3, not 3.0."""
    return repr(float(number) + 0.0).removesuffix(".0")


def _indicators(source: Source, known: np.ndarray) -> list[int | None]:
    if not source.one_hot:
        return [None]
    if source.only is not None:
        return [source.only]
    seen: list[int | None] = [int(level) for level in np.unique(known)] or [0]
    return seen[-1:] if len(seen) == 2 else seen  # of two levels, one says it all
