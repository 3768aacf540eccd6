"""A file's cells as text, before anything is known about their meaning."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..table import Message, TableError
from .limits import check_raw_size, check_unpacked

Row = tuple[int, list[str]]  # A line number and its cells.

SAMPLE_ROWS = 200
BATCH_CELLS = 50_000
PADDING = " \t\n\xa0\u2007\u2009\u202f\u3000\u200b\ufeff"


@dataclass(frozen=True)
class Grid:
    """Columns of trimmed text, with "" in the gaps."""

    columns: list[pa.Array]
    lines: np.ndarray  # Where each row starts in the file, from 1.
    widths: np.ndarray  # How many cells each row had before it was padded.
    separator: str | None = None
    comments: tuple[Row, ...] = ()  # The comment lines nearest above the table, which may hold its names.

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def filled(self) -> np.ndarray:
        """Which cells hold anything, shape (rows, columns)."""
        return np.array([flags(pc.not_equal(column, "")) for column in self.columns]).T

    @cached_property
    def counts(self) -> np.ndarray:
        """How many cells of each row hold anything."""
        return self.filled.sum(axis=1)

    def row(self, index: int) -> list[str]:
        return [column[index].as_py() for column in self.columns]

    def select(self, rows: slice | np.ndarray) -> Self:
        """The rows in a slice or under a mask."""
        if isinstance(rows, np.ndarray) and rows.all():
            return self
        columns = [column[rows] if isinstance(rows, slice) else column.filter(rows) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[rows], widths=self.widths[rows])

    def quote(self, index: int) -> str:
        """The start of a row, for a message."""
        return shorten(", ".join(filter(None, self.row(index))))


def make_grid(columns: Iterable[pa.Array], lines: np.ndarray, widths: np.ndarray) -> Grid:
    """Trim the cells and leave out the rows that hold nothing."""
    grid = Grid([pc.utf8_trim(column, PADDING) for column in columns], lines, widths)
    if not grid.columns or not grid.filled.any():
        raise TableError(Message("The file is empty."))
    return grid.select(grid.counts > 0)


def grid_from_rows(rows: Iterable[Row]) -> Grid:
    """Gather rows of any length, and stop as soon as they pass a limit."""
    numbers, batches = [np.empty(0, int)], [pa.array([], pa.list_(pa.string()))]
    count = width = size = 0
    for lines, cells in _batches(rows):
        count, width = count + len(cells), max([width, *map(len, cells)])
        check_raw_size(count, width)
        numbers.append(np.array(lines, int))
        batches.append(pa.array(cells, pa.list_(pa.string())))
        check_unpacked(size := size + batches[-1].nbytes)
    ragged = pa.concat_arrays(batches)
    batches.clear()
    offsets = ragged.offsets.to_numpy()
    widths = np.diff(offsets)
    columns = (ragged.values.take(pa.array(offsets[:-1] + j, mask=widths <= j)).fill_null("") for j in range(width))
    return make_grid(columns, np.concatenate(numbers), widths)


def _batches(rows: Iterable[Row]) -> Iterator[tuple[list[int], list[list[str]]]]:
    """Python's strings take ten times the room of Arrow's, so few are held at once."""
    lines, batch, size = [], [], 0
    for line, cells in rows:
        if any(cells):
            lines.append(line)
            batch.append(cells)
            size += len(cells)
        if size > BATCH_CELLS:
            yield lines, batch
            lines, batch, size = [], [], 0
    yield lines, batch


def flags(mask: pa.Array) -> np.ndarray:
    return mask.fill_null(False).to_numpy(zero_copy_only=False)


def matches(cells: pa.Array, pattern: str) -> np.ndarray:
    """Which cells match the pattern from end to end, in any letter case."""
    return flags(pc.match_substring_regex(cells, f"^(?i:{pattern})$"))


def commonest(counts: np.ndarray | list[int]) -> int:
    """The most frequent of some counts; the largest, if several tie."""
    tally = np.bincount(counts)
    return int(np.flatnonzero(tally == tally.max())[-1])


def shorten(text: str) -> str:
    return text if len(text) <= 60 else text[:59] + "…"


def listing(items: Iterable[object]) -> str:
    """The first few items, for a message."""
    items = list(items)
    return ", ".join(shorten(str(item)) for item in items[:8]) + (", …" if len(items) > 8 else "")
