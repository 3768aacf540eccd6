"""Growing trees: split every node of a level on its best feature, until each has a reason to stop."""

from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ..base import Array
from .criteria import Summary
from .nodes import Stop, Tree, answer, branch_keys, every_branch
from .rows import ROUNDING, Columns, Level
from .search import Search, Splits


@dataclass(frozen=True, kw_only=True)
class Limits:
    max_depth: int | None = None
    min_samples_split: int = 2
    min_gain: float = 0.0  # on the winner's score at its node: the books' ε
    min_impurity_decrease: float = 0.0  # on its gain times the node's share of all weight: scikit-learn's
    max_features: int | None = None  # how many features each node draws


class Record(NamedTuple):
    """What happened at one depth: `stop` has an item per node, and `splits` one for each node that is split."""

    parent: Array  # a node of the level above
    branch: Array
    n_samples: Array
    nodes: Summary
    stop: Array
    splits: Splits


def grow(search: Search, y: Array, weights: Array, limits: Limits, rng: Generator | None = None) -> list[Tree]:
    """One tree for each row of `weights`, (trees, rows), all grown together. y is (rows,) or (trees, rows).

    A row of weight 0 is left out of that tree, and each tree needs a row that is not.
    """
    level = _roots(search, y, weights)
    tree = parent = branch = np.arange(len(weights))
    records: list[Record] = []
    while True:
        nodes = search.criterion.summarise(level)
        stop = _reasons_to_stop(level, nodes, limits, depth=len(records))
        split, splits = np.logical_not(stop).nonzero()[0], NO_SPLITS
        record = parent, branch, level.n_samples, nodes, stop

        if len(split):
            level, nodes = level.only(split), nodes.only(split)
            splits = _best_splits(search, level, nodes, limits.max_features, rng)
            weak = splits.score < limits.min_gain * (1 - ROUNDING)
            if limits.min_impurity_decrease:
                decrease = splits.gain * nodes.weight / weights.sum(axis=1)[tree[split]]
                weak |= decrease < limits.min_impurity_decrease * (1 - ROUNDING)
            if np.count_nonzero(weak):
                stop[split[weak]] = _why_unsplit(search, level.only(weak.nonzero()[0]), splits.score[weak])
                strong = (~weak).nonzero()[0]
                level, split, splits = level.only(strong), split[strong], splits.only(strong)

        records.append(Record(*record, splits))
        if not len(split):
            return _assemble(search, records)
        level, source, branch = _divide(search, level, splits)
        parent = split[source]
        tree = tree[parent]


NO_SPLITS = Splits(np.zeros(0, dtype=np.intp), *np.zeros((3, 0)))


def _roots(search: Search, y: Array, weights: Array) -> Level:
    cells = (weights.ravel() > 0).nonzero()[0]
    fraction = np.ones(len(cells)) if search.columns.has_gaps else None
    if len(weights) == 1:
        counts, tree, row = np.array([len(cells)]), np.zeros(len(cells), dtype=np.intp), cells
    else:
        tree = cells // weights.shape[1]
        counts, row = np.bincount(tree), cells - tree * weights.shape[1]
    return Level(counts, tree, row, y.ravel()[row if y.ndim == 1 else cells], weights.ravel()[cells], fraction)


def _reasons_to_stop(level: Level, nodes: Summary, limits: Limits, depth: int) -> Array:
    """Those that need no search. The later ones override the earlier."""
    pure = nodes.impurity <= 0.0
    stop = np.zeros(len(pure), dtype=np.int8)
    if depth == limits.max_depth:
        stop.fill(int(Stop.MAX_DEPTH))
    if limits.min_samples_split > 2 or level.fraction is not None:
        stop[level.n_samples < limits.min_samples_split - ROUNDING] = Stop.MIN_SAMPLES_SPLIT
    if np.count_nonzero(pure):
        np.putmask(stop, pure, int(Stop.PURE))
    return stop


def _best_splits(search: Search, level: Level, nodes: Summary, n_drawn: int | None, rng: Generator | None) -> Splits:
    n_features = search.columns.n_features
    if n_drawn is None or n_drawn >= n_features:
        return search.best(level, nodes, search.columns.every_feature)
    shuffled = np.random.default_rng(rng).random((level.n_nodes, n_features)).argsort().T
    best = search.best(level, nodes, shuffled[:n_drawn])
    # A node whose features allow no split draws again from the rest.
    for start in range(n_drawn, n_features, n_drawn):
        stuck = (best.score == -np.inf).nonzero()[0]
        if not len(stuck):
            break
        again = search.best(level.only(stuck), nodes.only(stuck), shuffled[start : start + n_drawn, stuck])
        for field, found in zip(best, again, strict=True):
            field[stuck] = found
    return best


