"""Split lines of text into cells, minding quotes and comments."""

import csv
import re
from collections.abc import Iterator

from ..table import Message, TableError
from .grid import Row, shorten

DELIMITERS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "wide_comma": "，", "none": "\x1f"}
COMMENT = re.compile(r"#+ +(?![ ,;|]|of\b)|##+(?![#,;\t|])|// ")

_LINE = re.compile(r"^.*\n?", re.MULTILINE)
_WORD = re.compile(r'"((?:[^"]|"")*+)"(?!\S)|(\S+)')
_GAP = re.compile(r"\s{2,}|\t")


def split_line(line: str, separator: str) -> list[str]:
    if separator == "aligned":
        return [cell.strip('"') for cell in _GAP.split(line.strip())]
    if separator != "spaces":
        return next(csv.reader([line], delimiter=DELIMITERS[separator], skipinitialspace=True))
    if '"' in line:
        return [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line)]
    return line.split()


def records(text: str, separator: str, comments: list[Row]) -> Iterator[Row]:
    """Each row with the line on which it starts. Comment lines go to `comments`."""
    held: list[str] = []  # The lines of the row that is being read.
    start = 0

    def lines() -> Iterator[str]:
        nonlocal start
        for number, line in _numbered(text):
            if not held and (mark := COMMENT.match(line)):
                comments.append((number, [line[mark.end() :].strip()]))
                continue
            start = start if held else number
            held.append(line)
            yield line

    delimiter = DELIMITERS.get(separator)
    if delimiter:
        rows: Iterator[list[str]] = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True)
    else:
        rows = (split_line(line, separator) for line in lines())
    try:
        for cells in rows:
            if len(held) > 1:  # A quote left open would swallow the rows below it.
                next(csv.reader(held, delimiter=delimiter or " ", skipinitialspace=True, strict=True))
            held.clear()
            yield start, cells
    except csv.Error:
        raise TableError(_broken_row(start, held)) from None


def _numbered(text: str) -> Iterator[tuple[int, str]]:
    return enumerate(map(re.Match.group, _LINE.finditer(text)), 1)


def _broken_row(line: int, held: list[str]) -> Message:
    if len(held) == 1:
        return Message(
            "Line {line} has a cell longer than the limit of {limit} characters.",
            line=line,
            limit=f"{csv.field_size_limit():,}",
        )
    return Message(
        "Line {line} opens a quotation mark that is not closed: “{text}”. Close it or remove it.",
        line=line,
        text=shorten(held[0].strip()),
    )
