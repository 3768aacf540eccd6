"""Give each column its type, and say what that took."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..table import Message, TableError
from .dates import day_order, iso_dates, parse_dates
from .grid import PADDING, Grid, flags, listing, matches, shorten
from .kinds import VALUE_GAPS, Kind, column_kind, kinds_of
from .labels import note_gap_marks, read_labels
from .numbers import DECIMALS, evident_mark, parse_numbers, plain_numbers, units_in

MAX_UNREADABLE = 0.1
SAMPLE_CELLS = 100

_TWO_WAYS = r"\D*[1-9]\d{0,2}[.,]\d{3}\D*"
_DATE_NAME = re.compile(r"date|datum|day|fecha|日期|时间", re.IGNORECASE)


@dataclass(frozen=True)
class Habits:
    """How the file writes its values, for the columns that do not show it themselves."""

    mark: str
    basis: Literal["chosen", "evident", "assumed"]
    day_first: bool | None = None  # As the user chose.


@dataclass(frozen=True)
class Column:
    name: str
    cells: pa.Array  # Null in the gaps.
    lines: np.ndarray

    def example(self, index: int | np.integer) -> dict[str, object]:
        return {"column": self.name, "line": int(self.lines[index]), "value": shorten(self.cells[index].as_py())}


def typed_frame(names: list[str], grid: Grid, decimal: str | None, notes: list[Message]) -> pd.DataFrame:
    samples = [_sample(cells) for cells in grid.columns]
    pooled = np.split(kinds_of(pa.concat_arrays(samples)), np.cumsum([len(sample) for sample in samples])[:-1])
    kinds = [column_kind(cell_kinds) for cell_kinds in pooled]
    numeric = [sample for sample, kind in zip(samples, kinds, strict=True) if kind == Kind.NUMBER]
    habits = _habits(pa.chunked_array(numeric, pa.string()).combine_chunks(), decimal, grid.separator)
    if numeric and habits.basis != "assumed":
        notes.append(Message("Decimal mark: {mark}.", mark=DECIMALS[habits.mark]))
    frame = {}
    for name, cells, kind in zip(names, grid.columns, kinds, strict=True):
        values = None if kind == Kind.WORD else _values(name, cells, grid.lines, kind, habits, notes)
        frame[name] = read_labels(cells, name, notes) if values is None else values
    return pd.DataFrame(frame)


def retype(
    column: pd.Series,
    kind: Literal["number", "date", "text"],
    *,
    decimal: str | None = None,
    day_first: bool | None = None,
) -> tuple[pd.Series, tuple[Message, ...]]:
    """Read a column again as the given kind, with notes. Cells that cannot be read become gaps, unless all would."""
    name, notes = str(column.name), list[Message]()
    text = column.astype("str").str.removesuffix(".0") if column.dtype.kind == "f" else column.astype("str")
    cells = pc.utf8_trim(pa.array(text.fillna("").to_list(), pa.string()), PADDING)
    if kind == "text":
        return pd.Series(read_labels(cells, name, notes), column.index, name=column.name), tuple(notes)
    source = Column(name, _without_gaps(cells, notes), np.arange(1, len(cells) + 1))
    habits = Habits(decimal or ".", "chosen" if decimal else "assumed", day_first)
    values = _numbers(source, habits, notes) if kind == "number" else _dates(source, habits, notes)
    if pd.isna(values).all():
        raise TableError(Message("No cell of “{column}” can be read as that type.", column=name))
    _note_unreadable(source, values, notes)
    return pd.Series(values, column.index, name=column.name), tuple(notes)


def _sample(cells: pa.Array) -> pa.Array:
    """Some of a column's cells, from all over it, and not its gaps."""
    rng = np.random.default_rng(0)
    if len(cells) > SAMPLE_CELLS:
        sample = cells.take(rng.integers(len(cells), size=SAMPLE_CELLS))
        if flags(pc.is_in(sample, VALUE_GAPS)).mean() < 0.5:
            return sample
    cells = cells.filter(pc.invert(pc.is_in(cells, VALUE_GAPS)))
    return cells.take(rng.integers(len(cells), size=SAMPLE_CELLS)) if len(cells) > SAMPLE_CELLS else cells


def _habits(numbers: pa.Array, decimal: str | None, separator: str | None) -> Habits:
    if decimal:
        return Habits(decimal, "chosen")
    if mark := evident_mark(numbers):
        return Habits(mark, "evident")
    # Spreadsheets write semicolons where the comma is taken for decimals.
    return Habits("," if separator == "semicolon" and matches(numbers, ".*,.*").any() else ".", "assumed")


def _without_gaps(cells: pa.Array, notes: list[Message]) -> pa.Array:
    gap = pc.is_in(cells, VALUE_GAPS)
    if not gap.true_count:
        return cells
    note_gap_marks(pc.unique(cells.filter(gap)).to_pylist(), notes)
    return pc.if_else(gap, None, cells)


