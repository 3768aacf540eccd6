"""The panels made of text: notes and tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..film import Formula, Words
from ..layers import Array
from ..palette import ACCENT, FAINT
from .formulas import typeset
from .lettering import WORD, Shape, length, stacked, text, wrapped
from .pen import Box, Pen

NOTE, CELL, PADDING = 14.25, 13.2, 6.6
WASH = 0.14
MOST_LINES = 40  # More than a panel has room for.


def fitted(formula: Formula, room: float, size: float) -> Shape:
    """A picture cannot scroll, so a long formula shrinks."""
    shape = typeset(formula, 1.1 * size)
    scale = max(room / shape.width, 0.6) if shape.width > room else 1
    return shape.scaled(scale, scale)


def paragraphs(words: Words, room: float, size: float) -> Shape:
    parts = (
        stacked(wrapped(part, room, size)) if isinstance(part, str) else fitted(part, room, size) for part in words
    )
    return stacked(parts, 0.45 * size)


def paint_note(pen: Pen, note: Any, box: Box, _step: int) -> None:
    words = note.words[:MOST_LINES]
    if note.verbatim:
        lines = "\n".join(words).split("\n")[:MOST_LINES]
        shape = stacked(text(line, 0.88 * NOTE, "mono", 1.5) for line in lines)
    else:
        shape = paragraphs(words, box.width, NOTE)
    with pen.within(box):
        pen.write(shape, box.left, box.top)


def paint_table(pen: Pen, table: Any, box: Box, _step: int) -> None:
    """The lit row is kept in view, with its details below."""
    lit = [] if table.lit is None else [row for row in np.ravel(table.lit).tolist() if 0 <= row < len(table.rows)]
    chosen = int(lit[0]) if lit else -1
    explained = bool(lit) and table.details is not None and chosen < len(table.details)
    details = paragraphs(table.details[chosen] if explained else [], box.width, CELL)
    bottom = box.bottom - min(details.height, 0.55 * box.height) - 5 * explained

    near = range(max(chosen - MOST_LINES, 0), min(max(chosen, 0) + MOST_LINES, len(table.rows)))
    texts = [[str(cell) for cell in row] for row in [table.header, *(table.rows[row] for row in near)]]
    widths, size = _columns(texts, box.width)
    header = _cells(texts[0], widths, size, "bold")
    rows = {
        row: _cells(cells, widths, size, "bold" if row in lit else "plain")
        for row, cells in zip(near, texts[1:], strict=True)
    }
    shown = _in_view({row: _height(cells) for row, cells in rows.items()}, chosen, bottom - box.top - _height(header))
    with pen.within(box):
        top = _paint_row(pen, header, widths, box.left, box.top)
        for row in shown:
            strip = Box(box.left, top, box.width, _height(rows[row]))
            pen.block(strip, ACCENT, WASH * (row in lit))
            pen.block(strip._replace(width=3), ACCENT, explained and row == chosen)
            top = _paint_row(pen, rows[row], widths, box.left, top, () if table.tints is None else table.tints[row])
        pen.write(details, box.left, top + 5)


def _columns(texts: Sequence[Sequence[str]], room: float) -> tuple[Array, float]:
    """Each column's width, shared out as a browser does, and the size of type at which no word need break."""
    columns = [[row[j] for row in texts if j < len(row)] for j in range(max(1, *map(len, texts)))]
    words = [[word.strip() for cell in column for word in WORD.findall(cell)] for column in columns]
    least, most = (
        np.array([max((length(cell, CELL, "bold") for cell in column), default=0) + 2 * PADDING for column in parts])
        for parts in (words, columns)
    )
    if most.sum() <= room:
        return most * room / most.sum(), CELL
    if least.sum() < room:
        return least + (most - least) * (room - least.sum()) / (most - least).sum(), CELL
    scale = max(room / least.sum(), 0.6)
    return least * scale, CELL * scale


def _cells(texts: Sequence[str], widths: Array, size: float, face: str) -> list[Shape]:
    """The first is set left, and the others right."""
    cells = []
    for column, (words, width) in enumerate(zip(texts, widths, strict=False)):
        lines = wrapped(words, width - size, size, face)
        cells.append(stacked(line.moved(width - size / 2 - line.width if column else size / 2) for line in lines))
    return cells


def _height(cells: Sequence[Shape]) -> float:
    return max((cell.height for cell in cells), default=0) + 5


def _in_view(heights: dict[int, float], chosen: int, room: float) -> list[int]:
    rows = list(heights)
    while rows and rows[0] < chosen and sum(heights[row] for row in rows if row <= chosen) > room:
        del rows[0]
    return rows[: max(1, int(np.searchsorted(np.cumsum([heights[row] for row in rows]), room + 1)))]


def _paint_row(pen: Pen, cells: Sequence[Shape], widths: Array, left: float, top: float, tints: Any = ()) -> float:
    height, lefts = _height(cells), left + np.cumsum(widths) - widths
    for x, width, tint in zip(lefts, widths, tints, strict=False):
        pen.block(Box(x, top, width, height), ACCENT, 0.42 * tint if tint > 0 else 0)
    for x, cell in zip(lefts, cells, strict=False):
        pen.write(cell, x, top + height / 2, down=0.5)
    pen.block(Box(left, top + height - 1, widths.sum(), 1), FAINT)
    return top + height