def _why_unsplit(search: Search, level: Level, score: Array) -> Array:
    values = search.columns.values[:, level.row[level.node.argsort()]]
    starts = level.counts.cumsum() - level.counts
    rows_differ = (np.fmin.reduceat(values, starts, axis=1) < np.fmax.reduceat(values, starts, axis=1)).any(axis=0)
    return np.where(score > -np.inf, Stop.MIN_GAIN, np.where(rows_differ, Stop.MIN_SAMPLES_LEAF, Stop.NO_FEATURES))


def _divide(search: Search, level: Level, splits: Splits) -> tuple[Level, Array, Array]:
    """The next level, with the parent and the branch of each of its nodes."""
    columns = search.columns
    x = columns.values.take((splits.feature * columns.n_rows).take(level.node) + level.row)
    threshold = splits.threshold.take(level.node)
    if not (columns.has_categories or columns.has_gaps):
        child = level.node + level.node + (x > threshold)
        return Level(np.bincount(child), child, *level[2:]), *_two_each(len(level.counts))

    gap = np.isnan(x)
    taken = answer(x, threshold, columns.categorical[splits.feature[level.node]], search.multiway)
    keys, child = np.unique(branch_keys(level.node, taken)[~gap], return_inverse=True)
    parent, branch = keys.real.astype(np.intp), keys.imag
    if level.fraction is None:
        return Level(np.bincount(child), child, *level[2:]), parent, branch

    # A row with a gap goes down every branch, in proportion to the weight of the rows that are known to.
    weight = np.bincount(child, level.weight[~gap])
    shared, to = every_branch(level.node[gap], parent)
    share = np.concatenate([np.ones(len(child)), (weight / np.bincount(parent, weight)[parent])[to]])
    entries = np.concatenate([(~gap).nonzero()[0], gap.nonzero()[0][shared]])
    child = np.concatenate([child, to])
    below = level.take(entries, child, np.bincount(child))
    return below._replace(weight=below.weight * share, fraction=level.fraction[entries] * share), parent, branch


def _two_each(n_parents: int) -> tuple[Array, Array]:
    children = np.arange(2 * n_parents)
    return children >> 1, children & 1


def _assemble(search: Search, records: list[Record]) -> list[Tree]:
    """Join the levels, and then part the trees."""
    parents, branch, n_samples, nodes, stops, splits = zip(*records, strict=True)
    sizes = list(map(len, stops))
    depth = np.arange(len(sizes)).repeat(sizes)
    parent = np.concatenate(parents) + np.array([0, 0, *accumulate(sizes)])[depth]  # where the level above starts
    parent[: sizes[0]] = -1
    stop = np.concatenate(stops)
    split = np.logical_not(stop).nonzero()[0]
    feature, threshold, gain = np.full(len(stop), -1), np.zeros(len(stop)), np.zeros(len(stop))
    for field, found in zip((feature, threshold, gain), zip(*splits, strict=True), strict=False):
        field[split] = np.concatenate(found)
    weight, value, impurity = map(np.concatenate, zip(*nodes, strict=True))
    together = Tree(
        search.columns.categorical, search.multiway, parent, np.concatenate(branch), depth, np.concatenate(n_samples),
        weight, value, impurity, stop, feature, threshold, gain,
    )  # fmt: skip
    if sizes[0] == 1:
        return [together]
    root = np.arange(len(stop))
    for level in together.levels():
        root[level] = root[parent[level]]
    by_tree = root.astype(np.min_scalar_type(sizes[0])).argsort(kind="stable")  # Small integers sort in linear time.
    return list(map(together.subset, np.split(by_tree, np.bincount(root).cumsum()[:-1])))


def with_decimal_thresholds(tree: Tree, columns: Columns) -> Tree:
    """Halfway from 4.8 to 5.0 must be 4.9, not 4.8999999999999995, or a row at 4.9 would fail "x ≤ 4.9"."""
    decimal = np.array([threshold and float(f"{threshold:.12g}") for threshold in tree.threshold.tolist()])
    halves = np.sort(columns.values) / 2
    half_gaps = halves[:, 1:] - halves[:, :-1]
    room = half_gaps.min(axis=1, where=half_gaps > 0, initial=np.inf)
    harmless = (np.abs(decimal - tree.threshold) < room[tree.feature] / 2) & ~columns.categorical[tree.feature]
    return replace(tree, threshold=np.where(harmless, decimal, tree.threshold))
