"""The split search: every cut of every feature in every node of a level, scored in one pass.

Sort a node's rows by a feature, and running sums of their statistics give the left branch of every threshold at once.
The nodes lie end to end along the last axis, so one `cumsum` serves them all.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..base import Array
from .criteria import Criterion, Summary, Sums, information
from .rows import ROUNDING, Columns, Level

# Scores closer than this share of the node's impurity tie. The first feature, then the lowest value, wins a tie.
TIE = 1e-10
# Features are searched a few at a time, about this many numbers, to bound memory.
BATCH = 400_000
# On Linux, glibc hands each level's freed arrays back to the system, and paging them in again nearly doubles a forest's
# time in a fresh process. It keeps whatever is smaller than the largest block that it has seen freed (see
# M_MMAP_THRESHOLD in `man mallopt`), so free one of 16 MB. It is never written to, and so takes no memory.
np.empty(2_000_000)


class Cuts(NamedTuple):
    """A candidate after each sorted entry: (features, entries). One that is not allowed costs infinity."""

    order: Array
    cost: Array
    split_info: Array | None
    uncut: Array  # (features, nodes): the cost of the node left whole
    starts: Array  # where each node's entries begin


class Splits(NamedTuple):
    """A split for each node. Where there is none, the score is −infinity."""

    feature: Array
    threshold: Array  # or the category that goes left
    gain: Array
    score: Array  # what the features compete on: the gain, or the gain ratio

    def only(self, nodes: Array) -> "Splits":
        return Splits(*[field[nodes] for field in self])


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
        statistics = self.criterion.statistics(level, nodes)
        size = BATCH // (len(statistics) * len(level.row)) or 1
        gain_tie = TIE * nodes.impurity
        score_tie = TIE if self.gain_ratio else gain_tie
        if size >= len(features):
            return self._winners(level, statistics, features, gain_tie, score_tie)
        best = self._winners(level, statistics, features[:size], gain_tie, score_tie)
        for start in range(size, len(features), size):
            rival = self._winners(level, statistics, features[start : start + size], gain_tie, score_tie)
            wins = rival.score > best.score + score_tie
            best = Splits(*[np.where(wins, new, old) for new, old in zip(rival, best, strict=True)])
        return best

    def cuts(self, level: Level, statistics: Sums, features: Array) -> Cuts:
        """Price every candidate."""
        columns, criterion, counts = self.columns, self.criterion, level.counts
        order, ends_run = level.sorted_by(columns, features)
        ends = np.add.accumulate(counts)
        starts, last = ends - counts, ends - 1
        if self.min_samples_leaf > 1 or self.gain_ratio or columns.has_gaps or columns.has_categories:
            return self._counted_cuts(level, statistics, features, order, ends_run, starts)

        running = _running_sums(_packed(statistics).take(order, axis=-1), counts, starts)
        rest = running.take(last, axis=-1).repeat(counts, axis=-1)
        rest -= running
        left, right = _unpacked(running), _unpacked(rest)
        cost = criterion.cost(left).reshape(order.shape)
        uncut = cost.take(last, axis=1)
        cost += criterion.cost(right).reshape(order.shape)
        cost[:, last] = np.inf  # nothing would go right
        if criterion.min_child_weight:
            np.putmask(cost, self._too_light(left, right), np.inf)
        if ends_run is not None:
            np.putmask(cost, ~ends_run, np.inf)  # no threshold parts equal values
        return Cuts(order, cost, None, uncut, starts)

    def _too_light(self, left: Sums, right: Sums) -> Array:
        return np.minimum(left[0], right[0]) < self.criterion.min_child_weight * (1 - ROUNDING)

    def _counted_cuts(
        self, level: Level, statistics: Sums, features: Array, order: Array, ends_run: Array | None, starts: Array
    ) -> Cuts:
        """The same sums and one more, which counts the rows, for where a branch could be too small or empty.

        Rows with a gap in a feature take no part in its candidates.
        """
        columns, cost_of, counts = self.columns, self.criterion.cost, level.counts
        ends_run = np.ones(order.shape, dtype=bool) if ends_run is None else ends_run
        rows = np.ones(len(level.row)) if level.fraction is None else level.fraction
        ordered = np.array([*statistics, rows]).take(order, axis=1)
        if columns.has_gaps:
            ordered *= ~np.isnan(columns.values[_spread(features, counts), level.row[order]])

        left = _running_sums(ordered, counts, starts)
        whole = left.take(starts + counts - 1, axis=2)
        if columns.has_categories:
            categorical = _spread(columns.categorical[features], counts)
            left = np.where(categorical, _sums_within_runs(left, ends_run, starts), left)
        right = whole.repeat(counts, axis=2) - left
        left_cost, enough = cost_of(left[:-1]), self.min_samples_leaf - ROUNDING
        cost = left_cost + cost_of(right[:-1])
        allowed = ends_run & (left[-1] >= enough) & (right[-1] >= enough)
        if self.criterion.min_child_weight:
            allowed &= ~self._too_light(left, right)

        def over_branches(of_left: Array) -> Array:
            """The sum over a branch per category, for which each run of equal values is a branch."""
            return np.add.reduceat(np.where(ends_run, of_left, 0), starts, axis=1).repeat(counts, axis=1)

        fans_out = self.multiway and columns.has_categories
        if fans_out:
            cost = np.where(categorical, over_branches(left_cost), cost)
            allowed = np.where(categorical, over_branches(left[-1] >= enough) >= 2, allowed)

        split_info = None
        if self.gain_ratio:
            of_left, of_right, known = (sums[:-1].sum(axis=0) for sums in (left, right, whole))
            split_info = information(of_left) + information(of_right)
            if fans_out:
                split_info = np.where(categorical, over_branches(information(of_left)), split_info)
            split_info += information(1 - known).repeat(counts, axis=1)  # C4.5 counts the gaps as one more branch

        cost[~allowed] = np.inf
        return Cuts(order, cost, split_info, cost_of(whole[:-1]), starts)

    def _winners(
        self, level: Level, statistics: Sums, features: Array, gain_tie: Array, score_tie: Array | float
    ) -> Splits:
        """Each feature puts forward its cheapest cut, and the feature with the best score wins."""
        order, cost, split_info, uncut, starts = self.cuts(level, statistics, features)
        lowest = np.minimum.reduceat(cost, starts, axis=1)
        cheapest = (cost <= (lowest + gain_tie).repeat(level.counts, axis=1)).ravel().nonzero()[0]
        if len(cheapest) > lowest.size:  # Some tie, so keep the first of each feature in each node.
            cheapest = cheapest[
                cheapest.searchsorted(np.add.outer(np.arange(0, cost.size, len(level.row)), starts).ravel())
            ]

        score = gain = uncut - lowest
        np.putmask(gain, abs(gain) < gain_tie, 0.0)
        if split_info is not None:
            score = gain / np.maximum(split_info.take(cheapest).reshape(gain.shape), TIE)
        winner = (score >= np.maximum.reduce(score) - score_tie).argmax(axis=0)
        won = winner * len(winner) + np.arange(len(winner))
        feature = features.ravel()[winner if features.shape[1] == 1 else won]
        threshold = self.thresholds(level, feature, order, cheapest[won])
        return Splits(feature, threshold, gain.ravel()[won], score.ravel()[won])

    def thresholds(self, level: Level, features: Array, order: Array, positions: Array) -> Array:
        """Halfway from the value at each flat position in `order` to the next value; for a category, itself."""
        values, entries, column = self.columns.values.ravel(), order.ravel(), features * self.columns.n_rows
        below = values[column + level.row[entries[positions]]]
        above = values[column + level.row[entries.take(positions + 1, mode="clip")]]
        middle = 0.5 * below + 0.5 * above
        no_room = middle >= above  # between neighbouring floats
        if self.columns.has_gaps or self.columns.has_categories:
            no_room |= np.isnan(above) | self.columns.categorical[features]
        np.putmask(middle, no_room, below)
        return middle


def _running_sums(ordered: Array, counts: Array, starts: Array) -> Array:
    """The left branch of every cut: the running sums, less what belongs to earlier nodes. It overwrites `ordered`."""
    running = np.add.accumulate(ordered, axis=-1, out=ordered)
    if len(counts) > 1:
        before = running.take(starts - 1, axis=-1)
        before[..., 0] = 0
        running -= before.repeat(counts, axis=-1)
    return running


def _packed(statistics: Sums) -> Array:
    """Two statistics travel as one complex number, whose running sum takes no longer than that of one."""
    if len(statistics) != 2:
        return np.asarray(statistics)
    pairs = statistics[0].astype(complex)
    pairs.imag = statistics[1]
    return pairs


def _unpacked(sums: Array) -> Sums:
    """Each statistic as one flat array, the shape on which NumPy starts soonest."""
    if sums.ndim == 3:
        return sums.reshape(len(sums), -1)
    pairs = sums.ravel()
    return pairs.real, pairs.imag


def _spread(per_node: Array, counts: Array) -> Array:
    return per_node if per_node.shape[1] == 1 else per_node.repeat(counts, axis=1)


def _sums_within_runs(running: Array, ends_run: Array, starts: Array) -> Array:
    """Running sums that start again with each new value: at the end of a run, the sums of one category."""
    earlier = np.roll(running, 1, axis=2)
    earlier[:, :, starts] = 0
    run_start = np.maximum.accumulate(np.roll(ends_run, 1, axis=1) * np.arange(ends_run.shape[1]), axis=1)
    return running - np.take_along_axis(earlier, run_start[None], axis=2)
