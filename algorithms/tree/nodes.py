"""A grown tree as arrays, and the way rows travel down it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..base import Array, Snapshot


class Stop(IntEnum):
    """Why a node is a leaf."""

    NONE = 0  # it is split
    PURE = 1
    NO_FEATURES = 2  # its rows agree on every feature
    MIN_GAIN = 3
    MAX_DEPTH = 4
    MIN_SAMPLES_SPLIT = 5
    MIN_SAMPLES_LEAF = 6
    CUT = 7  # pruned, or not yet split


class Visits(NamedTuple):
    """Rows at nodes. A row with a gap is shared among the branches, so only a fraction of it may be there."""

    row: Array
    node: Array
    fraction: Array

    def where(self, chosen: Array) -> "Visits":
        return Visits(self.row[chosen], self.node[chosen], self.fraction[chosen])


@dataclass(frozen=True, eq=False)
class Tree(Snapshot):
    """Nodes are numbered level by level from the root, 0, so siblings are neighbours and come after their parent.

    A binary test sends x ≤ threshold, or x = category, to branch 0 and the rest to branch 1. With `multiway`, a
    category is its own branch, and a row whose category has no branch stays at the node and gets its prediction.
    """

    categorical: Array  # (features,)
    multiway: bool
    # The rest have an item per node.
    parent: Array  # −1 at the root
    branch: Array  # the answer to the parent's test that leads here
    depth: Array
    n_samples: Array
    weight: Array
    value: Array  # (nodes, classes) of P(class | node), or (nodes,) of predictions
    impurity: Array
    stop: Array
    feature: Array  # −1 at a leaf
    threshold: Array
    gain: Array

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def is_leaf(self) -> Array:
        return self.feature < 0

    @cached_property
    def _first_child(self) -> Array:
        return self.parent.searchsorted(np.arange(len(self) + 1))

    @cached_property
    def _branch_keys(self) -> Array:
        return branch_keys(self.parent, self.branch)

    def children(self, node: int) -> range:
        return range(self._first_child.item(node), self._first_child.item(node + 1))

    def apply(self, X: Array) -> Array:
        """The node where each row ends. X has no gaps."""
        end = np.zeros(len(X), dtype=np.intp)
        if np.count_nonzero(self.categorical):
            for visits in self.descend(X):
                end[visits.row] = visits.node
            return end
        if len(self) == 1:
            return end
        # With thresholds alone a leaf can lead to itself, so rows that have arrived are only set aside now and then.
        leaves, left, threshold = self.is_leaf.nonzero()[0], self._first_child.copy(), self.threshold.copy()
        left[leaves], threshold[leaves] = leaves, np.inf
        cells, row, row_start = X.ravel(), np.arange(len(X)), np.arange(0, X.size, X.shape[1])
        node = (X[:, self.feature[0]] > threshold[0]) + 1
        for depth in range(2, self.depth[-1] + 1):
            node = left.take(node) + (cells.take(row_start + self.feature.take(node)) > threshold.take(node))
            if depth % 4 == 0:
                end[row] = node
                moving = (self.feature[node] >= 0).nonzero()[0]
                row, row_start, node = row[moving], row_start[moving], node[moving]
        end[row] = node
        return end

    def predict(self, X: Array) -> Array:
        """The value of each row's leaf. A row with gaps gets the blend of the leaves that its fractions reach."""
        if not np.isnan(X).any():
            return self.value.take(self.apply(X), axis=0)
        change = self.value - self.value[self.parent]
        change[0] = self.value[0]
        blend = np.zeros((len(X), *self.value.shape[1:]))
        for row, node, fraction in self.descend(X):
            np.add.at(blend, row, (change[node].T * fraction).T)
        return blend.clip(self.value.min(), self.value.max())

    def descend(self, X: Array) -> Iterator[Visits]:
        """Where the rows of X are at each depth."""
        visits = Visits(np.arange(len(X)), np.zeros(len(X), dtype=np.intp), np.ones(len(X)))
        while len(visits.row):
            yield visits
            visits = self.step_down(X, visits)

    def step_down(self, X: Array, visits: Visits) -> Visits:
        """Where the rows that are not yet at a leaf go next."""
        row, node, fraction = visits.where(~self.is_leaf[visits.node])
        x, categorical = X[row, self.feature[node]], self.categorical[self.feature[node]]
        gap = np.isnan(x)
        wanted = branch_keys(node, answer(x, self.threshold[node], categorical, self.multiway))
        child = self._branch_keys.searchsorted(wanted).clip(max=len(self) - 1)
        known = Visits(row, child, fraction).where((self._branch_keys[child] == wanted) & ~gap)
        shared, to = every_branch(node[gap], self.parent)
        parts = Visits(row[gap][shared], to, fraction[gap][shared] * self.weight[to] / self.weight[self.parent[to]])
        return Visits(*map(np.concatenate, zip(known, parts, strict=True)))

    def levels(self) -> list[slice]:
        """The nodes of each depth below the root."""
        starts = self.depth.searchsorted(np.arange(1, self.depth[-1] + 2)).tolist()
        return list(map(slice, starts, starts[1:]))

    def boxes(self) -> tuple[Array, Array]:
        """(nodes, features) bounds: a node holds the points with lower < x ≤ upper. Categories bound nothing."""
        lower, upper = self._bounds(self.threshold, np.inf)
        lower[:, self.categorical], upper[:, self.categorical] = -np.inf, np.inf
        return lower, upper

    def _bounds(self, cuts: Array, far: float) -> tuple[Array, Array]:
        """`boxes`, if each node's test cuts at `cuts`, and a side that no test bounds is at ± `far`."""
        # Start from each node's own test. With lower bounds negated, each bound is the least on the way to the root.
        above, goes_right = np.maximum(self.parent, 0), self.branch[1:] == 1
        bounds = np.full((len(self), 2, len(self.categorical)), far, dtype=cuts.dtype)
        sides = np.arange(2, 2 * len(self), 2) + goes_right
        feature, cut = self.feature.take(above[1:]), cuts.take(above[1:])
        bounds.ravel()[sides * len(self.categorical) + feature] = cut * (1 - 2 * goes_right.view(np.int8))
        for _ in range(int(self.depth[-1] - 1).bit_length()):  # each pass reaches twice as far up
            np.minimum(bounds, bounds.take(above, axis=0), out=bounds)
            above = above.take(above)
        return -bounds[:, 1], bounds[:, 0]

    def leaf_grid(self, xs: Array, ys: Array) -> Array:
        """(len(ys), len(xs)): the leaf at each point of an ascending grid, for one or two numeric features."""
        return self._paint_blocks(xs, ys) if len(self) < 150 else self._sum_corners(xs, ys)

    def _sum_corners(self, xs: Array, ys: Array) -> Array:
        """All leaves at once: mark each box's corners with ± its number, and running sums fill it in."""
        cuts = np.zeros(len(self), dtype=np.int32)
        for feature, axis in enumerate((xs, ys)):
            nodes = (self.feature == feature).nonzero()[0]
            cuts[nodes] = axis.searchsorted(self.threshold[nodes], "right")
        leaves = self.is_leaf.nonzero()[0]
        lower, upper = self._bounds(cuts, len(xs) + len(ys))
        x, y = np.array([[[0], [len(xs)]], [[0], [len(ys)]]]).repeat(len(leaves), axis=2)
        for feature, sides in enumerate((x, y)[: len(self.categorical)]):
            np.maximum(sides[0], lower[:, feature][leaves], out=sides[0])
            np.minimum(sides[1], upper[:, feature][leaves], out=sides[1])
        marks = np.zeros((len(ys) + 1, len(xs) + 1), dtype=np.intp)
        corners, signs = y[:, None] * marks.shape[1] + x, np.array([[1, -1], [-1, 1]])
        np.add.at(marks.ravel(), corners.ravel(), (signs[..., None] * leaves).ravel())
        return marks.cumsum(axis=0).cumsum(axis=1)[:-1, :-1]

    def _paint_blocks(self, xs: Array, ys: Array) -> Array:
        features, children = self.feature.tolist(), self._first_child.tolist()
        cuts = xs.searchsorted(self.threshold, "right").tolist(), ys.searchsorted(self.threshold, "right").tolist()
        grid = np.empty((len(ys), len(xs)), dtype=np.intp)
        blocks = [(0, 0, len(xs), 0, len(ys))]
        for node, x0, x1, y0, y1 in blocks:
            feature, left = features[node], children[node]
            if feature < 0:
                grid[y0:y1, x0:x1] = node
            elif feature == 0:
                blocks += (left, x0, cuts[0][node], y0, y1), (left + 1, cuts[0][node], x1, y0, y1)
            else:
                blocks += (left, x0, x1, y0, cuts[1][node]), (left + 1, x0, x1, cuts[1][node], y1)
        return grid

    def gains(self) -> Array:
        """The weighted impurity that the splits on each feature remove."""
        return np.bincount(self.feature + 1, self.weight * self.gain, len(self.categorical) + 1)[1:]  # 0 has the leaves

    def importances(self) -> Array:
        """Each feature's share of the `gains`. All 0 if there are none."""
        removed = self.gains()
        return removed / (removed.sum() or 1)

    def cut(self, nodes: Array) -> Self:
        """The tree with these nodes made leaves. What hung below them goes, and the rest is numbered afresh."""
        cut = np.zeros(len(self), dtype=bool)
        cut[nodes] = ~self.is_leaf[nodes]
        if not cut.any():
            return self
        kept = np.ones(len(self), dtype=bool)
        for level in self.levels():
            kept[level] = kept[self.parent[level]] & ~cut[self.parent[level]]
        marked = replace(self, feature=np.where(cut, -1, self.feature), stop=np.where(cut, Stop.CUT, self.stop))
        return marked.subset(kept.nonzero()[0])

    def subset(self, nodes: Array) -> Self:
        """The tree that these nodes (ascending) form."""
        fields = {name: getattr(self, name).take(nodes, axis=0) for name in NODE_FIELDS}
        number = np.empty(len(self), dtype=np.intp)
        number[nodes] = np.arange(len(nodes))
        fields["parent"] = number[fields["parent"]]
        fields["parent"][0] = -1
        return type(self)(self.categorical, self.multiway, **fields)


NODE_FIELDS = tuple(Tree.__dataclass_fields__)[2:]


def answer(x: Array, threshold: Array, categorical: Array, multiway: bool) -> Array:
    """The branch that each value takes."""
    return np.where(categorical, x if multiway else x != threshold, x > threshold)


def branch_keys(node: Array, branch: Array) -> Array:
    """(node, branch) pairs as complex numbers, which NumPy sorts and searches by node and then by branch."""
    return node + 1j * branch


def every_branch(nodes: Array, parent: Array) -> tuple[Array, Array]:
    """Pair each position in `nodes` with each child of the node there, given the ascending parents of all children."""
    first = parent.searchsorted(nodes)
    counts = parent.searchsorted(nodes, "right") - first
    position = np.arange(len(nodes)).repeat(counts)
    return position, np.arange(len(position)) + (first - counts.cumsum() + counts)[position]
