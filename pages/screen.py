"""The player as a Streamlit component, and the progress bar that stands in while its film is made."""

import json
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from lessons.kit import Tick

from .server import url_of

PATIENCE = 0.3  # Seconds of work before a progress bar shows.


def _component() -> Any:
    module = json.dumps(url_of("player/streamlit.js"))
    script = f"""export default (component) => {{
        import(location.origin + {module}).then((module) => module.default(component));
        return () => component.parentElement.player?.destroy();
    }}"""
    return st.components.v2.component("player", js=script, isolate_styles=False)


def show_film(
    film: bytes, key: str, story: object, *, drawing: bool = False, on_gesture: Callable[[Any], None] | None = None
) -> None:
    """When `story` changes, the film starts from the top; otherwise the viewer keeps their place."""
    about = {"id": f"{zlib.crc32(film):08x}", "story": str(story), "drawing": drawing}

    def gestured() -> None:
        if on_gesture and (gesture := st.session_state[key].get("gesture")):
            on_gesture(gesture)

    _component()(key=key, data=json.dumps(about).encode() + b"\n" + film, on_gesture_change=gestured)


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
