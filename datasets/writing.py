"""Tables as downloads."""

import csv
import re

import pandas as pd

# An apostrophe in front keeps these as text in a spreadsheet. Text that has one already gets another, so that
# reading can always take one off.
FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the byte-order mark by which Excel knows it. Numbers keep every digit."""
    safe = pd.DataFrame({place: _cells(cells) for place, (_, cells) in enumerate(frame.items())})
    header = [_as_text(str(name)) for name in frame.columns]
    # Text is quoted: a spreadsheet that splits on semicolons must not find a formula inside a cell.
    text = safe.to_csv(index=False, header=header, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    return text.encode("utf-8-sig")


def _cells(cells: pd.Series) -> pd.Series:
    if pd.api.types.is_float_dtype(cells):
        known = cells.dropna()
        return cells.astype("Int64") if (known.abs() < 2**53).all() and (known % 1 == 0).all() else cells
    if pd.api.types.is_numeric_dtype(cells) or pd.api.types.is_datetime64_any_dtype(cells):
        return cells
    return cells.map(lambda cell: _as_text(cell) if isinstance(cell, str) else cell)


def _as_text(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text
