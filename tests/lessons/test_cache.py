import gc
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from cachetools import LRUCache

from datasets import BUILTINS
from lessons.catalogue import LESSONS
from lessons.studio import cache
from lessons.studio.cache import forget_orphans, remembered, weigh
from lessons.studio.filming import film_of, run_of
from lessons.studio.take import resolve

MB = 2**20


@pytest.fixture(autouse=True)
def small_cache(monkeypatch):
    monkeypatch.setattr(cache, "BUDGET", 20 * MB)
    monkeypatch.setattr(cache, "_entries", LRUCache(20 * MB, cache._entries.getsizeof))


def new_table():
    return replace(BUILTINS["iris"].load())


def test_the_oldest_entries_make_room():
    held = [weakref.ref(remembered(None, key, lambda: np.ones(MB, np.uint8))) for key in range(50)]
    alive = [each() is not None for each in held]
    assert alive == sorted(alive)
    assert 5 <= sum(alive) <= 20


def test_a_huge_run_is_returned_but_pushes_nothing_out():
    small = remembered(None, "small", lambda: np.ones(9))
    assert len(remembered(None, "huge", lambda: bytes(19 * MB))) == 19 * MB
    assert remembered(None, "huge", lambda: "made again") == "made again"
    assert remembered(None, "small", list) is small


def test_equal_tables_of_two_users_share_nothing():
    assert [remembered(new_table(), "key", lambda user=user: user) for user in "ab"] == ["a", "b"]


def test_runs_go_with_their_table():
    staying, leaving = new_table(), new_table()
    runs = [weakref.ref(remembered(table, "key", lambda: np.ones(9))) for table in (staying, leaving, None)]
    del leaving
    forget_orphans()
    assert [run() is not None for run in runs] == [True, False, True]


def test_users_who_ask_at_once_share_one_run():
    made, asking = [], [Event() for _ in range(4)]

    def make():
        made.append(all(each.wait(30) for each in asking))
        return np.ones(9)

    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda event: event.set() or remembered(None, "key", make), asking))
    assert made == [True]
    assert all(run is runs[0] for run in runs)


def test_a_stopped_run_leaves_the_way_free():
    with pytest.raises(ZeroDivisionError):
        remembered(None, "key", lambda: 1 / 0)
    assert remembered(None, "key", lambda: 2) == 2


def test_a_view_weighs_as_its_base_and_shared_arrays_count_once():
    base = np.ones(MB, np.uint8)
    assert weigh(base[:1]) == pytest.approx(MB, rel=0.01)
    assert weigh([(base, np.ones(1000)) for _ in range(500)]) == pytest.approx(MB + 500 * 8000, rel=0.05)


@pytest.mark.parametrize("id", LESSONS)
def test_a_filmed_run_is_charged_for_what_it_really_holds(id):
    take = resolve(LESSONS[id], {})
    film_of(take)  # Imports and constants are not the run's.
    cache._entries.clear()
    tracemalloc.start()
    try:
        run_of(take), film_of(take)
        charged = cache._entries.currsize
        gc.collect()
        with_run = tracemalloc.get_traced_memory()[0]
        cache._entries.clear()
        gc.collect()
        freed = with_run - tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert 0 < freed <= charged
