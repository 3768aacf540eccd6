"""The split search: every cut of every feature in every node of a level, scored in one pass.

Sort a node's rows by a feature, and running sums of their statistics give the left branch of every threshold at once.
The nodes lie end to end along the last axis, so one `cumsum` serves them all.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..base import Array
from .criteria import LIGHTEST, Criterion, Summary, information
from .rows import Columns, Level

# Scores closer than this share of the node's impurity tie. The first feature, then the lowest value, wins a tie.
TIE = 1e-10
# Features are searched a few at a time, about this many numbers, to bound memory and stay in the CPU's cache.
BATCH = 60_000


class Cuts(NamedTuple):
    """A candidate after each sorted entry: (features, entries). One that is not allowed costs infinity."""

    order: Array
    cost: Array
    split_info: Array | None
    uncut: Array  # (features, nodes): the cost of the node left whole
    starts: Array  # where each node's entries begin
    counts: Array


class Splits(NamedTuple):
    """A split for each node, or for each feature and node. Where there is none, the score is −infinity."""

    feature: Array
    threshold: Array  # or the category that goes left
    gain: Array
    score: Array  # what the features compete on: the gain, or the gain ratio


@dataclass(frozen=True)
class Search:
    """Numbers are cut at a threshold. A category is set against the rest, or with `multiway` each gets a branch."""

    columns: Columns
    criterion: Criterion
    min_samples_leaf: int = 1
    multiway: bool = False
    gain_ratio: bool = False

    def best(self, level: Level, nodes: Summary, features: Array) -> Splits:
        """Each node's best split among `features`, which is (m, nodes), or (m, 1) if all nodes have the same."""
        splits = self.by_feature(level, nodes, features)
        tie = TIE if self.gain_ratio else TIE * nodes.impurity
        return pick(splits, (splits.score >= splits.score.max(axis=0) - tie).argmax(axis=0))

    def by_feature(self, level: Level, nodes: Summary, features: Array) -> Splits:
        """The cut with the largest gain, for each feature and node."""
        statistics = self.criterion.statistics(level, nodes)
        size = max(1, BATCH // statistics.size)
        batches = [features[start : start + size] for start in range(0, len(features), size)]
        found = [self._cheapest(level, nodes, batch, self.cuts(level, statistics, batch)) for batch in batches]
        return found[0] if len(found) == 1 else Splits(*map(np.concatenate, zip(*found, strict=True)))

    def cuts(self, level: Level, statistics: Array, features: Array) -> Cuts:
        """Price every candidate. Rows with a gap in a feature take no part in its candidates."""
        columns, cost_of = self.columns, self.criterion.cost
        order, ends_run = level.sorted_by(columns, features)
        counts = level.total(None)
        ends = counts.cumsum()
        starts = ends - counts

        # One more statistic counts the rows, where a branch could otherwise be too small or empty.
        n_statistics = len(statistics)
        counting = self.min_samples_leaf > 1 or columns.has_gaps or columns.has_categories
        if counting:
            statistics = np.vstack([statistics, np.ones(ends[-1]) if level.fraction is None else level.fraction])
        ordered = statistics.take(order, axis=1)
        if columns.has_gaps:
            ordered *= ~np.isnan(columns.values[_spread(features, counts), level.row[order]])

        running = np.zeros((*ordered.shape[:2], ends[-1] + 1))
        ordered.cumsum(axis=2, out=running[:, :, 1:])
        before = running.take(starts, axis=2)
        whole = running.take(ends, axis=2) - before
        left = running[:, :, 1:] - before.repeat(counts, axis=2)
        if columns.has_categories:
            categorical = _spread(columns.categorical[features], counts)
            left = np.where(categorical, _sums_within_runs(running, ends_run), left)
        right = whole.repeat(counts, axis=2)
        right -= left

        left_cost = cost_of(left[:n_statistics])
        cost = left_cost + cost_of(right[:n_statistics])
        if counting:
            enough = self.min_samples_leaf - 1e-9
            allowed = ends_run & (left[-1] >= enough) & (right[-1] >= enough)
        else:
            allowed = ends_run
            allowed[:, ends - 1] = False

        def over_branches(of_left: Array) -> Array:
            """The sum over a branch per category, for which each run of equal values is a branch."""
            return np.add.reduceat(np.where(ends_run, of_left, 0), starts, axis=1).repeat(counts, axis=1)

        fans_out = self.multiway and columns.has_categories
        if fans_out:
            cost = np.where(categorical, over_branches(left_cost), cost)
            allowed = np.where(categorical, over_branches(left[-1] >= enough) >= 2, allowed)

        split_info = None
        if self.gain_ratio:
            of_left, of_right, known = (sums[:n_statistics].sum(axis=0) for sums in (left, right, whole))
            split_info = information(of_left) + information(of_right)
            if fans_out:
                split_info = np.where(categorical, over_branches(information(of_left)), split_info)
            split_info += information(1 - known).repeat(counts, axis=1)  # C4.5 counts the gaps as one more branch

        cost[~allowed] = np.inf
        return Cuts(order, cost, split_info, cost_of(whole[:n_statistics]), starts, counts)

    def _cheapest(self, level: Level, nodes: Summary, features: Array, cuts: Cuts) -> Splits:
        tie = TIE * nodes.impurity
        lowest = np.minimum.reduceat(cuts.cost, cuts.starts, axis=1)
        tied = (cuts.cost <= (lowest + tie).repeat(cuts.counts, axis=1)).ravel().nonzero()[0]
        first = tied[tied.searchsorted(np.arange(0, cuts.cost.size, len(level.row))[:, None] + cuts.starts)]

        possible = lowest < np.inf
        gain = np.subtract(cuts.uncut, lowest, out=np.zeros(lowest.shape), where=possible)
        gain[gain < tie] = 0
        score = gain if cuts.split_info is None else gain / np.maximum(cuts.split_info.take(first), LIGHTEST)
        features = features + np.zeros_like(first)
        return Splits(features, self.thresholds(level, features, cuts, first), gain, np.where(possible, score, -np.inf))

    def thresholds(self, level: Level, features: Array, cuts: Cuts, positions: Array) -> Array:
        """Halfway from the value at each flat position to the next value; for a category, itself."""
        below = self.columns.values[features, level.row[cuts.order.take(positions)]]
        above = self.columns.values[features, level.row[cuts.order.take(positions + 1, mode="clip")]]
        middle = below / 2 + above / 2
        between = middle < above  # not so for neighbouring floats
        if self.columns.has_categories:
            between &= ~self.columns.categorical[features]
        return np.where(between, middle, below)


def pick(splits: Splits, choice: Array) -> Splits:
    """From a split per feature and node, the chosen one of each node."""
    flat = choice * len(choice) + np.arange(len(choice))
    return Splits(*[field.take(flat) for field in splits])


def _spread(per_node: Array, counts: Array) -> Array:
    return per_node if per_node.shape[1] == 1 else per_node.repeat(counts, axis=1)


def _sums_within_runs(running: Array, ends_run: Array) -> Array:
    """Running sums that start again with each new value: at the end of a run, the sums of one category."""
    begins_run = np.roll(ends_run, 1, axis=1)
    run_start = np.maximum.accumulate(begins_run * np.arange(ends_run.shape[1]), axis=1)
    return running[:, :, 1:] - running[:, np.arange(len(ends_run))[:, None], run_start]
