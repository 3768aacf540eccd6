"""Find each query's k nearest rows, exactly, without measuring every pair or holding every distance at once.

Queries are taken in blocks. Two cheap tests first rule out rows that cannot be among the nearest: how far a row is
from the box around the block, and a rough distance. Only the rows that are left are measured exactly.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce

import numpy as np

from .base import Array, require

Norm = Callable[[Iterable[Array]], Array]  # from the gaps along each feature to the distance
Shortlists = Iterator[tuple[Array, Array]]  # a block of queries, and its candidate rows: shared, or a list for each

PAIRS_MEASURED, PAIRS_MULTIPLIED = 32_000, 750_000  # at once: about what the CPU's cache holds
FEW_FEATURES = 4  # with more, a box rules out too few rows to repay the test
TIE = 1e-7  # a shortlist keeps rows that are this much too far, in proportion, since they may tie


def nearest_rows(queries: Array, rows: Array, k: int, p: int) -> Iterator[tuple[Array, Array, Array]]:
    """Blocks of: the queries' numbers, their (block, k) distances in rising order, and those rows' numbers."""
    can_square = _can_square(queries) and _can_square(rows)
    norm: Norm = _manhattan if p == 1 else _euclidean if can_square else _hypotenuse
    # From here on shapes are (features, n). Row −1, infinitely far away, fills up the shorter lists.
    queries, rows = queries.T.copy(), np.hstack([rows.T, np.full((rows.shape[1], 1), np.inf)])
    for block, candidates in _shortlists(queries, rows, k, norm):
        distances = norm(q[:, None] - x[candidates] for q, x in zip(queries.take(block, axis=1), rows, strict=True))
        places = _smallest(distances, k)
        cells = places + np.arange(0, distances.size, distances.shape[1])[:, None]
        yield block, distances.take(cells), candidates.take(places if candidates.ndim == 1 else cells)


def _shortlists(queries: Array, rows: Array, k: int, norm: Norm) -> Shortlists:
    every_query, every_row = np.arange(queries.shape[1]), np.arange(rows.shape[1] - 1)
    # Rough distances save nothing where exact ones are cheap and a large share of the rows is wanted.
    multiply = norm is _euclidean and (len(rows) > 2 or len(every_row) > 20 * k)
    pairs = PAIRS_MULTIPLIED if multiply else PAIRS_MEASURED
    boxes: Shortlists = iter([(every_query, every_row)])
    if len(rows) <= FEW_FEATURES:
        boxes = _near_boxes(queries, rows, every_query, every_row, k, norm, pairs)
    for box, candidates in boxes:
        if multiply:
            for block, places in _near_by_products(queries.take(box, axis=1), rows.take(candidates, axis=1), k):
                yield box[block], np.append(candidates, -1)[places]
        else:
            yield from ((box[block], candidates) for block in _blocks(len(box), pairs // len(candidates)))


def _near_boxes(
    queries: Array, rows: Array, block: Array, candidates: Array, k: int, norm: Norm, pairs: int
) -> Shortlists:
    """Halve the queries again and again, each half keeping only the rows near its box, until few `pairs` are left.

    Some k rows are within `reach` of every point of the box, so a row farther than that from the box is out.
    """
    inside = queries.take(block, axis=1)
    low, high = inside.min(axis=1, keepdims=True), inside.max(axis=1, keepdims=True)
    points = rows.take(candidates, axis=1)
    reach = np.partition(norm(np.maximum(points - low, high - points)), k - 1)[k - 1]
    candidates = candidates.compress(norm(points - points.clip(low, high)) <= reach * (1 + TIE))
    if len(block) == 1 or len(block) * len(candidates) <= pairs:
        yield block, candidates
        return
    middle = len(block) // 2
    block = block[np.argpartition(inside[(high - low).argmax()], middle)]
    for half in (block[:middle], block[middle:]):
        yield from _near_boxes(queries, rows, half, candidates, k, norm, pairs)


def _near_by_products(queries: Array, rows: Array, k: int) -> Shortlists:
    """One matrix product gives all squared distances fast, though rounded: keep whatever might be near enough."""
    n_features, n_rows = rows.shape
    middle = queries.mean(axis=1, keepdims=True)
    queries, rows = queries - middle, rows - middle
    unit = max(np.abs(queries).max(), np.abs(rows).max()) or 1  # In these units single precision cannot overflow.
    queries, rows = queries / unit, rows / unit
    # ‖q − x‖² = (−2x, 1, ‖x‖²) · (q, ‖q‖², 1)
    lengths = np.square(queries).sum(axis=0)
    left = np.vstack([-2 * rows, np.ones(n_rows), np.square(rows).sum(axis=0)], dtype=np.float32).T
    right = np.vstack([queries, lengths, np.ones(len(lengths))], dtype=np.float32)
    rounding = 1e-6 * (n_features + 4)  # at most this share of ‖q‖² + ‖q − x‖², unless those underflow
    # The k-th smallest of the minima of many groups of rows is quicker to find than the k-th of all, and never less.
    groups = n_rows // max(1, n_rows // (32 + 4 * k))
    for block in _blocks(len(lengths), PAIRS_MULTIPLIED // n_rows):
        rough = left @ right.take(block, axis=1)
        minima = rough[: n_rows // groups * groups].reshape(-1, groups, len(block)).min(axis=0)
        kth = np.sort(minima.T.copy())[:, k - 1]
        reach = kth + rounding * (lengths[block] + np.abs(kth) + 1e-30)
        near = np.flatnonzero(rough <= reach.astype(np.float32))
        if len(near) > rough.size / 2:  # So many tie that lists would cost more than they save.
            yield block, np.arange(n_rows)
            continue
        row = near // len(block)
        query = near - row * len(block)
        counts = np.bincount(query)
        places = np.full((len(block), counts.max()), -1)
        places[np.arange(counts.max()) < counts[:, None]] = np.sort(query << 32 | row) & (2**32 - 1)
        yield block, places


def _smallest(distances: Array, k: int) -> Array:
    """The places of each row's k smallest distances, in order. Those equal to 8 digits keep their own order.

    The bits of positive floats sort as integers do. Rounding off the last bits makes room there for the place,
    so a plain sort both breaks ties and says where each distance came from.
    """
    room = 1 << max(24, distances.shape[1].bit_length())
    keys = distances.view(np.int64) + room // 2
    keys &= -room
    keys |= np.arange(distances.shape[1])
    if distances.shape[1] > 2 * k:
        keys.partition(k - 1)
        keys = keys[:, :k]
    return np.sort(keys)[:, :k] & (room - 1)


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