def _values(
    name: str, cells: pa.Array, lines: np.ndarray, kind: Kind, habits: Habits, notes: list[Message]
) -> np.ndarray | None:
    """A column as numbers or dates, or None if it has to stay text."""
    said: list[Message] = []
    column = Column(name, _without_gaps(cells, said), lines)
    if kind == Kind.GAP:
        if matches(cells, r"\pL{3,}|\p{Han}+|-").any() and not matches(cells, "nan|null|").all():
            return None  # A column of "None" or "-" alone is a constant label.
        notes += [*said, Message("“{column}” has no values.", column=name)]
        return np.full(len(cells), np.nan)
    as_dates = kind == Kind.DATE or _holds_compact_dates(column)
    values = _dates(column, habits, said) if as_dates else _numbers(column, habits, said)
    unreadable = _unreadable(column, values)
    if len(unreadable) > MAX_UNREADABLE * (len(cells) - column.cells.null_count):
        notes.append(
            Message(
                "“{column}” is kept as text, since over 10% of its cells are not numbers or dates, such as “{value}” "
                "on line {line}. Correct them, or change the column's type.",
                **column.example(unreadable[0]),
            )
        )
        return None
    if not as_dates and _holds_long_ids(column, values):
        notes.append(Message("“{column}” is kept as text: as numbers, its long ids would lose digits.", column=name))
        return None
    notes += said
    _note_unreadable(column, values, notes)
    return values


def _numbers(column: Column, habits: Habits, notes: list[Message]) -> np.ndarray:
    cells, mark = column.cells, habits.mark
    values, own_mark = plain_numbers(cells, mark), None
    if values is None:
        own_mark = None if habits.basis == "chosen" else evident_mark(cells)
        values = parse_numbers(cells, own_mark or mark, strict=habits.basis == "chosen")
        notes += _number_notes(column.name, cells.filter(~np.isnan(values)), own_mark or mark)
    if habits.basis == "assumed" and not own_mark:
        doubtful = np.flatnonzero(matches(cells, _TWO_WAYS))
        if len(doubtful) and not evident_mark(cells):
            notes.append(
                Message(
                    "“{value}” on line {line} of “{column}” is read as {number}, but the file does not show whether "
                    "it has decimals or thousands. If that is wrong, choose the decimal mark.",
                    number=f"{values[doubtful[0]]:g}",
                    **column.example(doubtful[0]),
                )
            )
    if matches(cells[:SAMPLE_CELLS], r"\W*0\d+\W*").any():
        notes.append(Message("“{column}” is read as numbers, without its leading zeros.", column=column.name))
    if (infinite := np.isinf(values)).any():
        notes.append(Message("Infinite values in “{column}” are read as gaps.", column=column.name))
        return np.where(infinite, np.nan, values)
    return values


def _number_notes(name: str, numbers: pa.Array, mark: str) -> list[Message]:
    notes = []
    if units := units_in(numbers):
        notes.append(Message("“{column}” is read without the signs {signs}.", column=name, signs=listing(units)))
    if matches(numbers, r".*\)|.*-").any():
        notes.append(Message("In “{column}”, brackets or a minus at the end mean a negative number.", column=name))
    other = "," if mark == "." else "."
    if len(grouped := numbers.filter(matches(numbers, rf".*\d[^\d{mark}e]\d.*|.*[{other}]\d.*"))):
        value = grouped[:1]
        notes.append(
            Message(
                "In “{column}”, numbers like “{value}” are read as {number}.",
                column=name,
                value=shorten(value[0].as_py()),
                number=f"{parse_numbers(value, mark)[0]:.15g}",
            )
        )
    return notes


def _dates(column: Column, habits: Habits, notes: list[Message]) -> np.ndarray:
    notes.append(Message("“{column}” is read as dates.", column=column.name))
    if (dates := iso_dates(column.cells)) is not None:
        return dates
    encoded = column.cells.fill_null("").dictionary_encode()
    spellings, codes = encoded.dictionary, encoded.indices.to_numpy()
    shown, doubtful = day_order(spellings)
    day_first = next(order for order in (habits.day_first, shown, habits.mark == ",") if order is not None)
    dates = parse_dates(spellings, day_first=day_first)[codes]
    if habits.day_first is None and shown is None and doubtful is not None:
        index = np.argmax(codes == doubtful)
        notes.append(
            Message(
                "“{value}” on line {line} of “{column}” is read as {date}, but the file does not show whether the day "
                "or the month comes first. If that is wrong, write the dates as year-month-day.",
                date=str(dates[index].astype("datetime64[D]")),
                **column.example(index),
            )
        )
    if matches(spellings, r".*:\d\d.*[-+]\d\d:?\d*").any():
        notes.append(Message("The times in “{column}” are converted to UTC.", column=column.name))
    return dates


def _holds_compact_dates(column: Column) -> bool:
    """Whether the numbers are dates like 20240131: all of them valid, and too many for chance or named as dates."""
    cells = column.cells.drop_null()
    if len(cells[0].as_py()) != 8 or not all(matches(part, r"(19|20)\d{6}").all() for part in (cells[:1], cells)):
        return False
    dates = parse_dates(pc.unique(cells), day_first=False)
    return not np.isnat(dates).any() and (len(dates) >= 5 or bool(_DATE_NAME.search(column.name)))


def _holds_long_ids(column: Column, values: np.ndarray) -> bool:
    huge = np.abs(values) >= 2**53
    return bool(huge.any() and matches(column.cells.filter(huge), r"\W*\d+\W*").all())


def _unreadable(column: Column, values: np.ndarray) -> np.ndarray:
    failed = np.flatnonzero(pd.isna(values) & flags(column.cells.is_valid()))
    return failed[~matches(column.cells.take(failed), r"[-+]?inf(inity)?")] if len(failed) else failed


def _note_unreadable(column: Column, values: np.ndarray, notes: list[Message]) -> None:
    if len(unreadable := _unreadable(column, values)):
        notes.append(
            Message(
                "Cells of “{column}” that cannot be read are left as gaps: {count} in all, first “{value}” on line "
                "{line}.",
                count=len(unreadable),
                **column.example(unreadable[0]),
            )
        )
