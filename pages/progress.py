"""Showing long work's progress, and stopping it when a setting changes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from lessons.kit import Tick

PATIENCE = 0.3  # Seconds of work before a progress bar shows.


@contextmanager
def progress() -> Iterator[Tick]:
    """Each update of the bar is also Streamlit's chance to stop this run, once a setting has changed."""
    bar = st.container(key="progress").empty()
    due = time.monotonic() + PATIENCE

    def tick(done: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            bar.progress(min(max(float(done), 0), 1))
            due = time.monotonic() + 0.1

    yield tick
    bar.empty()
