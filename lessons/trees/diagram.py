"""A tree as boxes and branches, in a square from 0 to 1 with the root on top."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.base import Array
from locales import say
from player import ACCENT, GOOD, MUTED, PAPER, Axis, Choose, Field, Labels, Layer, PerStep, Plot, Prop, Rects, Segments

from ..kit import shorten
from .naming import NamedTree

HIDDEN, LEAF, SPLIT = range(3)
MOST_BOXES = 260  # Deeper nodes start folded.


@dataclass(frozen=True, eq=False)
class Growth:
    """A tree that changes: each node is HIDDEN, LEAF or SPLIT in each of some `stages`, and `at` is each step's."""

    stages: Array  # (stages, nodes)
    at: Array

    def showing(self, stages: Array, *states: int) -> PerStep:
        """An opacity for some columns of the stages: 1 while a node is in one of these states."""
        return PerStep(np.isin(stages, states).view(np.uint8), self.at, tween=False)

    def eras(self, depth: Array) -> list["Growth"]:
        """The stages in groups of like depth, each with the others hidden, so that a small tree can be drawn large."""
        deepest = np.where(self.stages == HIDDEN, 0, depth).max(axis=1)
        if deepest.max() < 6:
            return [self]
        era = np.digitize(deepest, [4, 6, 9])
        if (self.stages[-1] == HIDDEN).any():  # the pruned tree
            era[-1] = -1
        return [Growth(self.stages * (era == each)[:, None], self.at) for each in np.unique(era)]


