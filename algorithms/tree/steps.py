"""The steps of a tree's run, and what a watcher can ask about each node. Nothing is worked out until asked for."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from ..base import Array, Model, Snapshot, Step
from .criteria import Summary
from .nodes import Tree, Visits, answer
from .pruning import Link, Verdict
from .rows import Level
from .search import TIE, Search

Phase = Literal["node", "candidates", "winner", "validate", "split", "leaf", "prune", "link", "done"]


class Candidates(NamedTuple):
    """Every allowed split of one node on one feature. A branch per category is a single candidate."""

    feature: int
    thresholds: Array  # or the categories that go left
    gains: Array
    split_info: Array | None  # for C4.5
    best: int


@dataclass(frozen=True, eq=False)
class Training(Snapshot):
    """A grown tree with what it grew from."""

    tree: Tree
    search: Search
    y: Array
    weights: Array
    _known: dict[int, Visits] = field(default_factory=dict, init=False, repr=False)

    def rows(self, node: int) -> tuple[Array, Array]:
        """The training rows in a node, and how much of each."""
        if not self._known:
            used = np.flatnonzero(self.weights)
            self._known[0] = Visits(used, np.zeros_like(used), np.ones(len(used)))
        way_up = [node]
        while way_up[-1] not in self._known:
            way_up.append(self.tree.parent[way_up[-1]])
        for above, below in pairwise(reversed(way_up)):
            visits = self.tree.step_down(self.search.columns.values.T, self._known[above])
            self._known[below] = visits.where(visits.node == below)
        return self._known[node].row, self._known[node].fraction

    def branches(self, node: int, feature: int, threshold: float) -> tuple[Array, Summary]:
        """The branches that a candidate would make, and a summary of the rows that are known to take each."""
        level, columns = self._level(node), self.search.columns
        x = columns.values[feature, level.row]
        known = np.flatnonzero(~np.isnan(x))
        taken = answer(x[known], np.array(threshold), columns.categorical[feature], self.search.multiway)
        branches, child, counts = np.unique(taken, return_inverse=True, return_counts=True)
        return branches, self.search.criterion.summarise(level.take(known, child, counts))

    def _level(self, node: int) -> Level:
        row, fraction = self.rows(node)
        return Level(np.array([len(row)]), np.zeros_like(row), row, self.y[row], self.weights[row] * fraction, fraction)

    def candidates(self, node: int) -> list[Candidates]:
        """What the search finds in a node, for each feature that can split it (whether or not it was drawn)."""
        search, level = self.search, self._level(node)
        statistics = search.criterion.statistics(level, search.criterion.summarise(level))
        tie, found = TIE * self.tree.impurity[node], []
        for feature, categorical in enumerate(search.columns.categorical):
            cuts = search.cuts(level, statistics, np.array([[feature]]))
            allowed = np.flatnonzero(cuts.cost < np.inf)[: 1 if categorical and search.multiway else None]
            if len(allowed):
                gains = cuts.uncut[0, 0] - cuts.cost[0, allowed]
                gains[gains < tie] = 0
                thresholds = search.thresholds(level, np.array(feature), cuts.order, allowed)
                split_info = None if cuts.split_info is None else cuts.split_info[0, allowed]
                found.append(
                    Candidates(feature, thresholds, gains, split_info, int(np.argmax(gains >= gains.max() - tie)))
                )
        return found


@dataclass(frozen=True, kw_only=True, eq=False)
class TreeStep(Step[Model]):
    """A node is looked at ("node"), searched ("candidates", "winner") and then "split", or it becomes a "leaf".

    Pre-pruning adds "validate" before a split, reduced-error pruning ends with a "prune" for each split, and
    cost-complexity pruning with a "link" for each cut. The last step is "done". `node` is a node of `training.tree`.
    """

    phase: Phase
    node: int
    training: Training
    verdict: Verdict | None = None
    link: Link | None = None
