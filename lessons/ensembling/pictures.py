"""Members on the plane: their surfaces, their leaves, and small tiles of them in a row."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.base import Array
from algorithms.tree import Tree
from player import ACCENT, MUTED, Axis, Labels, Layer, Line, PerStep, Plot, Prop, Rects

from ..kit import Plane
from ..trees.naming import NamedTree
from ..trees.regions import Partition
from .timeline import Timeline, shown_when

TILE = 0.8  # of a slot's width: the rest is room for a sign


class Surfaces:
    """Models on the plane, gathered one at a time and kept as compactly as they are drawn."""

    def __init__(self, plane: Plane, classes: Array | None) -> None:
        self._plane, self._classes = plane, classes
        self._parts: list[Layer] = []

    def add(self, outputs: Array) -> None:
        """(cells, classes) shares, or (cells, 1) numbers."""
        if self._classes is None:
            self._parts.append(self._plane.surface([outputs[:, 0]]))
        else:
            scores = outputs[:, 1] - outputs[:, 0] if outputs.shape[1] == 2 else outputs
            self._parts.append(self._plane.regions([scores], classes=self._classes))

    @cached_property
    def _stacked(self) -> dict[str, Array]:
        names = [name for name, value in vars(self._parts[0]).items() if isinstance(value, PerStep)]
        return {name: np.concatenate([getattr(part, name).values for part in self._parts]) for name in names}

    def layer(self, at: Any, **style: Any) -> Layer:
        """At each step, the surface of that number. One number stands for all steps."""
        values: Any = {name: PerStep(all_, at) if np.ndim(at) else all_[at] for name, all_ in self._stacked.items()}
        return replace(self._parts[0], **values | style)


def leaves_on(plane: Plane) -> Callable[[Tree], Array]:
    """A function that gives a tree's leaf at each of `plane.cells`."""
    if plane.axes == [0, 1] and not plane.is_slice:
        xs, ys = plane.grid.xs, plane.grid.ys
        return lambda tree: tree.leaf_grid(xs, ys).ravel()
    cells = np.ascontiguousarray(plane.cells)
    return lambda tree: tree.apply(cells)


def leaf_boxes(plane: Plane, tree: Tree) -> tuple[Array, Array]:
    """The leaves that the plane cuts through, and their (x0, y0, x1, y1) as four rows."""
    partition = Partition(NamedTree(tree, plane.data), plane)
    leaves = np.flatnonzero(tree.is_leaf & partition.drawn)
    view = np.transpose([plane.grid.x, plane.grid.y] * 2)
    return leaves, partition.corners[leaves].clip(*view).T


def tile(plane: Plane, layer: Layer, slot: int, since: Prop = 0) -> list[Layer]:
    """A surface, narrowed into a framed slot of a plot whose x axis counts slots and whose y axis is the plane's."""
    left, right = slot - TILE / 2, slot + TILE / 2
    low, high = plane.grid.y
    look: dict[str, Any] = {"width": 1.2, "since": since}
    if isinstance(layer, Line):
        look |= {"x": np.linspace(left, right, plane.grid.columns)}
    elif plane.flat:  # A raster reaches half a cell past its grid, so its two rows are drawn in, and have no border.
        inset = (high - low) / 4
        look |= {"grid": replace(plane.grid, x=(left, right), y=(low + inset, high - inset)), "width": 0}
    else:
        look |= {"grid": replace(plane.grid, x=(left, right))}
    return [replace(layer, **look), Rects(left, low, right, high, fill=0, width=1, color=MUTED)]


def tile_x(plane: Plane, slot: int) -> Array:
    """Where the drawn rows lie in a tile."""
    return np.interp(plane.x, plane.grid.x, (slot - TILE / 2, slot + TILE / 2))


def member_strip(
    title: str,
    plane: Plane,
    members: Surfaces,
    total: Surfaces,
    timeline: Timeline,
    labels: Sequence[str],
    total_label: str,
    slots: int = 3,
    **panel: Any,
) -> Plot:
    """The newest members side by side, and what all so far add up to. There is a label for each that joins."""
    slots, done = min(slots, len(labels)), np.minimum(timeline.done, len(labels))
    skips = np.diff(timeline.numbers) > 1  # whether members that are not shown come just before each one
    first = np.maximum(done - slots, 0)
    low, high = plane.grid.y
    middle, below = low / 2 + high / 2, low - (high - low) * 0.13
    layers: list[Layer] = [Labels(-0.55, middle, "⋯+", since=shown_when(first > 0))]
    look = {"color": ACCENT} if plane.flat and not plane.data.classes else {}  # a curve, as in the main plot
    for slot in range(slots):
        since = int(np.searchsorted(done, slot, side="right"))
        layers += tile(plane, members.layer(first + slot, **look), slot, since)
        layers.append(Labels(slot, below, PerStep(labels, first + slot), size=11, since=since, room=1.0))
        layers += [Labels(slot - 0.5, middle, PerStep(["+", "⋯"], skips[first + slot] * 1))] * bool(slot)
    since = int(np.searchsorted(done, 0, side="right"))
    layers += tile(plane, total.layer(np.maximum(done - 1, 0)), slots, since)
    layers += [Labels([slots - 0.5, slots], [middle, below], ["→", total_label], bold=True)]
    x_axis = Axis("", (-0.72, slots + 0.45), hidden=True)
    y_axis = Axis("", (low - (high - low) * 0.26, high + (high - low) * 0.02), hidden=True)
    return Plot(title, x_axis, y_axis, layers, **panel)
