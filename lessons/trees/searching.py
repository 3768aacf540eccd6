"""The panels that show a node's search: its rows, the table of candidates, and the score of every threshold."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.base import Array
from algorithms.tree.steps import Candidates
from locales import say
from player import ACCENT, MUTED, Axis, Choose, Field, Layer, Line, Link, PerStep, Plot, Points, Segments, Table

from ..kit import num, shorten, span, steady_span
from .arithmetic import Arithmetic
from .naming import NamedTree, exact
from .recording import Run
from .regions import Partition

MOST_ROWS, MOST_COLUMNS = 25, 10
OF_A_SEARCH = ("candidates", "winner", "validate", "split", "leaf")
NOTHING = np.zeros(0)


@dataclass(frozen=True, eq=False)
class Searches:
    run: Run
    named: NamedTree
    sums: Arithmetic

    @cached_property
    def active(self) -> Array:
        """The steps that belong to a search that is shown."""
        return np.array([step.phase in OF_A_SEARCH and step.node in self.run.contests for step in self.run.steps])

    @cached_property
    def at(self) -> Array:
        """Each step's place among the searches. Between them, it is the root's."""
        place = {node: number for number, node in enumerate(self.run.contests)}
        return np.array([place.get(step.node, 0) for step in self.run.steps]) * self.active

    @cached_property
    def decided(self) -> Array:
        """The steps at which the winner is known."""
        return np.array([step.phase != "candidates" for step in self.run.steps])

    def _each(self, values: Sequence[Any], nothing: Any) -> PerStep:
        """The value for each step's search, or `nothing` if there never is one."""
        return PerStep(values or [nothing], self.at, tween=False)

    def table(self, **panel: Any) -> Table:
        sums, contests = self.sums, self.run.contests
        template = say("Candidates at {node}: {impurity}")
        impurities = {node: f"{sums.symbol}(D) = {sums.figure(self.named.tree.impurity[node])}" for node in contests}
        titles = [template.format(node=self.named.place(node, 1), impurity=text) for node, text in impurities.items()]
        rounding = say("Figures are rounded only for show, so a last digit may not add up.")
        notes = [
            say("The best {shown} of {count}.", shown=len(c.options), count=c.n_options)
            if len(c.options) < c.n_options
            else rounding
            for c in contests.values()
        ]
        winners = self._each([contest.winner for contest in contests.values()], 0)
        return Table(
            self._each(titles, say("Candidates")),
            sums.header(),
            self._each([[sums.cells(option) for option in c.options] for c in contests.values()], []),
            details=self._each(
                [[sums.in_full(node, option) for option in c.options] for node, c in contests.items()], []
            ),
            lit=PerStep([[winners[step]] * int(known) for step, known in enumerate(self.decided)]),
            note=self._each(notes, say("The root is a leaf, so nothing is searched.")),
            **panel,
        )

    def curve(self, feature: int | None, **panel: Any) -> Plot:
        """For one feature, or with None for each node's best numeric feature. CART's curve is the impurity left."""
        data, tree, sums, contests = self.named.data, self.named.tree, self.sums, self.run.contests
        by_gain = tree.multiway or bool(np.isnan(data.X).any())
        found = [c.curves.get(next(iter(c.curves), -1) if feature is None else feature) for c in contests.values()]

        def heights(node: int, each: Candidates) -> Array:
            return sums.unit * (each.gains if by_gain else np.maximum(tree.impurity[node] - each.gains, 0))

        xs = [each.thresholds if each else NOTHING for each in found]
        ys = [heights(node, each) if each else NOTHING for node, each in zip(contests, found, strict=True)]
        best = [slice(each.best, each.best + 1) if each else slice(0) for each in found]
        best_x, best_y = (self._each([v[b] for v, b in zip(values, best, strict=True)], NOTHING) for values in (xs, ys))
        labels = [
            [f"{exact(x[b][0], 4)}: {sums.figure(y[b][0] / sums.unit)}"] if len(x) else []
            for x, y, b in zip(xs, ys, best, strict=True)
        ]
        wins = [
            each is not None and c.options[c.winner].feature == each.feature
            for c, each in zip(contests.values(), found, strict=True)
        ]
        color = PerStep(np.where(np.array(wins or [False])[self.at] & self.decided, ACCENT, MUTED))
        name = say("gain") if by_gain else sums.after_name
        x, y = self._each(xs, NOTHING), self._each(ys, NOTHING)
        layers = [
            Line(x, y, color=color, width=1.5),
            Points(x, y, size=3, color=color, hover=[Field(say("threshold"), x), Field(name, y)]),
            Points(best_x, best_y, color=color, size=9),
        ]

        # One scale for all the features of a node lets the eye compare them.
        tops = [
            max([heights(node, each).max() for each in c.curves.values()], default=0) for node, c in contests.items()
        ]
        y_ranges = [(0, steady_span(0, top)[1]) for top in tops] or [(0, 1)]
        features = [each.feature if each else data.plotted[0] for each in found] if feature is None else [feature]
        titles, x_ranges = [shorten(data.features[f], 28) for f in features], [span(data.X[:, f]) for f in features]
        x_axis = (
            Axis(titles[0], x_ranges[0])
            if len(features) == 1
            else Axis(PerStep(titles, self.at), PerStep(x_ranges, self.at))
        )
        heads = [
            say("Best threshold {best}", best=label[0]) if label else say("No threshold to try") for label in labels
        ]
        return Plot(
            self._each(heads, say("Score by threshold")),
            x_axis,
            Axis(name, PerStep(y_ranges, self.at)),
            layers,
            gridlines=True,
            **panel,
        )

    def best_cuts(self, partition: Partition) -> Layer:
        """On the plane: each plotted feature's best threshold, and then the winner's alone."""
        ends, nothing = [], np.zeros((4, 0))
        for step in self.run.steps:
            contest = self.run.contests.get(step.node) if step.phase in ("candidates", "winner", "validate") else None
            if contest is None or not partition.drawn[step.node]:
                ends.append(nothing)
                continue
            options = contest.options if step.phase == "candidates" else [contest.options[contest.winner]]
            cuts = np.reshape([option[:2] for option in options if option.feature in partition.plane.axes], (-1, 2))
            ends.append(partition.cuts(np.full(len(cuts), step.node), *cuts.T))
        x0, y0, x1, y1 = (PerStep([end[i] for end in ends], tween=False) for i in range(4))
        return Segments(x0, y0, x1, y1, color=ACCENT, dash=True, width=PerStep(np.where(self.decided, 3.0, 1.5)))

    def rows(self, nodes: Sequence[int], followed: Sequence[int], **panel: Any) -> Table:
        """The training rows of each step's node."""
        named, data, distinct = self.named, self.named.data, list(dict.fromkeys(nodes))
        assert data.y is not None
        # A wide table shows the features that the tree asks about first.
        asked = dict.fromkeys([*named.tree.feature[~named.tree.is_leaf].tolist(), *range(data.X.shape[1])])
        columns, gaps = sorted(list(asked)[:MOST_COLUMNS]), bool(np.isnan(data.X).any())
        cells, titles, shown = [], [], []
        for node in distinct:
            here, fractions = self.run.training.rows(node)
            first = here.argsort()[:MOST_ROWS]
            rows = self.run.grown_on[here[first]]
            targets = [data.classes[y] if data.classes else num(y) for y in data.y[rows]]
            values = [[shorten(named.value(f, data.X[row, f]), 16) for f in columns] for row in rows]
            lines = zip(data.rows[rows], targets, fractions[first], values, strict=True)
            cells.append([[str(number), y, *[num(part, 3)] * gaps, *x] for number, y, part, x in lines])
            words = {"rows": len(here), "shown": len(rows)}
            titles.append(
                say("The node's rows: {rows}", **words)
                if len(rows) == len(here)
                else say("The first {shown} of the node's {rows} rows", **words)
            )
            shown.append(rows)
        at = [distinct.index(node) for node in nodes]
        leaves = [named.preorder[0][named.tree.apply(data.X[rows])] for rows in shown]
        header = [say("Row"), f"y: {data.target}", *[say("share")] * gaps, *(data.features[f] for f in columns)]
        return Table(
            PerStep(titles, at),
            [shorten(name, 14) for name in header],
            PerStep(cells, at),
            link=Link("node", PerStep(leaves, at)),
            lit=PerStep([np.flatnonzero(np.isin(data.rows[rows], followed)) for rows in shown], at),
            choose=Choose("row", followed, values=PerStep([data.rows[rows] for rows in shown], at)),
            **panel,
        )