class Diagram:
    """A box for each node and each empty branch. A node in `toggled` is folded, or opened if it starts folded."""

    def __init__(self, named: NamedTree, growth: Growth, toggled: Collection[int]) -> None:
        self.named, self.growth, self.toggled, tree = named, growth, toggled, named.tree
        ever_split = (growth.stages == SPLIT).any(axis=0)
        # Each box is (node, the box above, branch, whether empty). An empty branch stands for its parent's node.
        boxes: list[tuple[int, int, float, bool]] = [(0, 0, 0, False)]
        children: list[range] = []
        for box, (node, _, _, empty) in enumerate(boxes):
            start = len(boxes)
            if ever_split[node] and not empty and (node < MOST_BOXES // 2 or start < MOST_BOXES) != (node in toggled):
                branches = named.branches(node)[: 4 * MOST_BOXES]
                boxes += [(child or node, box, branch, child is None) for branch, child in branches]
            children.append(range(start, len(boxes)))
        self.node, self.above, self.branch, self.empty = map(np.array, zip(*boxes, strict=True))
        self.opened = np.array([len(below) > 0 for below in children])
        self.folded = ever_split[self.node] & ~self.opened & ~self.empty
        self.box_of = {node: box for box, (node, _, _, empty) in enumerate(boxes) if not empty}

        depth = tree.depth[self.node] + self.empty
        self.levels = max(int(depth.max()) + 1, 3)
        self.x, self.y = _across(children), (depth + 0.4) / (self.levels - 0.2)
        # Text hides when its box is too narrow, so narrow boxes also keep a deep tree's lines of text apart.
        self.room = np.minimum(_elbow_room(self.x, depth), min(0.36, 2.6 / self.levels))
        self.half_height = min(0.3 / self.levels, 0.052)

    def layers(self) -> list[Layer]:
        named, node, below = self.named, self.node, np.arange(1, len(self.node))
        there, as_leaf, as_split = self._showing(LEAF, SPLIT), self._showing(LEAF), self._showing(SPLIT)
        corners = self.corners(np.arange(len(node)))
        style: dict[str, Any] = {"size": 12 if self.levels < 7 else 10, "halo": False, "room": 0.88 * self.room}
        return [
            self.edges(below, color=MUTED, link=named.link(node[below])),
            Rects(*corners, color=PAPER, opacity=there),
            Rects(
                *corners,
                color=named.colors[node],
                fill=np.where(self.empty, 0, named.fills[node]),
                width=np.where(self.empty, 0.5, 1.2),
                opacity=there,
                hover=self._hover(),
                link=named.link(node),
            ),
            Labels(self.x, self.y, [self._leaf_text(box) for box in range(len(node))], opacity=as_leaf, **style),
            Labels(self.x, self.y, [self._split_text(box) for box in range(len(node))], opacity=as_split, **style),
            Labels(
                self.x,
                self.y - self.half_height,
                [self._branch_text(box) for box in range(len(node))],
                size=11,
                shift=(0, -8),
                color=MUTED,
                room=self.room,
                opacity=there,
            ),
        ]

    def handles(self, setting: str) -> Rects:
        """Unseen boxes over the splits, on which a click folds or opens."""
        boxes = np.flatnonzero(self.opened | self.folded)
        choose = Choose(setting, tuple(self.toggled), keep=1000, values=self.node[boxes])
        return Rects(*self.corners(boxes), fill=0, opacity=self._showing(SPLIT, boxes=boxes), choose=choose)

    def corners(self, boxes: Array) -> tuple[Array, ...]:
        x, y, half_width = self.x[boxes], self.y[boxes], 0.47 * self.room[boxes]
        return x - half_width, y - self.half_height, x + half_width, y + self.half_height

    def edges(self, boxes: Array, **style: Any) -> Segments:
        above = self.above[boxes]
        ends = self.x[above], self.y[above] + self.half_height, self.x[boxes], self.y[boxes] - self.half_height
        return Segments(*ends, opacity=self._showing(LEAF, SPLIT, boxes=boxes), **style)

    def outline(self, nodes: Sequence[int | None]) -> Rects:
        """Around each step's node, or the folded box that holds it."""
        corners = self.corners(np.array([self._nearest_box(node or 0) for node in nodes]))
        opacity = PerStep(np.array([node is not None for node in nodes]), tween=False)
        x0, y0, x1, y1 = (PerStep(corner, tween=False) for corner in corners)
        return Rects(x0, y0, x1, y1, color=ACCENT, fill=0, width=3, opacity=opacity)

    def trail(self, nodes: Sequence[int]) -> Segments:
        """The branches that lead to these nodes, stressed."""
        boxes = [self.box_of[node] for node in nodes if node and node in self.box_of]
        return self.edges(np.array(boxes, dtype=int), color=GOOD, width=4)

    def _nearest_box(self, node: int) -> int:
        while node not in self.box_of:
            node = self.named.tree.parent[node]
        return self.box_of[node]

    def _showing(self, *states: int, boxes: Array | slice = slice(None)) -> Prop:
        """An empty branch is a leaf for as long as its parent is split."""
        node, empty = self.node[boxes], self.empty[boxes]
        stages = self.growth.stages[:, node]
        stages = np.where(empty, np.where(stages == SPLIT, LEAF, HIDDEN), stages)
        return self.growth.showing(stages, *states)

    def _two_lines(self, first: str, second: str) -> str:
        return f"{first}\n{second}" if self.levels < 9 else first

    def _leaf_text(self, box: int) -> str:
        counts = say("no rows") if self.empty[box] else self.named.counts(self.node[box]).replace(" : ", ":")
        return self._two_lines(shorten(self.named.answer(self.node[box]), 14), counts)

    def _split_text(self, box: int) -> str:
        named, node = self.named, self.node[box]
        if named.tree.is_leaf[node]:
            return ""
        if self.folded[box]:
            first, last = named.preorder
            return self._two_lines(f"+{last[node] - first[node]}", say("folded"))
        feature = named.tree.feature[node]
        question = named.question(feature, named.tree.threshold[node], 18)
        name = shorten(named.data.features[feature], 18)
        if len(question) > 13 and question != name and self.levels < 9:
            return self._two_lines(name, question[len(name) + 1 :])
        return self._two_lines(question, named.counts(node))

    def _branch_text(self, box: int) -> str:
        feature = self.named.tree.feature[self.node[self.above[box]]]
        if not box:
            return ""
        if self.named.fans_out(feature):
            return shorten(self.named.value(feature, self.branch[box]), 16)
        return (say("true"), say("false"))[int(self.branch[box])] if box < 15 and self.levels < 9 else ""

    def _hover(self) -> list[Field]:
        named, tree = self.named, self.named.tree
        above = self.node[self.above]
        reached = [
            named.condition(tree.feature[n], tree.threshold[n], b, digits=6)
            for n, b in zip(above[1:], self.branch[1:], strict=True)
        ]
        card = [
            Field(say("Branch"), [say("the root"), *reached]),
            Field(say("rows"), np.where(self.empty, 0, tree.n_samples[self.node])),
            Field(say("predicted"), [named.answer(node) for node in self.node]),
        ]
        if named.classes is not None:
            card.append(Field("P(Y|X)", [named.chances(tree.value[node]) for node in self.node]))
        return card


def _across(children: list[range]) -> Array:
    """Leaves are evenly spaced, and a parent stands midway between its outer children."""
    x, waiting, n_leaves = np.zeros(len(children)), [0], 0
    while waiting:
        box = waiting.pop()
        waiting += reversed(children[box])
        x[box] = n_leaves + 0.5
        n_leaves += not children[box]
    for box in reversed(range(len(children))):
        if below := children[box]:
            x[box] = (x[below[0]] + x[below[-1]]) / 2
    return x / n_leaves


def _elbow_room(x: Array, depth: Array) -> Array:
    """How wide each box may be before it meets a neighbour or the edge. Boxes come level by level, left to right."""
    gaps = np.where(np.diff(depth) == 0, np.diff(x), np.inf)
    return np.min([np.append(gaps, np.inf), np.append(np.inf, gaps), 2 * x, 2 - 2 * x], axis=0)


def diagram_plot(title: str | PerStep, layers: Sequence[Layer], **panel: Any) -> Plot:
    return Plot(title, Axis("", (-0.01, 1.01), hidden=True), Axis("", (1, 0), hidden=True), layers, **panel)
