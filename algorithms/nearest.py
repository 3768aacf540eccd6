"""Find each query's k nearest rows, exactly, without measuring every pair or holding every distance at once.

Queries are taken in blocks. A cheap test first rules out rows that cannot be among a block's nearest.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce

import numpy as np

from .base import Array, require

Norm = Callable[[Iterable[Array]], Array]  # from the gaps along each feature to the distance
Shortlists = Iterator[tuple[Array, Array]]  # a block of queries, and its candidate rows: shared, or a list for each

PAIRS_AT_ONCE = 1 << 15
FEW_FEATURES = 4  # with more, a box rules out too few rows to repay the test
TIE = 1e-7  # a shortlist keeps rows that are this much too far, in proportion, since they may tie


def nearest_rows(queries: Array, rows: Array, k: int, p: int) -> Iterator[tuple[Array, Array, Array]]:
    """Blocks of: the queries' numbers, their (block, k) distances in rising order, and those rows' numbers."""
    can_square = _can_square(queries) and _can_square(rows)
    norm: Norm = _manhattan if p == 1 else _euclidean if can_square else _hypotenuse
    every_query, every_row = np.arange(len(queries)), np.arange(len(rows))
    if norm is _euclidean and rows.shape[1] > 2:
        shortlists = _near_by_products(queries, rows, k)
    elif rows.shape[1] <= FEW_FEATURES:
        shortlists = _near_boxes(queries.T.copy(), rows.T, every_query, every_row, k, norm)
    else:
        shortlists = ((block, every_row) for block in _blocks(len(queries), PAIRS_AT_ONCE // len(rows)))
    for block, candidates in shortlists:
        distances = norm(q[:, None] - x[candidates] for q, x in zip(queries[block].T, rows.T, strict=True))
        nearest = np.arange(len(block))[:, None], _smallest(distances, k)
        yield block, distances[nearest], np.broadcast_to(candidates, distances.shape)[nearest]


def _near_boxes(queries: Array, rows: Array, block: Array, candidates: Array, k: int, norm: Norm) -> Shortlists:
    """Halve the queries again and again, each half keeping only the rows near its box. Shapes are (features, n).

    Some k rows are within `reach` of every point of the box, so a row farther than that from the box is out.
    """
    inside = queries.take(block, axis=1)
    low, high = inside.min(axis=1, keepdims=True), inside.max(axis=1, keepdims=True)
    points = rows.take(candidates, axis=1)
    below, above = low - points, points - high
    reach = np.partition(norm(np.minimum(below, above)), k - 1)[k - 1]
    candidates = candidates[norm(np.maximum(below, above).clip(min=0)) <= reach * (1 + TIE)]
    if len(block) == 1 or len(block) * len(candidates) <= PAIRS_AT_ONCE:
        yield block, candidates
        return
    middle = len(block) // 2
    block = block[np.argpartition(inside[(high - low).argmax()], middle)]
    for half in (block[:middle], block[middle:]):
        yield from _near_boxes(queries, rows, half, candidates, k, norm)


def _near_by_products(queries: Array, rows: Array, k: int) -> Shortlists:
    """One matrix product gives all squared distances fast, though rounded: keep whatever might be near enough."""
    middle = rows.mean(axis=0)
    queries, rows = queries - middle, rows - middle
    # ‖q − x‖² = (q, ‖q‖², 1) · (−2x, 1, ‖x‖²)
    lengths = np.square(queries).sum(axis=1)
    left = np.column_stack([queries, lengths, np.ones(len(queries))])
    right = np.vstack([-2 * rows.T, np.ones(len(rows)), np.square(rows).sum(axis=1)])
    rounding = 1e-14 * rows.shape[1] * lengths
    # The k-th smallest of the minima of many groups of rows is quicker to find than the k-th of all, and never less.
    groups = len(rows) // max(1, len(rows) // max(256, 32 * k))
    for block in _blocks(len(queries), 16 * PAIRS_AT_ONCE // len(rows)):
        rough = left[block] @ right
        minima = rough[:, : len(rows) // groups * groups].reshape(len(block), -1, groups).min(axis=1)
        reach = np.partition(minima, k - 1)[:, k - 1] * (1 + TIE) + rounding[block]
        query, row = np.divmod(np.flatnonzero(rough <= reach[:, None]), len(rows))
        counts = np.bincount(query)
        # Queries whose lists are equally long make one array.
        for count in np.unique(counts):
            yield block[counts == count], row[counts[query] == count].reshape(-1, count)


def _smallest(distances: Array, k: int) -> Array:
    """The places of each row's k smallest distances, in order. Those equal to 8 digits keep their own order.

    The bits of positive floats sort as integers do. Rounding off the last bits makes room there for the place,
    so a plain sort both breaks ties and says where each distance came from.
    """
    room = 1 << max(24, distances.shape[1].bit_length())
    keys = distances.view(np.int64) + room // 2
    keys &= -room
    keys |= np.arange(distances.shape[1])
    keys.partition(k - 1)
    return np.sort(keys[:, :k]) & (room - 1)


def _blocks(count: int, size: int) -> list[Array]:
    return np.array_split(np.arange(count), -(-count // max(size, 1)))


def _can_square(values: Array) -> bool:
    """Whether the squares of gaps between such values neither overflow nor vanish."""
    sizes = np.abs(values)
    require(sizes.max() < 1e304, "X has values too large to measure distances between. Scale it first.")
    return sizes.max() < 1e140 and not ((sizes > 0) & (sizes < 1e-130)).any()


def _manhattan(gaps: Iterable[Array]) -> Array:
    return reduce(np.add, map(np.abs, gaps))


def _euclidean(gaps: Iterable[Array]) -> Array:
    return np.sqrt(reduce(np.add, map(np.square, gaps)))


def _hypotenuse(gaps: Iterable[Array]) -> Array:
    """The Euclidean distance, more slowly, with no squares."""
    return reduce(np.hypot, map(np.abs, gaps))
