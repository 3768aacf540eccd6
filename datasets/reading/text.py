"""Turn the bytes of a text file into a grid."""

import re
from dataclasses import replace

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.csv

from ..table import Message, TableError
from .grid import Grid, Row, grid_from_rows, listing, make_grid
from .limits import MAX_COLUMNS, MAX_ROWS, SPARE_ROWS, check_raw_size
from .records import COMMENT, DELIMITERS, records, split_line
from .separators import SEPARATORS, find_separator

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]

_BINARY = re.compile(r"\A%PDF-|[\x00-\x08\x0e-\x19]")
_MARKUP = re.compile(r'\s*(<(\?xml|!doctype|html|table)|(\[\s*)?\{\s*"|\[\s*\[|\{\\rtf)', re.IGNORECASE)
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?=\n)', re.IGNORECASE)


def text_grid(data: bytes, separator: str | None, notes: list[Message]) -> Grid:
    text = _decode(data, notes)
    if declared := _DECLARATION.match(text):  # Excel's way to name the separator.
        separator = separator or {mark: name for name, mark in DELIMITERS.items()}.get(declared[1])
        text = text[declared.end() :]
    # Blank lines cost time too, so they have a limit: every row may be followed by one.
    check_raw_size(text.count("\n") // 2 if '"' not in text else text.count("\n") // 10, 1)
    separator = separator or find_separator(text)
    notes.append(Message("Separator between columns: {separator}.", separator=SEPARATORS[separator]))
    comments: list[Row] = []
    grid = _regular_grid(text, separator) or grid_from_rows(records(text, separator, comments))
    if comments:
        notes.append(Message("Lines read as comments, not as rows: {lines}.", lines=listing(n for n, _ in comments)))
    above = [(line, cells[0][:100_000]) for line, cells in comments if line < grid.lines[0]][-SPARE_ROWS:]
    return replace(grid, separator=separator, comments=tuple((n, split_line(t, separator)) for n, t in above))


def _decode(data: bytes, notes: list[Message]) -> str:
    match = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS).best()
    text = str(match).rstrip("\x00\x1a\r\n").lstrip("\ufeff")
    if match is None or _BINARY.search(text[:10_000]):
        raise TableError(
            Message("This file is neither readable text nor an .xlsx workbook. Save the table as CSV (UTF-8) or .xlsx.")
        )
    if _MARKUP.match(text[:1_000]):
        raise TableError(Message("This file holds JSON or markup, not a table. Save the table as CSV or .xlsx."))
    notes.append(Message("The text is encoded as {encoding}.", encoding=match.encoding.upper().replace("_", "-")))
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _regular_grid(text: str, separator: str) -> Grid | None:
    """Let Arrow split the text if every line is one row of the same length, which it does several times faster."""
    delimiter = DELIMITERS.get(separator, "")
    if not delimiter or not delimiter.isascii() or ('"' in text and f'{delimiter} "' in text):
        return None
    if any(mark in text and (COMMENT.match(text) or f"\n{mark}" in text) for mark in "#/"):
        return None
    _, first = next(records(text, separator, []))
    count, width = text.count("\n") + 1, len(first)
    if not 0 < width <= MAX_COLUMNS or count > MAX_ROWS + SPARE_ROWS:
        return None
    names = [str(j) for j in range(width)]
    batches, rows = [], 0
    try:
        for batch in pyarrow.csv.open_csv(
            pa.BufferReader(text.encode()),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        ):
            check_raw_size(rows := rows + len(batch), width)
            batches.append(batch)
    except pa.ArrowInvalid:
        return None
    if rows != count:
        return None
    columns = (column.combine_chunks() for column in pa.Table.from_batches(batches).columns)
    return make_grid(columns, np.arange(1, count + 1), np.full(count, width))
