"""A tree on the plane: a rectangle for each leaf and a line for each split, exactly where they are."""

from typing import Any

import numpy as np

from algorithms.base import Array
from locales import say
from player import ACCENT, INK, PAPER, Field, Layer, Line, PerStep, Rects, Segments

from ..kit import Plane, far_span
from ..kit.labels import predicted_field
from .diagram import LEAF, SPLIT, Growth
from .naming import NamedTree


class Partition:
    """For a tree on numbers. On a slice, only the nodes that the slice passes through are `drawn`."""

    def __init__(self, named: NamedTree, plane: Plane) -> None:
        self.named, self.plane = named, plane
        lower, upper = named.tree.boxes()
        held = np.setdiff1d(np.arange(lower.shape[1]), plane.axes)
        middle = plane.lift([[0, 0]])[0, held]
        self.drawn = ((lower[:, held] < middle) & (middle <= upper[:, held])).all(axis=1)
        # The outer rectangles reach well past the axes, so that zooming out shows the tree going on for ever.
        reach = np.array([far_span(ends) for ends in (plane.grid.x, plane.grid.y)]).T
        self.corners = np.tile(reach.ravel(), (len(lower), 1))  # x0, y0, x1, y1
        for axis, feature in enumerate(plane.axes):
            self.corners[:, [axis, axis + 2]] = np.clip([lower[:, feature], upper[:, feature]], *reach[:, axis]).T

    def rectangles(self, growth: Growth, **style: Any) -> Rects:
        named, (nodes, opacity) = self.named, self._ever(growth, LEAF)
        hover = [
            predicted_field(named.data, named.predicted[nodes]),
            Field(say("rows"), named.tree.n_samples[nodes]),
        ]
        look: dict[str, Any] = {"color": named.colors[nodes], "fill": named.fills[nodes]} | style
        return Rects(*self.corners[nodes].T, opacity=opacity, hover=hover, link=named.link(nodes), **look)

    def lines(self, growth: Growth, **style: Any) -> Segments:
        """Thicker near the root."""
        tree = self.named.tree
        nodes, opacity = self._ever(growth, SPLIT, among=np.isin(tree.feature, self.plane.axes))
        look: dict[str, Any] = {"color": INK, "width": np.maximum(2.2 - 0.45 * tree.depth[nodes], 0.6)} | style
        return Segments(*self.cuts(nodes, tree.feature[nodes], tree.threshold[nodes]), opacity=opacity, **look)

    def cuts(self, nodes: Array, features: Array, thresholds: Array) -> Array:
        """(x0, y0, x1, y1) of the lines that cut these nodes, each on a plotted feature."""
        upright = features == self.plane.axes[0]
        return np.where([upright, ~upright] * 2, thresholds, self.corners[nodes].T)

    def staircase(self, growth: Growth, name: str) -> Line:
        """A tree of numbers over one feature."""
        from_left = self.named.preorder[0].argsort()
        treads = [from_left[(leaves & self.drawn)[from_left]] for leaves in growth.stages == LEAF]
        x = PerStep([self.corners[nodes][:, ::2].ravel() for nodes in treads], growth.at, tween=False)
        y = PerStep([self.named.tree.value[nodes].repeat(2) for nodes in treads], growth.at, tween=False)
        return Line(x, y, name=name, color=1, width=3)

    def spotlight(self, nodes: list[int | None]) -> list[Layer]:
        """An outline around each step's node, and a veil over the rest: far cheaper to paint than fading each row."""
        shown = PerStep(np.array([node is not None and self.drawn[node] for node in nodes]), tween=False)
        x0, y0, x1, y1 = self.corners[[node or 0 for node in nodes]].T
        left, bottom, right, top = np.repeat(self.corners[:1], len(nodes), axis=0).T
        around = [left, x1, x0, x0], [bottom, bottom, bottom, y1], [x0, right, x1, x1], [top, top, y0, top]
        veil = [PerStep(np.transpose(sides), tween=False) for sides in around]
        outline = [PerStep(side, tween=False) for side in (x0, y0, x1, y1)]
        layers: list[Layer] = [Rects(*veil, color=PAPER, fill=0.5, opacity=shown)] * (not self.plane.is_slice)
        return [*layers, Rects(*outline, color=ACCENT, fill=0, width=3, opacity=shown)]

    def _ever(self, growth: Growth, state: int, among: Array | bool = True) -> tuple[Array, PerStep]:
        """The drawn nodes that are in this state at some step, and an opacity that shows each while it is."""
        nodes = np.flatnonzero(self.drawn & among & (growth.stages == state).any(axis=0))
        return nodes, growth.showing(growth.stages[:, nodes], state)
