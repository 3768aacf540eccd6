"""Paints each kind of layer, as web/marks.js does. A layer comes held at its step."""

from collections import defaultdict
from typing import Any

import numpy as np
from matplotlib.path import Path

from ..layers import Array
from .axes import Frame
from .lettering import stacked, text
from .pen import Box, Pen, pieces
from .rasters import paint_heat, paint_regions

SMALLEST_TEXT = 8
BATCH = 250  # Like markers within this many are stamped together, so no class comes to lie wholly on top.


class Items:
    """A layer's properties as arrays with a value for each item. `showing` marks those seen at the step."""

    def __init__(self, layer: Any, step: int) -> None:
        self.layer = layer
        places = (getattr(layer, name, 0) for name in ("x", "y", "x0", "y0", "x1", "y1", "text"))
        self.count = min((np.shape(place)[0] for place in places if np.ndim(place)), default=1)
        until = np.inf if layer.until is None else self["until"]
        self.showing = (self["since"] <= step) & (step < until) & (self["opacity"] > 0)

    def __getitem__(self, name: str) -> Array:
        value = np.asarray(getattr(self.layer, name))
        return value[: self.count] if value.ndim else np.full(self.count, value)

    def rows(self, places: Array, *names: str) -> list[tuple[Any, ...]]:
        """For each item that shows and has a place: its place, then the named properties."""
        kept = self.showing & ~np.isnan(places).any(axis=1)
        return list(zip(places[kept].tolist(), *(self[name][kept].tolist() for name in names), strict=True))

    def spots(self, frame: Frame, *suffixes: str) -> Array:
        """Positions in pixels: of x and y, or with the suffixes "0" and "1" of x0, y0, x1 and y1."""
        pairs = [(frame.x(self[f"x{end}"]), frame.y(self[f"y{end}"])) for end in suffixes or [""]]
        return np.column_stack([column for pair in pairs for column in pair])


def paint_layer(pen: Pen, layer: Any, frame: Frame, step: int) -> None:
    items = Items(layer, step)
    if not items.showing.any():
        return
    kind = type(layer).__name__
    if kind in RASTERS:
        RASTERS[kind](pen, layer, frame)
    else:
        MARKS[kind](pen, items, frame)


def _points(pen: Pen, items: Items, frame: Frame) -> None:
    rows = items.rows(items.spots(frame), "color", "shape", "size", "hollow", "opacity")
    for start in range(0, len(rows), BATCH):
        alike = defaultdict(list)
        for spot, color, shape, size, hollow, opacity in rows[start : start + BATCH]:
            if size > 0:
                alike[color, shape, round(size * 4) / 4, hollow, opacity].append(spot)
        for (color, shape, size, hollow, opacity), spots in alike.items():
            pen.stamp(spots, color, shape, size, hollow, items.layer.outlined, opacity)


def _line(pen: Pen, items: Items, frame: Frame) -> None:
    line, spots = items.layer, items.spots(frame)
    dash = 5 * line.dash
    pen.stroke(_broken(spots), line.color, line.width, line.opacity * line.ahead, dash, rounded=True)
    spots = spots if line.count is None else spots[: max(int(line.count), 0)]
    pen.fill(_broken(spots), line.color, line.opacity * line.fill)
    pen.stroke(_broken(spots), line.color, line.width, line.opacity, dash, rounded=True)
    if line.count is not None and len(spots) and not np.isnan(spots[-1]).any():
        pen.fill(Path.circle(spots[-1], line.width + 2), line.color, line.opacity)


def _broken(spots: Array) -> Path:
    """A path that starts afresh after each NaN."""
    known = ~np.isnan(spots).any(axis=1)
    joined = np.append(False, known)[:-1]
    return Path(spots[known], np.where(joined, Path.LINETO, Path.MOVETO)[known])


def _segments(pen: Pen, items: Items, frame: Frame) -> None:
    alike = defaultdict(list)
    for (x0, y0, x1, y1), color, width, opacity in items.rows(
        items.spots(frame, "0", "1"), "color", "width", "opacity"
    ):
        start, end = complex(x0, y0), complex(x1, y1)
        if items.layer.arrow and width and start != end:
            back = (start - end) * min((6 + 2 * width) / abs(start - end), 1)
            head = end + back * np.array([0, np.exp(0.45j), np.exp(-0.45j), 0])
            pen.fill(Path(np.column_stack([head.real, head.imag]), closed=True), color, opacity)
            end += 0.8 * back
        alike[color, width, opacity].append((x0, y0, end.real, end.imag))
    for (color, width, opacity), lines in alike.items():
        pen.stroke(pieces(lines), color, width, opacity, 4 * items.layer.dash)


def _rects(pen: Pen, items: Items, frame: Frame) -> None:
    corners = pen.snapped(items.spots(frame, "0", "1"))
    edges = "color" if items.layer.edge is None else "edge"
    for (x0, y0, x1, y1), color, opacity, fill, width, edge in items.rows(
        corners, "color", "opacity", "fill", "width", edges
    ):
        outline = Box(x0, y0, x1 - x0, y1 - y0).path
        pen.fill(outline, color, opacity * fill)
        pen.stroke(outline, edge, width, opacity)


def _labels(pen: Pen, items: Items, frame: Frame) -> None:
    labels, spots = items.layer, items.spots(frame)
    across = {"left": 0, "center": 0.5, "right": 1}[labels.align]
    rooms = (
        np.full(items.count, np.inf) if labels.room is None else abs(frame.x(items["x"] + items["room"]) - spots[:, 0])
    )
    places = np.column_stack([spots + labels.shift, rooms])
    for (x, y, room), words, color, opacity in items.rows(places, "text", "color", "opacity"):
        if not words or room < SMALLEST_TEXT / 2:
            continue
        lines = [text(line, labels.size, "bold" if labels.bold else "plain", 1.2) for line in str(words).split("\n")]
        width = max(line.width for line in lines)
        scale = room / width if width > room else 1
        if labels.room is None or scale * labels.size >= SMALLEST_TEXT:
            block = stacked(line.moved((width - line.width) * across) for line in lines).scaled(scale, scale)
            pen.write(block, x, y, color, across, 0.5, alpha=opacity, halo=labels.halo)


MARKS = {"Points": _points, "Line": _line, "Segments": _segments, "Rects": _rects, "Labels": _labels}
RASTERS = {"Regions": paint_regions, "Heat": paint_heat}
