"""The training rows: ranked once by every feature, and dealt out to the nodes of one level."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ..base import Array, Snapshot, require

# Fractions of rows, and gains, that fall this little short of a limit have reached it.
ROUNDING = 1e-9


class Columns(Snapshot):
    """X with each value's rank in its column. Rank once, then grow any number of trees on the same X."""

    def __init__(self, X: Array, categorical_features: Sequence[int] = ()) -> None:
        self.values = np.array(X.T, order="C")  # (features, rows)
        self.n_features, self.n_rows = self.values.shape
        require(
            all(feature in range(self.n_features) for feature in categorical_features),
            f"categorical_features must be column numbers from 0 to {self.n_features - 1}.",
        )
        self.categorical = np.array([feature in categorical_features for feature in range(self.n_features)])
        self.order = self.values.argsort()  # Gaps come last.
        ascending = np.sort(self.values)
        self.ends_run = np.ones(self.values.shape, dtype=bool)  # of equal values, or of gaps
        self.ends_run[:, :-1] = (ascending[:, :-1] != ascending[:, 1:]) & ~np.isnan(ascending[:, :-1])
        self.ranks = np.empty(self.values.shape, dtype=np.int32)  # Equal values share one.
        self.every_feature = np.arange(self.n_features)[:, None]
        self.ranks[self.every_feature, self.order] = self.ends_run.cumsum(axis=1) - self.ends_run
        self.has_ties = not self.ends_run.all()
        self.has_categories = bool(self.categorical.any())
        self.has_gaps = bool(np.isnan(self.values).any())
        self.__post_init__()


class Level(NamedTuple):
    """The rows in the nodes of one depth, with one entry for each row in each node that holds it."""

    counts: Array  # of entries in each node
    node: Array
    row: Array
    y: Array
    weight: Array
    fraction: Array | None  # how much of the row is here, if the table has gaps

    @property
    def n_nodes(self) -> int:
        return len(self.counts)

    @property
    def n_samples(self) -> Array:
        return self.counts if self.fraction is None else self.total(self.fraction)

    def total(self, values: Array) -> Array:
        """The sum of the entries' values in each node."""
        return np.bincount(self.node, values)

    def take(self, entries: Array, node: Array, counts: Array) -> Self:
        """These entries, put in new nodes."""
        fraction = None if self.fraction is None else self.fraction[entries]
        row, y, weight = self.row.take(entries), self.y.take(entries), self.weight.take(entries)
        return type(self)(counts, node, row, y, weight, fraction)

    def only(self, nodes: Array) -> Self:
        """The level with just these nodes (ascending), numbered afresh from 0."""
        if len(nodes) == len(self.counts):
            return self
        number = np.full(self.n_nodes, -1)
        number[nodes] = np.arange(len(nodes))
        node = number.take(self.node)
        entries = (node >= 0).nonzero()[0]
        return self.take(entries, node.take(entries), self.counts[nodes])

    def sorted_by(self, columns: Columns, features: Array) -> tuple[Array, Array | None]:
        """For each feature, the entries in order of node and then value, and which of them end a run of equal values.

        `features` is (m, nodes), or (m, 1) if all nodes have the same. Both results are (m, entries), but the second
        is None if no values are equal.
        """
        n_nodes, n_entries = len(self.counts), len(self.row)
        if n_nodes == 1 and n_entries == columns.n_rows:  # the whole table, which is sorted already
            chosen = features[:, 0]
            return columns.order.take(chosen, axis=0), columns.ends_run[chosen] if columns.has_ties else None
        if features is columns.every_feature:
            keys = columns.ranks.take(self.row, axis=1)
        elif features.shape[1] == 1:
            keys = columns.ranks.take(features[:, 0], axis=0).take(self.row, axis=1)
        else:
            keys = columns.ranks.take((features * columns.n_rows).take(self.node, axis=1) + self.row)

        # Node, rank and entry share one integer, because sorting integers is several times faster than argsort.
        entry_bits, rank_bits = n_entries.bit_length(), columns.n_rows.bit_length()
        bits = (n_nodes - 1).bit_length() + rank_bits + entry_bits
        require(bits < 64, "There are too many rows for one tree. Train on a sample, or set max_depth.")
        places = self.node << (rank_bits + entry_bits)
        places |= np.arange(n_entries)
        if bits < 32:
            places = places.astype(np.int32)
        else:
            keys = keys.astype(np.int64)
        keys <<= entry_bits
        keys |= places
        keys.sort()
        order = (keys & ((1 << entry_bits) - 1)).astype(np.intp, copy=False)
        if not columns.has_ties:
            return order, None
        keys >>= entry_bits
        ends_run = np.empty(keys.shape, dtype=bool)
        np.not_equal(keys.ravel()[:-1], keys.ravel()[1:], out=ends_run.ravel()[:-1])
        ends_run[:, -1] = True
        return order, ends_run
