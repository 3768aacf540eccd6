"""How the Python benchmarks measure work."""

import tracemalloc
from collections.abc import Callable
from time import process_time

Work = Callable[[], object]


def seconds(work: Work, budget: float = 0.1) -> float:
    """The least CPU time of as many runs as start within the budget. Other programs can only add to a time."""
    times: list[float] = []
    while not times or sum(times) < budget:
        start = process_time()
        work()
        times.append(process_time() - start)
    return min(times)


def peak_bytes(work: Work) -> int:
    """The most that Python and NumPy held at once, beyond what they held before."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
