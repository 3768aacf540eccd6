"""Growing trees: split every node of a level on its best feature, until each has a reason to stop."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from ..base import Array
from .criteria import Summary
from .nodes import Stop, Tree, answer, branch_keys, every_branch
from .rows import Level
from .search import Search, Splits, pick


@dataclass(frozen=True, kw_only=True)
class Limits:
    max_depth: int | None = None
    min_samples_split: int = 2
    min_gain: float = 0.0  # on the winner's score at its node: the books' ε
    min_impurity_decrease: float = 0.0  # on its gain times the node's share of all weight: scikit-learn's
    max_features: int | None = None  # how many features each node draws


def grow(
    search: Search, y: Array, weights: Array, limits: Limits, rng: np.random.Generator | None = None
) -> list[Tree]:
    """One tree for each row of `weights`, (trees, rows), all grown together. y is (rows,) or (trees, rows).

    A row of weight 0 is left out of that tree, and each tree needs a row that is not.
    """
    level = roots(search, y, weights)
    tree = np.arange(level.n_nodes)
    parent, branch = np.full(level.n_nodes, -1), np.zeros(level.n_nodes)
    least_decrease = limits.min_impurity_decrease * weights.sum(axis=1) if limits.min_impurity_decrease else None
    grown, n_above = [], 0

    for depth in count():
        nodes = search.criterion.summarise(level)
        n_samples = level.total(level.fraction)
        stop = np.full(level.n_nodes, Stop.MAX_DEPTH.value if depth == limits.max_depth else Stop.NONE.value)
        stop[n_samples < limits.min_samples_split - 1e-9] = Stop.MIN_SAMPLES_SPLIT.value
        stop[nodes.impurity <= 0] = Stop.PURE.value
        feature, (threshold, gain) = np.full(level.n_nodes, -1), np.zeros((2, level.n_nodes))
        grown.append(
            (tree, parent, branch, np.full(level.n_nodes, depth), n_samples, *nodes, stop, feature, threshold, gain)
        )

        tried = (stop == 0).nonzero()[0]
        if not len(tried):
            break
        level = level.only(tried)
        best = _best_splits(search, level, nodes.only(tried), limits.max_features, rng)
        weak = best.score < limits.min_gain * (1 - 1e-9)
        if least_decrease is not None:
            weak |= best.gain * nodes.weight[tried] < least_decrease[tree[tried]] * (1 - 1e-9)
        if weak.any():
            stop[tried[weak]] = _why_unsplit(search, level.only(weak.nonzero()[0]), best.score[weak])
            strong = (~weak).nonzero()[0]
            if not len(strong):
                break
            level, tried, best = level.only(strong), tried[strong], Splits(*[field[strong] for field in best])

        feature[tried], threshold[tried], gain[tried] = best.feature, best.threshold, best.gain
        level, source, branch = _divide(search, level, best)
        tree, parent = tree[tried[source]], n_above + tried[source]
        n_above += len(stop)

    tree, *fields = map(np.concatenate, zip(*grown, strict=True))
    together = Tree(search.columns.categorical, search.multiway, *fields)
    if len(weights) == 1:
        return [together]
    return [together.subset((tree == number).nonzero()[0]) for number in range(len(weights))]


def roots(search: Search, y: Array, weights: Array) -> Level:
    cells = (weights.ravel() > 0).nonzero()[0]
    tree = cells // weights.shape[1]
    row = cells - tree * weights.shape[1]
    fraction = np.ones(len(row)) if search.columns.has_gaps else None
    return Level(len(weights), tree, row, y.take(row if y.ndim == 1 else cells), weights.take(cells), fraction)


def _best_splits(
    search: Search, level: Level, nodes: Summary, max_features: int | None, rng: np.random.Generator | None
) -> Splits:
    n_features = search.columns.n_features
    if max_features is None or max_features >= n_features:
        return search.best(level, nodes, np.arange(n_features)[:, None])
    drawn = np.random.default_rng(rng).random((level.n_nodes, n_features)).argsort().T
    best = search.best(level, nodes, drawn[:max_features])
    # As in scikit-learn, a node whose features allow no split draws on until one does.
    stuck = (best.score == -np.inf).nonzero()[0]
    if len(stuck):
        others = search.by_feature(level.only(stuck), nodes.only(stuck), drawn[max_features:, stuck])
        for field, found in zip(best, pick(others, (others.score > -np.inf).argmax(axis=0)), strict=True):
            field[stuck] = found
    return best


def _why_unsplit(search: Search, level: Level, score: Array) -> Array:
    values = search.columns.values[:, level.row[level.node.argsort()]]
    counts = level.total(None)
    starts = counts.cumsum() - counts
    rows_differ = (np.fmin.reduceat(values, starts, axis=1) < np.fmax.reduceat(values, starts, axis=1)).any(axis=0)
    return np.where(score > -np.inf, Stop.MIN_GAIN, np.where(rows_differ, Stop.MIN_SAMPLES_LEAF, Stop.NO_FEATURES))


def _divide(search: Search, level: Level, splits: Splits) -> tuple[Level, Array, Array]:
    """The next level, with the parent and the branch of each of its nodes."""
    columns = search.columns
    x = columns.values.take((splits.feature * columns.n_rows)[level.node] + level.row)
    threshold = splits.threshold[level.node]
    if not (columns.has_categories or columns.has_gaps):
        children = np.arange(2 * level.n_nodes)
        return Level(len(children), 2 * level.node + (x > threshold), *level[2:]), children >> 1, children & 1

    gap = np.isnan(x)
    taken = answer(x, threshold, columns.categorical[splits.feature[level.node]], search.multiway)
    keys, child = np.unique(branch_keys(level.node, taken)[~gap], return_inverse=True)
    parent, branch = keys.real.astype(np.intp), keys.imag
    known = level.take((~gap).nonzero()[0], child, len(keys))
    if level.fraction is None:
        return known, parent, branch

    # A row with a gap goes down every branch, in proportion to the weight of the rows that are known to.
    weight = known.total(known.weight)
    shared, to = every_branch(level.node[gap], parent)
    share = np.concatenate([np.ones(len(child)), (weight / np.bincount(parent, weight)[parent])[to]])
    entries = np.concatenate([(~gap).nonzero()[0], gap.nonzero()[0][shared]])
    below = level.take(entries, np.concatenate([child, to]), len(keys))
    return below._replace(weight=below.weight * share, fraction=level.fraction[entries] * share), parent, branch
